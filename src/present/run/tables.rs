//! The answers as tables of text. The views and every report format draw the same ones.

use serde::Deserialize;

use super::communication::kind_name;
use super::names::figure_label;
use super::shapes::type_name;
use super::steps::flag_text;
use super::{
    Breakdown, Holder, Limit, Memory, Topic, breakdown, collectives, hints, idle, memory, ranks, shapes,
    shapes_text, steps,
};
use crate::analysis::IndexedProfile;
use crate::analysis::run::spread::{Outlier, spreads};
use crate::present::gpu::place;
use crate::present::text_table::{TableBuilder, TextTable};
use crate::profile::Ledger;
use crate::text::{capitalised, duration, listed_up_to, percent, prefixed, size, trimmed};

const OUTLIERS_NAMED: usize = 8;

/// One of the tables about a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TableId {
    /// The rows of `steps()`.
    Steps,
    /// Kernel time by phase.
    Phases,
    /// Kernel time by annotation.
    Annotations,
    /// Kernel time by module.
    Modules,
    /// Kernel time by Python function.
    Functions,
    /// Kernel time by operator.
    Operators,
    /// Kernel time by category.
    Categories,
    /// The rows of `idle()`.
    Idle,
    /// The rows of `shapes()`.
    Shapes,
    /// The rows of `collectives()`.
    Collectives,
    /// The rows of `ranks()`.
    Ranks,
    /// What holds memory at its peak, by operator.
    Memory,
    /// The same by module.
    MemoryByModule,
    /// The same by Python function.
    MemoryByFunction,
    /// The `spread` of `ranks()`.
    Spread,
}

fn count(value: f64) -> String {
    trimmed(value, 0)
}

fn bytes_per_second(rate: f64) -> String {
    format!("{}B/s", prefixed(rate))
}

pub(crate) fn text_table(profile: &IndexedProfile, ledger: &Ledger, id: TableId) -> TextTable {
    let by = |title, label, by| breakdown_table(title, label, &breakdown(profile, ledger, by));
    let holders = |label, rows: fn(Memory) -> Vec<Holder>| holder_table(label, memory(profile, ledger), rows);
    let mut table = match id {
        TableId::Steps => step_table(profile, ledger),
        TableId::Phases => by("Kernel time by phase", "Phase", Breakdown::Phase),
        TableId::Annotations => by("Kernel time by annotation", "Annotation", Breakdown::Annotation),
        TableId::Modules => by("Kernel time by module", "Module", Breakdown::Module),
        TableId::Functions => by("Kernel time by Python function", "Function", Breakdown::Function),
        TableId::Operators => by("Kernel time by operator", "Operator", Breakdown::Operator),
        TableId::Categories => by("Kernel time by category", "Category", Breakdown::Category),
        TableId::Idle => idle_table(profile, ledger),
        TableId::Shapes => shape_table(profile, ledger),
        TableId::Collectives => collective_table(profile, ledger),
        TableId::Ranks => rank_table(profile, ledger),
        TableId::Spread => spread_table(profile, ledger),
        TableId::Memory => holders("Operator", |memory| memory.held_by),
        TableId::MemoryByModule => holders("Module", |memory| memory.held_by_module),
        TableId::MemoryByFunction => holders("Function", |memory| memory.held_by_function),
    };
    table.notes.extend(note_on_sources(profile, ledger, id).map(String::from));
    table
}

/// How to record what the table lacks, or else what its rows do not show by themselves.
fn note_on_sources(profile: &IndexedProfile, ledger: &Ledger, id: TableId) -> Option<&'static str> {
    use TableId::*;
    let topic = match id {
        Steps => Topic::Steps,
        Modules | Functions => Topic::Stacks,
        Shapes => Topic::Shapes,
        Memory | MemoryByModule | MemoryByFunction => Topic::Memory,
        _ => Topic::Host,
    };
    let hint = hints(profile)
        .into_iter()
        .find(|hint| hint.topic == topic && !matches!(id, Categories | Collectives | Ranks | Spread));
    let has_backward =
        || ledger.work.iter().filter_map(|it| it.origin).any(|id| profile.host.origins[id].forward.is_some());
    let lacks_convolutions = || {
        profile.operators.iter().any(|name| name.contains("convolution"))
            && !profile.host.workloads.iter().any(|it| it.operator.contains("convolution"))
    };
    hint.map(|hint| hint.text).or(match id {
        Annotations | Modules | Functions if has_backward() => Some("Backward kernels are charged to the forward code that caused them."),
        Shapes if lacks_convolutions() => Some("Convolutions are missing, as this trace lacks their strides and padding. PyTorch records those from version 2.1 on."),
        _ => None,
    })
}

fn breakdown_table(title: &'static str, label: &'static str, rows: &[super::BreakdownRow]) -> TextTable {
    TableBuilder::new(title, rows, |row| row.total_duration_ns)
        .text("name", label, |row| row.name.clone())
        .number("sharePct", "Share", percent, |row| row.share_pct)
        .number("totalDurationNs", "Total", duration, |row| Some(row.total_duration_ns))
        .number("launchCount", "Launches", count, |row| Some(row.launch_count as f64))
        .table
}

fn step_table(profile: &IndexedProfile, ledger: &Ledger) -> TextTable {
    let steps = steps(profile, ledger);
    let sum = |parts: &[super::SplitPart], kind| {
        parts.iter().filter(|part| part.kind == kind).map(|part| part.ns).reduce(|a, b| a + b)
    };
    let has_phases = steps.steps.iter().any(|step| step.phases.len() > 1);
    let phase = |kind| move |step: &super::StepRow| sum(&step.phases, kind).filter(|_| has_phases);
    TableBuilder::new(
        if steps.are_annotations { "Outermost annotations" } else { "Steps" },
        &steps.steps,
        |step| step.duration_ns,
    )
    .text("name", if steps.are_annotations { "Annotation" } else { "Step" }, |step| step.name.clone())
    .number("durationNs", "Time", duration, |step| Some(step.duration_ns))
    .number("hostDurationNs", "On the host", duration, |step| Some(step.host_duration_ns))
    .number("kernelDurationNs", "Kernels", duration, |step| Some(step.kernel_duration_ns))
    .number("forwardNs", "Forward", duration, phase("forward"))
    .number("backwardNs", "Backward", duration, phase("backward"))
    .number("optimizerNs", "Optimizer", duration, phase("optimizer"))
    .number("idleNs", "Idle", duration, |step| {
        step.parts.iter().filter(|part| part.cause.is_some()).map(|part| part.ns).reduce(|a, b| a + b)
    })
    .number("launchCount", "Launches", count, |step| Some(step.launch_count))
    .text("note", "Note", flag_text)
    .notes([
        (profile.gpus.len() > 1).then_some("Each figure is the mean over the GPUs."),
        steps
            .steps
            .iter()
            .flat_map(|step| &step.parts)
            .any(|part| part.kind == "idle" && part.cause.is_none())
            .then_some(
                "Idle time is counted from the GPU’s first recorded work on, so the first has less of it.",
            ),
    ])
}

fn idle_table(profile: &IndexedProfile, ledger: &Ledger) -> TextTable {
    TableBuilder::new("Why the GPU is idle", &idle(profile, ledger), |row| row.total_ns)
        .text("cause", "Cause", |row| row.label.into())
        .number("sharePct", "Share", percent, |row| Some(row.share_pct))
        .number("totalNs", "Total", duration, |row| Some(row.total_ns))
        .number("gapCount", "Gaps", count, |row| Some(row.gap_count as f64))
        .text("culprit", "Most of it", |row| {
            row.culprits
                .first()
                .map(|it| format!("{} ({})", it.label, duration(it.total_ns)))
                .unwrap_or_default()
        })
        .notes([(profile.gpus.len() > 1).then_some("Times are added up over the GPUs.")])
}

fn shape_table(profile: &IndexedProfile, ledger: &Ledger) -> TextTable {
    let rows = shapes(profile, ledger);
    let lacks_peak = rows.iter().any(|row| row.peak_pct.is_none());
    TableBuilder::new("Operators by shape", &rows, |row| row.total_duration_ns)
        .text("operator", "Operator", |row| row.operator.clone())
        .text("shapes", "Shapes", |row| shapes_text(&row.shapes))
        .text("dtype", "Type", |row| row.data_type.map(|it| type_name(it).into()).or(row.dtype.clone()).unwrap_or_default())
        .number("calls", "Calls", count, |row| Some(row.calls as f64))
        .number("totalDurationNs", "Total", duration, |row| Some(row.total_duration_ns))
        .number("flopsPerSecond", "Arithmetic", |rate| format!("{}FLOP/s", prefixed(rate)), |row| row.flops_per_second)
        .number("bytesPerSecond", "Memory", bytes_per_second, |row| row.bytes_per_second)
        .number("peakPct", "Of peak", percent, |row| row.peak_pct)
        .text("limit", "Limit", |row| match row.limit {
            Some(Limit::Compute) if row.is_peak_unchecked => "compute (peak unchecked)".into(),
            Some(Limit::Compute) => "compute".into(),
            Some(Limit::Memory) => "memory".into(),
            None => String::new(),
        })
        .notes([
            lacks_peak.then_some("A row has no share of the peak where we know no peak for this GPU and type. A device file can add one."),
            rows.iter().any(|row| row.peak_pct > Some(100.0)).then_some("A share over 100% means that the tensors came from a cache, or that the kernel needs less arithmetic than the plain formula."),
        ])
}

fn collective_table(profile: &IndexedProfile, ledger: &Ledger) -> TextTable {
    let rows = collectives(profile, ledger);
    TableBuilder::new("Collectives", &rows, |row| row.total_duration_ns)
        .text("kind", "Kind", |row| kind_name(row.kind).into())
        .number("bytes", "Size", size, |row| row.bytes)
        .number("groupSize", "Ranks", count, |row| row.group_size.map(f64::from))
        .number("calls", "Calls", count, |row| Some(row.calls as f64))
        .number("totalDurationNs", "Total", duration, |row| Some(row.total_duration_ns))
        .number("exposedNs", "Exposed", duration, |row| row.exposed_ns)
        .number("waitingNs", "Waiting", duration, |row| row.waiting_ns)
        .number("transferNs", "Transfer", duration, |row| row.transfer_ns)
        .number("algorithmBytesPerSecond", "Algorithm bandwidth", bytes_per_second, |row| {
            row.algorithm_bytes_per_second
        })
        .number("busBytesPerSecond", "Bus bandwidth", bytes_per_second, |row| row.bus_bytes_per_second)
        .notes([rows.iter().any(|row| row.bytes.is_some()).then_some("Bandwidths are lower bounds, as a kernel’s time includes waiting for other ranks."),
 ledger.waiting.as_ref().map(|_| "Waiting and transfer leave out the first collective, which also waits for the other ranks’ profilers to start.")])
}

fn rank_table(profile: &IndexedProfile, ledger: &Ledger) -> TextTable {
    let ranks = ranks(profile, ledger);
    TableBuilder::new("Who waits for whom", &ranks.ranks, |row| row.caused_wait_ns)
        .text("gpu", "GPU", |row| capitalised(&place(&profile.gpus[row.device])))
        .number("timesLast", "Times last", count, |row| Some(row.times_last as f64))
        .number("causedWaitNs", "Others wait for it", duration, |row| Some(row.caused_wait_ns))
        .number("waitedNs", "It waits", duration, |row| Some(row.waited_ns))
        .notes([ranks.sentence.clone(), ranks.warning.clone()])
}

fn spread_table(profile: &IndexedProfile, ledger: &Ledger) -> TextTable {
    let rows = spreads(profile, ledger);
    // Where a rank has one GPU, its number says all.
    let ranks: foldhash::HashSet<_> = profile.gpus.iter().filter_map(|gpu| gpu.rank).collect();
    let outlier = |it: &Outlier| match it.rank.filter(|_| ranks.len() == profile.gpus.len()) {
        Some(rank) => format!("rank {rank} ({})", duration(it.ns)),
        None => format!("{} ({})", place(&profile.gpus[it.device]), duration(it.ns)),
    };
    let outliers = |row: &super::Spread| {
        let distance = |it: &Outlier| (it.ns - row.median_ns).abs();
        let mut all: Vec<_> = row.outliers.iter().collect();
        all.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        all[..row.outliers.len().min(OUTLIERS_NAMED)].sort_by_key(|it| (it.rank, it.device));
        if all.is_empty() {
            "none".into()
        } else {
            listed_up_to(OUTLIERS_NAMED, all.into_iter().map(outlier).collect())
        }
    };
    TableBuilder::new("Spread over the GPUs", &rows, |row| row.median_ns)
        .text("figure", "Time", |row| figure_label(row.figure).into())
        .number("lowestNs", "Lowest", duration, |row| Some(row.lowest_ns))
        .number("medianNs", "Median", duration, |row| Some(row.median_ns))
        .number("highestNs", "Highest", duration, |row| Some(row.highest_ns))
        .text("outliers", "Outliers", outliers)
        .notes([
            rows.first().map(|row| match row.is_per_step {
                true => "Each GPU’s figure is its mean for one step.",
                false => "Each GPU’s figure is that of the whole recording.",
            }),
            (profile.may_lack_kernels() && !rows.is_empty()).then_some(
                "A trace that is cut off or damaged lacks kernels, so its rank may only seem to be an outlier.",
            ),
        ])
}

fn holder_table(label: &'static str, memory: Option<Memory>, rows: fn(Memory) -> Vec<Holder>) -> TextTable {
    let (sentence, peak) = (
        memory.as_ref().map(|it| it.sentence.clone()),
        memory.as_ref().and_then(|it| it.peak_allocated_bytes),
    );
    TableBuilder::new("Memory at its peak", &memory.map(rows).unwrap_or_default(), |row| row.bytes)
        .text("name", label, |row| row.name.clone())
        .number("sharePct", "Share", percent, |row| {
            Some(100.0 * row.bytes / peak.filter(|&peak| peak > 0.0)?)
        })
        .number("bytes", "Holds", size, |row| Some(row.bytes))
        .notes([sentence])
}
