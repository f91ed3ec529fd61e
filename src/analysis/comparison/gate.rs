//! The decision of a CI job.

use super::change::{KernelDifference, Status, TimeDifference};
use super::runs::RunDifference;
use super::step::StepDifference;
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

/// Kernels that a damaged file has lost look like time saved, which may hide a regression.
pub(crate) fn has_lost_launches(new: &IndexedProfile, run: &RunDifference) -> bool {
    new.may_lack_kernels() && run.total.counts[1] < run.total.counts[0]
}

/// One threshold, and how the runs fared against it.
pub(crate) enum Check<'a> {
    Total {
        limit_pct: f64,
        rise_pct: f64,
        is_beyond_noise: bool,
    },
    Step {
        limit_pct: f64,
        rise_pct: f64,
        is_beyond_noise: bool,
    },
    /// The new run lacks GPUs that the base has, and any of them may be the slow one.
    MissingGpus([usize; 2]),
    Kernels {
        limit_pct: f64,
        failed: Vec<&'a KernelDifference>,
        has_new_kernels: bool,
    },
}

impl<'a> Check<'a> {
    pub fn of_total(run: &RunDifference, limit_pct: f64) -> Self {
        let (rise_pct, is_beyond_noise) = (run.total.delta_pct().unwrap_or(0.0), run.total.is_beyond_noise());
        Self::Total { limit_pct, rise_pct, is_beyond_noise }
    }

    pub fn of_step(step: &StepDifference, limit_pct: f64) -> Self {
        Self::Step { limit_pct, rise_pct: step.delta_pct(), is_beyond_noise: step.is_beyond_noise() }
    }

    /// A job that says it has fewer ranks, and has them all, lacks nothing.
    pub fn of_gpus(sides: [&IndexedProfile; 2]) -> Option<Self> {
        let (counts, new) = (sides.map(|side| side.gpus.len()), sides[1]);
        let is_whole = new.provenance.world_size.is_some() && new.missing_ranks().is_none();
        (counts[1] < counts[0] && !is_whole).then_some(Self::MissingGpus(counts))
    }

    /// `changes` are the kernels of `run` that are not quiet, in the order to list them in.
    pub fn of_kernels(run: &RunDifference, changes: &[&'a KernelDifference], limit_pct: f64) -> Self {
        let least_ns = run.total.totals_ns[0].map(|ns| LEAST_RISE * ns);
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
            Self::MissingGpus(_) => true,
            Self::Total { limit_pct, rise_pct, is_beyond_noise }
            | Self::Step { limit_pct, rise_pct, is_beyond_noise } => *is_beyond_noise && rise_pct > limit_pct,
            Self::Kernels { failed, .. } => !failed.is_empty(),
        }
    }
}
