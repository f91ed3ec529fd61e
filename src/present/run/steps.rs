//! The steps of a run, and the steady one in parts.

use serde::Serialize;

use super::names::{cause_words, phase_name};
use crate::analysis::IndexedProfile;
use crate::analysis::run::ledger::Sums;
use crate::analysis::run::rates::{shape_rates, time_at_peak_ns};
use crate::analysis::run::steps::{RunStep, StepFlag};
use crate::profile::{Category, IdleCause, Ledger, Phase, Stretch, TimeSplit};
use crate::text::{capitalised, counted, duration, listed, percent, share};

const MOSTLY: f64 = 0.9;

/// The steps of a run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RunSteps {
    /// In order. It is empty for a profile with neither steps nor annotations.
    pub steps: Vec<StepRow>,
    /// The profiler marked no steps, so these are the program's outermost annotations.
    pub are_annotations: bool,
    /// The median of the usual steps.
    pub steady: Option<StepRow>,
    /// The time that the usual steps' arithmetic would take at the GPU's peaks, as a share of their whole time. It is
    /// `null` without shapes, or if any of that arithmetic has no known peak.
    pub peak_pct: Option<f64>,
    /// The steady step in words.
    pub sentence: Option<String>,
}

/// One step. With several GPUs, every figure is the mean over those that ran it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StepRow {
    /// Such as `ProfilerStep#5`.
    pub name: String,
    /// What it adds to the run: from the end of the GPU's work before it to the end of its own.
    pub duration_ns: f64,
    /// Its length on the host, which is shorter if the host runs ahead of the GPU.
    pub host_duration_ns: f64,
    /// The kernels that it launched.
    pub launch_count: f64,
    /// The time of those kernels.
    pub kernel_duration_ns: f64,
    /// That time by phase.
    pub phases: Vec<SplitPart>,
    /// `durationNs` as compute, exposed communication, copies, and idle time by cause.
    pub parts: Vec<SplitPart>,
    /// From its start on the host to the end of its work, on the clock of `launch.startNs`.
    pub range_ns: [f64; 2],
    /// How it differs from the other steps.
    pub flag: Option<StepFlag>,
    /// Whether findings count it. Warm-up, empty steps and steps that do other work are set aside.
    pub is_steady: bool,
}

/// One part of a bar.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SplitPart {
    /// A phase's name, or `compute`, `communication`, `copy` or `idle`.
    pub kind: &'static str,
    /// For idle time, its cause.
    pub cause: Option<IdleCause>,
    /// The same in words.
    pub label: String,
    /// Its length.
    pub ns: f64,
    /// Its share of the bar, from 0 to 1.
    pub fraction: f64,
    /// Its length and share in words.
    pub text: String,
}

fn bar(parts: impl Iterator<Item = (&'static str, Option<IdleCause>, String, f64)>) -> Vec<SplitPart> {
    let parts: Vec<_> = parts.filter(|part| part.3 > 0.0).collect();
    let whole_ns: f64 = parts.iter().map(|part| part.3).sum();
    let part = |(kind, cause, label, ns): (_, _, _, f64)| SplitPart {
        kind,
        cause,
        label,
        ns,
        fraction: ns / whole_ns,
        text: format!("{} · {}", duration(ns), share(ns / whole_ns)),
    };
    parts.into_iter().map(part).collect()
}

/// Any time by which `duration_ns` exceeds the split lies before the GPU's first work, where no cause is known.
pub(in crate::present) fn split_parts(split: &TimeSplit, duration_ns: f64) -> Vec<SplitPart> {
    let busy = [
        ("compute", "Compute", split.compute_ns),
        ("communication", "Exposed communication", split.communication_ns),
        ("copy", "Copies", split.copy_ns),
    ];
    let idle = IdleCause::ALL.into_iter().zip(split.idle_ns);
    let idle = idle.map(|(cause, ns)| {
        ("idle", Some(cause), format!("Idle: {}", cause_words(cause).0.to_lowercase()), ns)
    });
    let unseen = (
        "idle",
        None,
        "Idle: outside the GPU’s recorded work".to_owned(),
        (duration_ns - split.total_ns()).floor(),
    );
    bar(busy
        .into_iter()
        .map(|(kind, label, ns)| (kind, None, label.to_owned(), ns))
        .chain(idle)
        .chain([unseen]))
}

pub(crate) fn steps(profile: &IndexedProfile, ledger: &Ledger) -> RunSteps {
    let whole = profile.steps();
    let mut by_name = Sums::<_, Vec<_>>::default();
    ledger.steps.iter().for_each(|entry| by_name.entry(entry.name).or_default().push(*entry));
    let in_focus = |(name, entries)| whole.named(name).map(|step| RunStep { entries, ..*step });
    let steps: Vec<_> = by_name.into_iter().filter_map(in_focus).collect();
    let steady = whole.steady.and_then(|at| steps.iter().find(|step| step.name == whole.all[at].name));
    let usual_ns: f64 = steps
        .iter()
        .filter(|step| step.is_steady)
        .flat_map(|step| &step.entries)
        .map(|it| it.duration_ns)
        .sum();
    let rates =
        shape_rates(profile, ledger.workloads.iter().filter(|entry| entry.stretch == Stretch::Steady));
    // Matrix work whose arithmetic is unknown, as inside a graph, would make the share read too low.
    let is_matrix = |kernel| {
        matches!(
            profile.kernels[kernel].category,
            Category::Gemm | Category::Convolution | Category::Attention
        )
    };
    let matrix_work = ledger.work.iter().filter(|it| it.stretch == Stretch::Steady && is_matrix(it.kernel));
    let known_ns: f64 = rates.iter().filter(|it| it.workload.flops.is_some()).map(|it| it.calls.ns).sum();
    let is_known = known_ns >= MOSTLY * matrix_work.map(|it| it.tally.ns).sum::<f64>();
    let peak_pct = time_at_peak_ns(&rates)
        .filter(|_| whole.are_marked() && is_known && usual_ns > 0.0)
        .map(|ns| 100.0 * ns / usual_ns);
    let steady = steady.map(|step| row(profile, step));
    RunSteps {
        sentence: steady.as_ref().map(|steady| sentence(steady, &steps, whole.are_annotations, peak_pct)),
        steps: steps.iter().map(|step| row(profile, step)).collect(),
        are_annotations: whole.are_annotations,
        steady,
        peak_pct,
    }
}

fn row(profile: &IndexedProfile, step: &RunStep) -> StepRow {
    let phase = |phase: Phase| {
        (
            phase_name(phase),
            None,
            capitalised(phase_name(phase)),
            step.mean(|it| it.phases_ns[phase as usize]),
        )
    };
    let ranges =
        step.entries.iter().flat_map(|entry| entry.gpu_range_ns.into_iter().chain([entry.host_range_ns]));
    StepRow {
        name: profile.host.names[step.name].clone(),
        duration_ns: step.duration_ns(),
        host_duration_ns: step.mean(|it| it.host_range_ns[1] - it.host_range_ns[0]),
        launch_count: step.mean(|it| it.kernels.count as f64),
        kernel_duration_ns: step.mean(|it| it.kernels.ns),
        phases: bar([Phase::Forward, Phase::Backward, Phase::Optimizer].into_iter().map(phase)),
        parts: split_parts(&step.split(), step.duration_ns()),
        range_ns: ranges.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default(),
        flag: step.flag,
        is_steady: step.is_steady,
    }
}

fn sentence(steady: &StepRow, steps: &[RunStep], are_annotations: bool, peak_pct: Option<f64>) -> String {
    let usual = steps.iter().filter(|step| step.is_steady).count() as u64;
    let time = duration(steady.duration_ns);
    let mut sentence = match usual {
        _ if are_annotations => {
            format!("The profile has no steps. Of its outermost annotations, {} takes {time}", steady.name)
        }
        1 => format!("The step takes {time}"),
        _ => format!("A step takes {time} (the median of {usual})"),
    };
    sentence += &format!(", with {} of kernel time", duration(steady.kernel_duration_ns));
    let phases = steady.phases.iter().map(|phase| format!("{} {}", phase.kind, duration(phase.ns)));
    sentence += &if steady.phases.len() > 1 { format!(": {}.", listed(phases, "and")) } else { ".".into() };
    sentence.extend(
        peak_pct.map(|pct| format!(" Its matrix work reaches {} of the peak over that time.", percent(pct))),
    );
    let aside = steps.len() as u64 - usual;
    sentence.extend(
        (aside > 0).then(|| format!(" {} set aside.", counted(aside, "other step is", "other steps are"))),
    );
    sentence
}

pub(super) fn flag_text(step: &StepRow) -> String {
    let flag = step.flag.map(|flag| match flag {
        StepFlag::Empty => "no kernels",
        StepFlag::WarmUp => "warm-up",
        StepFlag::OtherLaunchCount => "other launch count",
        StepFlag::Slow => "slow",
    });
    flag.into_iter().chain((!step.is_steady).then_some("set aside")).collect::<Vec<_>>().join(", ")
}
