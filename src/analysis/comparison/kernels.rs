//! Two kernels, and which to prefer.

use serde::{Deserialize, Serialize};

use super::causes::explain;
use super::measures::{Contest, MetricComparison, Winner};
use super::selection::{KernelChoice, Selection};
use super::shift::{Change, Shift};
use super::warnings::warnings;
use crate::Result;
use crate::analysis::Analysis;
use crate::device::Terminology;
use crate::text::percent;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum DecidedBy {
    Time,
    Votes,
}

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

impl KernelComparison {
    pub(super) fn of(base: &Selection, new: &Selection, terms: &Terminology) -> Self {
        let Change { shift, leading } = Change::between(base, new);
        let cases = leading.each_ref().map(|side| side.case(terms));
        let contest = Contest { sides: [base, new], cases: cases.each_ref(), shift };
        let metrics = contest.metrics();
        let explanation = explain(contest.cases, shift.is_beyond_noise().then_some(shift.by_duration));
        let short_names = leading[0].names_beside(&leading[1]);
        let [base_side, new_side] = [0, 1].map(|side| KernelSide {
            name: cases[side].name.to_owned(),
            short_name: short_names[side].clone(),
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
            (None, _) if shift.is_large() => {
                "Their launches vary too much to tell which is faster. Record more of them.".into()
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
