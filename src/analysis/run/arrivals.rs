//! Takes from each GPU's timeline what is needed to match its collectives with those of the other GPUs.

use super::ledger::{Sums, collective_of, stretch_of_work};
use super::segments::{State, Timeline, Work, WorkKind};
use crate::analysis::{IndexedProfile, heaviest_first};
use crate::profile::{Arrival, GpuArrivals, Id, IdleBefore};

/// The time of a collective with no compute beside it may be in thousands of pieces, which are joined into these.
const MOST_EXPOSED_PARTS: usize = 8;

pub(crate) fn arrivals(profile: &IndexedProfile) -> Vec<GpuArrivals> {
    let timelines = profile.timelines().iter().enumerate();
    timelines.map(|(gpu, it)| GpuArrivals { gpu: Id::new(gpu), arrivals: of_timeline(profile, it) }).collect()
}

fn of_timeline(profile: &IndexedProfile, timeline: &Timeline) -> Vec<Arrival> {
    let host = &profile.host;
    // Without a call, a collective may be from any step, unless the profile has no calls at all.
    let is_placed = |work: &&Work| work.call.is_some() || host.calls.is_empty();
    let kernels = timeline.work.iter().filter(|work| work.kind == WorkKind::Communication).filter(is_placed);
    let mut since_ns = i64::MIN;
    let arrival = |work: &Work| {
        let before_ns = [std::mem::replace(&mut since_ns, work.start_ns), work.start_ns];
        let (call, split) = (work.call.map(|call| host.call(call)), timeline.split(before_ns));
        let arrival = Arrival {
            launch: work.launch,
            collective: collective_of(profile, work.launch? as usize)?,
            step: call.and_then(|call| call.step).map(|step| host.steps[step.index()].name),
            stretch: stretch_of_work(profile, timeline, work),
            order: 0,
            start_ns: profile.relative_ns(work.start_ns),
            duration_ns: work.end_ns.saturating_sub(work.start_ns) as f64,
            exposed_ns: exposed_parts(timeline, work),
            busy_ns: split.compute_ns + split.copy_ns,
            idle: idle_in(timeline, before_ns),
        };
        Some((call.map(|call| call.start_ns), arrival))
    };
    let mut arrivals: Vec<_> = kernels.filter_map(arrival).collect();
    let mut as_launched: Vec<_> = arrivals.iter_mut().collect();
    as_launched.sort_by_key(|(launched_ns, _)| *launched_ns);
    as_launched.into_iter().zip(0..).for_each(|((_, arrival), order)| arrival.order = order);
    arrivals.into_iter().map(|(_, arrival)| arrival).collect()
}

fn exposed_parts(timeline: &Timeline, work: &Work) -> Vec<[f64; 3]> {
    let pieces: Vec<_> = timeline
        .within([work.start_ns, work.end_ns])
        .filter(|(segment, _)| segment.state == State::Communication)
        .map(|(segment, ns)| (segment.start_ns.saturating_sub(work.start_ns).max(0) as f64, ns))
        .collect();
    let joined = |pieces: &[(f64, f64)]| {
        let (last_start, last_ns) = pieces[pieces.len() - 1];
        [pieces[0].0, last_start + last_ns, pieces.iter().map(|(_, ns)| ns).sum()]
    };
    pieces.chunks(pieces.len().div_ceil(MOST_EXPOSED_PARTS).max(1)).map(joined).collect()
}

fn idle_in(timeline: &Timeline, range_ns: [i64; 2]) -> Vec<IdleBefore> {
    let mut by_cause = Sums::<_, Sums<_, f64>>::default();
    for (segment, ns) in timeline.within(range_ns) {
        if let State::Idle(blame) = segment.state {
            *by_cause.entry(blame.cause).or_default().entry(blame.path).or_default() += ns;
        }
    }
    let idle = |(cause, places): (_, Sums<_, f64>)| IdleBefore {
        cause,
        ns: places.values().sum(),
        places: heaviest_first(places, |&(_, ns)| ns),
    };
    by_cause.into_iter().map(idle).collect()
}
