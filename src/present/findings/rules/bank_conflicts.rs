//! Threads of a warp that use the same bank of shared memory.

use crate::analysis::configuration_facts::ConfigurationFacts;
use crate::analysis::saving::Saving;
use crate::analysis::signals::{Accesses, Conflicts};
use crate::analysis::source::Cost;
use crate::device::Terminology;
use crate::present::findings::problem::{KernelProblem, Words, section_by_vendor};
use crate::present::findings::remedies::{Spends, affordable};
use crate::text::{listed, share};

/// The least share of the accesses' cycles that is a finding.
const NOTABLE: f64 = 0.1;
/// The same of all cycles, since conflicts among a handful of accesses cost nothing.
const LEAST_LOST: f64 = 0.02;

struct BankConflicts(Vec<Conflicts>);

pub(super) fn find(facts: &ConfigurationFacts) -> Option<impl KernelProblem + use<>> {
    let matters =
        |it: &Conflicts| it.share >= NOTABLE && it.busy.is_none_or(|busy| busy * it.share >= LEAST_LOST);
    let found: Vec<_> = facts.signals.conflicts.iter().copied().filter(matters).collect();
    (!found.is_empty()).then_some(BankConflicts(found))
}

impl KernelProblem for BankConflicts {
    fn saving(&self, _: &ConfigurationFacts) -> Option<Saving> {
        let worst = self.0.iter().max_by(|a, b| a.share.total_cmp(&b.share))?;
        Some(Saving::weighted(worst.share, worst.unit_load))
    }

    fn section(&self, facts: &ConfigurationFacts) -> &'static str {
        section_by_vendor(facts, "warplens.MemoryWorkload", "warplens.DerivedMemory")
    }

    fn cost(&self) -> Option<Cost> {
        Some(Cost::ExcessiveWavefronts)
    }

    fn words(&self, facts: &ConfigurationFacts, _: &Terminology) -> Words {
        let part = |conflicts: &Conflicts| {
            let accesses = match conflicts.accesses {
                Accesses::Loads => "loads",
                Accesses::Stores => "stores",
                Accesses::All => "accesses",
            };
            format!("{} of the cycles spent on {accesses}", share(conflicts.share))
        };
        let evidence = format!("Conflicts take {}.", listed(self.0.iter().map(part), "and"));
        let next_step = affordable(
            facts,
            &[
                (
                    "let the {thread.plural} of a {warp} use different banks: swizzle the index",
                    Spends::Nothing,
                ),
                ("pad each row of the tile by one element", Spends::SharedMemory),
            ],
        );
        Words::new("Bank conflicts in {sharedMem}", evidence, next_step)
    }
}
