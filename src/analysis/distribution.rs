//! The median and the quartiles of each configuration's durations, which a warm-up or a hiccup does not move.

use super::IndexedProfile;
use crate::profile::{Digest, Launches, WeightedMean};

/// With fewer launches than this, quartiles say nothing.
const FEWEST_FOR_QUARTILES: usize = 5;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Distribution {
    /// The launch whose counters stand for the configuration.
    pub median_launch: Option<usize>,
    pub median_ns: Option<f64>,
    pub quartiles_ns: Option<[f64; 3]>,
}

pub(super) fn distributions(profile: &IndexedProfile) -> Vec<Distribution> {
    let groups = &profile.groups;
    match profile.summary {
        Some(_) => (0..profile.configurations.len())
            .map(|id| of_digests(groups.digests(profile, id).collect()))
            .collect(),
        None => groups
            .totals
            .launches_of_configuration
            .iter()
            .map(|it| of_launches(&profile.launches, it))
            .collect(),
    }
}

/// Each rank is selected, which is several times as fast as sorting a million launches.
pub(super) fn of_launches(launches: &Launches, indexes: &[u32]) -> Distribution {
    let mut all: Vec<_> =
        indexes.iter().map(|&index| (launches.durations_ns[index as usize], index)).collect();
    let median = all.len().checked_sub(1).map(|last| *all.select_nth_unstable(last / 2).1);
    let mut single: Vec<_> = all
        .into_iter()
        .filter_map(|(ns, index)| ns.filter(|_| launches.count_of(index as usize) == 1))
        .collect();
    let last = (single.len() >= FEWEST_FOR_QUARTILES).then(|| single.len() - 1);
    Distribution {
        median_launch: median.map(|(_, index)| index as usize),
        median_ns: median.and_then(|(ns, _)| Some(ns? as f64)),
        quartiles_ns: last.map(|last| {
            [last / 4, last / 2, last - last / 4].map(|at| *single.select_nth_unstable(at).1 as f64)
        }),
    }
}

/// Quartiles cannot be merged exactly, so those of several reports are averaged by their numbers of launches.
fn of_digests(mut digests: Vec<&Digest>) -> Distribution {
    digests.sort_by(|a, b| a.median_ns.unwrap_or(-1.0).total_cmp(&b.median_ns.unwrap_or(-1.0)));
    let Some(median) = digests.len().checked_sub(1).map(|last| digests[last / 2]) else {
        return Distribution::default();
    };
    let mean_at = |at: usize| {
        let mut mean = WeightedMean::default();
        for digest in &digests {
            digest
                .quartiles_ns
                .iter()
                .for_each(|quartiles| mean.add(quartiles[at], digest.launch_count as f64));
        }
        mean.value()
    };
    let means = || Some([mean_at(0)?, mean_at(1)?, mean_at(2)?]);
    Distribution { median_launch: Some(median.launch), median_ns: median.median_ns, quartiles_ns: means() }
}
