//! The one thing that warps wait for most.

use crate::analysis::configuration_facts::{ConfigurationFacts, NEAR_PEAK};
use crate::analysis::saving::Saving;
use crate::analysis::signals::Stall;
use crate::analysis::source::Cost;
use crate::device::Terminology;
use crate::present::findings::problem::{KernelProblem, Words, peak_caveat, section_by_vendor};
use crate::present::findings::remedies::{Remedy, Spends, affordable};
use crate::text::share;

/// The least share of a warp's time that is a finding, for a stall with a known reason and for waiting of any kind.
const NOTABLE: f64 = 0.3;
const NOTABLE_WAITING: f64 = 0.6;

struct MainStall {
    stall: Stall,
    part: f64,
}

pub(super) fn find(facts: &ConfigurationFacts) -> Option<impl KernelProblem + use<>> {
    let (stall, part) = facts.main_stall()?;
    let matters = match stall {
        Stall::Waiting => part > NOTABLE_WAITING && !facts.is_near_peak() && !facts.is_brief(),
        _ => part > NOTABLE && facts.signals.issue? < NEAR_PEAK,
    };
    matters.then_some(MainStall { stall, part })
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

    fn cost(&self) -> Option<Cost> {
        Some(Cost::Stall(self.stall))
    }

    fn words(&self, facts: &ConfigurationFacts, _: &Terminology) -> Words {
        let (cause, next_step) = (self.stall.cause(), affordable(facts, remedies(self.stall)));
        let evidence = format!(
            "A {{warp}} spends {} of its cycles waiting on {cause}.{}",
            share(self.part),
            peak_caveat(facts)
        );
        Words::new(format!("{{warp.plural}} stall on {cause}"), evidence, next_step)
    }
}

#[rustfmt::skip]
fn remedies(stall: Stall) -> &'static [Remedy] {
    use Spends::*;
    match stall {
        Stall::GlobalMemory => &[("issue loads well before their use", Nothing), ("keep data that is used again in {sharedMem}", SharedMemory)],
        Stall::SharedMemory => &[("remove bank conflicts", Nothing), ("keep values that are used again in {register.plural}", Registers)],
        Stall::GlobalQueue => &[("make fewer and wider loads and stores, such as 16 bytes per {thread}", Nothing)],
        Stall::SharedQueue => &[("make fewer and wider accesses to {sharedMem}, free of bank conflicts", Nothing)],
        Stall::Texture => &[("issue fewer texture fetches and double-precision instructions", Nothing)],
        Stall::Barrier => &[("even out the work before each barrier", Nothing), ("use smaller {block.plural}", Nothing)],
        Stall::Fence => &[("drop the fences that are not needed, or narrow their scope to the {block}", Nothing)],
        Stall::MathPipe => &[("move work off the busiest pipe, with a cheaper operation or a narrower type", Nothing)],
        Stall::Dependency => &[("interleave independent calculations", Nothing), ("unroll with several accumulators", Registers)],
        Stall::Instructions => &[("unroll and inline less, so that the hot loop fits the instruction cache", Nothing)],
        Stall::Constants => &[("give each launch more work, and let all {thread.plural} of a {warp} read the same constant", Nothing)],
        Stall::Branch => &[("replace short branches with selects", Nothing), ("unroll tight loops", Registers)],
        Stall::Drain => &[("coalesce the stores at the end of the kernel", Nothing), ("give each {thread} more work", Registers)],
        Stall::Sleep => &[("shorten the sleeps in its polling loops", Nothing)],
        Stall::Waiting => &[("issue loads well before their use", Nothing), ("raise the occupancy so that other {warp.plural} run meanwhile", Nothing)],
    }
}
