//! The steps of each process. A launch belongs to the step in which its call started, on any thread of the process.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::events::{HostEvents, Span};
use super::labels::Role;
use crate::profile::{FrameKind, Host, Id, Step};

/// Fills in the steps, and the step of each call.
pub(super) fn assign(events: &HostEvents, host: &mut Host) {
    let marked = events.markers.iter().filter(|(_, span)| events.label_of(span).role == Role::Step);
    let marked: Vec<_> = marked.map(|&(thread, span)| (events.process_of(thread), span)).collect();
    let is_annotation = marked.is_empty();
    let candidates = outermost(if is_annotation { annotations(events) } else { marked });
    let found: Vec<_> = host
        .calls
        .iter()
        .map(|call| containing(&candidates, events.process_of(call.thread), call.start_ns))
        .collect();
    // An annotation that launches nothing is no step. A marked step is one, and is flagged as empty.
    let mut is_kept = vec![!is_annotation; candidates.len()];
    found.iter().flatten().for_each(|&at| is_kept[at] = true);

    let mut totals: FxHashMap<_, u32> = FxHashMap::default();
    let kept = || candidates.iter().enumerate().filter(|&(at, _)| is_kept[at]);
    kept().for_each(|(_, &(process, span))| *totals.entry((process, span.label)).or_default() += 1);
    let (mut seen, mut ids) = (FxHashMap::<_, u32>::default(), vec![None; candidates.len()]);
    for (at, &(process, span)) in kept() {
        let (name, number) = (&events.label_of(&span).name, seen.entry((process, span.label)).or_default());
        *number += 1;
        let is_repeated = totals[&(process, span.label)] > 1;
        let name = host.names.intern(&if is_repeated { format!("{name} #{number}") } else { name.clone() });
        ids[at] = Some(Id::new(host.steps.len()));
        host.steps.push(Step { name, start_ns: span.start_ns, end_ns: span.end_ns, is_annotation });
    }
    host.calls.iter_mut().zip(found).for_each(|(call, at)| call.step = at.and_then(|at| ids[at]));
}

/// Those that the program itself made, and not its loader, optimizer or collectives.
fn annotations(events: &HostEvents) -> Vec<(u32, Span)> {
    let is_own = |span: &&Span| {
        let label = events.label_of(span);
        label.frame == Some(FrameKind::Annotation) && label.role == Role::Plain
    };
    events
        .lanes
        .iter()
        .flat_map(|lane| lane.spans.iter().filter(is_own).map(|&span| (lane.process, span)))
        .collect()
}

/// In order of process and start, without those that lie within an earlier one.
fn outermost(mut spans: Vec<(u32, Span)>) -> Vec<(u32, Span)> {
    spans.sort_by_key(|&(process, span)| (process, span.start_ns, Reverse(span.end_ns)));
    spans.dedup_by(|(process, span), (kept_process, kept)| {
        process == kept_process && span.end_ns <= kept.end_ns
    });
    spans
}

fn containing(steps: &[(u32, Span)], process: u32, at_ns: i64) -> Option<usize> {
    let at =
        steps.partition_point(|&(other, span)| (other, span.start_ns) <= (process, at_ns)).checked_sub(1)?;
    (steps[at].0 == process && at_ns < steps[at].1.end_ns).then_some(at)
}
