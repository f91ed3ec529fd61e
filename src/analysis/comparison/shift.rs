//! Splits a change of time into more launches and slower launches, and tells the latter from noise.
//! Swapping the two sides only changes the signs.

use indexmap::IndexMap;

use super::sample::{Centre, MICROSECOND_NS, Sample};
use super::selection::Selection;

/// Runs of one program differ by this much through clocks and temperature, however steady each is in itself.
const FLOOR: f64 = 0.03;
/// The same where there is no spread to go by.
const FLOOR_WITHOUT_SPREAD: f64 = 0.05;
/// In floors.
const LARGE: f64 = 4.0;
const STANDARD_ERRORS: f64 = 3.0;

/// All in nanoseconds of total time, new minus base.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shift {
    pub by_duration: f64,
    pub by_count: f64,
    /// What the launches behind `by_duration` take at the base's speed.
    base_ns: f64,
    /// The parts of `by_duration` that are beyond their own noise.
    sure: f64,
    floor: f64,
    variance: f64,
    /// The part of `variance` that is the timer's.
    timer_variance: f64,
}

impl Shift {
    /// A side without configurations has no launches of this kind.
    fn of(base: &Selection, new: &Selection) -> Self {
        let divisors = [base, new].map(Selection::divisor);
        let Some((base, new)) = Sample::of(base).zip(Sample::of(new)) else {
            return Self::of_lone(base, new);
        };
        let (base_count, new_count) = (base.count / divisors[0], new.count / divisors[1]);
        let (count, lower) = ((base_count + new_count) / 2.0, base.mean.ns.min(new.mean.ns));
        let measured = (base.count + new.count) / 2.0;
        // Rounding averages out, unless only one side is rounded.
        let timer_noise = count / measured
            * if base.timer_ns == new.timer_ns {
                base.timer_ns * measured.sqrt()
            } else {
                MICROSECOND_NS * (measured / 2.0).max(1.0)
            };
        let variance = |margin: f64| (margin * count).powi(2) + timer_noise.powi(2);
        let mut shift = Self {
            by_duration: (new.mean.ns - base.mean.ns) * count,
            by_count: (new_count - base_count) * (base.mean.ns + new.mean.ns) / 2.0,
            base_ns: base.mean.ns * count,
            sure: 0.0,
            timer_variance: variance(0.0),
            floor: count
                * lower
                * if base.has_spread && new.has_spread { FLOOR } else { FLOOR_WITHOUT_SPREAD },
            variance: variance(margin([&base, &new], |it| it.mean).min(scaling_margin(&base, &new) * lower)),
        };
        let typical = (new.typical.ns - base.typical.ns) * count;
        if shift.is_beyond_noise() {
            shift.sure = shift.by_duration;
        } else if typical.abs() > shift.floor.max(variance(margin([&base, &new], |it| it.typical)).sqrt()) {
            shift.sure = typical;
        }
        shift
    }

    /// For launches that only one side has. Those that are gone and those that are new share one floor.
    pub fn of_lone(base: &Selection, new: &Selection) -> Self {
        let [from, to] = [base, new].map(|side| side.statistics().total().unwrap_or(0.0) / side.divisor());
        Self { by_count: to - from, floor: (from + to) * FLOOR_WITHOUT_SPREAD / 2.0, ..Self::default() }
    }

    pub fn add(&mut self, other: &Self) {
        self.by_duration += other.by_duration;
        self.by_count += other.by_count;
        self.base_ns += other.base_ns;
        self.sure += other.sure;
        self.floor += other.floor;
        self.variance += other.variance;
        self.timer_variance += other.timer_variance;
    }

    pub fn noise(&self) -> f64 {
        self.floor.max(self.variance.sqrt())
    }

    /// Of `by_duration`.
    pub fn is_beyond_noise(&self) -> bool {
        self.exceeds_noise(0.0)
    }

    /// `by_duration`, if it is beyond noise.
    pub fn direction(&self) -> Option<f64> {
        self.is_beyond_noise().then_some(self.by_duration)
    }

    /// Of the whole change. Counts are exact.
    pub fn is_whole_beyond_noise(&self) -> bool {
        self.exceeds_noise(self.by_count)
    }

    /// Whether durations moved too far to be called the same, whatever their noise.
    pub fn is_large(&self) -> bool {
        self.by_duration.abs() > (LARGE * self.floor).max(self.timer_variance.sqrt())
    }

    /// One noisy part must not hide what is sure of the others.
    fn exceeds_noise(&self, exact: f64) -> bool {
        let (all, sure) = (self.by_duration + exact, self.sure + exact);
        all.abs() > self.noise() || (all.abs().min(sure.abs()) > self.floor && all * sure > 0.0)
    }

    /// Of `by_duration`: how much longer the same launches take.
    pub fn duration_pct(&self) -> Option<f64> {
        (self.base_ns > 0.0).then(|| 100.0 * self.by_duration / self.base_ns)
    }
}

/// From Welch's standard error of the difference. A side without a spread is taken to have the other's.
fn margin([base, new]: [&Sample; 2], centre: fn(&Sample) -> Centre) -> f64 {
    let variance = |side: &Sample, other: &Sample| {
        if side.has_spread || !other.has_spread {
            centre(side).variance
        } else {
            centre(other).variance * other.count / side.count
        }
    };
    STANDARD_ERRORS * (variance(base, new) + variance(new, base)).sqrt()
}

/// Launches of one shape may differ for good reasons, as collectives do, and then their spread is no noise. If the
/// shortest, the mean and the longest all moved by one factor, only their disagreement is. Relative to the mean.
fn scaling_margin(base: &Sample, new: &Sample) -> f64 {
    let points = |side: &Sample| {
        let [min, max] = side.extremes;
        (side.has_spread && min > 0.0).then_some([min, side.mean.ns, max])
    };
    let Some((base, new)) = points(base).zip(points(new)) else { return f64::MAX };
    let factors = [0, 1, 2].map(|at| (new[at].ln() - base[at].ln(), (base[at] + new[at]).sqrt()));
    let mean = |of: &dyn Fn(f64) -> f64| {
        factors.iter().map(|&(factor, weight)| of(factor) * weight).sum::<f64>()
            / factors.iter().map(|it| it.1).sum::<f64>()
    };
    let centre = mean(&|factor| factor);
    STANDARD_ERRORS * mean(&|factor| (factor - centre).powi(2)).sqrt()
}

/// The change between two selections, and the like launches that contribute most to it.
pub(crate) struct Change<'a> {
    pub shift: Shift,
    pub leading: [Selection<'a>; 2],
}

impl<'a> Change<'a> {
    /// Launches are compared with those of the same sizes, and the rest with each other.
    pub fn between(base: &Selection<'a>, new: &Selection<'a>) -> Self {
        let pooled = Self { shift: Shift::of(base, new), leading: [base.clone(), new.clone()] };
        if base.launch.or(new.launch).is_some() {
            return pooled;
        }
        let (mut shift, mut leading, mut most_ns) = (Shift::default(), None, -1.0);
        for [base_configurations, new_configurations] in like_configurations(base, new) {
            let has_both = !base_configurations.is_empty() && !new_configurations.is_empty();
            let pair =
                [base.with_configurations(base_configurations), new.with_configurations(new_configurations)];
            let part = Shift::of(&pair[0], &pair[1]);
            shift.add(&part);
            // Where nothing moved, the costliest.
            let weight = part.sure.abs() + part.floor;
            if has_both && weight > most_ns {
                (leading, most_ns) = (Some(pair), weight);
            }
        }
        // Launches that only moved from one size to another are not more or fewer.
        let is_count_honest = shift.by_count == 0.0 || shift.by_count * pooled.shift.by_count > 0.0;
        leading.filter(|_| is_count_honest).map_or(pooled, |leading| Self { shift, leading })
    }
}

/// The configurations of each size that both sides have, and last all others.
pub(crate) fn like_configurations(base: &Selection, new: &Selection) -> Vec<[Vec<usize>; 2]> {
    let mut by_size: IndexMap<_, [Vec<usize>; 2]> = IndexMap::new();
    for (side, selection) in [base, new].into_iter().enumerate() {
        for &id in &selection.configurations {
            let (profile, configuration) = (selection.profile, selection.profile.configuration(id));
            let (shape, are_builds) =
                (&configuration.shape, base.profile.is_compiled_only() && new.profile.is_compiled_only());
            let target = profile.model_of(configuration).target().filter(|_| are_builds);
            by_size.entry((shape.grid_size(), shape.block_size(), target)).or_default()[side].push(id);
        }
    }
    let (mut shared, lone): (Vec<_>, Vec<_>) =
        by_size.into_values().partition(|sides| sides.iter().all(|it| !it.is_empty()));
    shared.push([0, 1].map(|side| lone.iter().flat_map(|sides| sides[side].iter().copied()).collect()));
    shared
}
