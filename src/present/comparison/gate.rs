use serde::Serialize;

use super::change::label;
use super::{CompareOptions, SIDES};
use crate::analysis::IndexedProfile;
use crate::analysis::comparison::change::KernelDifference;
use crate::analysis::comparison::gate::{Check, Unfit, unfitness};
use crate::analysis::comparison::runs::RunDifference;
use crate::text::{counted, percent, trimmed};
use crate::{Error, ErrorCode, Result};

/// The decision of a CI job.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Gate {
    /// Whether any threshold was passed.
    pub has_failed: bool,
    /// The decision and its reasons in a sentence.
    pub message: String,
    /// The labels of the kernels past their threshold.
    pub failed_kernels: Vec<String>,
}

impl Gate {
    /// `None` without a threshold. A profile that cannot show a regression is an error, as passing it would hide one.
    pub(super) fn of(
        sides: [&IndexedProfile; 2],
        run: &RunDifference,
        changes: &[&KernelDifference],
        options: &CompareOptions,
    ) -> Result<Option<Self>> {
        let thresholds = [options.fail_above_pct, options.fail_kernel_above_pct];
        if thresholds == [None; 2] {
            return Ok(None);
        }
        if let Some(pct) = thresholds.into_iter().flatten().find(|&pct| pct < 0.0) {
            return Err(Error::invalid("threshold", pct, "a percentage from 0"));
        }
        sides.into_iter().zip(SIDES).try_for_each(|(side, name)| refuse_if_unfit(side, name))?;
        let total = options.fail_above_pct.map(|limit| Check::of_total(run, limit));
        let kernels = options.fail_kernel_above_pct.map(|limit| Check::of_kernels(run, changes, limit));
        let failed_kernels = match &kernels {
            Some(Check::Kernels { failed, .. }) => failed.iter().map(|kernel| label(sides, kernel)).collect(),
            _ => Vec::new(),
        };
        let checks: Vec<_> = total.into_iter().chain(kernels).collect();
        let has_failed = checks.iter().any(Check::has_failed);
        let reasons: Vec<_> =
            checks.iter().filter(|check| check.has_failed() == has_failed).map(reason).collect();
        let message = format!("{}: {}.", if has_failed { "Failed" } else { "Passed" }, reasons.join("; "));
        Ok(Some(Self { has_failed, message, failed_kernels }))
    }
}

fn refuse_if_unfit(profile: &IndexedProfile, name: &str) -> Result<()> {
    let objection = match unfitness(profile) {
        None => return Ok(()),
        Some(Unfit::NoTimes) => "has no kernel times",
        Some(Unfit::Partial) => "lacks some of its kernels, as it is cut off or was saved with a filter",
    };
    Err(Error::new(ErrorCode::InvalidInput, format!("{name} {objection}, so a threshold cannot be checked.")))
}

fn reason(check: &Check) -> String {
    match *check {
        Check::Total { limit_pct, rise_pct, .. } if rise_pct <= limit_pct => {
            format!("total kernel time did not rise by more than {}%", trimmed(limit_pct, 3))
        }
        Check::Total { limit_pct, rise_pct, is_beyond_noise: true } => {
            format!(
                "total kernel time rose by {}, above the limit of {}%",
                percent(rise_pct),
                trimmed(limit_pct, 3)
            )
        }
        Check::Total { rise_pct, .. } => {
            format!(
                "total kernel time rose by {}, but that is within the noise of its launches",
                percent(rise_pct)
            )
        }
        Check::Kernels { limit_pct, ref failed, has_new_kernels } => {
            let count = counted(failed.len() as u64, "kernel", "kernels");
            let caveat =
                if has_new_kernels { " (new kernels have nothing to be checked against)" } else { "" };
            format!("{count} rose by more than {}% beyond noise{caveat}", trimmed(limit_pct, 3))
        }
    }
}
