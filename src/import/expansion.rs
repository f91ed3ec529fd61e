//! Stops compression bombs, by weighing all that the layers of a file unpack against the part of it read so far.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::Result;
use crate::limits::{DATABASE_BYTES, EXPANSION, FREELY_UNPACKED_BYTES};

/// A bomb that arrives as one chunk gets no credit for the bytes that are yet to be unpacked.
const STEP_BYTES: usize = 256 << 10;

#[derive(Default)]
pub(super) struct Expansion {
    packed_bytes: AtomicU64,
    /// A helper that inflates the file goes through the same bytes, so only the larger count is credited.
    packed_bytes_of_helper: AtomicU64,
    unpacked_bytes: AtomicU64,
    database_bytes: AtomicU64,
}

impl Expansion {
    /// Passes the file's own bytes to its outermost reader.
    pub fn feed(&self, bytes: &[u8], mut read: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        bytes.chunks(STEP_BYTES).try_for_each(|step| {
            self.packed_bytes.fetch_add(step.len() as u64, Relaxed);
            read(step)
        })
    }

    pub fn add_packed_for_helper(&self, bytes: usize) {
        self.packed_bytes_of_helper.fetch_add(bytes as u64, Relaxed);
    }

    pub fn has_unpacked(&self) -> bool {
        self.unpacked_bytes.load(Relaxed) > 0
    }

    /// Counts the bytes of databases, which are held in memory until the whole file has ended.
    pub fn add_held(&self, bytes: usize) -> Result<()> {
        let held = self.database_bytes.fetch_add(bytes as u64, Relaxed) + bytes as u64;
        DATABASE_BYTES.check(usize::try_from(held).unwrap_or(usize::MAX))
    }

    pub fn add_unpacked(&self, bytes: usize) -> Result<()> {
        let unpacked = self.unpacked_bytes.fetch_add(bytes as u64, Relaxed) + bytes as u64;
        if unpacked <= FREELY_UNPACKED_BYTES {
            return Ok(());
        }
        let packed = self.packed_bytes.load(Relaxed).max(self.packed_bytes_of_helper.load(Relaxed));
        EXPANSION.check(usize::try_from(unpacked / packed.max(1)).unwrap_or(usize::MAX))
    }
}
