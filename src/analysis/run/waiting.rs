//! Which rank the others wait for. In a collective, the shortest kernel is that of the rank that arrived last, and
//! measures the transfer; the rest of every other rank's kernel is waiting. This needs no shared clock.

use rustc_hash::FxHashMap;

use super::focus::Focus;
use super::ledger::{Sums, collective_of, sums};
use super::segments::{State, Work, WorkKind};
use crate::analysis::IndexedProfile;
use crate::profile::{CollectiveKind, Delay, Evidence, GpuWaiting, Id, IdleCause, Tally, Waiting};

/// One GPU's kernel of a collective.
#[derive(Clone, Copy)]
struct Arrival<'a> {
    gpu: usize,
    work: &'a Work,
    /// When this GPU left the collective before, or started its first work.
    since_ns: i64,
}

impl Arrival<'_> {
    fn duration_ns(&self) -> i64 {
        self.work.end_ns.saturating_sub(self.work.start_ns)
    }
}

/// Also gives how long each matched launch waited. A focus on some GPUs changes nothing, as waiting takes them all.
pub(super) fn match_collectives(
    profile: &IndexedProfile,
    focus: &Focus,
) -> (Option<Waiting>, FxHashMap<usize, i64>) {
    let is_in_focus = |all: &Vec<Arrival>| {
        let overlaps =
            |it: &Arrival| focus.overlaps(profile.relative_range([it.work.start_ns, it.work.end_ns]));
        focus.has_call(profile, all[0].work.call) && all.iter().any(overlaps)
    };
    // The first absorbs the different times at which the profilers started.
    let matched: Vec<_> = matches(profile).into_iter().skip(1).filter(is_in_focus).collect();
    let blank = |gpu| GpuWaiting { gpu: Id::new(gpu), times_last: 0, waited_ns: 0.0, caused_ns: 0.0 };
    let (mut gpus, mut waited_ns): (Vec<_>, _) =
        ((0..profile.gpus.len()).map(blank).collect(), FxHashMap::default());
    let mut longest: Option<Evidence> = None;
    for arrivals in &matched {
        let last = last_of(arrivals);
        gpus[last.gpu].times_last += 1;
        for it in arrivals {
            let ns = it.duration_ns() - last.duration_ns();
            gpus[it.gpu].waited_ns += ns as f64;
            gpus[last.gpu].caused_ns += ns as f64;
            waited_ns.extend(it.work.launch.map(|launch| (launch as usize, ns)));
            if longest.is_none_or(|longest| ns as f64 > longest.length_ns()) {
                let range_ns = profile.relative_range([it.work.start_ns, it.work.start_ns + ns]);
                longest = Some(Evidence { gpu: Id::new(it.gpu), range_ns });
            }
        }
    }
    let straggler = gpus.iter().max_by(|a, b| a.caused_ns.total_cmp(&b.caused_ns)).map(|it| it.gpu.index());
    let delay = straggler.and_then(|gpu| delay_of(profile, gpu, &matched));
    (
        (!matched.is_empty()).then_some(Waiting {
            matched_collectives: matched.len() as u64,
            gpus,
            longest,
            delay,
        }),
        waited_ns,
    )
}

fn last_of<'a>(arrivals: &[Arrival<'a>]) -> Arrival<'a> {
    arrivals
        .iter()
        .copied()
        .fold(arrivals[0], |last, it| if it.duration_ns() < last.duration_ns() { it } else { last })
}

/// Pairs the k-th collective of each step, group and kind across the GPUs, in the order of their launches.
fn matches(profile: &IndexedProfile) -> Vec<Vec<Arrival<'_>>> {
    let (host, mut peers) = (&profile.host, 0);
    let mut series = Sums::<_, Vec<Vec<(usize, Arrival)>>>::default();
    for (gpu, timeline) in profile.timelines().iter().enumerate().filter(|_| profile.gpus.len() > 1) {
        let mut since_ns = timeline.work.first().map_or(0, |work| work.start_ns);
        let mut arrivals = Vec::new();
        for work in timeline.work.iter().filter(|work| work.kind == WorkKind::Communication) {
            arrivals.push(Arrival { gpu, work, since_ns: since_ns.min(work.start_ns) });
            since_ns = since_ns.max(work.end_ns);
        }
        // Without a call, a collective may be from any step, unless the profile has no calls at all.
        arrivals.retain(|it| it.work.call.is_some() || host.calls.is_empty());
        arrivals.sort_by_key(|it| it.work.call.map(|call| host.call(call).start_ns));
        peers += usize::from(!arrivals.is_empty());
        for (order, arrival) in arrivals.into_iter().enumerate() {
            let Some(collective) =
                arrival.work.launch.and_then(|launch| collective_of(profile, launch as usize))
            else {
                continue;
            };
            let step = arrival
                .work
                .call
                .and_then(|call| host.call(call).step)
                .map(|step| host.steps[step.index()].name);
            let by_gpu = series.entry((step, collective.group, collective.kind)).or_default();
            match by_gpu.last_mut().filter(|own| own[0].1.gpu == gpu) {
                Some(own) => own.push((order, arrival)),
                None => by_gpu.push(vec![(order, arrival)]),
            }
        }
    }
    let mut matched = Vec::new();
    for ((step, group, kind), by_gpu) in series {
        let common = by_gpu.iter().map(Vec::len).min().unwrap_or(0);
        // Outside a step, recordings that began at different times would pair different collectives.
        let is_aligned = step.is_some() || by_gpu.iter().all(|own| own.len() == common);
        let is_complete = by_gpu.len() > 1 && (group != 0 || by_gpu.len() == peers);
        if is_aligned && is_complete && !matches!(kind, CollectiveKind::Send | CollectiveKind::Recv) {
            matched.extend(
                (0..common).map(|k| (by_gpu[0][k].0, by_gpu.iter().map(|own| own[k].1).collect::<Vec<_>>())),
            );
        }
    }
    matched.sort_by_key(|(order, arrivals)| (arrivals[0].gpu, *order));
    matched.into_iter().map(|(_, arrivals)| arrivals).collect()
}

/// Compares what the straggler did before the collectives that it was last in with what the others did then.
fn delay_of(profile: &IndexedProfile, straggler: usize, matched: &[Vec<Arrival>]) -> Option<Delay> {
    // A rank that is behind has more compute left before any one collective, without computing more. So the ranks are
    // compared between two points of the program: their arrivals at the first collective and at the last.
    let (timelines, first, last) = (profile.timelines(), matched.first()?, matched.last()?);
    let range_of = |gpu: usize| {
        let [first, last] = [first, last].map(|arrivals| arrivals.iter().find(|it| it.gpu == gpu));
        Some([if matched.len() > 1 { first?.work.start_ns } else { first?.since_ns }, last?.work.start_ns])
    };
    let mut excess = timelines[straggler].split(range_of(straggler)?);
    let others: Vec<_> = last
        .iter()
        .filter(|it| it.gpu != straggler)
        .filter_map(|it| Some(timelines[it.gpu].split(range_of(it.gpu)?)))
        .collect();
    others.iter().for_each(|split| excess.add(split, -1.0 / others.len() as f64));
    let causes = IdleCause::ALL.into_iter().zip(excess.idle_ns).map(|(cause, ns)| (Some(cause), ns));
    let (cause, excess_ns) =
        causes.chain([(None, excess.compute_ns + excess.copy_ns)]).max_by(|a, b| a.1.total_cmp(&b.1))?;
    let segments = timelines[straggler].within(range_of(straggler)?);
    let by_path = sums(segments.filter_map(|(segment, ns)| match segment.state {
        State::Idle(blame) if Some(blame.cause) == cause => Some((blame.path, Tally { count: 1, ns })),
        _ => None,
    }));
    let path = by_path.into_iter().max_by(|a, b| a.1.ns.total_cmp(&b.1.ns)).and_then(|(path, _)| path);
    (excess_ns > 0.0 && !others.is_empty()).then_some(Delay { cause, excess_ns, path })
}
