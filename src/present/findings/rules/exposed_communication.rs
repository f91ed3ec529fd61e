//! Collectives that transfer with no compute beside them. Their waiting for other ranks has a rule of its own.

use crate::analysis::run::steady::RunFacts;
use crate::device::Terminology;
use crate::present::findings::Tab;
use crate::present::findings::problem::{RunProblem, Words};
use crate::present::run::missing_ranks_warning;
use crate::text::{duration, share};

/// The least share of the run that is a finding. Every distributed run needs some communication.
const NOTABLE: f64 = 0.1;

struct Exposed {
    ns: f64,
    /// The time of all collectives, hidden or not.
    all_ns: f64,
    /// The share of `ns` that is transfer. It is known where the ranks' collectives were matched.
    transfer_share: Option<f64>,
}

pub(super) fn find(run: &RunFacts) -> Option<impl RunProblem + use<>> {
    let ns = run.ledger.steady.communication_ns;
    let all_ns = if run.has_calls {
        run.in_collectives(|it| it.tally.ns)
    } else {
        ns + run.sum(|it| it.hidden_communication_ns)
    };
    let matched_ns = run.in_collectives(|it| it.matched_ns);
    let transfer_share =
        (matched_ns > 0.0).then(|| 1.0 - run.in_collectives(|it| it.waiting_ns) / matched_ns);
    let problem = Exposed { ns, all_ns, transfer_share };
    (problem.stake_ns()? >= NOTABLE * run.span_ns).then_some(problem)
}

impl RunProblem for Exposed {
    fn stake_ns(&self) -> Option<f64> {
        Some(self.ns * self.transfer_share.unwrap_or(1.0))
    }

    fn tab(&self) -> Tab {
        Tab::Communication
    }

    fn words(&self, run: &RunFacts, _: &Terminology) -> Words {
        let waiting = match self.transfer_share {
            Some(part) => {
                format!("Of that, {} is transfer, and the rest is waiting for other ranks.", share(part))
            }
            None => "That includes waiting for other ranks.".into(),
        };
        let evidence = format!(
            "Collectives run for {} with no compute beside them, {} of their time. {waiting}",
            duration(self.ns),
            // A steady step may also hold the end of a collective that another step launched.
            share((self.ns / self.all_ns).min(1.0))
        );
        let remedy = if self.all_ns <= run.ledger.steady.compute_ns {
            "start each collective as soon as its input is ready, on a stream of its own, so that it runs beside compute"
        } else {
            "send less, with a narrower type or gradient accumulation, as there is too little compute to hide it all"
        };
        let next_step = if self.transfer_share.is_none() || missing_ranks_warning(run.profile).is_some() {
            format!(
                "Open the traces of all ranks together, to tell waiting from transfer. If it is transfer, {remedy}."
            )
        } else {
            format!("To save the transfer, {remedy}.")
        };
        Words::new("Communication is not hidden behind compute", evidence, next_step)
    }
}
