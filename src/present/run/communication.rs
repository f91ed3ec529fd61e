//! The collectives of a run, and which rank the others wait for.

use serde::Serialize;

use super::idle::culprit_label;
use super::names::{cause_words, code_place};
use crate::analysis::run::ledger::Sums;
use crate::analysis::run::spread::{Spread, spreads};
use crate::analysis::{IndexedProfile, heaviest_first};
use crate::present::gpu::place;
use crate::profile::{
    Collective, CollectiveEntry, CollectiveKind, Delay, GpuWaiting, IdleCause, Ledger, Profile, Stretch,
    Waiting,
};
use crate::text::{capitalised, counted, duration, grouped, listed_up_to, share};

const MISSING_RANKS_NAMED: usize = 32;
/// A second rank is named from this share of the waiting on.
const NOTABLE_WAIT: f64 = 0.1;

/// All collectives of one kind and size, added up over the GPUs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CollectiveRow {
    /// Such as `allreduce`.
    pub kind: CollectiveKind,
    /// How many kernels there were.
    pub calls: u64,
    /// The larger of one call's input and output.
    pub bytes: Option<f64>,
    /// The ranks that take part, where the profile says.
    pub group_size: Option<u32>,
    /// The time of its kernels, which includes waiting for other ranks.
    pub total_duration_ns: f64,
    /// The part with no compute beside it; `null` without a timeline.
    pub exposed_ns: Option<f64>,
    /// The part that ran beside compute.
    pub overlapped_ns: Option<f64>,
    /// Of the calls that were matched across ranks, the time spent waiting for the last rank. It needs several ranks.
    pub waiting_ns: Option<f64>,
    /// The rest of the time of those calls.
    pub transfer_ns: Option<f64>,
    /// Bytes over time. It is a lower bound, as the time includes waiting.
    pub algorithm_bytes_per_second: Option<f64>,
    /// The same, scaled as nccl-tests does so that it can be compared with a link's speed. It needs the group's size.
    pub bus_bytes_per_second: Option<f64>,
}

/// Who waits for whom in the collectives.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Ranks {
    /// The rank that causes the most waiting; `null` where that is unknown.
    pub straggler: Option<u32>,
    /// Its GPU as an index into the summary's `devices`, which is known even where ranks are not.
    pub straggler_device: Option<usize>,
    /// How many collectives were found on all GPUs. The first is left out, as it absorbs the profilers' start.
    pub matched_collectives: u64,
    /// In order of rank. It is empty where no collective was matched.
    pub ranks: Vec<RankRow>,
    /// How each part of the time is spread over the GPUs. It is empty with fewer than four.
    pub spread: Vec<Spread>,
    /// The straggler, and what it was doing, in words.
    pub sentence: Option<String>,
    /// Set where ranks of the job are missing, so that the true straggler may be one of them.
    pub warning: Option<String>,
}

/// One GPU's part in the waiting.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RankRow {
    /// Its rank, where the profile says.
    pub rank: Option<u32>,
    /// An index into the summary's `devices`.
    pub device: usize,
    /// In how many collectives it arrived last.
    pub times_last: u64,
    /// How long it waited for others.
    pub waited_ns: f64,
    /// How long the others waited for it, added up over them.
    pub caused_wait_ns: f64,
}

pub(super) fn kind_name(kind: CollectiveKind) -> &'static str {
    CollectiveKind::NAMES.into_iter().find(|(known, _)| *known == kind).map_or("unknown", |(_, name)| name)
}

/// How much of its bytes each rank must move over its link.
fn bus_factor(collective: Collective) -> Option<f64> {
    use CollectiveKind::*;
    let others = collective.group_size.map(|size| f64::from(size.saturating_sub(1)) / f64::from(size.max(1)));
    match collective.kind {
        AllReduce => Some(2.0 * others?),
        AllGather | ReduceScatter | AllToAll => others,
        Broadcast | Reduce | Send | Recv | SendRecv => Some(1.0),
        Barrier | Dispatch | Combine | Unknown => None,
    }
}

pub(crate) fn collectives(profile: &IndexedProfile, ledger: &Ledger) -> Vec<CollectiveRow> {
    let mut by_kind = Sums::<_, Vec<&CollectiveEntry>>::default();
    ledger.collectives.iter().for_each(|entry| by_kind.entry(entry.collective).or_default().push(entry));
    let row = |(collective, entries): (Collective, Vec<&CollectiveEntry>)| {
        let sum =
            |figure: fn(&CollectiveEntry) -> f64| entries.iter().map(|entry| figure(entry)).sum::<f64>();
        let (calls, total_ns, matched_ns) =
            (sum(|it| it.tally.count as f64), sum(|it| it.tally.ns), sum(|it| it.matched_ns));
        let exposed_ns =
            (!profile.activities().is_empty() && profile.has_ledger()).then(|| sum(|it| it.exposed_ns));
        let waiting_ns = (matched_ns > 0.0).then(|| sum(|it| it.waiting_ns));
        let rate =
            collective.bytes.filter(|_| total_ns > 0.0).map(|bytes| bytes as f64 * calls / total_ns * 1e9);
        CollectiveRow {
            kind: collective.kind,
            calls: calls as u64,
            bytes: collective.bytes.map(|bytes| bytes as f64),
            group_size: collective.group_size,
            total_duration_ns: total_ns,
            exposed_ns,
            overlapped_ns: exposed_ns.map(|ns| total_ns - ns),
            waiting_ns,
            transfer_ns: waiting_ns.map(|ns| matched_ns - ns),
            algorithm_bytes_per_second: rate,
            bus_bytes_per_second: rate.zip(bus_factor(collective)).map(|(rate, factor)| rate * factor),
        }
    };
    heaviest_first(by_kind.into_iter().map(row), |row| row.total_duration_ns)
}

pub(crate) fn ranks(profile: &IndexedProfile, ledger: &Ledger) -> Ranks {
    let gpus = ledger.waiting.as_ref().map_or(&[][..], |waiting| &waiting.gpus);
    let row = |it: &GpuWaiting| RankRow {
        rank: profile.gpus[it.gpu.index()].rank,
        device: it.gpu.index(),
        times_last: it.times_last,
        waited_ns: it.waited_ns,
        caused_wait_ns: it.caused_ns,
    };
    let mut ranks: Vec<_> = gpus.iter().map(row).collect();
    ranks.sort_by_key(|row| (row.rank, row.device));
    let straggler = ledger.waiting.as_ref().and_then(Waiting::straggler);
    let sentence = ledger.waiting.as_ref().and_then(|waiting| straggler_sentence(profile, waiting));
    let communicates = ledger.collectives.iter().any(|entry| entry.stretch != Stretch::BeforeRecording);
    Ranks {
        straggler: straggler.and_then(|it| profile.gpus[it.gpu.index()].rank),
        straggler_device: straggler.map(|it| it.gpu.index()),
        matched_collectives: ledger.waiting.as_ref().map_or(0, |waiting| waiting.matched_collectives),
        ranks,
        spread: spreads(profile, ledger),
        sentence,
        warning: missing_ranks_warning(profile).filter(|_| communicates),
    }
}

fn straggler_sentence(profile: &IndexedProfile, waiting: &Waiting) -> Option<String> {
    let straggler = waiting.straggler()?;
    let name = |it: &GpuWaiting| capitalised(&place(&profile.gpus[it.gpu.index()]));
    let all_ns: f64 = waiting.gpus.iter().map(|it| it.caused_ns).sum();
    let lead = format!(
        "{} arrives last in {} of {}, and causes {} of the {} that the GPUs wait in all.",
        name(straggler),
        grouped(straggler.times_last),
        counted(waiting.matched_collectives, "collective", "collectives"),
        share(straggler.caused_ns / all_ns),
        duration(all_ns),
    );
    let why = if waiting.culprit().is_some() {
        waiting.delay.map(|it| format!("From the first of them to the last, {}.", delay_phrase(profile, it)))
    } else {
        Some("It waits about as long as the others itself, so no single rank is the cause.".into())
    };
    // One long stall can outweigh a rank that is a little late every time.
    let is_usually_last = |it: &&GpuWaiting| {
        it.gpu != straggler.gpu
            && 2 * it.times_last > waiting.matched_collectives
            && it.caused_ns >= NOTABLE_WAIT * all_ns
    };
    let usual = waiting.gpus.iter().find(is_usually_last).map(|it| {
        format!(
            "{} is last more often, and causes {} of the waiting.",
            name(it),
            share(it.caused_ns / all_ns)
        )
    });
    Some([Some(lead), why, usual].into_iter().flatten().collect::<Vec<_>>().join(" "))
}

/// Such as "it computes 3 ms longer than the others".
fn delay_phrase(profile: &IndexedProfile, Delay { cause, excess_ns, path }: Delay) -> String {
    let Some(cause) = cause else {
        return format!("it computes or copies {} longer than the others", duration(excess_ns));
    };
    let place = profile.places().of_path(path);
    let label =
        culprit_label(place.operator.map(|id| profile.host.names[id].clone()), code_place(profile, place));
    let excess = duration(excess_ns);
    match cause {
        IdleCause::Blocked | IdleCause::Queued => {
            format!("its launched work waits {excess} longer to start than that of the others")
        }
        IdleCause::Unknown => format!("it is idle {excess} longer than the others"),
        _ => format!(
            "it is idle {excess} longer than the others ({}), most of all in {label}",
            cause_words(cause).0.to_lowercase()
        ),
    }
}
pub(in crate::present) fn missing_ranks_warning(profile: &Profile) -> Option<String> {
    let (open, size) = profile.missing_ranks()?;
    Some(format!(
        "Only {} of the job’s {} ranks {} open. Waiting for the others counts as transfer, and the straggler may be among them.{}",
        grouped(open),
        grouped(size),
        if open == 1 { "is" } else { "are" },
        missing_ranks_by_number(profile).map(|it| format!(" {it}")).unwrap_or_default()
    ))
}

/// Only with most of a job open, as the rest were then probably meant to be.
pub(in crate::present) fn missing_ranks_by_number(profile: &Profile) -> Option<String> {
    let (_, size) = profile.missing_ranks().filter(|(open, size)| *open > size / 2)?;
    let open: foldhash::HashSet<_> = profile.gpus.iter().filter_map(|gpu| gpu.rank).collect();
    Some(
        match (0..size).filter(|rank| !open.contains(rank)).map(|rank| rank.to_string()).collect::<Vec<_>>()[..]
        {
            [ref only] => format!("Rank {only} is missing."),
            ref several => {
                format!("Ranks {} are missing.", listed_up_to(MISSING_RANKS_NAMED, several.to_vec()))
            }
        },
    )
}
