//! The decision of a CI job.

use serde::Serialize;

use super::warnings::SIDES;
use super::{CompareOptions, Comparison, Status, TimeChange};
use crate::analysis::Analysis;
use crate::profile::WarningCode;
use crate::text::{counted, percent, trimmed};
use crate::{Error, ErrorCode, Result};

/// Of the base's kernel time. A kernel that gains less fails nothing, however large that is for it.
const LEAST_RISE: f64 = 1e-4;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Gate {
    pub has_failed: bool,
    pub message: String,
    /// The labels of the kernels past their threshold.
    pub failed_kernels: Vec<String>,
}

impl Gate {
    /// Profiles that cannot show a regression are an error, since passing them would hide one.
    pub(super) fn of(
        comparison: &Comparison,
        sides: [&Analysis; 2],
        options: &CompareOptions,
    ) -> Result<Option<Self>> {
        let thresholds = [options.fail_above_pct, options.fail_kernel_above_pct];
        if thresholds == [None; 2] {
            return Ok(None);
        }
        if let Some(pct) = thresholds.into_iter().flatten().find(|&pct| pct < 0.0) {
            return Err(Error::invalid("threshold", pct, "a percentage from 0"));
        }
        for (side, label) in sides.into_iter().zip(SIDES) {
            let objection = if side.groups.totals.whole.total().is_none_or(|ns| ns == 0.0) {
                "has no kernel times"
            } else if side.profile.warnings.has(WarningCode::Truncated) {
                "lacks some of its kernels, as it is cut off or was saved with a filter"
            } else {
                continue;
            };
            return Err(Error::new(
                ErrorCode::InvalidInput,
                format!("{label} {objection}, so a threshold cannot be checked."),
            ));
        }
        let is_past = |time: &TimeChange, limit: f64| time.is_beyond_noise && time.delta_pct > Some(limit);
        let Comparison { total, changes, .. } = comparison;
        let (mut clauses, mut failed_kernels) = (Vec::new(), Vec::new());
        if let Some(limit) = options.fail_above_pct {
            let (rise, stated) = (percent(total.delta_pct.unwrap_or(0.0)), trimmed(limit, 3));
            let text = match total.delta_pct > Some(limit) {
                true if total.is_beyond_noise => {
                    format!("total kernel time rose by {rise}, above the limit of {stated}%")
                }
                true => {
                    format!("total kernel time rose by {rise}, but that is within the noise of its launches")
                }
                false => format!("total kernel time did not rise by more than {stated}%"),
            };
            clauses.push((is_past(total, limit), text));
        }
        if let Some(limit) = options.fail_kernel_above_pct {
            let least_ns = total.base_duration_ns.map(|ns| LEAST_RISE * ns);
            let past = changes
                .iter()
                .filter(|change| is_past(&change.time, limit) && change.time.delta_ns >= least_ns);
            failed_kernels.extend(past.map(|change| change.label.clone()));
            let count = counted(failed_kernels.len() as u64, "kernel", "kernels");
            let has_new = changes.iter().any(|change| change.time.status == Status::New);
            let caveat = if has_new { " (new kernels have nothing to be checked against)" } else { "" };
            clauses.push((
                !failed_kernels.is_empty(),
                format!("{count} rose by more than {}% beyond noise{caveat}", trimmed(limit, 3)),
            ));
        }
        let has_failed = clauses.iter().any(|clause| clause.0);
        let reasons: Vec<_> =
            clauses.into_iter().filter(|clause| clause.0 == has_failed).map(|clause| clause.1).collect();
        let message = format!("{}: {}.", if has_failed { "Failed" } else { "Passed" }, reasons.join("; "));
        Ok(Some(Self { has_failed, message, failed_kernels }))
    }
}
