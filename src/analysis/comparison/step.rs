//! How the time of the steady step changed.

use super::basis::{Only, Sides};
use super::waiting::WaitingDifference;
use crate::analysis::IndexedProfile;
use crate::analysis::run::steps::{RunStep, median};
use crate::profile::{IdleCause, TimeSplit};

/// Runs of one program differ by this much through clocks and temperature.
const FLOOR: f64 = 0.03;
/// The margin of a median in standard errors, times the standard error per median deviation of a normal distribution.
const MARGIN_PER_DEVIATION: f64 = 2.0 * 1.86;

pub(crate) struct StepDifference {
    /// Each adds up to its step's time.
    pub splits: [TimeSplit; 2],
    pub noise_ns: f64,
    pub waiting: Option<WaitingDifference>,
}

impl StepDifference {
    /// `None` unless both runs have steps that repeat one piece of work.
    pub fn between(sides: &Sides) -> Option<Self> {
        let [base, new] = sides.profiles.map(|profile| steady(profile, sides.only));
        let [(base, base_margin_ns), (new, new_margin_ns)] = [base?, new?];
        let floor_ns = FLOOR * base.total_ns().min(new.total_ns());
        Some(Self {
            splits: [base, new],
            noise_ns: base_margin_ns.hypot(new_margin_ns).max(floor_ns),
            waiting: WaitingDifference::between(sides).filter(|_| sides.only.is_none()),
        })
    }

    pub fn delta_ns(&self) -> f64 {
        self.splits[1].total_ns() - self.splits[0].total_ns()
    }

    pub fn delta_pct(&self) -> f64 {
        100.0 * self.delta_ns() / self.splits[0].total_ns()
    }

    pub fn is_beyond_noise(&self) -> bool {
        self.delta_ns().abs() > self.noise_ns
    }
}

/// The median step, and how far chance may have moved its time.
fn steady(profile: &IndexedProfile, only: Option<Only>) -> Option<(TimeSplit, f64)> {
    let split_of = |step: &RunStep| {
        let mut split = step.split();
        // This is the part of a first step that lies before the GPU's first work.
        split.idle_ns[IdleCause::Unknown as usize] += (step.duration_ns() - split.total_ns()).max(0.0);
        TimeSplit { communication_ns: if only.is_some() { 0.0 } else { split.communication_ns }, ..split }
    };
    let mut splits: Vec<_> = profile.steps().comparable().into_iter().map(split_of).collect();
    splits.sort_by(|a, b| a.total_ns().total_cmp(&b.total_ns()));
    let usual = *splits.get(splits.len().checked_sub(1)? / 2).filter(|split| split.total_ns() > 0.0)?;
    let deviation = median(splits.iter().map(|split| (split.total_ns() - usual.total_ns()).abs()))?;
    Some((usual, MARGIN_PER_DEVIATION * deviation / (splits.len() as f64).sqrt()))
}
