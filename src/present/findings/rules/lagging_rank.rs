//! One rank that the others wait for.

use crate::analysis::timeline::{lagging_gpu, peers};
use crate::device::Terminology;
use crate::present::findings::problem::{RunFacts, RunProblem, Words};
use crate::present::gpu::place;
use crate::profile::Activity;
use crate::text::{capitalised, duration};

struct LaggingRank {
    gpu: usize,
    waited_ns: f64,
    others: f64,
    /// How much longer than the others it computes, and how much longer it idles or copies.
    computing_ns: f64,
    idle_ns: f64,
}

pub(super) fn find(run: &RunFacts) -> Option<impl RunProblem + use<>> {
    let (last, waited_ns) = lagging_gpu(run.activities)?;
    let all = peers(run.activities);
    let others = (all.len() - 1) as f64;
    let excess =
        |part: fn(&Activity) -> f64| all.iter().map(|peer| part(last) - part(peer)).sum::<f64>() / others;
    let (computing_ns, idle_ns) =
        (excess(|it| it.compute_ns), excess(|it| it.idle_ns + it.copy_ns.unwrap_or(0.0)));
    Some(LaggingRank { gpu: last.device, waited_ns, others, computing_ns, idle_ns })
}

impl RunProblem for LaggingRank {
    fn stake_ns(&self) -> f64 {
        self.waited_ns
    }

    fn words(&self, run: &RunFacts, _: &Terminology) -> Words {
        let (cause, next_step) = if self.computing_ns >= self.idle_ns {
            (
                format!("it computes {} longer", duration(self.computing_ns)),
                "Compare its trace with another rank’s, to see whether it gets more work or runs the same work slower.",
            )
        } else {
            (
                format!("it idles or copies {} longer", duration(self.idle_ns)),
                "See what its host does that the others’ do not, such as loading data, logging or saving.",
            )
        };
        let evidence = format!(
            "The others spend {} more in collectives on average, while {cause}.",
            duration(self.waited_ns / self.others)
        );
        Words::new(format!("{} lags", capitalised(&place(&run.profile.gpus[self.gpu]))), evidence, next_step)
    }
}
