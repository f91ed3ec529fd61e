//! Lets several threads read one file. The threads are the host's, and share no memory.
//!
//! The importer's thread goes through the parts from the front. It joins those that a helper has begun, and feeds the
//! others. Helpers work towards it from further on, so no thread waits for another that is slow to start.

use std::ops::Range;

use super::Importer;
use crate::Result;

const PART_BYTES: u64 = 8 << 20;
/// A smaller file has been read by the time that a helper is ready.
const FEWEST_PARTS: usize = 5;
/// Helpers start this many parts ahead, which bounds the memory of those that wait to be joined.
const PARTS_AHEAD: usize = 32;

impl Importer {
    /// The rest of the current file as ranges for [`read_part`](super::read_part), in the order for helpers to take them.
    /// There are none unless it is a large, seekable PyTorch trace without compression, of which enough has been fed to tell so.
    pub fn plan_parts(&mut self, fed_bytes: u64) -> Vec<Range<u64>> {
        let size = self
            .open
            .as_mut()
            .and_then(|file| file.source.seekable_bytes.filter(|_| file.joiner().is_some()));
        let size = size.unwrap_or(0);
        let starts = (fed_bytes..size).step_by(PART_BYTES as usize);
        let mut parts: Vec<_> = starts.map(|start| start..size.min(start + PART_BYTES)).collect();
        parts.chunks_mut(PARTS_AHEAD).for_each(<[_]>::reverse);
        if parts.len() < FEWEST_PARTS { Vec::new() } else { parts }
    }

    /// Takes the result of [`read_part`](super::read_part) for the bytes that would be fed next. Returns how many of
    /// them that covers, and the rest must be fed. The profile is the same as if all had been.
    pub fn join_part(&mut self, packed: &[u8]) -> Result<usize> {
        let Some(file) = &mut self.open else { return Ok(0) };
        let joined = file.joiner().map_or(Ok(0), |joiner| joiner.join(packed));
        joined.map_err(|error| error.in_file(file.source.name.as_deref()))
    }
}
