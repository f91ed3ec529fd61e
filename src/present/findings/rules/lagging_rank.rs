//! Ranks that wait for the last to arrive, which may or may not always be the same one.

use crate::analysis::run::steady::{Located, RunFacts};
use crate::analysis::timeline::peers;
use crate::device::Terminology;
use crate::present::findings::Tab;
use crate::present::findings::problem::{RunProblem, Words};
use crate::present::gpu::place;
use crate::present::run::ranks;
use crate::profile::{Activity, IdleCause, Tally};
use crate::text::{capitalised, duration, share};

struct LaggingRank {
    gpu: usize,
    waited_ns: f64,
    /// `None` if it is busy for longer than the others, and not idle.
    cause: Option<IdleCause>,
    basis: Basis,
}

enum Basis {
    MatchedCollectives(Located),
    /// Each other GPU's wait, and how much longer than they this one computes or idles.
    Totals {
        mean_wait_ns: f64,
        excess_ns: f64,
    },
}

pub(super) fn find(run: &RunFacts) -> Option<impl RunProblem + use<>> {
    let Some(waiting) = &run.ledger.waiting else { return from_totals(run) };
    let all =
        Tally { count: waiting.matched_collectives, ns: run.in_collectives(|it| it.exposed_waiting_ns) };
    let place = run.profile.places().of_path(waiting.delay.and_then(|it| it.path));
    Some(LaggingRank {
        gpu: run.straggler()?.gpu.index(),
        waited_ns: all.ns,
        cause: waiting.delay.and_then(|it| it.cause),
        basis: Basis::MatchedCollectives(Located {
            all,
            place,
            at_place: all,
            opening_ns: 0.0,
            evidence: waiting.longest,
        }),
    })
}

fn from_totals(run: &RunFacts) -> Option<LaggingRank> {
    let (last, waited_ns) = run.lagging_by_totals()?;
    let all = peers(run.activities);
    let others = (all.len() - 1) as f64;
    let excess =
        |part: fn(&Activity) -> f64| all.iter().map(|peer| part(last) - part(peer)).sum::<f64>() / others;
    let (computing_ns, idle_ns) =
        (excess(|it| it.compute_ns), excess(|it| it.idle_ns + it.copy_ns.unwrap_or(0.0)));
    Some(LaggingRank {
        gpu: last.device,
        // The totals are of the whole recording, and a stake is of its steady part.
        waited_ns: waited_ns * (run.span_ns / run.sum(|it| it.span_ns)).min(1.0),
        cause: (idle_ns > computing_ns).then_some(IdleCause::Unknown),
        basis: Basis::Totals { mean_wait_ns: waited_ns / others, excess_ns: computing_ns.max(idle_ns) },
    })
}

impl RunProblem for LaggingRank {
    fn stake_ns(&self) -> Option<f64> {
        Some(self.waited_ns)
    }

    fn located(&self) -> Option<Located> {
        if let Basis::MatchedCollectives(located) = self.basis { Some(located) } else { None }
    }

    fn tab(&self) -> Tab {
        Tab::Communication
    }

    fn words(&self, run: &RunFacts, _: &Terminology) -> Words {
        let evidence = match self.basis {
            Basis::MatchedCollectives(_) => {
                let part = run.in_collectives(|it| it.waiting_ns) / run.in_collectives(|it| it.matched_ns);
                let ranks = ranks(run.profile, run.ledger);
                let waiting = format!(
                    "Waiting for the last rank is {} of the time of the collectives that all ranks have, the first left aside.",
                    share(part)
                );
                [Some(waiting), ranks.sentence, ranks.warning]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join(" ")
            }
            Basis::Totals { mean_wait_ns, excess_ns } => format!(
                "The others spend {} more in collectives on average, while it {} {} longer.",
                duration(mean_wait_ns),
                if self.cause.is_some() { "idles or copies" } else { "computes" },
                duration(excess_ns)
            ),
        };
        if run.lagging_gpu().is_none() {
            let next_step = "Give the ranks equal work in each step, for example by batching samples of similar length. Also look for pauses that hit each rank at another time, such as Python’s garbage collector.";
            return Words::new("The ranks take turns to be last", evidence, next_step);
        }
        let next_step = match self.cause {
            None => {
                "Compare its trace with another rank’s, to see whether it gets more work or runs the same work slower."
            }
            Some(IdleCause::DataLoader) => {
                "Give its data loader more workers, or share the data out more evenly. Sending less would not shorten the wait."
            }
            Some(IdleCause::Blocked | IdleCause::Queued) => {
                "Its host had launched the work in time. Check whether another process shares its GPU, or whether that work waits for another stream."
            }
            Some(_) => {
                "See what its host does that the others’ do not, such as loading data, logging or saving. Sending less would not shorten the wait."
            }
        };
        Words::new(format!("{} lags", capitalised(&place(&run.profile.gpus[self.gpu]))), evidence, next_step)
    }
}
