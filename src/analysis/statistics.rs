use serde::Serialize;

use crate::profile::{Aggregate, Launches};

/// Durations of a set of launches. A figure is `null` when no launch has a duration.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Timing {
    pub launch_count: u64,
    pub total_duration_ns: Option<f64>,
    /// Of the time of all kernels.
    pub share_pct: Option<f64>,
    pub mean_duration_ns: Option<f64>,
    pub min_duration_ns: Option<f64>,
    pub max_duration_ns: Option<f64>,
    /// The sample standard deviation; `null` for one launch, or where the tool wrote only a summary.
    pub std_dev_duration_ns: Option<f64>,
}

/// Running totals, which merge without loss of precision (Chan's method).
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Statistics {
    pub count: u64,
    timed: u64,
    total: f64,
    squared_deviations: f64,
    min: Option<f64>,
    max: Option<f64>,
    has_summary: bool,
}

impl Statistics {
    pub fn of_launch(launches: &Launches, index: usize) -> Self {
        let duration = launches.durations_ns[index].map(|ns| ns as f64);
        let (count, total, min, max) = match launches.aggregates.get(&index) {
            Some(&Aggregate { count, total_duration_ns, min_duration_ns, max_duration_ns }) => {
                (count.into(), total_duration_ns, min_duration_ns, max_duration_ns)
            }
            None => (1, duration, duration, duration),
        };
        let timed = if total.is_some() { count } else { 0 };
        Self {
            count,
            timed,
            total: total.unwrap_or(0.0),
            squared_deviations: 0.0,
            min,
            max,
            has_summary: count > 1,
        }
    }

    pub fn add(&mut self, other: &Self) {
        if let (Some(ours), Some(theirs)) = (self.mean(), other.mean()) {
            let weight = self.timed as f64 * other.timed as f64 / (self.timed + other.timed) as f64;
            self.squared_deviations += (theirs - ours).powi(2) * weight;
        }
        self.squared_deviations += other.squared_deviations;
        self.count += other.count;
        self.timed += other.timed;
        self.total += other.total;
        self.min = self.min.into_iter().chain(other.min).reduce(f64::min);
        self.max = self.max.into_iter().chain(other.max).reduce(f64::max);
        self.has_summary |= other.has_summary;
    }

    pub fn total(&self) -> Option<f64> {
        (self.timed > 0).then_some(self.total)
    }

    pub fn mean(&self) -> Option<f64> {
        Some(self.total()? / self.timed as f64)
    }

    pub fn std_dev(&self) -> Option<f64> {
        (self.timed > 1 && !self.has_summary)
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
