//! The GPU waits for the next batch.

use crate::analysis::run::steady::{Located, RunFacts};
use crate::device::Terminology;
use crate::present::findings::problem::{RunProblem, Words};
use crate::profile::{IdleCause, IdleEntry};
use crate::text::{duration, share};

struct Loader {
    gaps: Located,
    has_workers: bool,
}

pub(super) fn find(run: &RunFacts) -> Option<impl RunProblem + use<>> {
    let is_loader = |it: &IdleEntry| it.cause == IdleCause::DataLoader;
    let gaps = run.gaps(is_loader).filter(|gaps| run.is_worth_a_line(gaps.all.ns))?;
    let longest = run.idle().filter(|it| is_loader(it)).max_by(|a, b| a.tally.ns.total_cmp(&b.tally.ns))?;
    Some(Loader { gaps, has_workers: !run.name(longest.api)?.contains("SingleProcess") })
}

impl RunProblem for Loader {
    fn stake_ns(&self) -> Option<f64> {
        Some(self.gaps.all.ns)
    }

    fn located(&self) -> Option<Located> {
        let mut gaps = self.gaps;
        // The loader's own annotation is no place in the user's code.
        gaps.place.annotation = None;
        Some(gaps)
    }

    fn words(&self, run: &RunFacts, terms: &Terminology) -> Words {
        let (ns, idle_ns) = (self.gaps.all.ns, run.ledger.steady.idle_total_ns());
        let (how, next_step, code) = if self.has_workers {
            (
                "The loader has worker processes, but they do not keep up.",
                "Raise num_workers towards the number of CPU cores, keep the workers alive between epochs, or move decoding and augmentation out of the loader.",
                "DataLoader(dataset, num_workers=16, prefetch_factor=4, persistent_workers=True, pin_memory=True)",
            )
        } else {
            (
                "The loader has no workers, so it reads each batch in the training process.",
                "Give the loader worker processes, so that it prepares the next batch during this step, and pin its memory.",
                "DataLoader(dataset, num_workers=8, pin_memory=True)",
            )
        };
        let evidence = format!(
            "The host is inside the data loader for {} of the {} of idle time ({}). {how}",
            duration(ns),
            duration(idle_ns),
            share(ns / idle_ns)
        );
        Words::new(terms.render("The {gpu} waits for the data loader"), evidence, next_step).with_code(code)
    }
}
