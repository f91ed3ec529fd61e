//! Work that the host had launched, and that did not start.

use crate::analysis::run::steady::{Located, RunFacts};
use crate::device::Terminology;
use crate::present::findings::problem::{RunProblem, Words};
use crate::profile::IdleCause;
use crate::text::{counted, duration};

struct Blocked(Located);

pub(super) fn find(run: &RunFacts) -> Option<impl RunProblem + use<>> {
    run.gaps(|it| it.cause == IdleCause::Blocked).filter(|gaps| run.is_notable(gaps.all.ns)).map(Blocked)
}

impl RunProblem for Blocked {
    /// If records are missing, the GPU was not idle at all.
    fn stake_ns(&self) -> Option<f64> {
        None
    }

    fn located(&self) -> Option<Located> {
        Some(self.0)
    }

    fn words(&self, _: &RunFacts, terms: &Terminology) -> Words {
        let evidence = format!(
            "For {}, in {}, the profile shows nothing running although the host had already launched the next work. A faster host would not help.",
            duration(self.0.all.ns),
            counted(self.0.all.count, "gap", "gaps")
        );
        let next_step = "Check whether another process shares this {gpu}, or whether this work waits for another {gpu}. If neither, the profiler lost records, so record a shorter stretch.";
        Words::new("Launched work does not start", evidence, terms.render(next_step))
    }
}
