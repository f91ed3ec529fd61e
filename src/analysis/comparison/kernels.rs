//! Two kernels, metric by metric.

use serde::{Deserialize, Serialize};

use super::causes::explain;
use super::selection::{KernelChoice, Selection};
use super::shift::{Change, NOISE_RULE, Shift};
use super::warnings::warnings;
use crate::Result;
use crate::analysis::findings::Case;
use crate::analysis::{Analysis, Rule};
use crate::device::Terminology;
use crate::text::{bytes, duration, percent, trimmed};

/// Counters vary by this much between passes.
const COUNTER_NOISE: f64 = 0.005;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct KernelPairOptions {
    /// Default: the only kernel.
    pub base: Option<KernelChoice>,
    /// Default: as `base`.
    pub new: Option<KernelChoice>,
    pub terminology: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct KernelComparison {
    pub base: KernelSide,
    pub new: KernelSide,
    pub metrics: Vec<MetricComparison>,
    pub decided_by: DecidedBy,
    /// `null` where nothing is known of both.
    pub winner: Option<Winner>,
    /// The likeliest first.
    pub causes: Vec<String>,
    pub is_work_different: bool,
    /// Whether both are a tool's reading of code that never ran.
    pub is_static: bool,
    pub recommendation: String,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct KernelSide {
    pub name: String,
    pub short_name: String,
    /// The launch whose sizes and counters are compared.
    pub launch: Option<usize>,
}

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum DecidedBy {
    Time,
    Votes,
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

/// `base` and `new` may be one profile.
pub fn compare_kernels(
    base: &Analysis,
    new: &Analysis,
    options: &KernelPairOptions,
) -> Result<KernelComparison> {
    let terms = new.terms(options.terminology.as_deref())?.1;
    let base = Selection::chosen(base, "base kernel", options.base.as_ref())?;
    let new = Selection::chosen(new, "new kernel", options.new.as_ref().or(options.base.as_ref()))?;
    Ok(KernelComparison::of(&base, &new, terms))
}

impl Measure {
    fn of(self, side: &Selection, case: &Case) -> Option<f64> {
        if let Some(estimate) = &side.analysis.profile.static_estimate {
            return Some(match self {
                Self::Registers => estimate.registers.into(),
                Self::Instructions => estimate.instructions.into(),
                Self::OccupancyPct => estimate.occupancy_pct.into(),
                Self::Findings => estimate.remarks.len() as f64,
                Self::CoalescingPct => estimate.coalescing_pct.into(),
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
                let flaws =
                    side.analysis.findings_of(case).into_iter().filter(|it| it.rule != Rule::Bottleneck);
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

struct Contest<'a> {
    sides: [&'a Selection<'a>; 2],
    cases: [&'a Case<'a>; 2],
    shift: Shift,
}

impl Contest<'_> {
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
    fn by_lead(lead: f64) -> Self {
        match lead {
            _ if lead > 0.0 => Self::New,
            _ if lead < 0.0 => Self::Base,
            _ => Self::Tie,
        }
    }
}

impl KernelComparison {
    pub(super) fn of(base: &Selection, new: &Selection, terms: &Terminology) -> Self {
        let Change { shift, leading } = Change::between(base, new);
        let cases = leading.each_ref().map(|side| side.case(terms));
        let contest = Contest { sides: [base, new], cases: cases.each_ref(), shift };
        let metrics: Vec<_> = MEASURES.into_iter().filter_map(|measure| contest.metric(measure)).collect();
        let explanation = explain(contest.cases, shift.is_beyond_noise().then_some(shift.by_duration));
        let [base_side, new_side] = [0, 1].map(|side| KernelSide {
            name: cases[side].name.to_owned(),
            short_name: leading[side].short_name(),
            launch: cases[side].launch,
        });
        let by_time = metrics[0].winner;
        let mut comparison = Self {
            base: base_side,
            new: new_side,
            metrics,
            decided_by: if by_time.is_some() { DecidedBy::Time } else { DecidedBy::Votes },
            winner: by_time,
            causes: explanation.causes,
            is_work_different: explanation.is_other_work,
            is_static: [base, new].iter().all(|side| side.analysis.profile.static_estimate.is_some()),
            recommendation: String::new(),
            warnings: warnings([base.analysis, new.analysis]),
        };
        comparison.recommendation =
            if by_time.is_some() { comparison.timed_advice(&shift) } else { comparison.vote() };
        comparison
    }

    /// The metrics that the base wins, and those that the new side does.
    pub(crate) fn votes(&self) -> [usize; 2] {
        [Winner::Base, Winner::New]
            .map(|side| self.metrics.iter().filter(|metric| metric.winner == Some(side)).count())
    }

    fn called(&self, winner: Winner) -> String {
        let (side, role) =
            if winner == Winner::Base { (&self.base, "the base") } else { (&self.new, "the new one") };
        if self.base.short_name == self.new.short_name {
            role.into()
        } else {
            format!("{role}, {}", side.short_name)
        }
    }

    fn timed_advice(&self, shift: &Shift) -> String {
        let pct = shift.duration_pct();
        let by = pct.map(|pct| format!("{} ", percent(pct.abs()))).unwrap_or_default();
        let change = if shift.by_duration < 0.0 {
            format!("it takes {by}less time")
        } else {
            format!("the new one takes {by}more time")
        };
        let cause = self.causes.first();
        match (self.winner.filter(|&winner| winner != Winner::Tie), cause) {
            (_, Some(cause)) if self.is_work_different => {
                format!("Not like for like, as {cause}. Compare them on the same input.")
            }
            (None, Some(cause)) => format!("Neither is faster beyond noise, despite this change: {cause}."),
            (None, None) => "Neither is faster beyond noise.".into(),
            (Some(winner), Some(cause)) => {
                format!("Prefer {}: {change}. Likely cause: {cause}.", self.called(winner))
            }
            (Some(winner), None) => {
                format!("Prefer {}: {change}. Nothing that was recorded explains it.", self.called(winner))
            }
        }
    }

    fn vote(&mut self) -> String {
        let [base, new] = self.votes();
        let is_known = self.metrics.iter().any(|metric| metric.winner.is_some());
        self.winner = is_known.then(|| Winner::by_lead(new as f64 - base as f64));
        let result = match self.winner {
            None => return "Nothing is known of both, so neither can be recommended.".into(),
            Some(Winner::Tie) => "they tie".into(),
            Some(winner) => format!("{} to {} for {}", base.max(new), base.min(new), self.called(winner)),
        };
        format!("Without times for both, the metrics vote: {result}. Measure before you rely on it.")
    }
}
