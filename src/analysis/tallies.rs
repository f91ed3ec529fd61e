//! Totals across the kernel table: by operator, by GPU, and of a metric over many launches.

use std::collections::BTreeMap;

use super::IndexedProfile;
use super::groups::Totals;
use super::statistics::Statistics;
use crate::profile::{Id, Launches, Tally, WeightedMean};
use crate::section::SectionRegistry;

/// The roles of the metrics that the kernel table has columns for.
pub(crate) const COMPUTE_THROUGHPUT: &str = "compute_throughput";
pub(crate) const MEMORY_THROUGHPUT: &str = "memory_throughput";

fn tally(launches: &Launches, index: usize) -> Tally {
    let statistics = Statistics::of_launch(launches, index);
    Tally { count: statistics.count, ns: statistics.total().unwrap_or(0.0) }
}

/// The kernels that each operator launched, by the operator's id.
pub(crate) fn by_operator(profile: &IndexedProfile) -> Vec<Tally> {
    let (launches, mut tallies) = (&profile.launches, vec![Tally::default(); profile.operators.len()]);
    let add = |(operator, tally): (Id<String>, Tally)| tallies[operator.index()] += tally;
    match &profile.summary {
        Some(summary) => summary.operators.iter().copied().for_each(add),
        None => (0..launches.len())
            .filter(|&index| launches.durations_ns[index].is_some())
            .filter_map(|index| Some((launches.operators[index]?, tally(launches, index))))
            .for_each(add),
    }
    tallies
}

/// The kernels that each GPU ran.
pub(crate) fn by_gpu(profile: &IndexedProfile) -> Vec<Tally> {
    let (launches, mut tallies) = (&profile.launches, vec![Tally::default(); profile.gpus.len()]);
    match &profile.summary {
        Some(summary) => summary.gpus.iter().for_each(|&(gpu, tally)| tallies[gpu.index()] += tally),
        None => (0..launches.len())
            .for_each(|index| tallies[launches.gpus[index].index()] += tally(launches, index)),
    }
    tallies
}

/// The launches of one configuration on one GPU.
pub(crate) struct GpuShare {
    pub gpu: usize,
    pub first_launch: u32,
    pub statistics: Statistics,
}

/// Splits launches by the GPU that ran them, in the order of the GPUs.
pub(crate) fn split_by_gpu(launches: &Launches, indexes: impl IntoIterator<Item = u32>) -> Vec<GpuShare> {
    let mut shares = BTreeMap::new();
    for index in indexes {
        let gpu = launches.gpus[index as usize].index();
        let share = shares.entry(gpu).or_insert(GpuShare {
            gpu,
            first_launch: index,
            statistics: Statistics::default(),
        });
        share.statistics.add(&Statistics::of_launch(launches, index as usize));
    }
    shares.into_values().collect()
}

/// How many GPUs ran a configuration, if a saved report has pooled their launches and so no longer tells them apart.
pub(crate) fn pooled_gpus(profile: &IndexedProfile, configuration: usize) -> Option<usize> {
    profile.summary.as_ref()?;
    let stored = profile
        .groups
        .digests(profile, configuration)
        .fold(0, |sum: usize, it| sum.saturating_add(it.gpu_count));
    let launches = &profile.groups.totals.launches_of_configuration[configuration];
    (stored > split_by_gpu(&profile.launches, launches.iter().copied()).len()).then_some(stored)
}

/// The mean of the metric with a role over some launches, weighted by their time, as a share of a peak rate must be.
pub(crate) fn mean_of_launches(
    profile: &IndexedProfile,
    registry: &SectionRegistry,
    role: &str,
    launches: impl IntoIterator<Item = usize>,
) -> WeightedMean {
    let mut mean = WeightedMean::default();
    for launch in launches {
        if let Some(value) =
            registry.well_known_metric_ids(role).find_map(|id| profile.metrics.number(launch, id))
        {
            mean.add(value, Statistics::of_launch(&profile.launches, launch).total().unwrap_or(1.0).max(1.0));
        }
    }
    mean
}

/// The same over the launches of a configuration.
pub(crate) fn mean_of_configuration(
    profile: &IndexedProfile,
    registry: &SectionRegistry,
    role: &str,
    totals: &Totals,
    configuration: usize,
) -> WeightedMean {
    let mut stored = WeightedMean::default();
    let digests = profile.groups.digests(profile, configuration);
    digests.filter_map(|digest| digest.mean_metrics.get(role)).for_each(|&mean| stored.merge(mean));
    if stored.value().is_some() {
        return stored;
    }
    let launches = totals.launches_of_configuration[configuration].iter().map(|&index| index as usize);
    mean_of_launches(profile, registry, role, launches)
}
