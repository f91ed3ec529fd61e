//! Two runs, kernel by kernel.

use serde::{Deserialize, Serialize};

use super::causes::explain;
use super::matching::{Match, MatchedBy, match_kernels};
use super::selection::Selection;
use super::shift::{Change, NOISE_RULE, Shift};
use super::warnings::warnings;
use super::{Gate, KernelComparison};
use crate::Result;
use crate::analysis::Analysis;
use crate::analysis::statistics::Statistics;
use crate::device::Terminology;
use crate::sort::descending;
use crate::text::{counted, duration, exact_percent, grouped, percent, signed};

/// Of the time of both runs, the least that other amounts of work must touch for the runs to be called unlike.
const OTHER_WORK: f64 = 0.05;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CompareOptions {
    /// Kernels to match whatever their names: each the base's and the new one's, whole or a part that no other has.
    pub pairs: Option<Vec<[String; 2]>>,
    /// The gate fails if total kernel time rises by more than this, and beyond noise.
    pub fail_above_pct: Option<f64>,
    /// The same for the time of any one kernel.
    pub fail_kernel_above_pct: Option<f64>,
    pub terminology: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Comparison {
    pub base: RunSide,
    pub new: RunSide,
    /// Of all kernel time.
    pub total: TimeChange,
    pub sentence: String,
    pub is_work_different: bool,
    pub warnings: Vec<String>,
    /// Most time gained or lost first.
    pub changes: Vec<KernelChange>,
    /// Those within noise, costliest first.
    pub unchanged: Vec<KernelChange>,
    /// Where each run has one kernel, those two in detail.
    pub only_pair: Option<KernelComparison>,
    /// `null` without a threshold.
    pub gate: Option<Gate>,
    pub noise_rule: &'static str,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct RunSide {
    pub headline: String,
}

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

pub fn compare(base: &Analysis, new: &Analysis, options: &CompareOptions) -> Result<Comparison> {
    let (sides, terms) = ([base, new], new.terms(options.terminology.as_deref())?.1);
    let matches = match_kernels(sides, options.pairs.as_deref().unwrap_or_default())?;
    let only_pair = match matches.as_slice() {
        [Match { kernels, by: Some(_) }] => Some(KernelComparison::of(
            &Selection::of_kernels(base, &kernels[0]),
            &Selection::of_kernels(new, &kernels[1]),
            terms,
        )),
        _ => None,
    };
    let (mut whole, mut all) = (Shift::default(), Vec::new());
    for matched in matches {
        let (change, shift) = KernelChange::of(sides, matched, terms);
        whole.add(&shift);
        all.push(change);
    }
    let wholes = sides.map(|side| side.groups.totals.whole);
    let mut total = TimeChange::of(wholes, &whole);
    total.set_status(match total.delta_ns {
        None => Status::Untimed,
        Some(_) if !total.is_beyond_noise => Status::Unchanged,
        Some(ns) if ns > 0.0 => Status::Slower,
        Some(_) => Status::Faster,
    });
    let work = other_work(&all, &total, &whole);
    let is_quiet = |it: &KernelChange| {
        it.time.status == Status::Unchanged || (it.time.status == Status::Untimed && it.causes.is_empty())
    };
    let (unchanged, changes): (Vec<_>, Vec<_>) = all.into_iter().partition(is_quiet);
    let [base_side, new_side] = sides.map(|side| RunSide { headline: side.summary().headline });
    let mut comparison = Comparison {
        base: base_side,
        new: new_side,
        sentence: sentence(&total, &changes),
        total,
        is_work_different: work.is_some(),
        warnings: warnings(sides).into_iter().chain(work).collect(),
        changes: descending(changes, |change| change.time.delta_ns.map_or(0.0, f64::abs)),
        unchanged: descending(unchanged, |change| change.time.new_duration_ns.unwrap_or(0.0)),
        only_pair,
        gate: None,
        noise_rule: NOISE_RULE,
    };
    comparison.gate = Gate::of(&comparison, sides, options)?;
    Ok(comparison)
}

impl TimeChange {
    /// Its status is left to the caller.
    fn of(sides: [Statistics; 2], shift: &Shift) -> Self {
        let [base, new] = sides.map(|side| side.total());
        // A kernel that one run lacks takes no time there.
        let [from, to] =
            sides.map(|side| side.total().or((side.count == 0 && base.or(new).is_some()).then_some(0.0)));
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

    fn set_status(&mut self, status: Status) {
        self.status = status;
        self.status_text = match status {
            Status::Slower => "slower",
            Status::Faster => "faster",
            Status::MoreLaunches => "more launches",
            Status::FewerLaunches => "fewer launches",
            Status::New => "new",
            Status::Gone => "gone",
            Status::Unchanged => "within noise",
            Status::Untimed => "no times",
        };
    }
}

impl KernelChange {
    fn of(sides: [&Analysis; 2], Match { kernels, by }: Match, terms: &Terminology) -> (Self, Shift) {
        let [base, new] = [0, 1].map(|side| Selection::of_kernels(sides[side], &kernels[side]));
        let statistics = [base.statistics(), new.statistics()];
        let change = by.map(|_| Change::between(&base, &new));
        let lone_ns = statistics[1].total().unwrap_or(0.0) - statistics[0].total().unwrap_or(0.0);
        let shift = change.as_ref().map_or(Shift::of_count(lone_ns), |change| change.shift);
        let mut time = TimeChange::of(statistics, &shift);
        let direction = shift.is_beyond_noise().then_some(shift.by_duration);
        // A kernel that gains time is not called slower, even if each of its fewer launches is.
        let is_led_by_duration = direction.is_some_and(|ns| ns * (ns + shift.by_count) > 0.0);
        time.set_status(match by {
            None if base.setups.is_empty() => Status::New,
            None => Status::Gone,
            _ if time.base_duration_ns.and(time.new_duration_ns).is_none() => Status::Untimed,
            _ if is_led_by_duration && shift.by_duration > 0.0 => Status::Slower,
            _ if is_led_by_duration => Status::Faster,
            _ if direction.is_none() && (!time.is_beyond_noise || shift.by_count == 0.0) => Status::Unchanged,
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

fn label(sides: [(&Selection, usize); 2]) -> String {
    let [base, new] = sides.map(|(side, count)| match count {
        1 => side.short_name(),
        _ => format!("{} and {} more", side.short_name(), count - 1),
    });
    if base == new { new } else { format!("{base} → {new}") }
}

/// Kernels that are new or gone may do the same work in another way, so they do not count.
fn other_work(all: &[KernelChange], total: &TimeChange, whole: &Shift) -> Option<String> {
    let time =
        |change: &TimeChange| change.base_duration_ns.unwrap_or(0.0) + change.new_duration_ns.unwrap_or(0.0);
    let matched = || all.iter().filter(|change| change.matched_by.is_some());
    let by_count: f64 = matched().filter_map(|change| change.time.delta_by_count_ns).sum();
    let on_other_input: f64 =
        matched().filter(|change| change.is_work_different).map(|change| time(&change.time)).sum();
    let least = OTHER_WORK * time(total);
    if 2.0 * by_count.abs() > least {
        let launches =
            |count: fn(&TimeChange) -> u64| grouped(matched().map(|change| count(&change.time)).sum::<u64>());
        let like_for_like = match whole.duration_pct().filter(|_| whole.is_beyond_noise()) {
            Some(pct) => format!("their time changed by {}", signed(pct, exact_percent)),
            None => "their time is within noise".into(),
        };
        return Some(format!(
            "The runs did different amounts of work: the kernels of both have {} → {} launches, which accounts for {}. Launch for launch, {like_for_like}.",
            launches(|time| time.base_launch_count),
            launches(|time| time.new_launch_count),
            signed(by_count, duration),
        ));
    }
    (on_other_input > least).then(|| {
        let share = percent(100.0 * on_other_input / time(total));
        format!("The runs did different amounts of work: in kernels with {share} of the time, the work per launch differs.")
    })
}

fn sentence(total: &TimeChange, changes: &[KernelChange]) -> String {
    let TimeChange { base_text, new_text, delta_text, .. } = total;
    let whole = match total.status {
        Status::Untimed => "Kernel time is not known for both runs.".to_owned(),
        Status::Unchanged if total.delta_ns == Some(0.0) => {
            format!("No change in kernel time: {new_text} in both runs.")
        }
        Status::Unchanged => {
            format!("No change in kernel time beyond noise: {base_text} → {new_text}, {delta_text}.")
        }
        status => format!(
            "Kernel time {}: {base_text} → {new_text}, {delta_text}.",
            if status == Status::Slower { "rose" } else { "fell" }
        ),
    };
    use Status::{Faster, FewerLaunches, Gone, MoreLaunches, New, Slower};
    let tally = [Slower, Faster, MoreLaunches, FewerLaunches, New, Gone].into_iter().filter_map(|status| {
        let mut found = changes.iter().filter(|change| change.time.status == status);
        let word = found.next()?.time.status_text;
        Some(format!(
            "{} {}{word}",
            grouped(1 + found.count() as u64),
            if word.contains(' ') { "with " } else { "" }
        ))
    });
    let tally: Vec<_> = tally.collect();
    if tally.is_empty() { whole } else { format!("{whole} Kernels: {}.", tally.join(", ")) }
}
