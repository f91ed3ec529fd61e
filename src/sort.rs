//! Stable sorts whose code is shared: every use of the library's adds a copy of its own to the WebAssembly module.

use std::cmp::{Ordering, Reverse};

/// What can be sorted by: its rank orders as the value does.
pub(crate) trait Ranked {
    fn rank(self) -> u64;
}

impl Ranked for u64 {
    fn rank(self) -> u64 {
        self
    }
}

impl Ranked for i64 {
    fn rank(self) -> u64 {
        self.cast_unsigned() ^ 1 << 63
    }
}

impl Ranked for u32 {
    fn rank(self) -> u64 {
        self.into()
    }
}

impl Ranked for usize {
    fn rank(self) -> u64 {
        self as u64
    }
}

/// As `total_cmp`, except that the two zeros tie.
impl Ranked for f64 {
    fn rank(self) -> u64 {
        let bits = (self + 0.0).to_bits();
        if bits >> 63 == 0 { bits | 1 << 63 } else { !bits }
    }
}

impl<T: Ranked> Ranked for Reverse<T> {
    fn rank(self) -> u64 {
        !self.0.rank()
    }
}

impl Ranked for bool {
    fn rank(self) -> u64 {
        self.into()
    }
}

/// `None` comes first. The two highest values tie.
impl<T: Ranked> Ranked for Option<T> {
    fn rank(self) -> u64 {
        self.map_or(0, |value| value.rank().saturating_add(1))
    }
}

/// In linear time. For several keys, sort by the least important first.
pub(crate) fn by_key<T, K: Ranked>(items: &mut [T], mut key: impl FnMut(&T) -> K) {
    if items.len() > 1 {
        arrange(items, positions(items.iter().map(|item| key(item).rank()).collect()));
    }
}

pub(crate) fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    arrange(items, compared_positions(items.len(), &|a, b| compare(&items[a], &items[b])));
}

fn compared_positions(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<u32> {
    let mut positions: Vec<u32> = (0..count as u32).collect();
    positions.sort_unstable_by(|&a, &b| compare(a as usize, b as usize).then(a.cmp(&b)));
    positions
}

fn arrange<T>(items: &mut [T], mut sources: Vec<u32>) {
    for start in 0..items.len() {
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at as u32) as usize;
            if source == start || source == at {
                break;
            }
            items.swap(at, source);
            at = source;
        }
    }
}

pub(crate) fn descending<T>(mut items: Vec<T>, weight: impl Fn(&T) -> f64) -> Vec<T> {
    by_key(&mut items, |item| -weight(item));
    items
}

/// The positions of the ranks from the lowest up; ties keep their order. A radix sort over the bits that differ.
pub(crate) fn positions(mut ranks: Vec<u64>) -> Vec<u32> {
    let mut positions: Vec<u32> = (0..ranks.len() as u32).collect();
    if ranks.is_sorted() {
        return positions;
    }
    let first = ranks[0];
    let mut differing = ranks.iter().fold(0, |bits, rank| bits | (rank ^ first));
    let digit_bits = ranks.len().ilog2().clamp(4, 11);
    let (mut next_ranks, mut next_positions) = (vec![0; ranks.len()], vec![0; ranks.len()]);
    while differing != 0 {
        let digit = Digit { shift: differing.trailing_zeros(), mask: (1 << digit_bits) - 1 };
        differing &= !(digit.mask << digit.shift);
        digit.distribute((&ranks, &positions), (&mut next_ranks, &mut next_positions));
        std::mem::swap(&mut ranks, &mut next_ranks);
        std::mem::swap(&mut positions, &mut next_positions);
    }
    positions
}

#[derive(Clone, Copy)]
struct Digit {
    shift: u32,
    mask: u64,
}

impl Digit {
    #[inline(always)]
    fn of(self, rank: u64) -> usize {
        (rank >> self.shift & self.mask) as usize
    }

    fn distribute(self, (ranks, positions): (&[u64], &[u32]), to: (&mut [u64], &mut [u32])) {
        let mut slots = vec![0; self.mask as usize + 1];
        let slots = slots.as_mut_slice();
        for &rank in ranks {
            slots[self.of(rank)] += 1;
        }
        let mut total = 0;
        for slot in slots.iter_mut() {
            total += std::mem::replace(slot, total);
        }
        for (at, &rank) in ranks.iter().enumerate() {
            let slot = &mut slots[self.of(rank)];
            (to.0[*slot], to.1[*slot]) = (rank, positions[at]);
            *slot += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn agrees_with_the_stable_sort_of_the_library(keys: Vec<Option<i64>>, shift in 1..64) {
            let mut ours: Vec<_> = keys.iter().map(|key| key.map(|key| key >> shift)).enumerate().collect();
            let (mut compared, mut theirs) = (ours.clone(), ours.clone());
            super::by(&mut compared, |a, b| a.1.cmp(&b.1));
            super::by_key(&mut ours, |&(_, key)| key);
            theirs.sort_by_key(|&(_, key)| key);
            prop_assert_eq!([&ours, &compared], [&theirs; 2]);
        }

        #[test]
        fn floats_descend(mut values: Vec<f64>) {
            super::by_key(&mut values, |&value| std::cmp::Reverse(value));
            prop_assert!(values.is_sorted_by(|a, b| a >= b));
        }
    }
}
