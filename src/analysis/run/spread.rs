//! How the GPUs of a job differ from each other.

use serde::{Deserialize, Serialize};

use super::ledger::Sums;
use super::steps::median;
use crate::analysis::IndexedProfile;
use crate::profile::{Activity, Ledger, StepEntry};

/// With fewer GPUs, none can be called unlike the rest.
const FEWEST_GPUS: usize = 4;
/// An outlier is this many standard deviations from the median. Noise alone does that to one GPU in a million.
const DEVIATIONS: f64 = 5.0;
/// For noise that is normally distributed. Unlike a standard deviation, a median one is not widened by the outliers.
const STANDARD_PER_MEDIAN_DEVIATION: f64 = 1.4826;
/// It must also differ by this share of the whole time, or it would not matter.
const MATTERS: f64 = 0.02;

/// A part of a GPU's time, by which ranks are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum RankFigure {
    /// The whole time.
    Total,
    /// Kernels that are not collectives, and copies.
    Compute,
    /// Collectives with no compute beside them. The rank that the others wait for has least.
    Communication,
    /// The time in which nothing ran.
    Idle,
}

impl RankFigure {
    pub(crate) const ALL: [Self; 4] = [Self::Total, Self::Compute, Self::Communication, Self::Idle];

    pub(crate) fn of_step(self, step: &StepEntry) -> f64 {
        match self {
            Self::Total => step.duration_ns,
            Self::Compute => step.split.compute_ns + step.split.copy_ns,
            Self::Communication => step.split.communication_ns,
            Self::Idle => step.split.idle_total_ns(),
        }
    }

    fn of_recording(self, activity: &Activity) -> f64 {
        match self {
            Self::Total => activity.span_ns,
            Self::Compute => activity.compute_ns + activity.copy_ns.unwrap_or(0.0),
            Self::Communication => activity.communication_ns,
            Self::Idle => activity.idle_ns,
        }
    }
}

/// How one figure is spread over the GPUs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Spread {
    /// Which time this is about.
    pub figure: RankFigure,
    /// Whether a GPU's figure is its mean over the steady steps. Otherwise it is that of the whole recording.
    pub is_per_step: bool,
    /// That of the GPU with least.
    pub lowest_ns: f64,
    /// That of the median GPU.
    pub median_ns: f64,
    /// That of the GPU with most.
    pub highest_ns: f64,
    /// In order of rank.
    pub outliers: Vec<Outlier>,
}

/// A GPU that is far from the median.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Outlier {
    /// Its rank, where the profile says.
    pub rank: Option<u32>,
    /// An index into the summary's `devices`.
    pub device: usize,
    /// Its figure.
    pub ns: f64,
}

/// One for each figure, or none for a small job.
pub(crate) fn spreads(profile: &IndexedProfile, ledger: &Ledger) -> Vec<Spread> {
    let is_per_step = profile.steps().are_marked();
    let values = |figure: RankFigure| -> Vec<_> {
        if is_per_step {
            means_over_steps(profile, ledger, figure)
        } else {
            profile.activities().iter().map(|it| (it.device, figure.of_recording(it))).collect()
        }
    };
    let total_ns = median(values(RankFigure::Total).into_iter().map(|(_, ns)| ns)).unwrap_or(0.0);
    let spread = |figure| {
        let values = Some(values(figure)).filter(|values| values.len() >= FEWEST_GPUS)?;
        let times = || values.iter().map(|&(_, ns)| ns);
        let median_ns = median(times())?;
        let noise_ns = STANDARD_PER_MEDIAN_DEVIATION * median(times().map(|ns| (ns - median_ns).abs()))?;
        let far = values
            .iter()
            .filter(|(_, ns)| (ns - median_ns).abs() > (DEVIATIONS * noise_ns).max(MATTERS * total_ns));
        let mut outliers: Vec<_> =
            far.map(|&(device, ns)| Outlier { rank: profile.gpus[device].rank, device, ns }).collect();
        outliers.sort_by_key(|it| (it.rank, it.device));
        let (lowest_ns, highest_ns) = (times().reduce(f64::min)?, times().reduce(f64::max)?);
        Some(Spread { figure, is_per_step, lowest_ns, median_ns, highest_ns, outliers })
    };
    RankFigure::ALL.into_iter().filter_map(spread).collect()
}

/// For each GPU. Where a scope leaves no steady step, it is the mean over those that it leaves.
fn means_over_steps(profile: &IndexedProfile, ledger: &Ledger, figure: RankFigure) -> Vec<(usize, f64)> {
    // The gap with which the first step begins is not in the recording.
    let is_steady = |entry: &StepEntry| {
        entry.follows_work && profile.steps().named(entry.name).is_some_and(|step| step.is_steady)
    };
    let has_steady = ledger.steps.iter().any(is_steady);
    let mut sums = Sums::<usize, (f64, f64)>::default();
    for entry in ledger.steps.iter().filter(|entry| !has_steady || is_steady(entry)) {
        if let Some(gpu) = entry.gpu {
            let (ns, count) = sums.entry(gpu.index()).or_default();
            (*ns, *count) = (*ns + figure.of_step(entry), *count + 1.0);
        }
    }
    sums.into_iter().map(|(gpu, (ns, count))| (gpu, ns / count)).collect()
}
