//! A launch that is spread over the tiles of one GPU may be logged once for each tile.

use std::hash::Hash;

use foldhash::HashMap;

/// The latest launch for each key, with the tiles that it has been seen on.
pub(super) struct Tiles<K>(HashMap<K, (usize, u64)>);

impl<K> Default for Tiles<K> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<K: Hash + Eq> Tiles<K> {
    /// The launch that a record is another part of. If there is none, the record is noted as launch `next`.
    pub fn earlier_part(
        &mut self,
        key: K,
        tile: Option<u32>,
        next: usize,
        could_be: impl FnOnce(usize) -> bool,
    ) -> Option<usize> {
        let bit = 1_u64.checked_shl(tile?)?;
        let (launch, tiles) = self.0.entry(key).or_insert((next, bit));
        if *tiles & bit == 0 && could_be(*launch) {
            *tiles |= bit;
            return Some(*launch);
        }
        (*launch, *tiles) = (next, bit);
        None
    }
}

/// A start and a duration.
type Span = (i64, i64);

/// From the first start to the last end. `None` if the two do not overlap, and so are no parts of one launch.
pub(super) fn joined(one: Span, other: Span) -> Option<Span> {
    let [one_end, other_end] = [one, other].map(|(start, duration)| start.saturating_add(duration));
    let start = one.0.min(other.0);
    (one.0.max(other.0) <= one_end.min(other_end))
        .then(|| (start, one_end.max(other_end).saturating_sub(start)))
}
