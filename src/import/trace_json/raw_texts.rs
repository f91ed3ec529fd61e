//! Most names in a trace repeat a recent one. Comparing bytes is far cheaper than hashing them again.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::search::{chunk_at, is_same};
use crate::profile::{Id, Interner};

const RECENT: usize = 1024;

/// An interner of raw bytes that first tries the last value with the same length and some of the same bytes.
#[derive(Serialize, Deserialize)]
pub(in crate::import) struct RawTexts {
    all: Interner<Vec<u8>>,
    #[serde(skip, default = "none_recent")]
    recent: Vec<Option<Id<Vec<u8>>>>,
}

fn none_recent() -> Vec<Option<Id<Vec<u8>>>> {
    vec![None; RECENT]
}

impl Default for RawTexts {
    fn default() -> Self {
        Self { all: Interner::default(), recent: none_recent() }
    }
}

impl RawTexts {
    pub fn intern(&mut self, raw: &[u8]) -> Id<Vec<u8>> {
        let length = raw.len();
        let mixed = word_before(raw, length)
            ^ word_before(raw, length / 2).rotate_left(21)
            ^ word_before(raw, length * 3 / 4).rotate_left(43)
            ^ length as u64;
        let slot = &mut self.recent.as_mut_slice()
            [(mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize % RECENT];
        match *slot {
            Some(id) if is_same(raw, &self.all[id]) => id,
            _ => *slot.insert(self.all.intern(raw)),
        }
    }

    pub fn absorb(&mut self, other: Self) -> impl Fn(Id<Vec<u8>>) -> Id<Vec<u8>> + use<> {
        self.all.absorb(other.all)
    }
}

#[inline(always)]
fn word_before(raw: &[u8], end: usize) -> u64 {
    match chunk_at(raw, end.saturating_sub(8)) {
        Some(word) => u64::from_le_bytes(*word),
        None => raw.last().copied().unwrap_or(0).into(),
    }
}

impl Deref for RawTexts {
    type Target = Interner<Vec<u8>>;

    fn deref(&self) -> &Self::Target {
        &self.all
    }
}
