//! Matrix products and convolutions in FP32, on a GPU that has much faster units for narrower types.

use crate::analysis::run::rates::{product_of, single_precision_of};
use crate::analysis::run::steady::{Located, RunFacts};
use crate::device::{DataType, Terminology};
use crate::present::findings::problem::{RunProblem, Words};
use crate::profile::Gpu;
use crate::text::{duration, share, trimmed};

/// A type must have this many times the FP32 peak to be worth the change.
const LEAST_RATIO: f64 = 1.9;
/// Real kernels seldom gain more than this, whatever the peaks are.
const MOST_SPEED_UP: f64 = 2.0;

struct SinglePrecision {
    kernels: Located,
    faster: DataType,
    /// Of the two peaks, where the product is known.
    ratio: Option<f64>,
}

pub(super) fn find(run: &RunFacts) -> Option<impl RunProblem + use<>> {
    let are_fp32: Vec<_> =
        run.profile.kernels.iter().map(|it| single_precision_of(it) == Some(DataType::Fp32)).collect();
    let kernels = run.kernels(|it| are_fp32[it.kernel.index()]).filter(|it| run.is_notable(it.all.ns))?;
    let ratio_on = |gpu, data_type| {
        let product = product_of(run.profile, gpu)?;
        Some(product.peak_flops(data_type)?.0 / product.peak_flops(DataType::Fp32)?.0)
    };
    let by_peaks = [DataType::Tf32, DataType::Fp16].into_iter().find_map(|faster| {
        let ratio =
            run.profile.gpus.iter().map(|gpu| ratio_on(gpu, faster).unwrap_or(0.0)).reduce(f64::min)?;
        (ratio >= LEAST_RATIO).then_some(SinglePrecision { kernels, faster, ratio: Some(ratio) })
    });
    let is_unlisted_with_tensor_cores = |gpu| product_of(run.profile, gpu).is_none() && has_tensor_cores(gpu);
    let by_architecture = run.profile.gpus.iter().all(is_unlisted_with_tensor_cores);
    by_peaks.or(by_architecture.then_some(SinglePrecision { kernels, faster: DataType::Fp16, ratio: None }))
}

/// NVIDIA's GPUs have them from compute capability 7.0 on.
fn has_tensor_cores(gpu: &Gpu) -> bool {
    let capability =
        gpu.architecture.as_ref().and_then(|it| it.name.strip_prefix("sm_")?.parse::<u32>().ok());
    capability >= Some(70)
}

impl RunProblem for SinglePrecision {
    fn stake_ns(&self) -> Option<f64> {
        Some(self.kernels.all.ns * (1.0 - 1.0 / self.ratio.unwrap_or(MOST_SPEED_UP).min(MOST_SPEED_UP)))
    }

    fn located(&self) -> Option<Located> {
        Some(self.kernels)
    }

    fn words(&self, run: &RunFacts, terms: &Terminology) -> Words {
        let (name, next_step, code) = if self.faster == DataType::Tf32 {
            (
                "TF32",
                "Allow TF32, which keeps FP32’s range and rounds the inputs to 10 bits, or use mixed precision. Check that your results stay good enough.",
                "torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = True",
            )
        } else {
            (
                "FP16",
                "Use mixed precision, and scale the loss if you train. Check that your results stay good enough.",
                "with torch.autocast(\"cuda\", dtype=torch.float16): loss = model(batch)",
            )
        };
        let gpu = terms.render("{gpu}");
        let gain = match self.ratio {
            Some(ratio) => {
                format!("This {gpu}’s peak for {name} is {} times its peak for FP32.", trimmed(ratio, 0))
            }
            None => format!("This {gpu} has faster units for {name}."),
        };
        let evidence = format!(
            "Matrix products and convolutions in FP32 take {}, which is {} of the kernel time. {gain} The estimate is for about twice the speed.",
            duration(self.kernels.all.ns),
            share(self.kernels.all.ns / run.kernel_ns()),
        );
        Words::new("Matrix work runs in FP32", evidence, next_step).with_code(code)
    }
}
