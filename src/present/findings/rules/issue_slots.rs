//! Schedulers that often have no warp that is ready.

use crate::analysis::configuration_facts::ConfigurationFacts;
use crate::analysis::saving::Saving;
use crate::device::Terminology;
use crate::present::findings::Rule;
use crate::present::findings::problem::{KernelProblem, Words};
use crate::text::share;

struct UnusedSlots {
    issuing: f64,
    headroom: f64,
}

pub(super) fn find(facts: &ConfigurationFacts) -> Option<impl KernelProblem + use<>> {
    let headroom = facts.headroom().filter(|_| !facts.signals.feeds_tensor_units())?;
    Some(UnusedSlots { issuing: facts.signals.issue?, headroom })
}

impl KernelProblem for UnusedSlots {
    fn saving(&self, _: &ConfigurationFacts) -> Option<Saving> {
        Some(Saving::weighted(self.headroom, None))
    }

    fn section(&self, _: &ConfigurationFacts) -> &'static str {
        "warplens.Scheduler"
    }

    /// The stall is why the slots go unused, and a kernel near a peak gains no time from using more of them.
    fn is_footnote(&self, facts: &ConfigurationFacts, fired: &[Rule]) -> bool {
        fired.contains(&Rule::Stall) || facts.is_near_peak()
    }

    fn words(&self, _: &ConfigurationFacts, _: &Terminology) -> Words {
        let evidence = format!("A scheduler issues an instruction in {} of its cycles.", share(self.issuing));
        let next_step =
            "Give it more {warp.plural} that are ready: fix the main stall, or raise the occupancy.";
        Words::new("Issue slots go unused", evidence, next_step)
    }
}
