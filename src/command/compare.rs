//! `warplens compare`.

use clap::Args;

use super::flags::{Catalogues, Output, Parsed, named, percentage};
use super::host::{Host, HostCall};
use super::{REGRESSION, SUCCESS, files, refusal};
use crate::Result;
use crate::present::report::{ComparisonFormat, comparison_report, kernel_comparison_report};
use crate::present::{CompareOptions, KernelChoice, KernelPairOptions};

#[derive(Args)]
#[command(
    override_usage = "warplens compare BASE NEW [options]\n       \
                      warplens compare BASE [NEW] --kernel A [--kernel B] [options]",
    after_help = "Exit codes: 0 passed, 1 a regression past a threshold, 2 bad input."
)]
pub(super) struct Compare {
    /// Each is a profile, the folder of one run, a compiled file or a build's folder, or a report saved with --json
    #[arg(value_name = "BASE NEW")]
    paths: Vec<String>,
    /// Exit 1 if total kernel time rises by more than this, and beyond noise
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_above: Option<f64>,
    /// The same for the time of any one kernel
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_kernel_above: Option<f64>,
    /// The same for the time of a step, which includes idle time
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_step_above: Option<f64>,
    /// For two builds: exit 1 if a kernel loses a block or spills more, on any target
    #[arg(long)]
    fail_on_resources: bool,
    /// Leave out collectives, whose time is mostly waiting for other ranks
    #[arg(long, value_name = "compute")]
    only: Option<String>,
    /// Match the base's kernel A with the new run's B; may be repeated
    #[arg(long, value_name = "A=B", value_parser = pair)]
    pair: Vec<[String; 2]>,
    /// Compare two kernels alone, each by a part of its name or a launch's index
    #[arg(long, value_name = "A")]
    kernel: Vec<String>,
    /// The GPU, if the profiles name none. Of compiled files, only its code is read
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// Read only the kernels, which is faster and takes less memory, but leaves out steps, operators and allocations
    #[arg(long, value_name = "kernels")]
    detail: Option<String>,
    #[command(flatten)]
    catalogues: Catalogues,
    #[command(flatten)]
    output: Output,
}

impl Compare {
    pub async fn run(self, host: &mut Host) -> Result<u8> {
        if !matches!((self.paths.len(), self.kernel.len()), (2, _) | (1, 2)) {
            return Err(refusal(
                "give two profiles, or one and two kernels; the files of one run go in a folder",
            ));
        }
        let options = CompareOptions {
            fail_above_pct: self.fail_above,
            fail_kernel_above_pct: self.fail_kernel_above,
            fail_step_above_pct: self.fail_step_above,
            fail_on_resources: self.fail_on_resources.then_some(true),
            only: named("only", self.only.as_deref())?,
            pairs: Some(self.pair).filter(|pairs| !pairs.is_empty()),
            ..CompareOptions::default()
        };
        if self.kernel.len() > 2 {
            return Err(refusal("give --kernel once or twice"));
        }
        if !self.kernel.is_empty() && options != CompareOptions::default() {
            return Err(refusal(
                "--pair, --only and the thresholds are for whole runs, and do not go with --kernel",
            ));
        }
        let format = ComparisonFormat { format: Some(self.output.format()?), limit: self.output.limit() };
        let terminology = self.output.terminology;
        let kernels: Vec<_> = self.kernel.into_iter().map(kernel_choice).collect();
        let reading = files::Reading {
            device: self.device.as_deref(),
            detail: named("detail", self.detail.as_deref())?,
            // A summary has no single launches.
            summarise: kernels.iter().any(|it| matches!(it, KernelChoice::Launch(_))).then_some(false),
        };
        self.catalogues.load(host).await?;
        let names = <[String; 2]>::try_from(self.paths.clone()).ok();
        let base = files::open(host, &self.paths[..1], reading).await?;
        let next = match &self.paths[1..] {
            [] => None,
            path => Some(files::open(host, path, reading).await?),
        };

        if !kernels.is_empty() {
            let mut kernels = kernels.into_iter();
            let choice = KernelPairOptions { base: kernels.next(), new: kernels.next(), terminology, names };
            let pair = next.as_ref().unwrap_or(&base).compare_kernels(&base, &choice)?;
            host.print(kernel_comparison_report(&pair, &ComparisonFormat { limit: None, ..format })).await?;
            return Ok(SUCCESS);
        }
        let comparison = next
            .as_ref()
            .unwrap_or(&base)
            .compare(&base, &CompareOptions { terminology, names, ..options })?;
        host.print(comparison_report(&comparison, &format)).await?;
        let Some(gate) = comparison.gate else { return Ok(SUCCESS) };
        // A job's log should say why it failed, or that it checked only a part, even when the report goes to a file.
        if (gate.has_failed || gate.is_partial) && !host.ask::<bool>(HostCall::IsTerminal {}).await? {
            host.warn(format!("warplens: {}", gate.message)).await?;
        }
        Ok(if gate.has_failed { REGRESSION } else { SUCCESS })
    }
}

fn kernel_choice(text: String) -> KernelChoice {
    text.parse().map_or(KernelChoice::Name(text), KernelChoice::Launch)
}

fn pair(text: &str) -> Parsed<[String; 2]> {
    match text.split('=').collect::<Vec<_>>()[..] {
        [base, new] if !base.is_empty() && !new.is_empty() => Ok([base.into(), new.into()]),
        _ => Err("two names with one \"=\" between them"),
    }
}
