//! The durations of one side, and how far chance may have moved them.
//! Spread is taken within each configuration, since sizes differ for a reason.

use super::selection::Selection;
use crate::analysis::statistics::Statistics;

const FINEST_TIMER_NS: f64 = 100.0;
pub(super) const MICROSECOND_NS: f64 = 1000.0;
/// For a normal distribution: the standard error of a median, times the root of the count, per interquartile range.
const MEDIAN_ERROR: f64 = 0.93;

/// A time per launch, and the variance of that figure.
#[derive(Clone, Copy, Default)]
pub(super) struct Centre {
    pub ns: f64,
    pub variance: f64,
}

#[derive(Default)]
pub(super) struct Sample {
    /// Of the launches with a duration.
    pub count: f64,
    pub mean: Centre,
    /// By the median, which a warm-up or a hiccup does not move.
    pub typical: Centre,
    /// The shortest and the longest launch, as means over the configurations.
    pub extremes: [f64; 2],
    /// Whether most launches have others like them to give a spread.
    pub has_spread: bool,
    pub timer_ns: f64,
}

impl Sample {
    /// `None` without durations.
    pub fn of(side: &Selection) -> Option<Self> {
        let whole = side.statistics();
        whole.total()?;
        let mut sample = Self { count: whole.timed() as f64, timer_ns: MICROSECOND_NS, ..Self::default() };
        let parts = side.configurations.iter().map(|&id| match side.launch {
            Some(_) => (whole, None),
            None => {
                let durations = side.durations_of(id);
                (durations.statistics, durations.quartiles_ns)
            }
        });
        let with_spread: u64 = parts.filter_map(|(part, quartiles)| sample.add(&part, quartiles)).sum();
        sample.has_spread = 2 * with_spread > whole.timed();
        Some(sample)
    }

    /// Returns its launches if they have a spread.
    fn add(&mut self, part: &Statistics, quartiles: Option<[f64; 3]>) -> Option<u64> {
        let (mean, count) = (part.mean()?, part.timed() as f64);
        let (min, max) = part.range().unwrap_or((mean, mean));
        let weight = count / self.count;
        // A spread from few launches is itself uncertain.
        let variance = |spread: f64| (spread * weight * (1.0 + 1.0 / (count - 1.0).max(1.0))).powi(2) / count;
        let by_mean = (mean, part.std_dev().unwrap_or(0.0));
        let by_median =
            quartiles.map_or(by_mean, |[low, median, high]| (median, MEDIAN_ERROR * (high - low)));
        for (centre, (ns, spread)) in [(&mut self.mean, by_mean), (&mut self.typical, by_median)] {
            centre.ns += weight * ns;
            centre.variance += variance(spread);
        }
        self.extremes = [self.extremes[0] + weight * min, self.extremes[1] + weight * max];
        // Older tools write whole microseconds.
        if [min, max, part.total()?].iter().any(|ns| ns % MICROSECOND_NS != 0.0) {
            self.timer_ns = FINEST_TIMER_NS;
        }
        part.std_dev().map(|_| part.timed())
    }
}
