//! Which unit bounds a kernel, and what would relieve it.

use crate::analysis::bound::{Bottleneck, Bound, Unit, bottleneck};
use crate::analysis::configuration_facts::{ConfigurationFacts, NEAR_PEAK};
use crate::analysis::kind::Kind;
use crate::analysis::saving::Saving;
use crate::analysis::signals::Stall;
use crate::device::Terminology;
use crate::present::findings::Rule;
use crate::present::findings::problem::{KernelProblem, Words, section_by_vendor};
use crate::present::findings::remedies::{Remedy, Spends, affordable};
use crate::text::share;

const NOTHING_TO_TUNE: &str = "Little is left to tune: do less arithmetic, or use a narrower type.";

pub(super) fn find(facts: &ConfigurationFacts) -> Option<impl KernelProblem + use<>> {
    bottleneck(facts)
}

impl KernelProblem for Bottleneck {
    fn saving(&self, _: &ConfigurationFacts) -> Option<Saving> {
        None
    }

    fn section(&self, facts: &ConfigurationFacts) -> &'static str {
        section_by_vendor(facts, "warplens.SpeedOfLight", "warplens.DerivedThroughput")
    }

    fn minds_libraries(&self) -> bool {
        true
    }

    fn variant(&self) -> u32 {
        self.bound as u32 + if self.bound == Bound::NearPeak { self.busiest as u32 } else { 0 }
    }

    /// A small grid is why no peak is reached.
    fn is_footnote(&self, facts: &ConfigurationFacts, fired: &[Rule]) -> bool {
        fired.contains(&Rule::SmallGrid) && !facts.is_near_peak()
    }

    fn words(&self, facts: &ConfigurationFacts, _: &Terminology) -> Words {
        let relief = &*relief(facts, self.busiest);
        let near_peak = format!("Near the peak of {}", self.busiest.name());
        let (title, next_step) = match self.bound {
            Bound::NearPeak => (near_peak.as_str(), relief),
            Bound::TooLittleWork => (
                "Too little work to fill the {gpu}",
                "Give each launch more {block.plural}, by batching or with smaller tiles.",
            ),
            Bound::TooShort => (
                "Too short to reach any peak",
                "Fuse it with its neighbours, or profile it with a larger input.",
            ),
            Bound::Latency if facts.signals.feeds_tensor_units() => (
                "Latency bound",
                "Keep the {tensor} cores fed: overlap the loads and the epilogue with the products, for example with a deeper pipeline.",
            ),
            Bound::Latency if matches!(facts.main_stall(), Some((Stall::SharedQueue, _))) => (
                "Latency bound",
                "The queue of accesses to {sharedMem} is full. Make fewer, wider accesses to it, free of bank conflicts.",
            ),
            Bound::Latency if matches!(facts.main_stall(), Some((Stall::GlobalQueue, _))) => {
                ("Latency bound", "The queue of loads and stores is full. Make fewer, wider accesses.")
            }
            Bound::Latency if facts.signals.achieved_occupancy >= Some(NEAR_PEAK) => (
                "Latency bound",
                "There is little room for more {warp.plural}, so give each {thread} several independent loads or calculations.",
            ),
            Bound::Latency => (
                "Latency bound",
                "Keep more work in flight: more {warp.plural} per {sm}, or several independent loads per {thread}.",
            ),
            Bound::Memory => ("Memory bound", relief),
            Bound::Compute => ("Compute bound", relief),
            Bound::Balanced => (
                "Compute and memory are balanced",
                "Cut both together, for example by computing several outputs per {thread} from the same loads.",
            ),
        };
        // Nobody edits a library's kernel.
        let next_step = match facts.kind {
            Kind::Tuned if self.bound == Bound::NearPeak => NOTHING_TO_TUNE,
            Kind::Tuned => {
                "Give the library a larger problem, with sizes that are multiples of its tile, or let it autotune."
            }
            Kind::Library => {
                "Fuse the operator with its neighbours, by hand or with a compiler, or give it larger tensors."
            }
            _ => next_step,
        };
        let memory = facts.signals.memory.map(|memory| format!(" and memory at {}", share(memory)));
        let evidence =
            format!("Compute runs at {} of its peak{}.", share(self.compute), memory.unwrap_or_default());
        Words::new(title, evidence, next_step)
    }
}

#[rustfmt::skip]
fn relief(facts: &ConfigurationFacts, unit: Unit) -> String {
    use Spends::*;
    let remedies: &[Remedy] = match unit {
        Unit::Dram => &[("move fewer bytes: fuse it with the kernel that makes its input", Nothing), ("use a narrower type", Nothing)],
        Unit::L2 => &[("send fewer requests to L2: make the accesses contiguous", Nothing), ("reuse data from {sharedMem}", SharedMemory), ("keep it in {register.plural}", Registers)],
        Unit::L1 => &[("make fewer, wider accesses", Nothing), ("keep values that are used again in {register.plural}", Registers)],
        Unit::AnyMemory => &[("move fewer bytes, by reusing what has been loaded or with a narrower type", Nothing)],
        Unit::Fp64 => &[("use single precision wherever the result allows it", Nothing)],
        Unit::Tensor => return NOTHING_TO_TUNE.into(),
        Unit::AnyCompute => &[("execute fewer instructions: hoist index arithmetic out of loops", Nothing), ("move matrix products to the {tensor} cores", Nothing)],
    };
    affordable(facts, remedies)
}
