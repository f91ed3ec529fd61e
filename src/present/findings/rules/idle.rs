//! Long pauses of the GPU.

use crate::device::Terminology;
use crate::present::findings::problem::{RunFacts, RunProblem, Words};
use crate::profile::Gaps;
use crate::text::{counted, duration};

struct Pauses {
    /// Added up over the GPUs.
    gaps: Gaps,
    has_copies: bool,
}

pub(super) fn find(run: &RunFacts) -> Option<impl RunProblem + use<>> {
    let all = run.activities.iter().map(|activity| &activity.long_gaps);
    let longest = all.clone().max_by(|a, b| a.longest_ns.total_cmp(&b.longest_ns))?;
    let gaps = Gaps {
        count: all.clone().fold(0, |sum, it| it.count.saturating_add(sum)),
        total_ns: all.map(|it| it.total_ns).sum(),
        ..longest.clone()
    };
    let has_copies = run.activities.iter().all(|activity| activity.copy_ns.is_some());
    run.is_notable(gaps.total_ns).then_some(Pauses { gaps, has_copies })
}

impl RunProblem for Pauses {
    fn stake_ns(&self) -> f64 {
        self.gaps.total_ns
    }

    fn words(&self, _: &RunFacts, terms: &Terminology) -> Words {
        let Gaps { count, total_ns, longest_ns, ref longest_before } = self.gaps;
        let evidence = format!(
            "{} of 100 µs or more, {} in all; the longest is {}, before {}.{}",
            counted(count, "pause", "pauses"),
            duration(total_ns),
            duration(longest_ns),
            longest_before.as_deref().unwrap_or("a copy"),
            if self.has_copies { "" } else { " Copies were not read, and may fill some of that." }
        );
        let next_step = if longest_ns > total_ns / 2.0 {
            "One pause is most of it. If that is start-up or compilation, warm up before profiling; otherwise see what the host does then."
        } else {
            "See what the host does in those pauses on a timeline: data loading, synchronising calls and slow Python are the usual causes."
        };
        Words::new(terms.render("The {gpu} waits for the host"), evidence, next_step)
    }
}
