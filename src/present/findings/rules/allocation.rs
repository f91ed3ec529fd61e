//! The GPU waits while the host allocates or frees memory.

use crate::analysis::run::steady::{Located, RunFacts};
use crate::device::Terminology;
use crate::present::findings::problem::{RunProblem, Words};
use crate::profile::{Id, IdleCause, IdleEntry};
use crate::text::{counted, duration};

struct Allocation {
    gaps: Located,
    call: Option<Id<String>>,
}

pub(super) fn find(run: &RunFacts) -> Option<impl RunProblem + use<>> {
    let is_allocation = |it: &IdleEntry| it.cause == IdleCause::Allocation;
    let gaps = run.gaps(is_allocation).filter(|gaps| run.is_worth_a_line(gaps.all.ns))?;
    let longest =
        run.idle().filter(|it| is_allocation(it)).max_by(|a, b| a.tally.ns.total_cmp(&b.tally.ns))?;
    Some(Allocation { gaps, call: longest.api })
}

impl RunProblem for Allocation {
    fn stake_ns(&self) -> Option<f64> {
        Some(self.gaps.all.ns)
    }

    fn located(&self) -> Option<Located> {
        Some(self.gaps)
    }

    fn words(&self, run: &RunFacts, terms: &Terminology) -> Words {
        let call = run.name(self.call).unwrap_or("the driver");
        let evidence = format!(
            "The host allocates or frees memory for {} of idle time, in {}. The costliest call is {call}.",
            duration(self.gaps.all.ns),
            counted(self.gaps.all.count, "gap", "gaps")
        );
        let warm_up = if run.profile.steps().are_marked() {
            ""
        } else {
            " If this is the program’s start, warm up before recording."
        };
        let title = terms.render("The {gpu} waits for allocations");
        if call.contains("Host") || !run.profile.is_from_pytorch() {
            return Words::new(
                title,
                evidence,
                format!("Allocate each buffer once, and use it again.{warm_up}"),
            );
        }
        let next_step = format!(
            "PyTorch calls the driver only when its cache has no block that fits. Remove calls of empty_cache(), keep shapes the same from step to step, or let the cache’s segments grow.{warm_up}"
        );
        Words::new(title, evidence, next_step).with_code("PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True")
    }
}
