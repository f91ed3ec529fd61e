//! How the time of one kernel, or of all, changed between two runs.

use serde::Serialize;

use super::causes::explain;
use super::matching::{Match, MatchedBy};
use super::selection::Selection;
use super::shift::{Change, Shift};
use crate::analysis::Analysis;
use crate::analysis::statistics::Statistics;
use crate::device::Terminology;
use crate::text::{counted, duration, exact_percent, grouped, signed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Status {
    Slower,
    Faster,
    /// Each launch takes as long as before.
    MoreLaunches,
    FewerLaunches,
    New,
    Gone,
    /// It moved far, but its launches vary too much to tell that from chance.
    Uncertain,
    Unchanged,
    /// One side or both have no time.
    Untimed,
}

/// Differences are new minus base, and `null` where a time is unknown.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TimeChange {
    pub status: Status,
    pub base_launch_count: u64,
    pub new_launch_count: u64,
    pub base_duration_ns: Option<f64>,
    pub new_duration_ns: Option<f64>,
    pub delta_ns: Option<f64>,
    pub delta_pct: Option<f64>,
    /// The two parts of `deltaNs`: from launches that take longer, and from more of them.
    pub delta_by_duration_ns: Option<f64>,
    pub delta_by_count_ns: Option<f64>,
    pub noise_ns: Option<f64>,
    /// Whether `deltaNs` is more than noise.
    pub is_beyond_noise: bool,
    /// The status as a word, the two times, and their difference.
    pub status_text: &'static str,
    pub base_text: String,
    pub new_text: String,
    pub delta_text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct KernelChange {
    /// The readable name in the new run, or in the base if it is gone.
    pub name: String,
    /// The short name, with the base's if that differs.
    pub label: String,
    /// Ids as in `kernels()`. Variants that cannot be told apart are several.
    pub base_kernels: Vec<usize>,
    pub new_kernels: Vec<usize>,
    pub matched_by: Option<MatchedBy>,
    #[serde(flatten)]
    pub time: TimeChange,
    /// The likeliest first.
    pub causes: Vec<String>,
    pub is_work_different: bool,
    /// Launch counts, time per launch and the likeliest cause, in words.
    pub explanation: String,
}

impl TimeChange {
    /// `absent_ns` is the time of a side without launches. The status is left to the caller.
    pub(super) fn of(sides: [Statistics; 2], shift: &Shift, absent_ns: Option<f64>) -> Self {
        let [base, new] = sides.map(|side| side.total());
        let [from, to] = sides.map(|side| if side.count == 0 { absent_ns } else { side.total() });
        let delta_ns = from.zip(to).map(|(from, to)| to - from);
        let delta_pct = base.filter(|&ns| ns > 0.0).and_then(|ns| Some(100.0 * delta_ns? / ns));
        let relative =
            delta_pct.filter(|_| new.is_some()).map(|pct| format!(" ({})", signed(pct, exact_percent)));
        let text = |ns: Option<f64>| ns.map_or("–".into(), duration);
        Self {
            status: Status::Untimed,
            base_launch_count: sides[0].count,
            new_launch_count: sides[1].count,
            base_duration_ns: base,
            new_duration_ns: new,
            delta_ns,
            delta_pct,
            delta_by_duration_ns: delta_ns.map(|_| shift.by_duration),
            delta_by_count_ns: delta_ns.map(|_| shift.by_count),
            noise_ns: delta_ns.map(|_| shift.noise()),
            is_beyond_noise: delta_ns.is_some() && shift.is_whole_beyond_noise(),
            status_text: "",
            base_text: text(base),
            new_text: text(new),
            delta_text: delta_ns
                .map_or("–".into(), |ns| signed(ns, duration) + &relative.unwrap_or_default()),
        }
    }

    pub(super) fn set_status(&mut self, status: Status) {
        self.status = status;
        self.status_text = match status {
            Status::Slower => "slower",
            Status::Faster => "faster",
            Status::MoreLaunches => "more launches",
            Status::FewerLaunches => "fewer launches",
            Status::New => "new",
            Status::Gone => "gone",
            Status::Uncertain => "too noisy to tell",
            Status::Unchanged => "within noise",
            Status::Untimed => "no times",
        };
    }
}

impl KernelChange {
    pub(super) fn of(
        sides: [&Analysis; 2],
        Match { kernels, by }: Match,
        terms: &Terminology,
    ) -> (Self, Shift) {
        let [base, new] = [0, 1].map(|side| Selection::of_kernels(sides[side], &kernels[side]));
        let statistics = [base.statistics(), new.statistics()];
        let change = by.map(|_| Change::between(&base, &new));
        let shift = change.as_ref().map_or_else(|| Shift::of_lone(&base, &new), |change| change.shift);
        // A kernel that one run lacks takes no time there, if that run has times at all.
        let are_timed = sides.iter().all(|side| side.groups.totals.whole.total().is_some());
        let mut time = TimeChange::of(statistics, &shift, are_timed.then_some(0.0));
        let direction = shift.is_beyond_noise().then_some(shift.by_duration);
        // A kernel that gains time is not called slower, even if each of its fewer launches is.
        let is_led_by_duration = direction.is_some_and(|ns| ns * (ns + shift.by_count) > 0.0);
        let is_sure = direction.is_some() || (time.is_beyond_noise && shift.by_count != 0.0);
        time.set_status(match by {
            None if base.setups.is_empty() => Status::New,
            None => Status::Gone,
            _ if time.base_duration_ns.and(time.new_duration_ns).is_none() => Status::Untimed,
            _ if is_led_by_duration && shift.by_duration > 0.0 => Status::Slower,
            _ if is_led_by_duration => Status::Faster,
            _ if !is_sure && shift.is_large() => Status::Uncertain,
            _ if !is_sure => Status::Unchanged,
            _ if shift.by_count > 0.0 => Status::MoreLaunches,
            _ => Status::FewerLaunches,
        });
        let explanation = change.map(|change| {
            explain(change.leading.each_ref().map(|side| side.case(terms)).each_ref(), direction)
        });
        let (causes, is_work_different) =
            explanation.map(|it| (it.causes, it.is_other_work)).unwrap_or_default();
        let named = if new.setups.is_empty() { &base } else { &new };
        let [base_kernels, new_kernels] = kernels;
        let mut change = Self {
            name: named.name().to_owned(),
            label: match by {
                None | Some(MatchedBy::Name) => named.short_name(),
                Some(_) => label([(&base, base_kernels.len()), (&new, new_kernels.len())]),
            },
            base_kernels,
            new_kernels,
            matched_by: by,
            time,
            causes,
            is_work_different,
            explanation: String::new(),
        };
        change.explanation = change.explain(direction.and(shift.duration_pct()));
        (change, shift)
    }

    fn explain(&self, duration_pct: Option<f64>) -> String {
        let (from, to) = (self.time.base_launch_count, self.time.new_launch_count);
        let launches = match self.matched_by {
            None => (from + to > 0).then(|| counted(from + to, "launch", "launches")),
            Some(_) => (from != to).then(|| format!("{} → {} launches", grouped(from), grouped(to))),
        };
        let each = duration_pct.map(|pct| format!("{} per launch", signed(pct, exact_percent)));
        let parts = [launches, each, self.causes.first().cloned()];
        parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}

fn label([base, new]: [(&Selection, usize); 2]) -> String {
    let [base_name, new_name] = base.0.names_beside(new.0);
    let with_others =
        |name: String, count: usize| if count == 1 { name } else { format!("{name} and {} more", count - 1) };
    let (base, new) = (with_others(base_name, base.1), with_others(new_name, new.1));
    if base == new { new } else { format!("{base} → {new}") }
}
