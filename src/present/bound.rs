//! What the counters say limits a kernel, in words. All are templates.

use crate::analysis::bound::{Bottleneck, Bound, Unit};
use crate::analysis::configuration_facts::ConfigurationFacts;
use crate::analysis::signals::Stall;
use crate::text::share;

impl Bottleneck {
    /// Goes on from "Takes 12% of all kernel time; ".
    pub(super) fn clause(&self, facts: &ConfigurationFacts) -> String {
        let load = share(self.load);
        match self.bound {
            Bound::NearPeak | Bound::Memory | Bound::Compute => {
                format!("it is limited by {}, at {load} of the peak", self.busiest.name())
            }
            Bound::Balanced => {
                format!("compute and memory limit it about equally, at up to {load} of their peaks")
            }
            Bound::TooLittleWork => {
                format!("it has too little work to fill the {{gpu}}, and no unit passes {load} of its peak")
            }
            Bound::TooShort => {
                format!("it is too short to reach any peak, and no unit passes {load} of its own")
            }
            Bound::Latency => {
                let stall = facts
                    .main_stall()
                    .map(|(stall, _)| format!(", and its {{warp.plural}} wait most on {}", stall.cause()));
                format!(
                    "it is limited by latency: neither compute nor memory passes {load} of its peak{}",
                    stall.unwrap_or_default()
                )
            }
        }
    }
}

impl Unit {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Dram => "DRAM bandwidth",
            Self::L2 => "L2 bandwidth",
            Self::L1 => "L1 and {sharedMem} bandwidth",
            Self::AnyMemory => "memory bandwidth",
            Self::Fp64 => "FP64 throughput",
            Self::Tensor => "{tensor} throughput",
            Self::AnyCompute => "compute throughput",
        }
    }
}

impl Stall {
    /// Follows "waiting on".
    pub(super) fn cause(self) -> &'static str {
        match self {
            Self::GlobalMemory => "loads from global memory",
            Self::SharedMemory => "{sharedMem} or special functions",
            Self::GlobalQueue => "a full queue for global memory",
            Self::SharedQueue => "a full queue for {sharedMem}",
            Self::Texture => "a full queue for textures and FP64",
            Self::Barrier => "barriers",
            Self::Fence => "memory fences",
            Self::MathPipe => "a busy arithmetic pipe",
            Self::Dependency => "the result of their last instruction",
            Self::Instructions => "instruction fetches",
            Self::Constants => "constant-cache misses",
            Self::Branch => "branches",
            Self::Drain => "their last stores",
            Self::Sleep => "sleep",
            Self::Waiting => "memory or barriers",
        }
    }
}
