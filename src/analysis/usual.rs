//! The launches that stand for a run in a comparison: those of its steady steps or, without steps, all that were
//! launched while recording.

use super::IndexedProfile;
use super::distribution;
use super::run::ledger::stretch_of_launch;
use super::statistics::Statistics;
use crate::profile::{Aggregate, Stretch, UsualLaunches, WeightedMean};

/// If more of the kernel time than this has lost its launch call, the steps no longer hold the run's work.
const MOST_WITHOUT_CALL: f64 = 0.05;

/// The durations of some launches of one configuration.
#[derive(Clone, Copy, Default)]
pub(crate) struct Durations {
    pub statistics: Statistics,
    pub quartiles_ns: Option<[f64; 3]>,
}

impl Durations {
    pub fn of_all(profile: &IndexedProfile, configuration: usize) -> Self {
        let statistics = profile.groups.totals.by_configuration[configuration];
        Self { statistics, quartiles_ns: profile.distribution(configuration).quartiles_ns }
    }

    pub fn of_launches(profile: &IndexedProfile, indexes: &[u32]) -> Self {
        let launches = &profile.launches;
        Self {
            statistics: Statistics::sum(
                indexes.iter().map(|&at| Statistics::of_launch(launches, at as usize)),
            ),
            quartiles_ns: distribution::of_launches(launches, indexes).quartiles_ns,
        }
    }

    pub fn stored(self) -> UsualLaunches {
        let Self { statistics: it, quartiles_ns } = self;
        let (min, max) = it.range().unzip();
        let count = it.count.try_into().unwrap_or(u32::MAX);
        UsualLaunches { count, times_ns: [it.total(), min, max, it.std_dev()], quartiles_ns }
    }
}

pub(crate) struct Usual {
    /// The steady steps, counted once for each GPU that ran them. It is 0 for a run without steps.
    pub step_count: u64,
    pub by_configuration: Vec<Durations>,
}

pub(crate) fn is_usual(stretch: Stretch, has_steps: bool) -> bool {
    if has_steps { stretch == Stretch::Steady } else { stretch != Stretch::BeforeRecording }
}

impl Usual {
    /// `None` for a report that has only the totals of the whole recording, as those of version 1 do.
    pub(super) fn of(profile: &IndexedProfile) -> Option<Self> {
        let ids = 0..profile.configurations.len();
        if let Some(summary) = &profile.summary {
            let step_count = summary.usual_step_count?;
            return Some(Self { step_count, by_configuration: ids.map(|id| stored(profile, id)).collect() });
        }
        let ns_of = |stretch| {
            profile.ledger().work.iter().filter(|it| it.stretch == stretch).map(|it| it.tally.ns).sum::<f64>()
        };
        let has_steps = profile.steps().are_marked()
            && ns_of(Stretch::WithoutCall) <= MOST_WITHOUT_CALL * ns_of(Stretch::Steady);
        let durations = |id: usize| {
            let all = profile.groups.totals.launches_of_configuration[id].iter().copied();
            let usual: Vec<_> =
                all.filter(|&at| is_usual(stretch_of_launch(profile, at as usize), has_steps)).collect();
            Durations::of_launches(profile, &usual)
        };
        let steady = profile.steps().all.iter().filter(|step| has_steps && step.is_steady);
        Some(Self {
            step_count: steady.map(|step| step.gpu_count() as u64).sum(),
            by_configuration: ids.map(durations).collect(),
        })
    }
}

/// Merged reports have a digest from each, whose quartiles can only be averaged.
fn stored(profile: &IndexedProfile, configuration: usize) -> Durations {
    let (mut statistics, mut quartiles) = (Statistics::default(), [WeightedMean::default(); 3]);
    for usual in profile.groups.digests(profile, configuration).filter_map(|digest| digest.usual) {
        statistics.add(&Statistics::of_aggregate(&Aggregate::of_stored(usual.count, usual.times_ns)));
        for (mean, ns) in quartiles.iter_mut().zip(usual.quartiles_ns.into_iter().flatten()) {
            mean.add(ns, usual.count.into());
        }
    }
    let [low, median, high] = quartiles.map(WeightedMean::value);
    Durations {
        statistics,
        quartiles_ns: low.zip(median).zip(high).map(|((low, median), high)| [low, median, high]),
    }
}
