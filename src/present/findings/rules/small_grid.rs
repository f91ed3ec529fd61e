//! A grid with fewer blocks than the GPU has multiprocessors.

use crate::analysis::configuration_facts::ConfigurationFacts;
use crate::analysis::kind::Kind;
use crate::analysis::saving::Saving;
use crate::device::Terminology;
use crate::present::findings::problem::{KernelProblem, LAUNCH_SECTION, Words};
use crate::text::{counted, share};

/// The share of the GPU that must stand empty for a finding.
const EMPTY: f64 = 0.2;
/// The same for a library's kernels, whose authors weighed the tile size against it.
const EMPTY_BY_DESIGN: f64 = 0.5;

struct SmallGrid {
    blocks: u64,
    units: u32,
    empty: f64,
}

pub(super) fn find(facts: &ConfigurationFacts) -> Option<impl KernelProblem + use<>> {
    let (blocks, units) = facts.blocks_and_units().filter(|_| facts.runs_alone && !facts.is_brief())?;
    let empty = (f64::from(units) - blocks as f64) / f64::from(units);
    (empty >= if facts.kind == Kind::Own { EMPTY } else { EMPTY_BY_DESIGN }).then_some(SmallGrid {
        blocks,
        units,
        empty,
    })
}

impl KernelProblem for SmallGrid {
    fn saving(&self, _: &ConfigurationFacts) -> Option<Saving> {
        Some(Saving::global(self.empty))
    }

    fn section(&self, _: &ConfigurationFacts) -> &'static str {
        LAUNCH_SECTION
    }

    fn minds_libraries(&self) -> bool {
        true
    }

    fn words(&self, facts: &ConfigurationFacts, _: &Terminology) -> Words {
        let blocks = counted(self.blocks, "{block}", "{block.plural}");
        let evidence = format!(
            "With {blocks} for {} {{sm.plural}}, {} of them get no work.",
            self.units,
            share(self.empty)
        );
        let next_step = if facts.kind.is_users() {
            "Split the work into more {block.plural}: smaller tiles, or a reduction in two passes."
        } else if facts.name.contains("batch_norm") {
            "This kernel has one {block} for each channel, whatever the batch. With channels_last, PyTorch uses kernels that divide the work further."
        } else {
            "The library sizes the {grid} by the tensors, so give it more at once: a larger batch, or several small calls as one."
        };
        Words::new("{grid} too small for the {gpu}", evidence, next_step)
    }
}
