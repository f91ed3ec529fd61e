use serde::{Deserialize, Serialize};

use super::{Gpu, Id, Path};

/// The allocations and frees of one process on one GPU, as the framework's allocator saw them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MemoryTrack {
    /// `None` where the trace does not show which of its GPUs this is.
    pub gpu: Option<Id<Gpu>>,
    /// In order of time.
    pub events: Vec<MemoryEvent>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct MemoryEvent {
    pub at_ns: i64,
    /// Negative for a free.
    pub bytes: i64,
    pub address: Option<u64>,
    /// The allocator's totals afterwards. Old traces have only the changes.
    pub allocated_bytes: Option<u64>,
    pub reserved_bytes: Option<u64>,
    /// For an allocation, where it was made.
    pub path: Option<Id<Path>>,
}
