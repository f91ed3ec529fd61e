//! Threads of a warp that take different branches.

use crate::analysis::configuration_facts::ConfigurationFacts;
use crate::analysis::saving::Saving;
use crate::device::Terminology;
use crate::present::findings::problem::{KernelProblem, Words, section_by_vendor};
use crate::text::trimmed;

/// With a smaller share of its lanes active, a kernel is divergent.
const DIVERGENT: f64 = 0.75;

struct Divergence {
    active: f64,
    width: f64,
}

pub(super) fn find(facts: &ConfigurationFacts) -> Option<impl KernelProblem + use<>> {
    let (active, width) = facts.signals.lanes.filter(|_| !facts.signals.feeds_tensor_units())?;
    // Lanes that the block size leaves empty are the business of the rule on partial warps.
    let size = facts.shape.block_size().map_or(width, f64::from);
    let filled = size / (size / width).ceil();
    (active < DIVERGENT * filled).then_some(Divergence { active, width })
}

impl KernelProblem for Divergence {
    fn saving(&self, facts: &ConfigurationFacts) -> Option<Saving> {
        Some(Saving::weighted(1.0 - self.active / self.width, facts.signals.compute))
    }

    fn section(&self, facts: &ConfigurationFacts) -> &'static str {
        section_by_vendor(facts, "warplens.WarpStalls", "warplens.DerivedThroughput")
    }

    fn words(&self, _: &ConfigurationFacts, _: &Terminology) -> Words {
        let evidence =
            format!("An instruction runs on {} of {} lanes on average.", trimmed(self.active, 1), self.width);
        let next_step = "Group the work so that the {thread.plural} of a {warp} take the same branch and loop equally long.";
        Words::new("Divergent {warp.plural}", evidence, next_step)
    }
}
