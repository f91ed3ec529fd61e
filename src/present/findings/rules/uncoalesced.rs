//! Global accesses that fetch more sectors than they need.

use crate::analysis::configuration_facts::{ConfigurationFacts, NEAR_PEAK};
use crate::analysis::saving::Saving;
use crate::analysis::source::Cost;
use crate::device::Terminology;
use crate::present::findings::problem::{KernelProblem, Words};
use crate::present::findings::remedies::{Spends, affordable};
use crate::text::share;

/// The least share of excess sectors that is a finding.
const NOTABLE: f64 = 0.1;

struct Uncoalesced {
    excess: f64,
}

pub(super) fn find(facts: &ConfigurationFacts) -> Option<impl KernelProblem + use<>> {
    let excess = 1.0 - facts.signals.coalescing?;
    (excess >= NOTABLE).then_some(Uncoalesced { excess })
}

impl KernelProblem for Uncoalesced {
    fn saving(&self, facts: &ConfigurationFacts) -> Option<Saving> {
        let headroom =
            facts.signals.dram.filter(|&dram| dram >= NEAR_PEAK).map_or(1.0, |dram| (1.0 - dram).max(0.0));
        // Where most of L2's work is for other accesses, its load says nothing of what these cost.
        let weight = facts
            .signals
            .l2_active
            .filter(|_| facts.signals.global_share_of_l2.is_none_or(|share| share >= 0.5));
        Some(Saving::weighted(self.excess, weight).at_most(headroom))
    }

    fn section(&self, _: &ConfigurationFacts) -> &'static str {
        "warplens.MemoryWorkload"
    }

    fn reason_for_ceiling(&self) -> &'static str {
        "as many bytes reach DRAM, which is near its peak"
    }

    fn cost(&self) -> Option<Cost> {
        Some(Cost::ExcessiveSectors)
    }

    fn words(&self, facts: &ConfigurationFacts, _: &Terminology) -> Words {
        let evidence = format!(
            "{} of the sectors that its loads and stores ask for would not be needed with contiguous access.",
            share(self.excess)
        );
        let next_step = affordable(
            facts,
            &[
                (
                    "let neighbouring {thread.plural} touch neighbouring addresses: swap the index order",
                    Spends::Nothing,
                ),
                ("use a structure of arrays", Spends::Nothing),
                ("stage through {sharedMem}", Spends::SharedMemory),
            ],
        );
        Words::new("Uncoalesced global access", evidence, next_step)
    }
}
