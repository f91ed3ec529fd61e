//! Rules on how a kernel uses memory, lanes and pipes.

use super::case::{NEAR_PEAK, UNDERUSED};
use super::{Case, Draft, Estimate, Rule};
use crate::analysis::kind::Kind;
use crate::analysis::signals::{Arithmetic, Conflicts};
use crate::text::{listed, share, trimmed};

/// The least share of a resource whose waste is worth a word.
const WASTE: f64 = 0.1;

pub(super) fn achieved_occupancy(case: &Case) -> Option<Draft> {
    let (theoretical, achieved) = (case.theoretical_occupancy()?, case.signals.achieved_occupancy?);
    // A grid that cannot fill the GPU, or is over before it has, explains the gap.
    let is_explained =
        case.waves().is_some_and(|waves| waves < 1.0) || case.is_brief() || case.kind != Kind::Own;
    (theoretical - achieved > WASTE && !is_explained).then(|| Draft {
        rule: Rule::AchievedOccupancy,
        section: case.section("warplens.Occupancy", "warplens.DerivedOccupancy"),
        title: "Occupancy falls short of the theoretical".into(),
        evidence: format!("It achieves {} of a possible {}.{}", share(achieved), share(theoretical), case.peak_caveat()),
        next_step: "Even out the work among the {warp.plural} of a {block}, or give each {block} more to do so that starting one matters less.",
        estimate: Estimate::capped(1.0 - achieved / theoretical, case.headroom()),
    })
}

pub(super) fn uncoalesced(case: &Case) -> Option<Draft> {
    let signals = &case.signals;
    let excess = 1.0 - signals.coalescing.filter(|_| !case.is_doing_well_by_design())?;
    let headroom = signals.dram.filter(|&dram| dram >= NEAR_PEAK).map_or(1.0, |dram| (1.0 - dram).max(0.0));
    (excess >= WASTE).then(|| Draft {
        rule: Rule::Uncoalesced,
        section: "warplens.MemoryWorkload",
        title: "Uncoalesced global access".into(),
        evidence: format!(
            "{} of the sectors that it asks L2 for would not be needed with contiguous access.",
            share(excess)
        ),
        next_step: "Let neighbouring {thread.plural} touch neighbouring addresses: swap the index order, use a structure of arrays, or stage through {sharedMem}.",
        estimate: Estimate::weighted(excess, signals.l2_active).map(|it| it.at_most(headroom, "as many bytes reach DRAM, which is near its peak")),
    })
}

pub(super) fn bank_conflicts(case: &Case) -> Option<Draft> {
    /// Of all cycles. Conflicts among a handful of accesses cost nothing.
    const LEAST_LOST: f64 = 0.02;
    let matters =
        |it: &&Conflicts| it.share >= WASTE && it.busy.is_none_or(|busy| busy * it.share >= LEAST_LOST);
    let found: Vec<_> = case.signals.conflicts.iter().filter(matters).collect();
    let worst = found
        .iter()
        .max_by(|a, b| a.share.total_cmp(&b.share))
        .filter(|_| !case.is_doing_well_by_design())?;
    let shares = found.iter().map(|it| format!("{} of the cycles spent on {}", share(it.share), it.accesses));
    Some(Draft {
        rule: Rule::BankConflicts,
        section: case.section("warplens.MemoryWorkload", "warplens.DerivedMemory"),
        title: "Bank conflicts in {sharedMem}".into(),
        evidence: format!("Conflicts take {}.", listed(shares, "and")),
        next_step: "Pad each row of the tile by one element, or swizzle the index, so that the {thread.plural} of a {warp} use different banks.",
        estimate: Estimate::weighted(worst.share, worst.unit_load),
    })
}

pub(super) fn divergence(case: &Case) -> Option<Draft> {
    const DIVERGENT: f64 = 0.75;
    let (active, width) = case.signals.lanes.filter(|_| case.kind != Kind::Tuned)?;
    // Lanes that the block size leaves empty are the business of the rule on partial warps.
    let size = case.setup.shape.block_size().map_or(width, f64::from);
    let filled = size / (size / width).ceil();
    (active < DIVERGENT * filled).then(|| Draft {
        rule: Rule::Divergence,
        section: case.section("warplens.WarpStalls", "warplens.DerivedThroughput"),
        title: "Divergent {warp.plural}".into(),
        evidence: format!("An instruction runs on {} of {width} lanes on average.", trimmed(active, 1)),
        next_step: "Group the work so that the {thread.plural} of a {warp} take the same branch and loop equally long.",
        estimate: Estimate::weighted(1.0 - active / width, case.signals.compute),
    })
}

pub(super) fn double_precision(case: &Case) -> Option<Draft> {
    const NOTABLE: f64 = 0.15;
    let signals = &case.signals;
    let (single, double) = (signals.flops(Arithmetic::Fp32)?, signals.flops(Arithmetic::Fp64)?);
    let is_open = case.kind != Kind::Tuned && signals.memory < Some(NEAR_PEAK);
    let part = double.achieved / (double.achieved + single.achieved);
    (is_open && double.share() > NOTABLE && single.share() < UNDERUSED && double.peak < single.peak).then(|| Draft {
        rule: Rule::Fp64,
        section: "warplens.WorkloadAnalysis",
        title: "Double precision costs time".into(),
        evidence: format!(
            "FP64 is {} of its arithmetic and runs at {} of its peak; this {{gpu}} does FP32 {} times as fast.",
            share(part),
            share(double.share()),
            trimmed(single.peak / double.peak, 0)
        ),
        next_step: "Use float where the result allows it, and look for literals without an f and calls such as sqrt for sqrtf.",
        estimate: Estimate::weighted(part * (1.0 - double.peak / single.peak), signals.fp64_pipe),
    })
}
