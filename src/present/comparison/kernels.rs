//! Two kernels, and which to prefer.

use serde::{Deserialize, Serialize};

use super::MetricComparison;
use super::causes::cause_texts;
use super::caveats::warnings;
use super::change::distinct_names;
use crate::Result;
use crate::analysis::IndexedProfile;
use crate::analysis::comparison::causes::is_other_work;
use crate::analysis::comparison::measures::{Contestant, Winner, contest};
use crate::analysis::comparison::pair::PairDifference;
use crate::analysis::comparison::selection::{KernelChoice, Selection};
use crate::analysis::comparison::shift::Shift;
use crate::present::Context;
use crate::present::findings::problem_count;
use crate::present::foreign::trueno;
use crate::present::source::line_changes;
use crate::present::text_table::TextTable;
use crate::text::percent;

/// Which two kernels or launches to compare.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct KernelPairOptions {
    /// Default: the only kernel.
    pub base: Option<KernelChoice>,
    /// Default: as `base`.
    pub new: Option<KernelChoice>,
    /// An id such as `hip`. Default: that of the new profile's vendor.
    pub terminology: Option<String>,
    /// What to call the base and the new profile in a report, such as the names of their files.
    pub names: Option<[String; 2]>,
}

/// Two kernels or launches, measure by measure.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct KernelComparison {
    /// The one that is compared against.
    pub base: KernelSide,
    /// The one that is compared with it.
    pub new: KernelSide,
    /// The measures, with the duration first.
    pub metrics: Vec<MetricComparison>,
    /// How the winner was chosen.
    pub decided_by: DecidedBy,
    /// `null` where nothing is known of both.
    pub winner: Option<Winner>,
    /// What could explain the difference, the likeliest first.
    pub causes: Vec<String>,
    /// What else changed, but points against the time or could not act.
    pub other_changes: Vec<String>,
    /// Whether they do different amounts of work, so that their times cannot be compared.
    pub is_work_different: bool,
    /// Whether both are a tool's reading of code that never ran.
    pub is_static: bool,
    /// Which to prefer, and why.
    pub recommendation: String,
    /// Why the two profiles may not be comparable.
    pub warnings: Vec<String>,
    /// The source lines whose time changed most. `null` unless both launches have figures by line.
    pub lines: Option<TextTable>,
}

/// One of two compared kernels.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct KernelSide {
    /// Its readable name.
    pub name: String,
    /// Enough of the name to tell it from the other.
    pub short_name: String,
    /// The launch whose sizes and counters are compared.
    pub launch: Option<usize>,
    /// What the option `names` calls its profile.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub profile_name: Option<String>,
}

/// How the better of two kernels was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum DecidedBy {
    /// By their durations.
    Time,
    /// By how many measures each wins, since one or both have no duration.
    Votes,
}

/// The `context` is the new side's. Both sides may be of one profile.
pub(crate) fn compare_kernels(
    base: &IndexedProfile,
    context: Context,
    options: &KernelPairOptions,
) -> Result<KernelComparison> {
    let base = Selection::chosen(base, "base kernel", options.base.as_ref())?;
    let new =
        Selection::chosen(context.profile, "new kernel", options.new.as_ref().or(options.base.as_ref()))?;
    let mut pair = KernelComparison::of(context, [base, new]);
    if let Some(names) = options.names.clone() {
        [pair.base.profile_name, pair.new.profile_name] = names.map(Some);
    }
    Ok(pair)
}

impl KernelComparison {
    pub(in crate::present) fn of(context: Context, sides: [Selection; 2]) -> Self {
        let PairDifference { sides, shift, leading, facts, causes, other_changes } =
            PairDifference::between(sides);
        let (terms, short_names) = (context.terms_for(facts[1].id), distinct_names(&leading));
        let estimates = sides.each_ref().map(|side| trueno::estimate(side.profile));
        let contestants = [0, 1].map(|side| match estimates[side] {
            Some(estimate) => trueno::contestant(estimate),
            None => Contestant::measured(
                &facts[side],
                sides[side].statistics().mean(),
                problem_count(&facts[side]),
            ),
        });
        let rounds = contest(&contestants, &shift);
        let by_time = rounds[0].outcome.ok();
        let [base, new] = [0, 1].map(|side| KernelSide {
            name: facts[side].name.to_owned(),
            short_name: short_names[side].clone(),
            launch: facts[side].launch,
            profile_name: None,
        });
        let [base_launch, new_launch] =
            [0, 1].map(|side| Some((sides[side].profile, facts[side].launch?, facts[side].counted_ns)));
        let mut comparison = Self {
            lines: base_launch.zip(new_launch).and_then(|launches| line_changes(launches.into())),
            base,
            new,
            metrics: rounds.into_iter().map(|round| MetricComparison::of(round, &terms)).collect(),
            decided_by: if by_time.is_some() { DecidedBy::Time } else { DecidedBy::Votes },
            winner: by_time,
            causes: cause_texts(&causes, &terms),
            other_changes: cause_texts(&other_changes, &terms),
            is_work_different: is_other_work(&causes),
            is_static: estimates.iter().all(Option::is_some),
            recommendation: String::new(),
            warnings: warnings(sides.each_ref().map(|side| &**side.profile)),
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
            (None, cause) => match cause.or(self.other_changes.first()) {
                Some(change) => format!("Neither is faster beyond noise, despite this change: {change}."),
                None => "Neither is faster beyond noise.".into(),
            },
            (Some(winner), Some(cause)) => {
                format!("Prefer {}: {change}. Likely cause: {cause}.", self.called(winner))
            }
            (Some(winner), None) => {
                let known = self
                    .other_changes
                    .first()
                    .map_or("Nothing that was recorded explains it.".into(), |it| {
                        format!("This changed too, but does not account for it: {it}.")
                    });
                format!("Prefer {}: {change}. {known}", self.called(winner))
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
