//! How the time of one kernel, or of all, changed between two runs.

use serde::Serialize;

use super::basis::Sides;
use super::causes::{Cause, Explanation, explain};
use super::matching::{Match, MatchedBy};
use super::selection::Selection;
use super::shift::{Change, Shift};

/// What became of a kernel's time, or of the time of all kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Status {
    /// Its launches take longer.
    Slower,
    /// Its launches take less time.
    Faster,
    /// Each launch takes as long as before, but there are more of them.
    MoreLaunches,
    /// Each launch takes as long as before, but there are fewer of them.
    FewerLaunches,
    /// Only the new run has it.
    New,
    /// Only the base has it.
    Gone,
    /// It moved far, but its launches vary too much to tell that from chance.
    Uncertain,
    /// It moved by no more than noise.
    Unchanged,
    /// One side or both have no time.
    Untimed,
}

#[derive(Clone, Debug)]
pub(crate) struct TimeDifference {
    pub status: Status,
    /// Launches and times are on the comparison's basis, such as one step on one GPU.
    pub counts: [f64; 2],
    pub totals_ns: [Option<f64>; 2],
    /// New minus base. It is `None` where either time is unknown.
    pub delta_ns: Option<f64>,
    pub shift: Shift,
}

impl TimeDifference {
    /// `absent_ns` is the time of a side without launches. The status is left to the caller.
    pub(super) fn of(sides: [&Selection; 2], shift: Shift, absent_ns: Option<f64>) -> Self {
        let counts = sides.map(|side| side.statistics().count as f64 / side.divisor());
        let totals_ns = sides.map(|side| Some(side.statistics().total()? / side.divisor()));
        let [from, to] = [0, 1].map(|side| if counts[side] == 0.0 { absent_ns } else { totals_ns[side] });
        Self {
            status: Status::Untimed,
            counts,
            totals_ns,
            delta_ns: from.zip(to).map(|(from, to)| to - from),
            shift,
        }
    }

    pub fn delta_pct(&self) -> Option<f64> {
        Some(100.0 * self.delta_ns? / self.totals_ns[0].filter(|&ns| ns > 0.0)?)
    }

    pub fn is_beyond_noise(&self) -> bool {
        self.delta_ns.is_some() && self.shift.is_whole_beyond_noise()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct KernelDifference {
    /// The ids of the kernels on each side. Variants that cannot be told apart are several.
    pub kernels: [Vec<usize>; 2],
    pub matched_by: Option<MatchedBy>,
    pub time: TimeDifference,
    /// The likeliest first.
    pub causes: Vec<Cause>,
    /// What else changed, but cannot have moved the time this way.
    pub other_changes: Vec<Cause>,
    /// The configuration of the new run that the causes are about.
    pub explained_configuration: Option<usize>,
}

impl KernelDifference {
    pub(super) fn of(sides: &Sides, Match { kernels, by }: Match) -> Self {
        let [base, new] = [0, 1].map(|side| sides.select(side, &kernels[side]));
        // A pair that the user chose may have no compared launch on one side.
        let change = by
            .filter(|_| !base.configurations.is_empty() && !new.configurations.is_empty())
            .map(|_| Change::between(&base, &new));
        let shift = change.as_ref().map_or_else(|| Shift::of_lone(&base, &new), |change| change.shift);
        // A kernel that one run lacks takes no time there, if that run has times at all.
        let are_timed = sides.profiles.iter().all(|side| side.groups.totals.whole.total().is_some());
        let mut time = TimeDifference::of([&base, &new], shift, are_timed.then_some(0.0));
        time.status = match by {
            None if base.configurations.is_empty() => Status::New,
            None => Status::Gone,
            Some(_) => status_of_matched(&time),
        };
        let facts = change.map(|change| change.leading.each_ref().map(Selection::facts));
        let Explanation { causes, other_changes } =
            facts.as_ref().map(|facts| explain(facts.each_ref(), shift.direction())).unwrap_or_default();
        Self {
            kernels,
            matched_by: by,
            time,
            causes,
            other_changes,
            explained_configuration: facts.map(|[_, new]| new.id),
        }
    }

    /// Whether there is nothing to say about it.
    pub fn is_quiet(&self) -> bool {
        self.time.status == Status::Unchanged
            || (self.time.status == Status::Untimed
                && self.causes.is_empty()
                && self.other_changes.is_empty())
    }
}

fn status_of_matched(time: &TimeDifference) -> Status {
    let (shift, direction) = (&time.shift, time.shift.direction());
    // A kernel that gains time is not called slower, even if each of its fewer launches is.
    let is_led_by_duration = direction.is_some_and(|ns| ns * (ns + shift.by_count) > 0.0);
    let is_sure = direction.is_some() || (time.is_beyond_noise() && shift.by_count != 0.0);
    match () {
        () if time.totals_ns.contains(&None) => Status::Untimed,
        () if is_led_by_duration && shift.by_duration > 0.0 => Status::Slower,
        () if is_led_by_duration => Status::Faster,
        () if !is_sure && shift.is_large() => Status::Uncertain,
        () if !is_sure => Status::Unchanged,
        () if shift.by_count > 0.0 => Status::MoreLaunches,
        () => Status::FewerLaunches,
    }
}
