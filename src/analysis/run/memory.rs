//! The peak of GPU memory, and who holds it then.

use rustc_hash::FxHashMap;

use super::focus::Focus;
use super::ledger::Sums;
use crate::analysis::IndexedProfile;
use crate::profile::{Id, MemoryEvent, MemoryPeak, MemoryTrack, Path};

const CURVE_COLUMNS: usize = 200;

/// That of the GPU whose peak is highest.
pub(super) fn peak(profile: &IndexedProfile, focus: &Focus) -> Option<MemoryPeak> {
    let tracks = profile.host.memory.iter().filter(|track| focus.has_any_gpu(track.gpu));
    tracks
        .filter_map(|track| peak_of(profile, focus, track))
        .reduce(|top, it| if it.bytes > top.bytes { it } else { top })
}

fn peak_of(profile: &IndexedProfile, focus: &Focus, track: &MemoryTrack) -> Option<MemoryPeak> {
    let events = &track.events;
    let is_growth = events.iter().any(|event| event.allocated_bytes.is_none());
    let mut level = 0.0;
    let point = |event: &MemoryEvent| {
        level = event
            .allocated_bytes
            .filter(|_| !is_growth)
            .map_or(level + event.bytes as f64, |bytes| bytes as f64);
        (profile.relative_ns(event.at_ns), level, event.reserved_bytes.map(|bytes| bytes as f64))
    };
    let points: Vec<_> = events.iter().map(point).collect();
    // The host allocates, so a step's allocations are those of its time on the host.
    let step = focus.step.and_then(|name| profile.steps().named(name));
    let step_ns =
        step.and_then(|step| step.entries.iter().find(|it| it.gpu == track.gpu).or(step.entries.first()));
    let ranges = step_ns.map(|entry| entry.host_range_ns).into_iter().chain(focus.range_ns);
    let [from, to] =
        ranges.fold([f64::MIN, f64::MAX], |[from, to], range| [from.max(range[0]), to.min(range[1])]);
    let first = points.partition_point(|point| point.0 < from);
    let shown = points.get(first..points.partition_point(|point| point.0 <= to))?;
    let top = first + (0..shown.len()).reduce(|top, at| if shown[at].1 > shown[top].1 { at } else { top })?;
    Some(MemoryPeak {
        gpu: track.gpu,
        at_ns: points[top].0,
        bytes: points[top].1,
        is_growth,
        reserved_bytes: shown.iter().filter_map(|point| point.2).reduce(f64::max),
        holders: holders(&events[..=top]),
        curve: thinned(shown),
    })
}

/// Replays the events by address. Without addresses, nobody can say which blocks were freed.
fn holders(events: &[MemoryEvent]) -> Vec<(Option<Id<Path>>, f64)> {
    let mut live = FxHashMap::default();
    for (at, event) in events.iter().enumerate() {
        let Some(address) = event.address else { continue };
        if event.bytes > 0 {
            live.insert(address, at)
        } else {
            live.remove(&address)
        };
    }
    let mut live: Vec<_> = live.into_values().collect();
    live.sort_unstable();
    let mut by_path = Sums::<_, f64>::default();
    live.into_iter().for_each(|at| *by_path.entry(events[at].path).or_default() += events[at].bytes as f64);
    by_path.into_iter().collect()
}

type Point = (f64, f64, Option<f64>);

/// Keeps the highest and the last point of each column, so that no peak is lost and every level is a true one.
fn thinned(points: &[Point]) -> Vec<Point> {
    let (start, end) = (points[0].0, points[points.len() - 1].0);
    let column = |point: &Point| ((point.0 - start) / (end - start).max(1.0) * CURVE_COLUMNS as f64) as usize;
    let kept = |points: &[Point]| {
        let highest = points.iter().fold(points[0], |top, point| if point.1 > top.1 { *point } else { top });
        [highest, points[points.len() - 1]]
    };
    let mut curve: Vec<_> = points.chunk_by(|one, next| column(one) == column(next)).flat_map(kept).collect();
    curve.dedup();
    curve
}
