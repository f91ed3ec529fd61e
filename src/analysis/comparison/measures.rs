//! What two kernels are compared by, and which wins each.

use serde::Serialize;

use super::selection::Selection;
use super::shift::{NOISE_RULE, Shift};
use crate::analysis::Rule;
use crate::analysis::findings::Case;
use crate::text::{bytes, duration, percent, trimmed};

/// Counters vary by this much between passes.
const COUNTER_NOISE: f64 = 0.005;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MetricComparison {
    pub id: Measure,
    pub label: String,
    pub base: Option<f64>,
    pub new: Option<f64>,
    pub base_text: String,
    pub new_text: String,
    pub better: Better,
    /// `null` where either value is unknown.
    pub winner: Option<Winner>,
    pub note: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Measure {
    DurationNs,
    Registers,
    Instructions,
    OccupancyPct,
    Findings,
    CoalescingPct,
    BankConflictsPct,
    SpilledBytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Better {
    Lower,
    Higher,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Winner {
    Base,
    New,
    Tie,
}

#[rustfmt::skip]
const MEASURES: [(Measure, &str, Better, &str); 8] = [
    (Measure::DurationNs, "Duration", Better::Lower, "the mean of a launch"),
    (Measure::Registers, "{register.pluralTitle}", Better::Lower, "fewer leave room for more {warp.plural}"),
    (Measure::Instructions, "Instructions", Better::Lower, "fewer mean less work"),
    (Measure::OccupancyPct, "Occupancy", Better::Higher, "more {warp.plural} hide more latency"),
    (Measure::Findings, "Findings", Better::Lower, "each is a flaw that a rule found"),
    (Measure::CoalescingPct, "Coalescing", Better::Higher, "less of what is fetched is wasted"),
    (Measure::BankConflictsPct, "Bank conflicts", Better::Lower, "they are lost cycles of {sharedMem}"),
    (Measure::SpilledBytes, "Spills", Better::Lower, "spilled values go through memory"),
];

impl Measure {
    fn of(self, side: &Selection, case: &Case) -> Option<f64> {
        if let Some(estimate) = &side.analysis.profile.static_estimate {
            return Some(match self {
                Self::Registers => estimate.registers.into(),
                Self::Instructions => estimate.instructions.into(),
                Self::OccupancyPct => estimate.occupancy_pct?.into(),
                Self::Findings => estimate.remarks.len() as f64,
                Self::CoalescingPct => estimate.coalescing_pct?.into(),
                _ => return None,
            });
        }
        let pct = |share: Option<f64>| Some(100.0 * share?);
        match self {
            Self::DurationNs => side.statistics().mean(),
            Self::Registers => case.registers().map(f64::from),
            Self::Instructions => case.signals.instructions,
            Self::OccupancyPct => pct(case.theoretical_occupancy()),
            Self::Findings => {
                let flaws = side
                    .analysis
                    .findings_of(case)
                    .into_iter()
                    .filter(|it| !matches!(it.rule, Rule::Bottleneck | Rule::IssueSlots));
                (case.setup.shape.block.is_some() || case.setup.shape.compiled.is_some())
                    .then(|| flaws.count() as f64)
            }
            Self::CoalescingPct => pct(case.signals.coalescing),
            Self::BankConflictsPct => pct(case.signals.conflict_share()),
            Self::SpilledBytes => case.spilled_bytes().map(f64::from),
        }
    }

    pub(crate) fn unit(self) -> &'static str {
        match self {
            Self::DurationNs => "ns",
            Self::OccupancyPct | Self::CoalescingPct | Self::BankConflictsPct => "%",
            Self::SpilledBytes => "bytes",
            Self::Registers | Self::Instructions | Self::Findings => "",
        }
    }

    fn text(self, value: Option<f64>) -> String {
        value.map_or("unknown".into(), |value| match self.unit() {
            "ns" => duration(value),
            "%" => percent(value),
            "bytes" => bytes(value as u32),
            _ => trimmed(value, 0),
        })
    }
}

pub(super) struct Contest<'a> {
    pub sides: [&'a Selection<'a>; 2],
    pub cases: [&'a Case<'a>; 2],
    pub shift: Shift,
}

impl Contest<'_> {
    /// Duration first.
    pub fn metrics(&self) -> Vec<MetricComparison> {
        MEASURES.into_iter().filter_map(|measure| self.metric(measure)).collect()
    }

    /// `None` for one of the lesser measures that neither side has.
    fn metric(&self, (id, label, better, reason): (Measure, &str, Better, &str)) -> Option<MetricComparison> {
        let [base, new] = [0, 1].map(|side| id.of(self.sides[side], self.cases[side]));
        if matches!(id, Measure::BankConflictsPct | Measure::SpilledBytes)
            && base.or(new).is_none_or(|_| base == new && base == Some(0.0))
        {
            return None;
        }
        let is_static = self.sides.map(|side| side.analysis.profile.static_estimate.is_some());
        let has_counters = self.cases.map(|case| case.signals.busiest().is_some());
        let objection = match (base, new) {
            (None, None) => Some("Neither profile has it."),
            (None, _) => Some("The base does not have it."),
            (_, None) => Some("The new one does not have it."),
            _ if is_static[0] != is_static[1] => Some("One is read off the code and the other is measured."),
            _ if id == Measure::Findings && has_counters[0] != has_counters[1] => {
                Some("Only one has counters, so more rules apply to it.")
            }
            _ => None,
        };
        let winner = base.zip(new).filter(|_| objection.is_none()).map(|(base, new)| {
            let is_counted =
                matches!(id, Measure::Instructions | Measure::CoalescingPct | Measure::BankConflictsPct)
                    && !is_static[0];
            let rise = match id {
                Measure::DurationNs if self.shift.is_beyond_noise() => self.shift.by_duration,
                Measure::DurationNs => 0.0,
                _ if is_counted && (new - base).abs() <= COUNTER_NOISE * base.max(new).max(100.0) => 0.0,
                _ => new - base,
            };
            Winner::by_lead(if better == Better::Lower { -rise } else { rise })
        });
        let direction = if better == Better::Lower { "Lower" } else { "Higher" };
        let note = match (objection, id, winner) {
            (Some(objection), ..) => objection.into(),
            (_, Measure::DurationNs, Some(Winner::Tie)) if base != new => {
                format!("Within noise. {NOISE_RULE}")
            }
            _ => format!("{direction} is better: {reason}."),
        };
        let terms = &self.cases[1].terms;
        let (base_text, new_text) = (id.text(base), id.text(new));
        Some(MetricComparison {
            id,
            label: terms.render(label),
            base,
            new,
            base_text,
            new_text,
            better,
            winner,
            note: terms.render(&note),
        })
    }
}

impl Winner {
    /// Of the new side.
    pub(super) fn by_lead(lead: f64) -> Self {
        match lead {
            _ if lead > 0.0 => Self::New,
            _ if lead < 0.0 => Self::Base,
            _ => Self::Tie,
        }
    }
}
