//! Elementwise kernels in a row, each of which reads and writes whole tensors.

use crate::analysis::kind::is_inductors;
use crate::analysis::run::places::Place;
use crate::analysis::run::steady::{Located, RunFacts};
use crate::device::Terminology;
use crate::present::findings::problem::{RunProblem, Words};
use crate::profile::{ChainKind, Tally};
use crate::text::{counted, duration, grouped, share};

const COMPILE_FUNCTION: &str = "function = torch.compile(function)";

struct Chains {
    spare: Located,
    kernels: Tally,
}

pub(super) fn find(run: &RunFacts) -> Option<impl RunProblem + use<>> {
    let spare = run.spare_in_chains(ChainKind::Elementwise).filter(|it| run.is_worth_a_line(it.all.ns))?;
    let mut kernels = Tally::default();
    run.chains(ChainKind::Elementwise).for_each(|entry| kernels += entry.kernels);
    Some(Chains { spare, kernels })
}

impl RunProblem for Chains {
    fn stake_ns(&self) -> Option<f64> {
        Some(self.spare.all.ns)
    }

    fn located(&self) -> Option<Located> {
        Some(self.spare)
    }

    fn words(&self, run: &RunFacts, _: &Terminology) -> Words {
        let evidence = format!(
            "{} of PyTorch’s elementwise, copy and reduction kernels run in {} of three or more, and each reads and writes its whole tensors. They take {}, which is {} of the kernel time. The estimate is for one kernel in place of each chain.",
            grouped(self.kernels.count),
            counted(self.spare.all.count, "chain", "chains"),
            duration(self.kernels.ns),
            share(self.kernels.ns / run.kernel_ns())
        );
        let Place { module, function, .. } = self.spare.place;
        let is_partly_compiled = run.work().any(|it| is_inductors(&run.profile.kernels[it.kernel].name));
        let has_modules = run.work().any(|it| run.place_of(it.origin).module.is_some());
        let (next_step, code) = if is_partly_compiled {
            (
                "Parts of the program are compiled, but not these chains. Compile the function that has them. If it is compiled already, run with TORCH_LOGS=graph_breaks to see why they were left out.",
                COMPILE_FUNCTION,
            )
        } else if has_modules && module.is_none() && function.is_some() {
            (
                "Compile the function that has the chains, so that each becomes one kernel. It runs outside the model’s modules.",
                COMPILE_FUNCTION,
            )
        } else {
            (
                "Compile the model, or only the module or function that has the chains, so that each chain becomes one kernel.",
                "model = torch.compile(model)",
            )
        };
        Words::new("Chains of elementwise kernels could be fused", evidence, next_step).with_code(code)
    }
}
