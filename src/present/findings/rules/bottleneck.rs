//! Which unit bounds a kernel, by how near compute and memory are to their peaks.

use crate::analysis::configuration_facts::{ConfigurationFacts, NEAR_PEAK, UNDERUSED};
use crate::analysis::kind::Kind;
use crate::analysis::saving::Saving;
use crate::analysis::signals::{Level, Signals};
use crate::device::Terminology;
use crate::present::findings::Rule;
use crate::present::findings::problem::{KernelProblem, Words, section_by_vendor};
use crate::text::share;

/// Compute or memory bounds the kernel when its load leads the other's by this much.
const CLEAR_LEAD: f64 = 0.1;
const NOTHING_TO_TUNE: &str = "Little is left to tune: do less arithmetic, or use a narrower type.";

struct Bottleneck {
    bound: Bound,
    busiest: Unit,
    compute: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Bound {
    TooLittleWork,
    TooShort,
    Latency,
    Memory,
    Compute,
    Balanced,
    NearPeak,
}

#[derive(Clone, Copy)]
enum Unit {
    Dram,
    L2,
    L1,
    AnyMemory,
    Fp64,
    Tensor,
    AnyCompute,
}

pub(super) fn find(facts: &ConfigurationFacts) -> Option<impl KernelProblem + use<>> {
    let signals = &facts.signals;
    let (compute, load) = (signals.compute?, signals.busiest()?);
    let memory = signals.memory.or((compute >= NEAR_PEAK).then_some(0.0))?;
    let is_underfilled = facts.waves().is_some_and(|waves| waves < 1.0) && !facts.is_persistent;
    let bound = match load {
        NEAR_PEAK.. => Bound::NearPeak,
        ..UNDERUSED if is_underfilled => Bound::TooLittleWork,
        ..UNDERUSED if facts.is_brief() => Bound::TooShort,
        ..UNDERUSED => Bound::Latency,
        _ if (compute - memory).abs() < CLEAR_LEAD => Bound::Balanced,
        _ if memory > compute => Bound::Memory,
        _ => Bound::Compute,
    };
    Some(Bottleneck { bound, busiest: busiest_unit(signals, memory > compute), compute })
}

fn busiest_unit(signals: &Signals, is_memory: bool) -> Unit {
    match signals.busiest_level {
        Some(Level::Dram) if is_memory => Unit::Dram,
        Some(Level::L2) if is_memory => Unit::L2,
        Some(Level::L1 | Level::Shared) if is_memory => Unit::L1,
        None if is_memory => Unit::AnyMemory,
        _ if signals.fp64_pipe >= Some(UNDERUSED) => Unit::Fp64,
        _ if signals.tensor_pipe >= Some(UNDERUSED) => Unit::Tensor,
        _ => Unit::AnyCompute,
    }
}

impl KernelProblem for Bottleneck {
    fn saving(&self, _: &ConfigurationFacts) -> Option<Saving> {
        None
    }

    fn section(&self, facts: &ConfigurationFacts) -> &'static str {
        section_by_vendor(facts, "warplens.SpeedOfLight", "warplens.DerivedThroughput")
    }

    fn variant(&self) -> u32 {
        self.bound as u32 + if self.bound == Bound::NearPeak { self.busiest as u32 } else { 0 }
    }

    /// A small grid is why no peak is reached.
    fn is_footnote(&self, facts: &ConfigurationFacts, fired: &[Rule]) -> bool {
        fired.contains(&Rule::SmallGrid) && !facts.is_near_peak()
    }

    fn words(&self, facts: &ConfigurationFacts, _: &Terminology) -> Words {
        let (unit, relief) = name_and_relief(self.busiest);
        let near_peak = format!("Near the peak of {unit}");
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
fn name_and_relief(unit: Unit) -> (&'static str, &'static str) {
    match unit {
        Unit::Dram => ("DRAM bandwidth", "Move fewer bytes: fuse it with the kernel that makes its input, or use a narrower type."),
        Unit::L2 => ("L2 bandwidth", "Reuse data from {sharedMem} or {register.plural}, so that fewer requests reach L2."),
        Unit::L1 => ("L1 and {sharedMem} bandwidth", "Make fewer, wider accesses, and keep values that are used again in {register.plural}."),
        Unit::AnyMemory => ("memory bandwidth", "Move fewer bytes, by reusing what has been loaded or with a narrower type."),
        Unit::Fp64 => ("FP64 throughput", "Use single precision wherever the result allows it."),
        Unit::Tensor => ("{tensor} throughput", NOTHING_TO_TUNE),
        Unit::AnyCompute => ("compute throughput", "Execute fewer instructions: hoist index arithmetic out of loops, or move matrix products to the {tensor} cores."),
    }
}
