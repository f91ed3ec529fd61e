//! Each GPU's time, cut into stretches in which it did one thing or was idle for one reason.

use rustc_hash::FxHashMap;

use super::gaps::{Gap, Waits};
use crate::profile::{Call, Category, Id, IdleCause, Path, Profile, Stretch, TimeSplit, TransferKind};

/// In order of precedence where they overlap.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WorkKind {
    Compute,
    Communication,
    Copy,
    PageableCopy,
}

/// A kernel or a copy whose times are known.
pub(crate) struct Work {
    pub start_ns: i64,
    pub end_ns: i64,
    pub kind: WorkKind,
    pub launch: Option<u32>,
    pub stream: Option<u32>,
    pub call: Option<Id<Call>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum State {
    Compute,
    Communication,
    Copy,
    Idle(Blame),
}

/// Why a GPU was idle, and what the host was doing.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Blame {
    pub cause: IdleCause,
    pub path: Option<Id<Path>>,
    pub api: Option<Id<String>>,
    /// The position of the work that ended the gap.
    pub next_work: u32,
}

pub(crate) struct Segment {
    pub start_ns: i64,
    pub end_ns: i64,
    pub state: State,
}

/// One GPU's work in order of start, and the segments from its first work to its last.
#[derive(Default)]
pub(crate) struct Timeline {
    pub work: Vec<Work>,
    pub segments: Vec<Segment>,
    /// When the first work with a launch call starts: on each stream, and on any.
    first_linked_of_stream: FxHashMap<Option<u32>, i64>,
    first_linked_ns: Option<i64>,
}

/// One for each GPU. They are empty where the profiler ran kernels one at a time, as the gaps are then its own.
pub(crate) fn timelines(profile: &Profile) -> Vec<Timeline> {
    let mut timelines: Vec<Timeline> = profile.gpus.iter().map(|_| Timeline::default()).collect();
    if profile.is_serialised() {
        return timelines;
    }
    let launches = &profile.launches;
    for index in (0..launches.len()).filter(|&index| launches.count_of(index) == 1) {
        let Some((start_ns, ns)) = launches.starts_ns[index].zip(launches.durations_ns[index]) else {
            continue;
        };
        let kind = match profile.kernels[profile.configuration_of(index).kernel].category {
            Category::Communication => WorkKind::Communication,
            _ => WorkKind::Compute,
        };
        let (launch, stream, call) = (Some(index as u32), launches.streams[index], launches.calls.get(index));
        let work = Work { start_ns, end_ns: start_ns.saturating_add(ns), kind, launch, stream, call };
        timelines[launches.gpus[index].index()].work.push(work);
    }
    for it in profile.transfers.iter().filter(|transfer| transfer.duration_ns >= 0) {
        let kind = if it.kind == TransferKind::Pageable { WorkKind::PageableCopy } else { WorkKind::Copy };
        let (start_ns, end_ns) = (it.start_ns, it.start_ns.saturating_add(it.duration_ns));
        timelines[it.gpu.index()].work.push(Work {
            start_ns,
            end_ns,
            kind,
            launch: None,
            stream: it.stream,
            call: it.call,
        });
    }
    let waits = Waits::of(&profile.host);
    timelines.iter_mut().for_each(|timeline| timeline.finish(&waits));
    timelines
}

impl Timeline {
    fn finish(&mut self, waits: &Waits) {
        self.work.sort_by_key(|work| (work.start_ns, work.call.map(Id::index)));
        for work in self.work.iter().filter(|work| work.call.is_some()) {
            self.first_linked_ns.get_or_insert(work.start_ns);
            self.first_linked_of_stream.entry(work.stream).or_insert(work.start_ns);
        }
        let Some(mut now) = self.work.first().map(|work| work.start_ns) else { return };
        let mut busy_until = [now; 3];
        let segments = &mut self.segments;
        for (position, work) in self.work.iter().enumerate() {
            now = add_busy(segments, now, work.start_ns, busy_until);
            let gap =
                Gap { start_ns: now, end_ns: work.start_ns, call: work.call, next_work: position as u32 };
            waits.explain(gap, &mut |start_ns, end_ns, blame| {
                add(segments, start_ns, end_ns, State::Idle(blame))
            });
            now = work.start_ns;
            let until = &mut busy_until[(work.kind as usize).min(2)];
            *until = work.end_ns.max(*until);
        }
        add_busy(segments, now, i64::MAX, busy_until);
    }

    /// Work without a launch call was queued before recording began, if it runs before all linked work of its stream.
    /// Where no work has a call, the profile simply does not record them.
    pub fn stretch_without_call(&self, stream: Option<u32>, start_ns: Option<i64>) -> Stretch {
        let Some(first_ns) = self.first_linked_ns else { return Stretch::Steady };
        let first_ns = self.first_linked_of_stream.get(&stream).copied().unwrap_or(first_ns);
        if start_ns.is_some_and(|ns| ns < first_ns) { Stretch::BeforeRecording } else { Stretch::WithoutCall }
    }

    /// From the first work that was launched while recording, to the end of the last.
    pub fn recorded_range_ns(&self) -> Option<[i64; 2]> {
        Some([self.first_linked_ns.unwrap_or(self.segments.first()?.start_ns), self.segments.last()?.end_ns])
    }

    /// The segments that overlap a range, each with the length of its part in it.
    pub fn within(&self, [from, to]: [i64; 2]) -> impl Iterator<Item = (&Segment, f64)> {
        let later = &self.segments[self.segments.partition_point(|segment| segment.end_ns <= from)..];
        let length =
            move |it: &Segment| it.end_ns.min(to).saturating_sub(it.start_ns.max(from)).max(0) as f64;
        later
            .iter()
            .take_while(move |segment| segment.start_ns < to)
            .map(move |segment| (segment, length(segment)))
    }

    pub fn split(&self, range_ns: [i64; 2]) -> TimeSplit {
        let mut split = TimeSplit::default();
        for (segment, ns) in self.within(range_ns) {
            *match segment.state {
                State::Compute => &mut split.compute_ns,
                State::Communication => &mut split.communication_ns,
                State::Copy => &mut split.copy_ns,
                State::Idle(blame) => &mut split.idle_ns[blame.cause as usize],
            } += ns;
        }
        split
    }

    /// The start of the gap that ends at `at_ns`, or `at_ns` itself if the GPU was busy until then.
    pub fn idle_since(&self, at_ns: i64) -> i64 {
        let earlier = &self.segments[..self.segments.partition_point(|segment| segment.end_ns <= at_ns)];
        let gap = earlier.iter().rev().take_while(|segment| matches!(segment.state, State::Idle(_)));
        gap.last()
            .filter(|_| earlier.last().is_some_and(|last| last.end_ns == at_ns))
            .map_or(at_ns, |first| first.start_ns)
    }
}

/// Adds what runs from `now` on, up to `limit`. Returns when the GPU ran out of work, or `limit`.
fn add_busy(segments: &mut Vec<Segment>, mut now: i64, limit: i64, busy_until: [i64; 3]) -> i64 {
    for (state, until) in [State::Compute, State::Communication, State::Copy].into_iter().zip(busy_until) {
        add(segments, now, until.min(limit), state);
        now = now.max(until.min(limit));
    }
    now
}

fn add(segments: &mut Vec<Segment>, start_ns: i64, end_ns: i64, state: State) {
    match segments.last_mut() {
        _ if end_ns <= start_ns => {}
        Some(last) if last.state == state => last.end_ns = end_ns,
        _ => segments.push(Segment { start_ns, end_ns, state }),
    }
}
