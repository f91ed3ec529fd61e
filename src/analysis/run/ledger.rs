//! Adds up the launches and gaps of a part of the run into a ledger.

use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::focus::Focus;
use super::segments::{State, Timeline, Work};
use super::waiting::match_collectives;
use super::{chains, memory};
use crate::analysis::IndexedProfile;
use crate::analysis::statistics::Statistics;
use crate::profile::{
    Call, Category, Collective, CollectiveEntry, Evidence, Id, IdleCause, IdleEntry, Ledger, Phase,
    StepEntry, Stretch, Tally, TimeSplit, WorkEntry, WorkloadEntry,
};

/// Sums by key, in order of first appearance, so that results do not depend on a hash.
pub(crate) type Sums<K, V> = IndexMap<K, V, FxBuildHasher>;

pub(crate) fn sums<K: Hash + Eq>(items: impl IntoIterator<Item = (K, Tally)>) -> Sums<K, Tally> {
    let mut sums = Sums::<K, Tally>::default();
    items.into_iter().for_each(|(key, tally)| *sums.entry(key).or_default() += tally);
    sums
}

pub(crate) fn ledger(profile: &IndexedProfile, focus: &Focus) -> Ledger {
    let launches: Vec<_> = (0..profile.launches.len())
        .filter(|&at| focus.has_launch(profile, profile.groups.origin_ns, at))
        .collect();
    let arrivals = if profile.gpus.len() > 1 { profile.arrivals() } else { &[] };
    let (waiting, waits) = match_collectives(profile, arrivals, focus);
    let waited_ns = waits.into_iter().filter_map(|(it, ns)| Some((it.launch? as usize, ns as i64))).collect();
    let is_shown = |entry: &StepEntry| {
        focus.has_any_gpu(entry.gpu)
            && focus.step.is_none_or(|name| name == entry.name)
            && focus.overlaps(entry.gpu_range_ns.unwrap_or(entry.host_range_ns))
    };
    Ledger {
        work: work(profile, &launches),
        steps: steps(profile, focus, &launches).into_iter().filter(is_shown).collect(),
        idle: idle(profile, focus),
        workloads: workloads(profile, &launches),
        collectives: collectives(profile, &launches, &waited_ns),
        chains: if focus.is_everything() { chains::find(profile) } else { Vec::new() },
        steady: steady(profile),
        waiting,
        memory: memory::peak(profile, focus),
    }
}

fn tally_of(profile: &IndexedProfile, launch: usize) -> Tally {
    let statistics = Statistics::of_launch(&profile.launches, launch);
    Tally { count: statistics.count, ns: statistics.total().unwrap_or(0.0) }
}

fn stretch_of_call(profile: &IndexedProfile, call: Id<Call>) -> Stretch {
    profile.steps().stretch_of(profile.host.call(call).step.map(|step| profile.host.steps[step.index()].name))
}

pub(crate) fn stretch_of_launch(profile: &IndexedProfile, launch: usize) -> Stretch {
    let launches = &profile.launches;
    match launches.calls.get(launch) {
        Some(call) => stretch_of_call(profile, call),
        None => profile.timelines()[launches.gpus[launch].index()]
            .stretch_without_call(launches.streams[launch], launches.starts_ns[launch]),
    }
}

pub(super) fn stretch_of_work(profile: &IndexedProfile, timeline: &Timeline, work: &Work) -> Stretch {
    work.call.map_or_else(
        || timeline.stretch_without_call(work.stream, Some(work.start_ns)),
        |call| stretch_of_call(profile, call),
    )
}

fn work(profile: &IndexedProfile, launches: &[usize]) -> Vec<WorkEntry> {
    let keyed = |&launch: &usize| {
        let origin = profile.launches.calls.get(launch).map(|call| profile.host.call(call).origin);
        let kernel = profile.configuration_of(launch).kernel;
        (
            (stretch_of_launch(profile, launch), origin, profile.launches.operators[launch], kernel),
            tally_of(profile, launch),
        )
    };
    let entry =
        |((stretch, origin, operator, kernel), tally)| WorkEntry { stretch, origin, operator, kernel, tally };
    sums(launches.iter().map(keyed)).into_iter().map(entry).collect()
}

/// A range may hold only some of a step's kernels, and then only those count.
fn steps(profile: &IndexedProfile, focus: &Focus, launches: &[usize]) -> Vec<StepEntry> {
    let entries = profile.steps().all.iter().flat_map(|step| &step.entries).copied();
    if focus.range_ns.is_none() {
        return entries.collect();
    }
    let keyed = |&launch: &usize| {
        let step = profile.host.call(profile.launches.calls.get(launch)?).step?;
        Some((
            (profile.host.steps[step.index()].name, Some(profile.launches.gpus[launch])),
            tally_of(profile, launch),
        ))
    };
    let tallies = sums(launches.iter().filter_map(keyed));
    entries
        .map(|entry| StepEntry {
            kernels: tallies.get(&(entry.name, entry.gpu)).copied().unwrap_or_default(),
            ..entry
        })
        .collect()
}

/// A gap belongs to the step of the work that ends it.
fn idle(profile: &IndexedProfile, focus: &Focus) -> Vec<IdleEntry> {
    let mut entries = Sums::<_, IdleEntry>::default();
    let range_ns = focus.range_ns.map_or([i64::MIN, i64::MAX], |range| profile.absolute_range(range));
    for (gpu, timeline) in profile.timelines().iter().enumerate().filter(|&(gpu, _)| focus.has_gpu(gpu)) {
        let (mut gap, mut counted) = ((u32::MAX, 0), [false; IdleCause::ALL.len()]);
        for (segment, ns) in timeline.within(range_ns) {
            let State::Idle(blame) = segment.state else { continue };
            let next = &timeline.work[blame.next_work as usize];
            if !focus.has_call(profile, next.call) {
                continue;
            }
            if gap.0 != blame.next_work {
                (gap, counted) = ((blame.next_work, segment.start_ns), Default::default());
            }
            let origin = next.call.map(|call| &profile.host.origins[profile.host.call(call).origin]);
            let is_before_graph = origin.is_some_and(|origin| origin.is_graph);
            let is_in_optimizer = origin.is_some_and(|origin| origin.phase == Phase::Optimizer);
            let step_of = |work: &Work| work.call.and_then(|call| profile.host.call(call).step);
            let before = timeline.work[..blame.next_work as usize].last();
            let opens_step = step_of(next).is_some() && before.and_then(step_of) != step_of(next);
            let (stretch, (cause, path, api)) =
                (stretch_of_work(profile, timeline, next), (blame.cause, blame.path, blame.api));
            let longest =
                Evidence { gpu: Id::new(gpu), range_ns: profile.relative_range([gap.1, next.start_ns]) };
            let entry = entries
                .entry((stretch, cause, path, api, is_before_graph, is_in_optimizer, opens_step))
                .or_insert(IdleEntry {
                    stretch,
                    cause,
                    path,
                    api,
                    is_before_graph,
                    is_in_optimizer,
                    opens_step,
                    tally: Tally::default(),
                    longest,
                });
            // A gap may have several pieces with one cause, and counts once for it.
            entry.tally +=
                Tally { count: u64::from(!std::mem::replace(&mut counted[cause as usize], true)), ns };
            entry.longest =
                if longest.length_ns() > entry.longest.length_ns() { longest } else { entry.longest };
        }
    }
    entries.into_values().collect()
}

fn workloads(profile: &IndexedProfile, launches: &[usize]) -> Vec<WorkloadEntry> {
    // For each call of an operator: its longest launch, and the time of all.
    let mut invocations = Sums::<_, (usize, f64)>::default();
    for &launch in launches {
        let Some(invocation) =
            profile.launches.calls.get(launch).and_then(|call| profile.host.call(call).invocation)
        else {
            continue;
        };
        let Some(ns) = profile.launches.durations_ns[launch] else { continue };
        let (longest, total_ns) = invocations.entry(invocation).or_insert((launch, 0.0));
        *longest = if Some(ns) > profile.launches.durations_ns[*longest] { launch } else { *longest };
        *total_ns += ns as f64;
    }
    let keyed = |((_, workload), (launch, ns))| {
        let (origin, configuration) =
            (profile.host.call(profile.launches.calls.get(launch)?).origin, profile.configuration_of(launch));
        Some((
            (stretch_of_launch(profile, launch), workload, origin, configuration.kernel, configuration.model),
            Tally { count: 1, ns },
        ))
    };
    let entry = |((stretch, workload, origin, kernel, model), tally)| WorkloadEntry {
        stretch,
        workload,
        origin,
        kernel,
        model,
        tally,
    };
    sums(invocations.into_iter().filter_map(keyed)).into_iter().map(entry).collect()
}

/// `None` for a launch that does not communicate.
pub(super) fn collective_of(profile: &IndexedProfile, launch: usize) -> Option<Collective> {
    let kernel = Some(&profile.kernels[profile.configuration_of(launch).kernel])
        .filter(|it| it.category == Category::Communication)?;
    Some(
        profile
            .launches
            .collectives
            .get(launch)
            .map_or_else(|| Collective::of_kernel(&kernel.name), |id| profile.host.collectives[id]),
    )
}

fn collectives(
    profile: &IndexedProfile,
    launches: &[usize],
    waited_ns: &FxHashMap<usize, i64>,
) -> Vec<CollectiveEntry> {
    let mut entries = Sums::<_, CollectiveEntry>::default();
    for &launch in launches {
        let Some(collective) = collective_of(profile, launch).map(|it| Collective { group: 0, ..it }) else {
            continue;
        };
        let (stretch, tally) = (stretch_of_launch(profile, launch), tally_of(profile, launch));
        let timeline = &profile.timelines()[profile.launches.gpus[launch].index()];
        let exposed_in_first = |ns: i64| {
            profile.launches.starts_ns[launch]
                .map_or(0.0, |start| timeline.split([start, start.saturating_add(ns)]).communication_ns)
        };
        let entry = entries.entry((stretch, collective)).or_insert(CollectiveEntry {
            stretch,
            collective,
            tally: Tally::default(),
            exposed_ns: 0.0,
            matched_ns: 0.0,
            waiting_ns: 0.0,
            exposed_waiting_ns: 0.0,
        });
        entry.tally += tally;
        entry.exposed_ns += exposed_in_first(tally.ns as i64);
        // A kernel waits for the last rank first, and then transfers.
        if let Some(&ns) = waited_ns.get(&launch) {
            entry.matched_ns += tally.ns;
            entry.waiting_ns += ns as f64;
            entry.exposed_waiting_ns += exposed_in_first(ns);
        }
    }
    entries.into_values().collect()
}

fn steady(profile: &IndexedProfile) -> TimeSplit {
    let (steps, mut split) = (profile.steps(), TimeSplit::default());
    if steps.are_marked() {
        steps
            .all
            .iter()
            .filter(|step| step.is_steady)
            .flat_map(|step| &step.entries)
            .for_each(|it| split.add(&it.split, 1.0));
    } else if profile.summary.is_some() {
        // A report of version 1 knows each GPU's totals, but no causes.
        for it in profile.activities() {
            let (compute_ns, communication_ns, copy_ns) =
                (it.compute_ns, it.communication_ns, it.copy_ns.unwrap_or(0.0));
            split.add(&TimeSplit { compute_ns, communication_ns, copy_ns, ..TimeSplit::default() }, 1.0);
            split.idle_ns[IdleCause::Unknown as usize] += it.idle_ns;
        }
    } else {
        let splits = profile
            .timelines()
            .iter()
            .filter_map(|timeline| Some(timeline.split(timeline.recorded_range_ns()?)));
        splits.for_each(|it| split.add(&it, 1.0));
    }
    split
}
