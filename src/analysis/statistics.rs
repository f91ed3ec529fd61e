use serde::Serialize;

use crate::profile::{Aggregate, Launches};

/// Durations of a set of launches. A figure is `null` when no launch has a duration.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Timing {
    /// How many launches there are.
    pub launch_count: u64,
    /// The sum of their durations.
    pub total_duration_ns: Option<f64>,
    /// Of the time of all kernels.
    pub share_pct: Option<f64>,
    /// Their mean duration.
    pub mean_duration_ns: Option<f64>,
    /// The shortest launch.
    pub min_duration_ns: Option<f64>,
    /// The longest launch.
    pub max_duration_ns: Option<f64>,
    /// The sample standard deviation; `null` for one launch, or where the tool wrote only a summary.
    pub std_dev_duration_ns: Option<f64>,
}

/// Running totals, which merge without loss of precision (Chan's method).
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Statistics {
    pub count: u64,
    timed: u64,
    total: f64,
    squared_deviations: f64,
    min: Option<f64>,
    max: Option<f64>,
    lacks_spread: bool,
}

impl Statistics {
    pub fn of_launch(launches: &Launches, index: usize) -> Self {
        let duration = launches.durations_ns[index].map(|ns| ns as f64);
        let single = Aggregate {
            count: 1,
            total_duration_ns: duration,
            min_duration_ns: duration,
            max_duration_ns: duration,
            std_dev_duration_ns: None,
        };
        Self::of_aggregate(launches.aggregates.get(&index).unwrap_or(&single))
    }

    pub fn of_aggregate(record: &Aggregate) -> Self {
        let count = u64::from(record.count);
        Self {
            count,
            timed: if record.total_duration_ns.is_some() { count } else { 0 },
            total: record.total_duration_ns.unwrap_or(0.0),
            squared_deviations: record
                .std_dev_duration_ns
                .map_or(0.0, |ns| ns * ns * count.saturating_sub(1) as f64),
            min: record.min_duration_ns,
            max: record.max_duration_ns,
            lacks_spread: count > 1 && record.std_dev_duration_ns.is_none(),
        }
    }

    pub fn add(&mut self, other: &Self) {
        if let (Some(ours), Some(theirs)) = (self.mean(), other.mean()) {
            let weight = self.timed as f64 * other.timed as f64 / (self.timed + other.timed) as f64;
            self.squared_deviations += (theirs - ours) * (theirs - ours) * weight;
        }
        self.squared_deviations += other.squared_deviations;
        self.count += other.count;
        self.timed += other.timed;
        self.total += other.total;
        self.min = self.min.into_iter().chain(other.min).reduce(f64::min);
        self.max = self.max.into_iter().chain(other.max).reduce(f64::max);
        self.lacks_spread |= other.lacks_spread;
    }

    pub fn sum(parts: impl Iterator<Item = Self>) -> Self {
        let mut sum = Self::default();
        parts.for_each(|part| sum.add(&part));
        sum
    }

    /// As records to store: one for the launches that have a duration, and one for any that do not.
    pub fn aggregates(&self) -> impl Iterator<Item = Aggregate> {
        let timed = (self.timed, [self.total(), self.min, self.max, self.std_dev()]);
        let parts = [timed, (self.count - self.timed, [None; 4])].into_iter().filter(|&(count, _)| count > 0);
        parts.map(|(count, times_ns)| Aggregate::of_stored(count.try_into().unwrap_or(u32::MAX), times_ns))
    }

    /// The launches that have a duration.
    pub fn timed(&self) -> u64 {
        self.timed
    }

    pub fn total(&self) -> Option<f64> {
        (self.timed > 0).then_some(self.total)
    }

    pub fn mean(&self) -> Option<f64> {
        Some(self.total()? / self.timed as f64)
    }

    /// The shortest and the longest launch.
    pub fn range(&self) -> Option<(f64, f64)> {
        self.min.zip(self.max)
    }

    pub fn std_dev(&self) -> Option<f64> {
        (self.timed > 1 && !self.lacks_spread)
            .then(|| (self.squared_deviations / (self.timed - 1) as f64).sqrt())
    }

    /// The standard deviation relative to the mean.
    pub fn spread_pct(&self) -> Option<f64> {
        Some(100.0 * self.std_dev()? / self.mean().filter(|&mean| mean > 0.0)?)
    }

    pub fn share_pct(&self, whole: &Self) -> Option<f64> {
        Some(100.0 * self.total()? / whole.total().filter(|&total| total > 0.0)?)
    }

    pub fn timing(&self, whole: &Self) -> Timing {
        Timing {
            launch_count: self.count,
            total_duration_ns: self.total(),
            share_pct: self.share_pct(whole),
            mean_duration_ns: self.mean(),
            min_duration_ns: self.min,
            max_duration_ns: self.max,
            std_dev_duration_ns: self.std_dev(),
        }
    }
}
