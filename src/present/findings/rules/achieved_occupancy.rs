//! Fewer resident warps than would fit.

use crate::analysis::configuration_facts::ConfigurationFacts;
use crate::analysis::saving::Saving;
use crate::device::Terminology;
use crate::present::findings::Rule;
use crate::present::findings::problem::{KernelProblem, Words, peak_caveat, section_by_vendor};
use crate::text::share;

/// The least gap between the two occupancies that is a finding.
const NOTABLE: f64 = 0.1;

struct Shortfall {
    theoretical: f64,
    achieved: f64,
}

pub(super) fn find(facts: &ConfigurationFacts) -> Option<impl KernelProblem + use<>> {
    let (theoretical, achieved) = (facts.theoretical_occupancy()?, facts.signals.achieved_occupancy?);
    // A grid that cannot fill the GPU, or is over before it has, explains the gap.
    let is_explained = facts.waves().is_some_and(|waves| waves < 1.0)
        || facts.is_brief()
        || facts.signals.feeds_tensor_units();
    (theoretical - achieved > NOTABLE && !is_explained).then_some(Shortfall { theoretical, achieved })
}

impl KernelProblem for Shortfall {
    fn saving(&self, facts: &ConfigurationFacts) -> Option<Saving> {
        Some(Saving::capped(1.0 - self.achieved / self.theoretical, facts.headroom()))
    }

    fn section(&self, facts: &ConfigurationFacts) -> &'static str {
        section_by_vendor(facts, "warplens.Occupancy", "warplens.DerivedOccupancy")
    }

    /// A kernel near a peak gains no time from more warps.
    fn is_footnote(&self, facts: &ConfigurationFacts, _: &[Rule]) -> bool {
        facts.headroom().is_none() && facts.is_near_peak()
    }

    fn words(&self, facts: &ConfigurationFacts, _: &Terminology) -> Words {
        let evidence = format!(
            "It achieves {} of a possible {}.{}",
            share(self.achieved),
            share(self.theoretical),
            peak_caveat(facts)
        );
        let next_step = "Even out the work among the {warp.plural} of a {block}, or give each {block} more to do so that starting one matters less.";
        Words::new("Occupancy falls short of the theoretical", evidence, next_step)
    }
}
