use serde::Serialize;

use super::builds::{ResourceChange, regressions_text};
use super::change::label;
use super::{CompareOptions, SIDES};
use crate::analysis::IndexedProfile;
use crate::analysis::comparison::builds::BuildDifference;
use crate::analysis::comparison::caveats::{Caveat, caveats};
use crate::analysis::comparison::change::KernelDifference;
use crate::analysis::comparison::gate::{Check, Unfit, has_lost_launches, unfitness};
use crate::analysis::comparison::runs::RunDifference;
use crate::analysis::comparison::step::StepDifference;
use crate::profile::WarningCode;
use crate::text::{counted, percent, trimmed};
use crate::{Error, ErrorCode, Result};

const NO_STEPS: &str = "The time of a step cannot be checked, as one of the runs has no steps. Record with a schedule and \
    prof.step(). If the base is a report that an older release saved, save it again.";

const LOST_LAUNCHES: &str =
    "The new run is damaged and has fewer launches than the base, so a threshold cannot be checked.";

/// The decision of a CI job.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Gate {
    /// Whether any threshold was passed.
    pub has_failed: bool,
    /// Whether a run lacks ranks or is damaged, so that a regression may be in what is missing.
    pub is_partial: bool,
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
        step: Option<&StepDifference>,
        options: &CompareOptions,
    ) -> Result<Option<Self>> {
        let thresholds = [options.fail_above_pct, options.fail_kernel_above_pct, options.fail_step_above_pct];
        if thresholds == [None; 3] {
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
        let step = match (options.fail_step_above_pct, step) {
            (Some(_), None) => return Err(Error::new(ErrorCode::InvalidInput, NO_STEPS)),
            (limit, step) => step.zip(limit).map(|(step, limit)| Check::of_step(step, limit)),
        };
        let checks: Vec<_> = [Check::of_gpus(sides), step, total, kernels].into_iter().flatten().collect();
        let has_failed = checks.iter().any(Check::has_failed);
        if !has_failed && has_lost_launches(sides[1], run) {
            return Err(Error::new(ErrorCode::InvalidInput, LOST_LAUNCHES));
        }
        let reasons: Vec<_> =
            checks.iter().filter(|check| check.has_failed() == has_failed).map(reason).collect();
        let is_partial = caveats(sides.map(|side| &**side)).iter().any(Caveat::is_gap);
        let verdict = match (has_failed, is_partial) {
            (true, _) => "Failed",
            (false, true) => "Passed, but on only part of a run (see the warnings)",
            (false, false) => "Passed",
        };
        let message = format!("{verdict}: {}.", reasons.join("; "));
        Ok(Some(Self { has_failed, is_partial, message, failed_kernels }))
    }

    /// Builds that could not show a regression are an error too.
    pub(super) fn of_builds(
        sides: [&IndexedProfile; 2],
        build: Option<(&BuildDifference, &[ResourceChange])>,
    ) -> Result<Self> {
        let refusal = |cause: &str| {
            Error::new(ErrorCode::InvalidInput, format!("Resources cannot be checked: {cause}."))
        };
        let (build, changes) =
            build.ok_or_else(|| refusal("both sides must be compiled files or compilers’ logs"))?;
        if sides.iter().any(|side| side.warnings.has(WarningCode::Truncated)) {
            return Err(refusal("one of the builds is cut off, or was saved with a filter"));
        } else if build.compared_count == 0 {
            return Err(refusal("the builds have no kernel for the same target in common"));
        }
        let regressions = regressions_text(build);
        if regressions.is_none() && build.unchecked_count > 0 {
            return Err(refusal(
                "kernels changed on a target whose limits are unknown. Name the GPU, or add it with a device file",
            ));
        }
        let is_partial = caveats(sides.map(|side| &**side)).iter().any(Caveat::is_gap);
        let failed = changes.iter().filter(|change| change.loses_block || change.spills_more);
        let failed: indexmap::IndexSet<_> = failed.map(|change| change.label.clone()).collect();
        let message = match &regressions {
            Some(regressions) => format!("Failed: {regressions}."),
            None if is_partial => "Passed, but on only part of a build (see the warnings).".into(),
            None if build.added_variant_count > 0 => format!(
                "Passed, but {} not checked for lost blocks, as all the old ones are still there. Triton keeps old variants, \
                 so give each build an empty TRITON_CACHE_DIR.",
                counted(build.added_variant_count, "new variant was", "new variants were")
            ),
            None => "Passed: no kernel loses a block or spills more.".into(),
        };
        Ok(Self {
            has_failed: regressions.is_some(),
            is_partial: is_partial || build.added_variant_count > 0,
            message,
            failed_kernels: failed.into_iter().collect(),
        })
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
        Check::Total { limit_pct, rise_pct, is_beyond_noise } => {
            rise("total kernel time", limit_pct, rise_pct, is_beyond_noise)
        }
        Check::Step { limit_pct, rise_pct, is_beyond_noise } => {
            rise("the time of a step", limit_pct, rise_pct, is_beyond_noise)
        }
        Check::MissingGpus([base, new]) => format!(
            "the new run has kernels from {} where the base has {base}, so a file is missing or empty",
            counted(new as u64, "GPU", "GPUs")
        ),
        Check::Kernels { limit_pct, ref failed, has_new_kernels } => {
            let count = counted(failed.len() as u64, "kernel", "kernels");
            let caveat =
                if has_new_kernels { " (new kernels have nothing to be checked against)" } else { "" };
            format!("{count} rose by more than {}% beyond noise{caveat}", trimmed(limit_pct, 3))
        }
    }
}

fn rise(what: &str, limit_pct: f64, rise_pct: f64, is_beyond_noise: bool) -> String {
    let (limit, rise) = (trimmed(limit_pct, 3), percent(rise_pct));
    match (rise_pct > limit_pct, is_beyond_noise) {
        (false, _) => format!("{what} did not rise by more than {limit}%"),
        (true, true) => format!("{what} rose by {rise}, above the limit of {limit}%"),
        (true, false) => format!("{what} rose by {rise}, but that is within its noise"),
    }
}
