//! The first thing shown of a profile: where the time went, and what to fix.

use serde::Serialize;

use super::foreign::trueno;
use super::gpu::place;
use super::run::{self, Hint, IdleRow, RunSteps};
use super::{Context, Finding, findings};
use crate::Result;
use crate::analysis::groups::Subject;
use crate::analysis::run::steady::RunFacts;
use crate::analysis::{IndexedProfile, heaviest_first, tallies};
use crate::profile::{Activity, Category, Stretch, Tally};
use crate::text::{capitalised, counted, duration, percent};

const COSTLIEST: usize = 8;

/// The first thing shown of a profile: where the time went, and what to fix.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Overview {
    /// How busy the GPUs were.
    pub sentence: String,
    /// Empty where the profile has no timeline.
    pub gpus: Vec<GpuTime>,
    /// The two parts of the kernel time, overlapped or not; `null` without durations.
    pub compute_ns: Option<f64>,
    /// The time of the collectives; `null` without durations.
    pub communication_ns: Option<f64>,
    /// The costliest, most time first.
    pub kernels: Vec<Cost>,
    /// The operators that launched the most kernel time, costliest first.
    pub operators: Vec<Cost>,
    /// What to fix, most time at stake first.
    pub findings: Vec<Finding>,
    /// What to make of the list of findings, and what would add to it.
    pub findings_note: String,
    /// The steps, with the steady one in parts.
    pub steps: RunSteps,
    /// Why the GPUs were idle.
    pub idle: Vec<IdleRow>,
    /// What the profile lacks, and how to record it.
    pub hints: Vec<Hint>,
}

/// How one GPU spent its time.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct GpuTime {
    /// Its rank and number.
    pub label: String,
    /// The figures.
    pub activity: Activity,
    /// Whether the others wait for it.
    pub is_lagging: bool,
    /// The same, ready to draw as one bar.
    pub parts: Vec<TimePart>,
}

/// One part of a GPU's bar.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TimePart {
    /// `Compute`, `Communication`, `Copies` or `Idle`.
    pub label: &'static str,
    /// Of the longest span of any GPU, from 0 to 1.
    pub fraction: f64,
    /// Its time and its share of the span.
    pub text: String,
}

/// The time of one kernel or operator.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Cost {
    /// A kernel's short name, or an operator's.
    pub name: String,
    /// For a kernel, its row of the table.
    pub subject: Option<Subject>,
    /// How many launches it covers.
    pub launch_count: u64,
    /// The time of those launches.
    pub total_duration_ns: f64,
    /// Of the time of all kernels. For an operator, it is of those that were launched while recording.
    pub share_pct: f64,
    /// The time and the share in words.
    pub text: String,
}

impl Overview {
    pub(crate) fn of(context: Context) -> Result<Self> {
        let Context { profile, terms, .. } = context;
        let (totals, kernels) = (&profile.groups.totals, 0..profile.groups.all.len());
        let collectives = kernels
            .clone()
            .filter(|&id| profile.kernels[profile.groups.all[id].kernel].category == Category::Communication);
        let communication_ns = totals
            .whole
            .total()
            .map(|_| collectives.filter_map(|id| totals.by_group[id].total()).fold(0.0, |sum, ns| sum + ns));
        let kernel = |id: usize| {
            let (name, statistics) = (profile.groups.all[id].short_name.whole(), totals.by_group[id]);
            cost(
                name,
                Some(Subject::Kernel(id)),
                Tally { count: statistics.count, ns: statistics.total()? },
                totals.whole.total()?,
            )
        };
        // Kernels that were launched before recording have no operator, so they would only shrink every share.
        let leftovers =
            profile.ledger().work.iter().filter(|entry| entry.stretch == Stretch::BeforeRecording);
        let recorded_ns =
            totals.whole.total().unwrap_or(0.0) - leftovers.map(|entry| entry.tally.ns).sum::<f64>();
        let operator =
            |(name, tally): (&String, Tally)| cost(name.clone(), None, tally, recorded_ns.max(tally.ns));
        let kernels = heaviest_first(kernels, |&id| totals.by_group[id].total().unwrap_or(0.0));
        let operators =
            heaviest_first(profile.operators.iter().zip(tallies::by_operator(profile)), |(_, tally)| {
                tally.ns
            });
        let findings = findings::findings(context, None)?;
        Ok(Self {
            sentence: match trueno::estimate(profile) {
                Some(estimate) => trueno::overview_sentence(estimate, terms),
                None if profile.is_compiled_only() => super::compiled::build_sentence(profile),
                None => terms.render(&time_sentence(profile, communication_ns)),
            },
            gpus: gpu_times(profile),
            compute_ns: totals.whole.total().zip(communication_ns).map(|(all, part)| all - part),
            communication_ns,
            kernels: kernels.into_iter().take(COSTLIEST).filter_map(kernel).collect(),
            operators: operators.into_iter().take(COSTLIEST).filter_map(operator).collect(),
            steps: run::steps(profile, profile.ledger()),
            idle: run::idle(profile, profile.ledger()),
            hints: run::hints(profile),
            findings_note: findings_note(profile, &findings),
            findings,
        })
    }
}

fn cost(
    name: String,
    subject: Option<Subject>,
    Tally { count: launch_count, ns }: Tally,
    whole_ns: f64,
) -> Option<Cost> {
    let share_pct = (ns > 0.0).then(|| 100.0 * ns / whole_ns)?;
    let text = format!("{} · {}", duration(ns), percent(share_pct));
    Some(Cost { name, subject, launch_count, total_duration_ns: ns, share_pct, text })
}

fn gpu_times(profile: &IndexedProfile) -> Vec<GpuTime> {
    let activities = profile.activities();
    let longest_ns = activities.iter().map(|activity| activity.span_ns).fold(1.0, f64::max);
    let lagging = RunFacts::of(profile).and_then(|run| run.lagging_gpu());
    let gpu_time = |activity: &Activity| {
        let parts = [
            ("Compute", activity.compute_ns),
            ("Communication", activity.communication_ns),
            ("Copies", activity.copy_ns.unwrap_or(0.0)),
            ("Idle", activity.idle_ns),
        ];
        let part = |(label, ns): (_, f64)| TimePart {
            label,
            fraction: ns / longest_ns,
            text: format!("{} · {}", duration(ns), percent(100.0 * ns / activity.span_ns)),
        };
        GpuTime {
            label: capitalised(&place(&profile.gpus[activity.device])),
            activity: with_copies_named(activity.clone()),
            is_lagging: lagging == Some(activity.device),
            parts: parts.into_iter().filter(|&(_, ns)| ns > 0.0).map(part).collect(),
        }
    };
    let mut times: Vec<_> = activities.iter().map(gpu_time).collect();
    times.sort_by_key(|it| profile.gpus[it.activity.device].rank);
    times
}

/// A gap that no kernel ended was ended by a copy.
fn with_copies_named(mut activity: Activity) -> Activity {
    for gaps in [&mut activity.short_gaps, &mut activity.long_gaps].into_iter().filter(|gaps| gaps.count > 0)
    {
        gaps.longest_before.get_or_insert_with(|| "a copy".into());
    }
    activity
}

fn time_sentence(profile: &IndexedProfile, communication_ns: Option<f64>) -> String {
    let Some(kernels_ns) = profile.groups.totals.whole.total() else {
        return "This profile has no kernel times.".into();
    };
    let activities = profile.activities();
    let sum = |part: fn(&Activity) -> f64| activities.iter().map(part).sum::<f64>();
    let (span_ns, count) = (sum(|activity| activity.span_ns), activities.len());
    let busy = percent(100.0 * sum(|activity| activity.busy_ns) / span_ns);
    let mut sentence = match count {
        0 if profile.is_serialised() => {
            format!(
                "Kernels take {}. The profiler ran them one at a time, so idle time is unknown.",
                duration(kernels_ns)
            )
        }
        0 => format!(
            "Kernels take {}. The profile does not say when they ran, so idle time is unknown.",
            duration(kernels_ns)
        ),
        1 => format!(
            "The {{gpu}} is busy for {busy} of the {} from its first work to its last.",
            duration(span_ns)
        ),
        _ => format!(
            "The {count} {{gpu.plural}} are busy for {busy} of a mean span of {}.",
            duration(span_ns / count as f64)
        ),
    };
    if let Some(ns) = communication_ns.filter(|&ns| ns > 0.0) {
        sentence += &format!(" Communication is {} of the kernel time.", percent(100.0 * ns / kernels_ns));
    }
    if activities.iter().any(|activity| activity.copy_ns.is_none()) {
        sentence += " Copies were not read, and count as idle.";
    }
    sentence
}

fn findings_note(profile: &IndexedProfile, findings: &[Finding]) -> String {
    let mut note = match findings.len() as u64 {
        0 => "No rule found anything that matters to this run.".to_owned(),
        count if profile.is_compiled_only() => format!("{}.", counted(count, "finding", "findings")),
        count => format!(
            "{}. Times at stake are estimates and overlap, so they do not add up.",
            counted(count, "finding", "findings")
        ),
    };
    if profile.metrics.launches() == 0 && profile.launches.len() > 0 {
        note += " Attach a counter profile to learn what limits each kernel from the inside.";
    }
    note
}
