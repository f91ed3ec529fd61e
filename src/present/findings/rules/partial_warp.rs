//! A block size that is not a multiple of the warp size.

use crate::analysis::configuration_facts::ConfigurationFacts;
use crate::analysis::kind::Kind;
use crate::analysis::saving::Saving;
use crate::device::Terminology;
use crate::present::findings::problem::{KernelProblem, LAUNCH_SECTION, Words};
use crate::text::counted;

struct PartialWarp {
    threads: u32,
    width: u32,
    warps: u32,
    unused: u32,
}

pub(super) fn find(facts: &ConfigurationFacts) -> Option<impl KernelProblem + use<>> {
    let threads = facts.shape.block_size().filter(|_| facts.kind == Kind::Own && !facts.is_brief())?;
    let width = facts.calculator.as_ref()?.warp_size()?;
    let warps = threads.div_ceil(width);
    let unused = warps * width - threads;
    (unused > 0).then_some(PartialWarp { threads, width, warps, unused })
}

impl KernelProblem for PartialWarp {
    fn saving(&self, _: &ConfigurationFacts) -> Option<Saving> {
        Some(Saving::global(f64::from(self.unused) / f64::from(self.warps * self.width)))
    }

    fn section(&self, _: &ConfigurationFacts) -> &'static str {
        LAUNCH_SECTION
    }

    fn words(&self, _: &ConfigurationFacts, _: &Terminology) -> Words {
        let evidence = format!(
            "A {{block}} of {} takes {} of {} lanes, and leaves {} of them unused.",
            counted(self.threads, "{thread}", "{thread.plural}"),
            counted(self.warps, "{warp}", "{warp.plural}"),
            self.width,
            self.unused
        );
        Words::new("Partial {warp.plural}", evidence, "Make the {block} size a multiple of the {warp} size.")
    }
}
