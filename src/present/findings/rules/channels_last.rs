//! Kernels that only convert a convolution's tensors between layouts.

use crate::analysis::run::steady::{Located, RunFacts};
use crate::device::Terminology;
use crate::present::findings::problem::{RunProblem, Words};
use crate::profile::WorkEntry;
use crate::text::{counted, duration, share};

/// The least share of the kernel time that is a finding.
const NOTABLE: f64 = 0.03;

struct Conversions(Located);

pub(super) fn find(run: &RunFacts) -> Option<impl RunProblem + use<>> {
    let converts = |it: &WorkEntry| {
        let name = &run.profile.kernels[it.kernel].name;
        // MIOpen's kernel has a general name, so its operator has to tell.
        let is_in_convolution =
            || it.operator.is_some_and(|id| run.profile.operators[id].contains("convolution"));
        name.contains("nchwToNhwc")
            || name.contains("nhwcToNchw")
            || (name.starts_with("batched_transpose") && is_in_convolution())
    };
    run.kernels(converts).filter(|it| it.all.ns >= NOTABLE * run.kernel_ns()).map(Conversions)
}

impl RunProblem for Conversions {
    fn stake_ns(&self) -> Option<f64> {
        Some(self.0.all.ns)
    }

    fn located(&self) -> Option<Located> {
        Some(self.0)
    }

    fn words(&self, run: &RunFacts, _: &Terminology) -> Words {
        let evidence = format!(
            "{} only convert tensors between NCHW and NHWC around convolutions. They take {}, which is {} of the kernel time.",
            counted(self.0.all.count, "launch", "launches"),
            duration(self.0.all.ns),
            share(self.0.all.ns / run.kernel_ns())
        );
        let next_step = "Keep the model and its inputs in NHWC, which PyTorch calls channels_last. It is the layout that these convolutions work in.";
        Words::new("Convolutions convert their layout on every call", evidence, next_step)
            .with_code("model = model.to(memory_format=torch.channels_last)  # and the same for each input")
    }
}
