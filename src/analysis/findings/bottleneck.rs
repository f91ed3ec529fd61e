//! Which unit bounds a kernel, by how near compute and memory are to their peaks.

use super::case::{NEAR_PEAK, UNDERUSED};
use super::{Case, Draft, Rule};
use crate::analysis::kind::Kind;
use crate::analysis::signals::{Level, Signals};
use crate::text::share;

/// The lead by which one of the two bounds the kernel.
const CLEAR_LEAD: f64 = 0.1;

pub(super) fn verdict(case: &Case) -> Option<Draft> {
    let signals = &case.signals;
    let (compute, busiest) = (signals.compute?, signals.busiest()?);
    let memory = signals.memory.or((compute >= NEAR_PEAK).then_some(0.0))?;
    let (unit, step) = if memory > compute { memory_advice(signals) } else { compute_advice(signals) };
    let (title, next_step) = if busiest >= NEAR_PEAK {
        (format!("Near the peak of {unit}"), step)
    } else if busiest < UNDERUSED && case.waves().is_some_and(|waves| waves < 1.0) && !case.is_persistent {
        (
            "Too little work to fill the {gpu}".into(),
            "Give each launch more {block.plural}, by batching or with smaller tiles.",
        )
    } else if busiest < UNDERUSED && case.is_brief() {
        (
            "Too short to reach any peak".into(),
            "Fuse it with its neighbours, or profile it with a larger input.",
        )
    } else if busiest < UNDERUSED {
        (
            "Latency bound".into(),
            "Keep more work in flight: more {warp.plural} per {sm}, or several independent loads per {thread}.",
        )
    } else if (compute - memory).abs() >= CLEAR_LEAD {
        (format!("{} bound", if memory > compute { "Memory" } else { "Compute" }), step)
    } else {
        (
            "Compute and memory are balanced".into(),
            "Cut both together, for example by computing several outputs per {thread} from the same loads.",
        )
    };
    // Nobody edits a library's kernel.
    let next_step = match case.kind {
        Kind::Tuned if busiest < NEAR_PEAK => {
            "Give the library a larger problem, with sizes that are multiples of its tile, or let it autotune."
        }
        Kind::Tuned => "Little is left to tune: do less arithmetic, or use a narrower type.",
        Kind::Library => {
            "Fuse the operator with its neighbours, by hand or with a compiler, or give it larger tensors."
        }
        _ => next_step,
    };
    let of_memory = signals.memory.map(|memory| format!(" and memory at {}", share(memory)));
    Some(Draft {
        rule: Rule::Bottleneck,
        section: case.section("warplens.SpeedOfLight", "warplens.DerivedThroughput"),
        title,
        evidence: format!("Compute runs at {} of its peak{}.", share(compute), of_memory.unwrap_or_default()),
        next_step,
        estimate: None,
    })
}

fn memory_advice(signals: &Signals) -> (&'static str, &'static str) {
    match signals.busiest_level {
        Some(Level::Dram) => (
            "DRAM bandwidth",
            "Move fewer bytes: fuse it with the kernel that makes its input, or use a narrower type.",
        ),
        Some(Level::L2) => (
            "L2 bandwidth",
            "Reuse data from {sharedMem} or {register.plural}, so that fewer requests reach L2.",
        ),
        Some(Level::L1 | Level::Shared) => (
            "L1 and {sharedMem} bandwidth",
            "Make fewer, wider accesses, and keep values that are used again in {register.plural}.",
        ),
        None => {
            ("memory bandwidth", "Move fewer bytes, by reusing what has been loaded or with a narrower type.")
        }
    }
}

fn compute_advice(signals: &Signals) -> (&'static str, &'static str) {
    if signals.fp64_pipe >= Some(UNDERUSED) {
        ("FP64 throughput", "Use single precision wherever the result allows it.")
    } else if signals.tensor_pipe >= Some(UNDERUSED) {
        ("{tensor} throughput", "Little is left to tune: do less arithmetic, or use a narrower type.")
    } else {
        (
            "compute throughput",
            "Execute fewer instructions: hoist index arithmetic out of loops, or move matrix products to the {tensor} cores.",
        )
    }
}
