//! A last wave of blocks that leaves much of the GPU empty.

use crate::analysis::configuration_facts::ConfigurationFacts;
use crate::analysis::kind::Kind;
use crate::analysis::saving::Saving;
use crate::device::Terminology;
use crate::present::findings::problem::{KernelProblem, LAUNCH_SECTION, Words};
use crate::text::grouped;

/// The share of all waves that must stand empty for a finding.
const EMPTY: f64 = 0.2;

struct Tail {
    blocks: u64,
    at_once: u64,
    waves: f64,
    empty: f64,
}

pub(super) fn find(facts: &ConfigurationFacts) -> Option<impl KernelProblem + use<>> {
    let is_open = facts.kind == Kind::Own && facts.runs_alone && !facts.is_brief() && !facts.is_near_peak();
    let waves = facts.waves().filter(|&waves| waves > 1.0 && is_open)?;
    let (blocks, units) = facts.blocks_and_units()?;
    let at_once = u64::from(facts.exact_occupancy()?.active_blocks) * u64::from(units);
    let empty = 1.0 - waves / waves.ceil();
    (empty >= EMPTY).then_some(Tail { blocks, at_once, waves, empty })
}

impl KernelProblem for Tail {
    fn saving(&self, _: &ConfigurationFacts) -> Option<Saving> {
        Some(Saving::global(self.empty))
    }

    fn section(&self, _: &ConfigurationFacts) -> &'static str {
        LAUNCH_SECTION
    }

    fn words(&self, _: &ConfigurationFacts, _: &Terminology) -> Words {
        let evidence = format!(
            "The {{gpu}} holds {} of its {} {{block.plural}} at once, so it takes {} waves and the last has only {}.",
            grouped(self.at_once),
            grouped(self.blocks),
            self.waves.ceil(),
            grouped(self.blocks % self.at_once)
        );
        let next_step = "Choose a tile size that makes the {grid} a whole number of waves, or loop over the work in one wave of {block.plural}.";
        Words::new("A last wave that is partly empty", evidence, next_step)
    }
}
