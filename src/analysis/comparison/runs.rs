//! Two runs, kernel by kernel.

use serde::{Deserialize, Serialize};

use super::matching::{Match, match_kernels};
use super::selection::Selection;
use super::shift::{NOISE_RULE, Shift};
use super::warnings::warnings;
use super::{Gate, KernelChange, KernelComparison, Status, TimeChange};
use crate::Result;
use crate::analysis::Analysis;
use crate::sort::descending;
use crate::text::{duration, exact_percent, grouped, percent, signed};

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
    let mut total = TimeChange::of(wholes, &whole, None);
    total.set_status(match total.delta_ns {
        None => Status::Untimed,
        Some(_) if !total.is_beyond_noise && whole.is_large() => Status::Uncertain,
        Some(_) if !total.is_beyond_noise => Status::Unchanged,
        Some(ns) if ns > 0.0 => Status::Slower,
        Some(_) => Status::Faster,
    });
    let work = total.delta_ns.and_then(|_| other_work(&all, &total, &whole));
    let is_quiet = |it: &KernelChange| {
        it.time.status == Status::Unchanged || (it.time.status == Status::Untimed && it.causes.is_empty())
    };
    let (unchanged, changes): (Vec<_>, Vec<_>) = all.into_iter().partition(is_quiet);
    let [base_side, new_side] = sides.map(|side| RunSide { headline: side.summary().headline });
    let mut comparison = Comparison {
        base: base_side,
        new: new_side,
        sentence: sentence(&total, &changes, only_pair.as_ref()),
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

fn sentence(total: &TimeChange, changes: &[KernelChange], only_pair: Option<&KernelComparison>) -> String {
    let TimeChange { base_text, new_text, delta_text, .. } = total;
    let whole = match total.status {
        Status::Untimed => only_pair
            .map_or("Kernel time is not known for both runs.".into(), |pair| pair.recommendation.clone()),
        Status::Uncertain => {
            format!("Kernel time is too noisy to tell: {base_text} → {new_text}, {delta_text}.")
        }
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
    use Status::{Faster, FewerLaunches, Gone, MoreLaunches, New, Slower, Uncertain};
    let tally = [Slower, Faster, MoreLaunches, FewerLaunches, New, Gone, Uncertain].into_iter().filter_map(
        |status| {
            let mut found = changes.iter().filter(|change| change.time.status == status);
            let word = found.next()?.time.status_text;
            Some(format!(
                "{} {}{word}",
                grouped(1 + found.count() as u64),
                if word.ends_with("launches") { "with " } else { "" }
            ))
        },
    );
    let tally: Vec<_> = tally.collect();
    if tally.is_empty() { whole } else { format!("{whole} Kernels: {}.", tally.join(", ")) }
}
