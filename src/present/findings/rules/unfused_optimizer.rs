//! An optimizer that passes over its tensors many times, where PyTorch has a form that does so once.

use crate::analysis::kind::is_inductors;
use crate::analysis::run::ledger::sums;
use crate::analysis::run::steady::{Located, RunFacts};
use crate::device::Terminology;
use crate::present::findings::problem::{RunProblem, Words};
use crate::profile::{IdleCause, WorkEntry};
use crate::text::{counted, duration};

/// The annotation of each optimizer that has a fused form, and the line that asks for it.
const OPTIMIZERS: [(&str, &str); 3] = [
    ("Optimizer.step#AdamW.step", "torch.optim.AdamW(model.parameters(), lr=lr, fused=True)"),
    ("Optimizer.step#Adam.step", "torch.optim.Adam(model.parameters(), lr=lr, fused=True)"),
    ("Optimizer.step#SGD.step", "torch.optim.SGD(model.parameters(), lr=lr, momentum=momentum, fused=True)"),
];

struct Unfused {
    kernels: Located,
    /// How long the GPU waits for the optimizer's launches.
    idle_ns: f64,
    code: &'static str,
}

pub(super) fn find(run: &RunFacts) -> Option<impl RunProblem + use<>> {
    let places = run.profile.places();
    let problem = |(annotation, code)| {
        let is_its = |it: &WorkEntry| run.name(run.place_of(it.origin).annotation) == Some(annotation);
        let passes = sums(run.work().filter(|it| is_its(it)).map(|it| (it.kernel, it.tally)));
        let is_fused = |name: &str| name.contains("Fused") || is_inductors(name);
        if passes.len() < 2 || passes.keys().any(|&kernel| is_fused(&run.profile.kernels[kernel].name)) {
            return None;
        }
        let gaps = run.gaps(|it| {
            matches!(it.cause, IdleCause::Launch | IdleCause::Host)
                && it.is_in_optimizer
                && run.name(places.of_path(it.path).annotation) == Some(annotation)
        });
        Some(Unfused { kernels: run.kernels(is_its)?, idle_ns: gaps.map_or(0.0, |it| it.all.ns), code })
    };
    OPTIMIZERS
        .into_iter()
        .filter_map(problem)
        .find(|it| it.stake_ns().is_some_and(|ns| run.is_worth_a_line(ns)))
}

impl RunProblem for Unfused {
    fn stake_ns(&self) -> Option<f64> {
        Some((self.kernels.all.ns + self.idle_ns) / 2.0)
    }

    fn located(&self) -> Option<Located> {
        Some(self.kernels)
    }

    fn words(&self, _: &RunFacts, terms: &Terminology) -> Words {
        let mut evidence = format!(
            "The optimizer passes over its tensors once for each operation, in {} that take {}.",
            counted(self.kernels.all.count, "launch", "launches"),
            duration(self.kernels.all.ns)
        );
        if self.idle_ns > 0.0 {
            evidence += &format!(
                " The {} waits another {} for those launches.",
                terms.render("{gpu}"),
                duration(self.idle_ns)
            );
        }
        let next_step = "Pass fused=True, so that one kernel updates many tensors in one pass. It needs PyTorch 2.0, or 2.3 for SGD, and dense gradients.";
        Words::new("The optimizer is not fused", evidence + " The estimate is half of that.", next_step)
            .with_code(self.code)
    }
}
