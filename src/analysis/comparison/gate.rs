//! The decision of a CI job.

use super::change::{KernelDifference, Status, TimeDifference};
use super::runs::RunDifference;
use crate::analysis::IndexedProfile;
use crate::profile::WarningCode;

/// A kernel that gains less than this share of the base's kernel time fails nothing, however much that is for it.
const LEAST_RISE: f64 = 1e-4;

/// Why a profile cannot show a regression. Passing it would hide one.
pub(crate) enum Unfit {
    NoTimes,
    Partial,
}

pub(crate) fn unfitness(profile: &IndexedProfile) -> Option<Unfit> {
    if profile.groups.totals.whole.total().is_none_or(|ns| ns == 0.0) {
        return Some(Unfit::NoTimes);
    }
    profile.warnings.has(WarningCode::Truncated).then_some(Unfit::Partial)
}

/// One threshold, and how the runs fared against it.
pub(crate) enum Check<'a> {
    Total { limit_pct: f64, rise_pct: f64, is_beyond_noise: bool },
    Kernels { limit_pct: f64, failed: Vec<&'a KernelDifference>, has_new_kernels: bool },
}

impl<'a> Check<'a> {
    pub fn of_total(run: &RunDifference, limit_pct: f64) -> Self {
        let (rise_pct, is_beyond_noise) = (run.total.delta_pct().unwrap_or(0.0), run.total.is_beyond_noise());
        Self::Total { limit_pct, rise_pct, is_beyond_noise }
    }

    /// `changes` are the kernels of `run` that are not quiet, in the order to list them in.
    pub fn of_kernels(run: &RunDifference, changes: &[&'a KernelDifference], limit_pct: f64) -> Self {
        let least_ns = run.total.sides[0].total().map(|ns| LEAST_RISE * ns);
        let is_past = |time: &TimeDifference| {
            time.is_beyond_noise() && time.delta_pct() > Some(limit_pct) && time.delta_ns >= least_ns
        };
        Self::Kernels {
            limit_pct,
            failed: changes.iter().copied().filter(|kernel| is_past(&kernel.time)).collect(),
            has_new_kernels: changes.iter().any(|kernel| kernel.time.status == Status::New),
        }
    }

    pub fn has_failed(&self) -> bool {
        match self {
            Self::Total { limit_pct, rise_pct, is_beyond_noise } => *is_beyond_noise && rise_pct > limit_pct,
            Self::Kernels { failed, .. } => !failed.is_empty(),
        }
    }
}
