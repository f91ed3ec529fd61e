//! Global accesses that fetch more sectors than they need.

use crate::analysis::configuration_facts::{ConfigurationFacts, NEAR_PEAK};
use crate::analysis::saving::Saving;
use crate::device::Terminology;
use crate::present::findings::problem::{KernelProblem, Words};
use crate::text::share;

/// The least share of excess sectors that is a finding.
const NOTABLE: f64 = 0.1;

struct Uncoalesced {
    excess: f64,
}

pub(super) fn find(facts: &ConfigurationFacts) -> Option<impl KernelProblem + use<>> {
    let excess = 1.0 - facts.signals.coalescing.filter(|_| !facts.is_doing_well_by_design())?;
    (excess >= NOTABLE).then_some(Uncoalesced { excess })
}

impl KernelProblem for Uncoalesced {
    fn saving(&self, facts: &ConfigurationFacts) -> Option<Saving> {
        let headroom =
            facts.signals.dram.filter(|&dram| dram >= NEAR_PEAK).map_or(1.0, |dram| (1.0 - dram).max(0.0));
        Some(Saving::weighted(self.excess, facts.signals.l2_active).at_most(headroom))
    }

    fn section(&self, _: &ConfigurationFacts) -> &'static str {
        "warplens.MemoryWorkload"
    }

    fn reason_for_ceiling(&self) -> &'static str {
        "as many bytes reach DRAM, which is near its peak"
    }

    fn words(&self, _: &ConfigurationFacts, _: &Terminology) -> Words {
        let evidence = format!(
            "{} of the sectors that it asks L2 for would not be needed with contiguous access.",
            share(self.excess)
        );
        let next_step = "Let neighbouring {thread.plural} touch neighbouring addresses: swap the index order, use a structure of arrays, or stage through {sharedMem}.";
        Words::new("Uncoalesced global access", evidence, next_step)
    }
}
