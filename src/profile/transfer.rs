use serde::{Deserialize, Serialize};

use super::{Call, Gpu, Id};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum TransferKind {
    /// From or to host memory that is not pinned, which the driver has to stage.
    Pageable,
    /// Any other copy, or a fill.
    Direct,
}

/// A copy or fill, during which its GPU is not idle.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Transfer {
    pub gpu: Id<Gpu>,
    pub kind: TransferKind,
    /// On the clock of the launches.
    pub start_ns: i64,
    pub duration_ns: i64,
    pub stream: Option<u32>,
    pub call: Option<Id<Call>>,
}

impl Transfer {
    /// One whose stream and launch call are not known.
    pub fn new(gpu: Id<Gpu>, kind: TransferKind, start_ns: i64, duration_ns: i64) -> Self {
        Self { gpu, kind, start_ns, duration_ns, stream: None, call: None }
    }
}

impl TransferKind {
    /// From a tool's words for the copy, or for the memory at its ends. Tools differ in the first letter's case.
    pub fn described_as(text: &[u8]) -> Self {
        if memchr::memmem::find(text, b"ageable").is_some() { Self::Pageable } else { Self::Direct }
    }
}
