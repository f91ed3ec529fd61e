//! Finds times that cannot be true, in a file of any format. They become unknown or are clipped, with a warning.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::profile::{Gpu, Id, Launches, Profile, WarningCode};
use crate::text::{counted, duration};

const MILLISECOND_NS: i64 = 1_000_000;
const SECOND_NS: i64 = 1000 * MILLISECOND_NS;
/// A pause of this length inside one recording is taken for a change of clock.
const CLOCK_GAP_NS: i64 = 6 * 3600 * SECOND_NS;
/// A time of 0 is real only if the other work starts this soon after it, or lasts about as long as the pause.
const NEAR_ZERO_NS: i64 = 60 * SECOND_NS;
/// Dependent launches really overlap, but by microseconds and with one or two others.
const LEAST_OVERRUN_NS: i64 = MILLISECOND_NS;
const LEAST_COVERED_LAUNCHES: usize = 4;
/// How many times its kernel's usual duration an overrunning one is at least.
const LEAST_EXCESS: i64 = 10;

/// Runs once for each file, after its reader.
pub(super) fn check(profile: &mut Profile) {
    forget_zeros(profile);
    forget_other_clocks(profile);
    clip_overruns(profile);
}

/// For formats with launch calls: a kernel cannot start before its call. `calls_ns` has an entry for each launch.
pub(super) fn check_against_calls(profile: &mut Profile, calls_ns: impl Iterator<Item = Option<i64>>) {
    let starts = &mut profile.launches.starts_ns;
    let (mut strays, mut compared) = (Vec::new(), 0);
    for (launch, (&start, call)) in starts.iter().zip(calls_ns).enumerate() {
        let Some((start, call)) = start.zip(call).filter(|&(start, call)| start != 0 && call != 0) else {
            continue;
        };
        compared += 1;
        // The clocks of a host and a GPU do drift apart by milliseconds.
        if !(-SECOND_NS..CLOCK_GAP_NS).contains(&start.saturating_sub(call)) {
            strays.push(launch);
        }
    }
    // If all are off, they still agree with each other.
    if strays.len() < compared {
        strays.iter().for_each(|&launch| starts[launch] = None);
        warn_of_other_clock(profile, strays.len());
    }
}

fn launches(count: usize) -> String {
    counted(count as u64, "launch", "launches")
}

fn warn_of_other_clock(profile: &mut Profile, count: usize) {
    let message = format!(
        "The start of {} is on another clock than the rest of the run. The durations count, but not towards busy time.",
        launches(count)
    );
    profile.warnings.add(WarningCode::ImpossibleTimes, message, count as u64);
}

fn range_of(starts: impl Iterator<Item = i64>) -> Option<(i64, i64)> {
    starts.map(|ns| (ns, ns)).reduce(|(first, last), (ns, _)| (first.min(ns), last.max(ns)))
}

type Stream = (Id<Gpu>, u32);

fn stream_of(launches: &Launches, launch: usize) -> Option<Stream> {
    Some((launches.gpus[launch], launches.streams[launch]?))
}

/// Tools write 0 for a timestamp that they did not get.
fn forget_zeros(profile: &mut Profile) {
    let all = &mut profile.launches;
    let zeros: Vec<_> = (0..all.len()).filter(|&launch| all.starts_ns[launch] == Some(0)).collect();
    if zeros.is_empty() && profile.transfers.iter().all(|transfer| transfer.start_ns != 0) {
        return;
    }
    let others = range_of(all.starts_ns.iter().flatten().copied().filter(|&ns| ns > 0));
    let is_far =
        others.is_some_and(|(first, last)| first > NEAR_ZERO_NS.max((last - first).saturating_mul(2)));
    let mut streams = FxHashSet::default();
    let is_repeated = zeros.iter().filter_map(|&launch| stream_of(all, launch)).any(|it| !streams.insert(it));
    let (mut unplaced, mut untimed) = (0, 0);
    for launch in zeros {
        let duration_ns = &mut all.durations_ns[launch];
        // With a start of 0, a duration that was taken as end minus start is the end's timestamp.
        let is_an_end = is_far && *duration_ns >= others.map(|(first, _)| first / 2);
        if *duration_ns == Some(0) || is_an_end {
            (*duration_ns, all.starts_ns[launch]) = (None, None);
            untimed += 1;
        } else if is_far || is_repeated {
            all.starts_ns[launch] = None;
            unplaced += 1;
        }
    }
    let is_repeated = is_repeated || profile.transfers.iter().filter(|it| it.start_ns == 0).count() > 1;
    profile.transfers.retain(|it| it.start_ns != 0 || !(is_far || is_repeated || it.duration_ns == 0));
    let message = format!(
        "The profiler got no timestamps for {}, and wrote 0. They are counted, but their time is missing from every total.",
        launches(untimed)
    );
    profile.warnings.add(WarningCode::NoDuration, message, untimed as u64);
    let message = format!(
        "The start of {} is written as 0, which means unknown. The durations count, but not towards busy time.",
        launches(unplaced)
    );
    profile.warnings.add(WarningCode::ImpossibleTimes, message, unplaced as u64);
}

/// Of groups of launches that lie many hours apart on one GPU, only the largest keeps its starts.
fn forget_other_clocks(profile: &mut Profile) {
    let (all, transfers) = (&mut profile.launches, &mut profile.transfers);
    let starts = all.starts_ns.iter().flatten().copied().chain(transfers.iter().map(|it| it.start_ns));
    if range_of(starts).is_none_or(|(first, last)| last.saturating_sub(first) < CLOCK_GAP_NS) {
        return;
    }
    let mut by_gpu: FxHashMap<Id<Gpu>, Vec<i64>> = FxHashMap::default();
    for (&gpu, &start) in all.gpus.iter().zip(&all.starts_ns) {
        by_gpu.entry(gpu).or_default().extend(start);
    }
    let main_range = |(gpu, mut starts): (_, Vec<i64>)| {
        starts.sort_unstable();
        let groups = starts.chunk_by(|one, next| next.saturating_sub(*one) < CLOCK_GAP_NS);
        let largest = groups.max_by_key(|group| group.len())?;
        let (first, last) = (largest.first()?, largest.last()?);
        Some((gpu, first.saturating_sub(CLOCK_GAP_NS - 1)..last.saturating_add(CLOCK_GAP_NS)))
    };
    let ranges: FxHashMap<_, _> = by_gpu.into_iter().filter_map(main_range).collect();
    let is_stray = |gpu: &Id<Gpu>, ns: i64| ranges.get(gpu).is_some_and(|range| !range.contains(&ns));
    transfers.retain(|transfer| !is_stray(&transfer.gpu, transfer.start_ns));
    let strays = all.gpus.iter().zip(&mut all.starts_ns);
    let count = strays.filter_map(|(gpu, start)| start.take_if(|ns| is_stray(gpu, *ns))).count();
    warn_of_other_clock(profile, count);
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    start_ns: i64,
    end_ns: i64,
    launch: usize,
}

fn spans(all: &Launches) -> impl Iterator<Item = (Stream, Span)> {
    (0..all.len()).filter_map(|launch| {
        let start_ns = all.starts_ns[launch]?;
        let end_ns = start_ns.saturating_add(all.durations_ns[launch]?);
        Some((stream_of(all, launch)?, Span { start_ns, end_ns, launch }))
    })
}

/// The spans of each stream that may have an overrun, by start. Most files have none, and then nothing is sorted.
fn suspect_streams(all: &Launches) -> Vec<Vec<Span>> {
    let (mut ends, mut suspects) = (FxHashMap::default(), FxHashMap::<Stream, Vec<Span>>::default());
    for (stream, span) in spans(all) {
        let end_ns = ends.entry(stream).or_insert(i64::MIN);
        // It may be the one that is covered, or in a file that is not in order the one that covers.
        if span.start_ns < *end_ns
            && span.end_ns.max(*end_ns).saturating_sub(span.start_ns) >= LEAST_OVERRUN_NS
        {
            suspects.entry(stream).or_default();
        }
        *end_ns = span.end_ns.max(*end_ns);
    }
    if !suspects.is_empty() {
        spans(all)
            .for_each(|(stream, span)| suspects.get_mut(&stream).into_iter().for_each(|it| it.push(span)));
    }
    suspects.values_mut().for_each(|spans| spans.sort_unstable());
    suspects.into_values().collect()
}

/// The launches that cover several later ones of their stream, each with its time up to the next start.
fn overruns(all: &Launches, stream: &[Span]) -> Vec<(usize, i64)> {
    let overrun = |window: &[Span]| {
        let [span, later @ ..] = window else { return None };
        // The kernels of one graph launch share its id, and may run side by side.
        let call = all.correlations[span.launch];
        let is_covered =
            |it: &Span| it.end_ns <= span.end_ns && (call.is_none() || all.correlations[it.launch] != call);
        let next_ns = later.first()?.start_ns;
        (span.end_ns.saturating_sub(next_ns) >= LEAST_OVERRUN_NS && later.iter().all(is_covered))
            .then(|| (span.launch, next_ns.saturating_sub(span.start_ns)))
    };
    stream.windows(LEAST_COVERED_LAUNCHES + 1).filter_map(overrun).collect()
}

/// A stream runs its kernels in turn. But on ROCm a kernel's end can be stamped seconds late.
fn clip_overruns(profile: &mut Profile) {
    let all = &profile.launches;
    let (mut found, mut doubtful) = (Vec::new(), 0);
    for stream in suspect_streams(all) {
        let overruns = overruns(all, &stream);
        // Where it is the rule, the file's "stream" is several: an unordered queue, or one number in two processes.
        if overruns.len() <= 3.max(stream.len() / 50) {
            found.extend(overruns);
        } else {
            doubtful += overruns.len();
        }
    }
    let is_found: FxHashSet<_> = found.iter().map(|&(launch, _)| launch).collect();
    let mut usual: FxHashMap<_, Vec<i64>> =
        found.iter().map(|&(launch, _)| (all.configurations[launch], Vec::new())).collect();
    for launch in (0..all.len()).filter(|launch| !found.is_empty() && !is_found.contains(launch)) {
        usual
            .get_mut(&all.configurations[launch])
            .into_iter()
            .for_each(|it| it.extend(all.durations_ns[launch]));
    }
    usual.values_mut().for_each(|durations| durations.sort_unstable());

    let (all, mut clipped, mut removed_ns) = (&mut profile.launches, 0, 0.0);
    for (launch, until_next_ns) in found {
        let others = &usual[&all.configurations[launch]];
        let usual_ns = others.get(others.len() / 2).copied().unwrap_or(until_next_ns);
        match &mut all.durations_ns[launch] {
            Some(ns) if *ns / LEAST_EXCESS >= usual_ns => {
                removed_ns += ns.saturating_sub(until_next_ns) as f64;
                (*ns, clipped) = (until_next_ns, clipped + 1);
            }
            _ => doubtful += 1,
        }
    }
    let message = format!(
        "The recorded end of {} lies after many later kernels of the same stream, which cannot be. \
         Each was cut at the next kernel's start, which took {} off the total.",
        launches(clipped),
        duration(removed_ns)
    );
    profile.warnings.add(WarningCode::ImpossibleTimes, message, clipped as u64);
    let message = format!(
        "The time of {} covers many later kernels of the same stream. It was kept, since the file may give several \
         streams one number. If it does not, those durations are too long.",
        launches(doubtful)
    );
    profile.warnings.add(WarningCode::ImpossibleTimes, message, doubtful as u64);
}
