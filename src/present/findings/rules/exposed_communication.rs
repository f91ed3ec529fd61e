//! Collectives that run with no compute beside them.

use crate::device::Terminology;
use crate::present::findings::problem::{RunFacts, RunProblem, Words};
use crate::text::{duration, share};

/// The least share of the run that is a finding. Every distributed run needs some communication.
const NOTABLE: f64 = 0.1;

struct Exposed {
    ns: f64,
    /// The time of all collectives, hidden or not.
    all_ns: f64,
    can_be_hidden: bool,
}

pub(super) fn find(run: &RunFacts) -> Option<impl RunProblem + use<>> {
    let ns = run.sum(|it| it.communication_ns);
    let all_ns = ns + run.sum(|it| it.hidden_communication_ns);
    (ns >= NOTABLE * run.span_ns).then(|| Exposed {
        ns,
        all_ns,
        can_be_hidden: all_ns <= run.sum(|it| it.compute_ns),
    })
}

impl RunProblem for Exposed {
    fn stake_ns(&self) -> f64 {
        self.ns
    }

    fn words(&self, _: &RunFacts, _: &Terminology) -> Words {
        let evidence = format!(
            "Collectives run for {} with no compute beside them, {} of their time. That includes waiting for other ranks.",
            duration(self.ns),
            share(self.ns / self.all_ns)
        );
        let next_step = if self.can_be_hidden {
            "Start each collective as soon as its input is ready, on a stream of its own, so that it runs beside compute."
        } else {
            "There is too little compute to hide them: send less (a narrower type, gradient accumulation), or fix the rank that the others wait for."
        };
        Words::new("Communication is not hidden behind compute", evidence, next_step)
    }
}
