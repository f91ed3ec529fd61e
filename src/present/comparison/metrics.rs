//! The table that sets two kernels side by side.

use serde::Serialize;

use super::NOISE_RULE;
use crate::analysis::comparison::measures::{Better, Measure, Objection, Round, Winner};
use crate::device::Terminology;
use crate::text::{bytes, duration, percent, trimmed};

/// One row of the table that sets two kernels side by side.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MetricComparison {
    /// What is compared.
    pub id: Measure,
    /// The same in words.
    pub label: String,
    /// The base's value.
    pub base: Option<f64>,
    /// The new one's value.
    pub new: Option<f64>,
    /// The base's value with its unit.
    pub base_text: String,
    /// The new one's value with its unit.
    pub new_text: String,
    /// Which way the measure improves.
    pub better: Better,
    /// `null` where the two cannot be compared.
    pub winner: Option<Winner>,
    /// Why that way is better, or why there is no winner.
    pub note: String,
}

fn label_and_reason(measure: Measure) -> (&'static str, &'static str) {
    match measure {
        Measure::DurationNs => ("Duration", "the mean of a launch"),
        Measure::Registers => ("{register.pluralTitle}", "fewer leave room for more {warp.plural}"),
        Measure::Instructions => ("Instructions", "fewer mean less work"),
        Measure::OccupancyPct => ("Occupancy", "more {warp.plural} hide more latency"),
        Measure::Findings => ("Findings", "each is a flaw that a rule found"),
        Measure::CoalescingPct => ("Coalescing", "less of what is fetched is wasted"),
        Measure::BankConflictsPct => ("Bank conflicts", "they are lost cycles of {sharedMem}"),
        Measure::SpilledBytes => ("Spills", "spilled values go through memory"),
    }
}

/// The unit of a measure's values, and the way to write one for people.
fn notation(measure: Measure) -> (&'static str, fn(f64) -> String) {
    match measure {
        Measure::DurationNs => ("ns", duration),
        Measure::OccupancyPct | Measure::CoalescingPct | Measure::BankConflictsPct => ("%", percent),
        Measure::SpilledBytes => ("bytes", |count| bytes(count as u32)),
        Measure::Registers | Measure::Instructions | Measure::Findings => ("", |count| trimmed(count, 0)),
    }
}

pub(in crate::present) fn unit(measure: Measure) -> &'static str {
    notation(measure).0
}

impl MetricComparison {
    pub(super) fn of(Round { measure, values: [base, new], outcome }: Round, terms: &Terminology) -> Self {
        let ((label, reason), better) = (label_and_reason(measure), measure.better());
        let note = match outcome {
            Err(Objection::BothUnknown) => "Neither profile has it.".into(),
            Err(Objection::BaseUnknown) => "The base does not have it.".into(),
            Err(Objection::NewUnknown) => "The new one does not have it.".into(),
            Err(Objection::OneIsEstimated) => "One is read off the code and the other is measured.".into(),
            Err(Objection::OneHasCounters) => "Only one has counters, so more rules apply to it.".into(),
            Ok(Winner::Tie) if measure == Measure::DurationNs && base != new => {
                format!("Within noise. {NOISE_RULE}")
            }
            Ok(_) => {
                format!("{} is better: {reason}.", if better == Better::Lower { "Lower" } else { "Higher" })
            }
        };
        let [base_text, new_text] =
            [base, new].map(|value| value.map_or("unknown".into(), notation(measure).1));
        let (label, note) = (terms.render(label), terms.render(&note));
        Self { id: measure, label, base, new, base_text, new_text, better, winner: outcome.ok(), note }
    }
}
