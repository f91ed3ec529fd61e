//! The one thing that warps wait for most.

use crate::analysis::configuration_facts::{ConfigurationFacts, NEAR_PEAK};
use crate::analysis::saving::Saving;
use crate::analysis::signals::Stall;
use crate::device::Terminology;
use crate::present::findings::problem::{KernelProblem, Words, peak_caveat, section_by_vendor};
use crate::text::share;

/// The least share of a warp's time that is a finding, for a stall with a known reason and for waiting of any kind.
const NOTABLE: f64 = 0.3;
const NOTABLE_WAITING: f64 = 0.6;

struct MainStall {
    stall: Stall,
    part: f64,
}

pub(super) fn find(facts: &ConfigurationFacts) -> Option<impl KernelProblem + use<>> {
    let &(stall, part) = facts.signals.stalls.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let matters = match stall {
        Stall::Waiting => part > NOTABLE_WAITING && !facts.is_near_peak() && !facts.is_brief(),
        _ => part > NOTABLE && facts.signals.issue? < NEAR_PEAK,
    };
    (matters && !facts.is_doing_well_by_design()).then_some(MainStall { stall, part })
}

impl KernelProblem for MainStall {
    fn saving(&self, facts: &ConfigurationFacts) -> Option<Saving> {
        Some(Saving::capped(self.part, facts.headroom()))
    }

    fn section(&self, facts: &ConfigurationFacts) -> &'static str {
        section_by_vendor(facts, "warplens.WarpStalls", "warplens.DerivedThroughput")
    }

    fn variant(&self) -> u32 {
        self.stall as u32
    }

    fn words(&self, facts: &ConfigurationFacts, _: &Terminology) -> Words {
        let (cause, next_step) = explanation(self.stall);
        let evidence = format!(
            "A {{warp}} spends {} of its cycles waiting on {cause}.{}",
            share(self.part),
            peak_caveat(facts)
        );
        Words::new(format!("{{warp.plural}} stall on {cause}"), evidence, next_step)
    }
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
