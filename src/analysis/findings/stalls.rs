//! Rules on why warps do not issue.

use super::case::NEAR_PEAK;
use super::{Case, Draft, Estimate, Rule};
use crate::analysis::kind::Kind;
use crate::analysis::signals::Stall;
use crate::text::share;

/// Of a warp's time, for a stall with a known reason, and for waiting of any kind.
const NOTABLE: f64 = 0.3;
const NOTABLE_WAITING: f64 = 0.6;

pub(super) fn issue_slots(case: &Case) -> Option<Draft> {
    let headroom = case.headroom().filter(|_| case.kind != Kind::Tuned)?;
    Some(Draft {
        rule: Rule::IssueSlots,
        section: "warplens.Scheduler",
        title: "Issue slots go unused".into(),
        evidence: format!(
            "A scheduler issues an instruction in {} of its cycles.",
            share(case.signals.issue?)
        ),
        next_step: "Give it more {warp.plural} that are ready: mend the main stall, or raise the occupancy.",
        estimate: Estimate::weighted(headroom, None),
    })
}

pub(super) fn main_stall(case: &Case) -> Option<Draft> {
    let &(stall, part) = case.signals.stalls.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let matters = match stall {
        Stall::Waiting => part > NOTABLE_WAITING && !case.is_near_peak() && !case.is_brief(),
        _ => part > NOTABLE && case.signals.issue? < NEAR_PEAK,
    };
    let (cause, next_step) = explanation(stall);
    (matters && !case.is_doing_well_by_design()).then(|| Draft {
        rule: Rule::Stall,
        section: case.section("warplens.WarpStalls", "warplens.DerivedThroughput"),
        title: format!("{{warp.plural}} stall on {cause}"),
        evidence: format!(
            "A {{warp}} spends {} of its cycles waiting on {cause}.{}",
            share(part),
            case.peak_caveat()
        ),
        next_step,
        estimate: Estimate::capped(part, case.headroom()),
    })
}

#[rustfmt::skip]
fn explanation(stall: Stall) -> (&'static str, &'static str) {
    match stall {
        Stall::GlobalMemory => ("loads from global memory", "Issue loads well before their use, and keep data that is used again in {sharedMem}."),
        Stall::SharedMemory => ("{sharedMem} or special functions", "Remove bank conflicts, and keep values that are used again in {register.plural}."),
        Stall::GlobalQueue => ("a full queue for global memory", "Make fewer and wider loads and stores, such as 16 bytes per {thread}."),
        Stall::SharedQueue => ("a full queue for {sharedMem}", "Make fewer and wider accesses to {sharedMem}, free of bank conflicts."),
        Stall::Texture => ("a full queue for textures and FP64", "Issue fewer texture fetches and double-precision instructions."),
        Stall::Barrier => ("barriers", "Even out the work before each barrier, or use smaller {block.plural}."),
        Stall::Fence => ("memory fences", "Drop the fences that are not needed, or narrow their scope to the {block}."),
        Stall::MathPipe => ("a busy arithmetic pipe", "Move work off the busiest pipe, with a cheaper operation or a narrower type."),
        Stall::Dependency => ("the result of their last instruction", "Interleave independent calculations, for example by unrolling with several accumulators."),
        Stall::Instructions => ("instruction fetches", "Unroll and inline less, so that the hot loop fits the instruction cache."),
        Stall::Constants => ("constant-cache misses", "Give each launch more work, and let all {thread.plural} of a {warp} read the same constant."),
        Stall::Branch => ("branches", "Replace short branches with selects, or unroll tight loops."),
        Stall::Drain => ("their last stores", "Coalesce the stores at the end of the kernel, or give each {thread} more work."),
        Stall::Sleep => ("sleep", "Shorten the sleeps in its polling loops."),
        Stall::Waiting => ("memory or barriers", "Issue loads well before their use, or raise the occupancy so that other {warp.plural} run meanwhile."),
    }
}
