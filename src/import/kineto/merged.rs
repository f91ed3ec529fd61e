//! Traces that were merged from several ranks. SGLang's merger puts a label before each `pid`, as in `[TP08] 0`.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::import::trace_json::Event;
use crate::limits::DEVICES;
use crate::profile::{Id, Interner};

pub(super) type Label = Id<Vec<u8>>;

#[inline(always)]
fn label_of<'a>(event: &Event<'a>) -> Option<&'a [u8]> {
    let [b'[', rest @ ..] = event.process else { return None };
    Some(&rest[..memchr::memchr(b']', rest)?])
}

/// Every rank counts its ids from the same start. Combine an id with this by `^` to keep the ranks' ids apart.
#[inline(always)]
pub(super) fn id_scope(event: &Event) -> u64 {
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    label_of(event).map_or(0, |label| label.iter().fold(0, mix))
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ranks(Interner<Vec<u8>>);

impl Ranks {
    /// `None` in a trace that was not merged.
    #[inline(always)]
    pub fn label(&mut self, event: &Event) -> Result<Option<Label>> {
        let Some(label) = label_of(event) else { return Ok(None) };
        let label = self.0.intern(label);
        DEVICES.check(self.0.len()).map(|()| Some(label))
    }

    /// Takes over the labels of another, and returns what turns them into ours.
    pub fn absorb(&mut self, other: Self) -> Result<impl Fn(Label) -> Label + use<>> {
        let label = self.0.absorb(other.0);
        DEVICES.check(self.0.len()).map(|()| label)
    }

    /// The label's number. If labels have several, as `TP00-PP01` does, it is the label's place in their order.
    pub fn rank(&self, label: Label) -> u32 {
        let number = |label: &Vec<u8>| str::from_utf8(label.strip_prefix(b"TP")?).ok()?.parse().ok();
        let label = &self.0[label];
        let by_number = number(label).filter(|_| self.0.iter().all(|label| number(label).is_some()));
        by_number.unwrap_or_else(|| self.0.iter().filter(|&other| other < label).count() as u32)
    }
}
