//! How the time of one kernel, or of all, changed between two runs.

use serde::Serialize;

use super::causes::cause_texts;
use crate::analysis::IndexedProfile;
use crate::analysis::comparison::causes::is_other_work;
use crate::analysis::comparison::change::{KernelDifference, Status, TimeDifference};
use crate::analysis::comparison::matching::MatchedBy;
use crate::analysis::comparison::selection::Selection;
use crate::present::Context;
use crate::profile::Signature;
use crate::text::{counted, duration, exact_percent, signed, trimmed};

/// A change of time, on the comparison's `basis`. Differences are new minus base, and `null` where a time is unknown.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TimeChange {
    /// What became of the time.
    pub status: Status,
    /// The launches in the base.
    pub base_launch_count: u64,
    /// The launches in the new run.
    pub new_launch_count: u64,
    /// The total time in the base.
    pub base_duration_ns: Option<f64>,
    /// The total time in the new run.
    pub new_duration_ns: Option<f64>,
    /// The difference of the two.
    pub delta_ns: Option<f64>,
    /// The difference, relative to the base.
    pub delta_pct: Option<f64>,
    /// The part of `deltaNs` that comes from launches taking longer.
    pub delta_by_duration_ns: Option<f64>,
    /// The part of `deltaNs` that comes from there being more launches.
    pub delta_by_count_ns: Option<f64>,
    /// How far the time could move by chance.
    pub noise_ns: Option<f64>,
    /// Whether `deltaNs` is more than noise.
    pub is_beyond_noise: bool,
    /// The status in words.
    pub status_text: &'static str,
    /// The base's time in words.
    pub base_text: String,
    /// The new time in words.
    pub new_text: String,
    /// The difference in words.
    pub delta_text: String,
}

/// What became of one kernel.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct KernelChange {
    /// The readable name in the new run, or in the base if it is gone.
    pub name: String,
    /// The short name, with the base's if that differs.
    pub label: String,
    /// Its ids in the base, as in `kernels()`. Variants that cannot be told apart are several.
    pub base_kernels: Vec<usize>,
    /// Its ids in the new run.
    pub new_kernels: Vec<usize>,
    /// How the two were matched; `null` for a kernel that is new or gone.
    pub matched_by: Option<MatchedBy>,
    /// How its time changed.
    #[serde(flatten)]
    pub time: TimeChange,
    /// What could explain the change, the likeliest first.
    pub causes: Vec<String>,
    /// What else changed, but points against the time or could not act.
    pub other_changes: Vec<String>,
    /// Whether its launches do another amount of work, so that their times cannot be compared.
    pub is_work_different: bool,
    /// Launch counts, time per launch and the likeliest cause, in words.
    pub explanation: String,
}

pub(in crate::present) fn status_text(status: Status) -> &'static str {
    match status {
        Status::Slower => "slower",
        Status::Faster => "faster",
        Status::MoreLaunches => "more launches",
        Status::FewerLaunches => "fewer launches",
        Status::New => "new",
        Status::Gone => "gone",
        Status::Uncertain => "too noisy to tell",
        Status::Unchanged => "within noise",
        Status::Untimed => "no times",
    }
}

impl TimeChange {
    pub(super) fn of(time: &TimeDifference) -> Self {
        let (&TimeDifference { status, delta_ns, shift, .. }, [base, new]) = (time, time.totals_ns);
        let relative = time
            .delta_pct()
            .filter(|_| new.is_some())
            .map(|pct| format!(" ({})", signed(pct, exact_percent)));
        let text = |ns: Option<f64>| ns.map_or("–".into(), duration);
        Self {
            status,
            base_launch_count: time.counts[0].round() as u64,
            new_launch_count: time.counts[1].round() as u64,
            base_duration_ns: base,
            new_duration_ns: new,
            delta_ns,
            delta_pct: time.delta_pct(),
            delta_by_duration_ns: delta_ns.map(|_| shift.by_duration),
            delta_by_count_ns: delta_ns.map(|_| shift.by_count),
            noise_ns: delta_ns.map(|_| shift.noise()),
            is_beyond_noise: time.is_beyond_noise(),
            status_text: status_text(status),
            base_text: text(base),
            new_text: text(new),
            delta_text: delta_ns
                .map_or("–".into(), |ns| signed(ns, duration) + &relative.unwrap_or_default()),
        }
    }
}

impl KernelChange {
    /// The `context` is the new run's.
    pub(super) fn of(base: &IndexedProfile, context: Context, kernel: &KernelDifference) -> Self {
        let [base_kernels, new_kernels] = kernel.kernels.clone();
        let sides = [
            Selection::of_kernels(base, &base_kernels),
            Selection::of_kernels(context.profile, &new_kernels),
        ];
        let texts = |causes| {
            kernel
                .explained_configuration
                .map(|id| cause_texts(causes, &context.terms_for(id)))
                .unwrap_or_default()
        };
        let (causes, other_changes) = (texts(&kernel.causes), texts(&kernel.other_changes));
        Self {
            name: sides[usize::from(!new_kernels.is_empty())].name().to_owned(),
            label: label([base, context.profile], kernel),
            base_kernels,
            new_kernels,
            matched_by: kernel.matched_by,
            time: TimeChange::of(&kernel.time),
            explanation: explanation(
                kernel,
                causes
                    .first()
                    .cloned()
                    .or(other_changes.first().map(|it| format!("changed, but no cause: {it}"))),
            ),
            causes,
            other_changes,
            is_work_different: is_other_work(&kernel.causes),
        }
    }
}

fn explanation(kernel: &KernelDifference, cause: Option<String>) -> String {
    let ([from, to], shift) = (kernel.time.counts, kernel.time.shift);
    let launches = match kernel.matched_by {
        None => (from + to > 0.0).then(|| counted((from + to).ceil() as u64, "launch", "launches")),
        Some(_) => (from != to).then(|| format!("{} → {} launches", trimmed(from, 1), trimmed(to, 1))),
    };
    let each = shift
        .direction()
        .and(shift.duration_pct())
        .map(|pct| format!("{} per launch", signed(pct, exact_percent)));
    [launches, each, cause].into_iter().flatten().collect::<Vec<_>>().join("; ")
}

/// The short name, with the base's if that differs.
pub(super) fn label(profiles: [&IndexedProfile; 2], kernel: &KernelDifference) -> String {
    let sides = [0, 1].map(|side| Selection::of_kernels(profiles[side], &kernel.kernels[side]));
    if matches!(kernel.matched_by, None | Some(MatchedBy::Name)) {
        return sides[usize::from(!kernel.kernels[1].is_empty())].short_name();
    }
    let names = distinct_names(&sides);
    let [base, new] = [0, 1].map(|side| match kernel.kernels[side].len() {
        1 => names[side].clone(),
        count => format!("{} and {} more", names[side], count - 1),
    });
    if base == new { new } else { format!("{base} → {new}") }
}

/// Both short names, with their template arguments where only those tell them apart.
pub(super) fn distinct_names(sides: &[Selection; 2]) -> [String; 2] {
    const MOST_ARGUMENTS: usize = 6;
    let names = sides.each_ref().map(Selection::short_name);
    let arguments = sides.each_ref().map(|side| Signature::of(side.name()).arguments.unwrap_or_default());
    if names[0] != names[1] || arguments.iter().any(Vec::is_empty) {
        return names;
    }
    [0, 1].map(|side| {
        let differs =
            |(at, word): &(usize, &String)| arguments[1 - side].get(*at) != Some(word) && *word != ",";
        let words = arguments[side].iter().enumerate().filter(differs).take(MOST_ARGUMENTS);
        let words: Vec<_> = words.map(|(_, word)| word.as_str()).collect();
        if words.is_empty() { names[side].clone() } else { format!("{}<{}>", names[side], words.join(", ")) }
    })
}
