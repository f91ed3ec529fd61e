//! What two kernels are compared by, and which wins each measure.

use serde::Serialize;

use super::shift::Shift;
use crate::analysis::configuration_facts::ConfigurationFacts;

/// Counters vary by this much between passes.
const COUNTER_NOISE: f64 = 0.005;

/// A figure that two kernels are compared by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Measure {
    /// The mean time of a launch.
    DurationNs,
    /// Registers per thread.
    Registers,
    /// Instructions executed, counted once per warp.
    Instructions,
    /// Theoretical occupancy.
    OccupancyPct,
    /// The number of problems that the rules find.
    Findings,
    /// The share of fetched global memory that was needed.
    CoalescingPct,
    /// The share of shared-memory cycles lost to bank conflicts.
    BankConflictsPct,
    /// Bytes spilled from registers to memory.
    SpilledBytes,
}

/// Which way a measure improves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Better {
    /// Less is better.
    Lower,
    /// More is better.
    Higher,
}

/// The better side of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Winner {
    /// The base.
    Base,
    /// The new one.
    New,
    /// Neither.
    Tie,
}

impl Winner {
    /// `lead` is how far ahead the new side is.
    pub(crate) fn by_lead(lead: f64) -> Self {
        match lead {
            _ if lead > 0.0 => Self::New,
            _ if lead < 0.0 => Self::Base,
            _ => Self::Tie,
        }
    }
}

impl Measure {
    const ALL: [Self; 8] = [
        Self::DurationNs,
        Self::Registers,
        Self::Instructions,
        Self::OccupancyPct,
        Self::Findings,
        Self::CoalescingPct,
        Self::BankConflictsPct,
        Self::SpilledBytes,
    ];

    pub(crate) fn better(self) -> Better {
        if matches!(self, Self::OccupancyPct | Self::CoalescingPct) { Better::Higher } else { Better::Lower }
    }
}

/// One side's value of each measure.
pub(crate) struct Contestant {
    values: [Option<f64>; Measure::ALL.len()],
    /// Whether the values were read off code that never ran.
    is_estimated: bool,
    has_counters: bool,
}

impl Contestant {
    pub fn measured(facts: &ConfigurationFacts, mean_ns: Option<f64>, problem_count: usize) -> Self {
        let pct = |share: Option<f64>| Some(100.0 * share?);
        let can_have_problems = facts.shape.block.is_some() || facts.shape.compiled.is_some();
        let values = Measure::ALL.map(|measure| match measure {
            Measure::DurationNs => mean_ns,
            Measure::Registers => facts.registers().map(f64::from),
            Measure::Instructions => facts.signals.instructions,
            Measure::OccupancyPct => pct(facts.theoretical_occupancy()),
            Measure::Findings => can_have_problems.then_some(problem_count as f64),
            Measure::CoalescingPct => pct(facts.signals.coalescing),
            Measure::BankConflictsPct => pct(facts.signals.conflict_share()),
            Measure::SpilledBytes => facts.spilled_bytes().map(f64::from),
        });
        Self { values, is_estimated: false, has_counters: facts.signals.busiest().is_some() }
    }

    pub fn estimated(value: impl Fn(Measure) -> Option<f64>) -> Self {
        Self { values: Measure::ALL.map(value), is_estimated: true, has_counters: false }
    }
}

/// Why a measure has no winner.
#[derive(Clone, Copy)]
pub(crate) enum Objection {
    BothUnknown,
    BaseUnknown,
    NewUnknown,
    OneIsEstimated,
    OneHasCounters,
}

pub(crate) struct Round {
    pub measure: Measure,
    pub values: [Option<f64>; 2],
    pub outcome: Result<Winner, Objection>,
}

/// The duration comes first. Conflicts and spills are left out where neither side has any.
pub(crate) fn contest([base, new]: &[Contestant; 2], shift: &Shift) -> Vec<Round> {
    let round = |(at, measure): (usize, Measure)| {
        let values = [base.values[at], new.values[at]];
        let is_absent = values == [None; 2] || values == [Some(0.0); 2];
        let outcome = match values {
            _ if is_absent && matches!(measure, Measure::BankConflictsPct | Measure::SpilledBytes) => {
                return None;
            }
            [None, None] => Err(Objection::BothUnknown),
            [None, _] => Err(Objection::BaseUnknown),
            [_, None] => Err(Objection::NewUnknown),
            _ if base.is_estimated != new.is_estimated => Err(Objection::OneIsEstimated),
            _ if measure == Measure::Findings && base.has_counters != new.has_counters => {
                Err(Objection::OneHasCounters)
            }
            [Some(from), Some(to)] => Ok(winner(measure, [from, to], base.is_estimated, shift)),
        };
        Some(Round { measure, values, outcome })
    };
    Measure::ALL.into_iter().enumerate().filter_map(round).collect()
}

fn winner(measure: Measure, [from, to]: [f64; 2], is_estimated: bool, shift: &Shift) -> Winner {
    let is_counted =
        matches!(measure, Measure::Instructions | Measure::CoalescingPct | Measure::BankConflictsPct)
            && !is_estimated;
    let rise = match measure {
        Measure::DurationNs => shift.direction().unwrap_or(0.0),
        _ if is_counted && (to - from).abs() <= COUNTER_NOISE * from.max(to).max(100.0) => 0.0,
        _ => to - from,
    };
    Winner::by_lead(if measure.better() == Better::Lower { -rise } else { rise })
}
