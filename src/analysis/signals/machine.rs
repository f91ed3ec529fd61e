//! A launch's use of the whole machine: every kind of arithmetic, and the traffic at each level of memory. Only the
//! roofline and the memory chart need it, so it is kept apart from the signals that every rule reads.

use super::{Level, Rate};

#[derive(Clone, Debug, Default)]
pub(crate) struct Machine {
    /// The arithmetic that `Signals::arithmetic` leaves out.
    pub work: Vec<Work>,
    /// AMD's vector arithmetic, which is known even where it is 0 or has no peak, and so gives no rate.
    pub vector_flops_per_second: Option<f64>,
    /// The bytes that each cache delivers.
    pub caches: Vec<(Level, Rate)>,
    pub links: Vec<Link>,
    /// Nsight's load of all memory, from 0 to 1. On Turing, its load of L1 alone can be twice that.
    pub memory_load: Option<f64>,
    /// It has counts, but no time to turn them into rates.
    pub lacks_duration: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Work {
    /// The types of its inputs, in lower case, such as `bf16`.
    pub types: Vec<String>,
    pub unit: WorkUnit,
    pub rate: Rate,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum WorkUnit {
    Vector,
    /// With the name of the instruction, if the counter is for only one.
    Tensor {
        instruction: Option<String>,
        is_sparse: bool,
    },
}

/// A kind of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum MemoryUnit {
    /// The cache of each multiprocessor.
    L1,
    /// Shared memory, which AMD calls LDS.
    Shared,
    /// The cache of the whole GPU.
    L2,
    /// Device memory.
    Dram,
    /// The host's memory.
    Host,
    /// Another GPU's memory.
    Peer,
}

/// The traffic between a kind of memory and whatever asks it for data.
#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub to: MemoryUnit,
    pub read_bytes: Option<f64>,
    pub written_bytes: Option<f64>,
    /// Both ways together.
    pub bytes_per_second: Option<f64>,
    /// Loads and stores, counted once per warp.
    pub instructions: [Option<f64>; 2],
    /// Of the unit's peak, from 0 to 1.
    pub load: Option<f64>,
    pub hits: Option<f64>,
}

impl Link {
    pub(super) fn new(
        to: MemoryUnit,
        [read_bytes, written_bytes]: [Option<f64>; 2],
        seconds: Option<f64>,
    ) -> Self {
        let bytes_per_second =
            super::ratio(read_bytes.zip(written_bytes).map(|(read, written)| read + written), seconds);
        Self {
            to,
            read_bytes,
            written_bytes,
            bytes_per_second,
            instructions: [None; 2],
            load: None,
            hits: None,
        }
    }

    pub fn has_traffic(&self) -> bool {
        [self.read_bytes, self.written_bytes, self.bytes_per_second]
            .iter()
            .chain(&self.instructions)
            .any(Option::is_some)
    }
}
