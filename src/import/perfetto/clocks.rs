//! Takes timestamps of any clock to the trace's own, by the snapshots that tie clocks together.

use std::ops::Range;

use foldhash::HashMap;

use super::proto::ClockSnapshot;

const BOOT_TIME: u32 = 6;
/// These ids mean a different clock in each sequence.
const SEQUENCE_CLOCKS: Range<u32> = 64..128;
const MAX_HOPS: usize = 3;
const MAX_CLOCKS_PER_SNAPSHOT: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ClockId {
    id: u32,
    sequence: u32,
}

impl ClockId {
    fn new(id: u32, sequence: u32) -> Self {
        Self { id, sequence: if SEQUENCE_CLOCKS.contains(&id) { sequence } else { 0 } }
    }
}

/// How a clock's timestamps are written.
struct Encoding {
    unit_ns: i64,
    /// The last value of a clock whose timestamps are differences.
    running_ns: Option<i64>,
}

#[derive(Default)]
pub(super) struct Clocks {
    primary: Option<u32>,
    encodings: HashMap<ClockId, Encoding>,
    /// For each clock, and each other clock: pairs of simultaneous readings.
    ties: HashMap<ClockId, std::collections::BTreeMap<ClockId, Vec<(i64, i64)>>>,
}

impl Clocks {
    pub fn add_snapshot(&mut self, snapshot: &ClockSnapshot, sequence: u32) {
        self.primary = self.primary.or(snapshot.primary);
        let mut readings = Vec::new();
        for clock in snapshot.clocks.iter().take(MAX_CLOCKS_PER_SNAPSHOT) {
            let (id, unit_ns) = (ClockId::new(clock.id, sequence), clock.unit_ns.unwrap_or(1) as i64);
            let ns = (clock.timestamp as i64).saturating_mul(unit_ns);
            self.encodings.insert(id, Encoding { unit_ns, running_ns: clock.is_incremental.then_some(ns) });
            readings.push((id, ns));
        }
        for &(from, from_ns) in &readings {
            for &(to, to_ns) in readings.iter().filter(|(to, _)| *to != from) {
                let pairs = self.ties.entry(from).or_default().entry(to).or_default();
                pairs.insert(pairs.partition_point(|&(ns, _)| ns <= from_ns), (from_ns, to_ns));
            }
        }
    }

    /// A packet's time in nanoseconds of its own clock. Packets must come in file order.
    pub fn read(&mut self, clock: Option<u32>, sequence: u32, timestamp: u64) -> (ClockId, i64) {
        let id = ClockId::new(clock.unwrap_or(BOOT_TIME), sequence);
        let Some(encoding) = self.encodings.get_mut(&id) else { return (id, timestamp as i64) };
        let ns = (timestamp as i64)
            .saturating_mul(encoding.unit_ns)
            .saturating_add(encoding.running_ns.unwrap_or(0));
        encoding.running_ns = encoding.running_ns.map(|_| ns);
        (id, ns)
    }

    /// A clock that no snapshot ties to the trace's is taken as it is.
    pub fn trace_ns(&self, clock: ClockId, ns: i64) -> i64 {
        (0..=MAX_HOPS).find_map(|hops| self.convert(clock, ns, hops)).unwrap_or(ns)
    }

    fn convert(&self, clock: ClockId, ns: i64, hops: usize) -> Option<i64> {
        if clock.id == self.primary.unwrap_or(BOOT_TIME) {
            return Some(ns);
        }
        let hops = hops.checked_sub(1)?;
        self.ties.get(&clock)?.iter().take(MAX_CLOCKS_PER_SNAPSHOT).find_map(|(&next, pairs)| {
            let (from_ns, to_ns) =
                pairs[pairs.partition_point(|&(from_ns, _)| from_ns <= ns).saturating_sub(1)];
            self.convert(next, ns.saturating_sub(from_ns).saturating_add(to_ns), hops)
        })
    }
}
