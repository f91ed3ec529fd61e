//! Copies that run while no kernel does.

use crate::analysis::run::steady::RunFacts;
use crate::device::Terminology;
use crate::present::findings::problem::{RunProblem, Words};
use crate::text::{duration, share};

/// The least share of the busy time that is a finding. Every run needs some copies.
const NOTABLE: f64 = 0.1;

struct Copies {
    ns: f64,
    part: f64,
    are_pageable: bool,
}

pub(super) fn find(run: &RunFacts) -> Option<impl RunProblem + use<>> {
    let steady = &run.ledger.steady;
    let (ns, part) = (steady.copy_ns, steady.copy_ns / (steady.total_ns() - steady.idle_total_ns()));
    let are_pageable = run.sum(|it| it.pageable_copy_ns) > run.sum(|it| it.copy_ns.unwrap_or(0.0)) / 2.0;
    (part >= NOTABLE).then_some(Copies { ns, part, are_pageable })
}

impl RunProblem for Copies {
    fn stake_ns(&self) -> Option<f64> {
        Some(self.ns)
    }

    fn words(&self, _: &RunFacts, terms: &Terminology) -> Words {
        let evidence = format!(
            "Copies take {} while no kernel runs, {} of the busy time.",
            duration(self.ns),
            share(self.part)
        );
        if self.are_pageable {
            let next_step = "Pin the host buffers and copy asynchronously (in PyTorch, pin_memory=True and non_blocking=True), so that copies overlap kernels.";
            Words::new("Copies use pageable host memory", evidence, next_step)
                .with_code("batch = batch.pin_memory().to(device, non_blocking=True)")
        } else if self.part > 0.5 {
            let next_step = "There is too little compute to hide them, so copy less: keep data on the {gpu} between kernels, or do more with each copy.";
            Words::new("Copies take longer than the kernels", evidence, terms.render(next_step))
        } else {
            let next_step = "Keep data on the {gpu} between kernels, or copy the next batch on a second stream while this one computes.";
            Words::new("Copies do not overlap kernels", evidence, terms.render(next_step))
        }
    }
}
