//! Reads the host's events of a PyTorch trace: operators, annotations, Python frames, arrows and allocations.

use std::ops::Range;

use super::merged::id_scope;
use crate::Result;
use crate::import::host::{HostEvents, OperatorDetail, RawInputs, SpanKind, stated_collective};
use crate::import::trace_json::{Event, Fields, microseconds_as_ns, number, unsigned};
use crate::profile::MemoryEvent;

/// `None` where the start is damaged.
pub(super) fn time_of(event: &Event) -> Option<Range<i64>> {
    let start_ns = microseconds_as_ns(event.start)?;
    Some(start_ns..start_ns.saturating_add(microseconds_as_ns(event.duration).unwrap_or(0)))
}

pub(super) fn add_span(host: &mut HostEvents, kind: SpanKind, event: &Event) -> Result<()> {
    let Some(time_ns) = time_of(event) else { return Ok(()) };
    let detail = matches!(kind, SpanKind::Operator | SpanKind::Annotation).then(|| detail_of(host, event));
    let thread = host.thread(event.process, event.thread)?;
    host.add_span((kind, event.name), thread, time_ns, detail)
}

fn detail_of(host: &mut HostEvents, event: &Event) -> OperatorDetail {
    let (mut detail, mut inputs) = (OperatorDetail::default(), RawInputs::blank());
    let external_id = |value| unsigned::<u64>(value).map_or(0, |id| id ^ id_scope(event));
    // Most operators have only these three, in this order, and expecting a key is cheaper than searching for one.
    let mut fields = event.args();
    detail.external_id = fields.number_of(b"\"External id\":").map_or(0, external_id);
    fields.number_of(b"\"Record function id\":");
    fields.number_of(b"\"Ev Idx\":");
    for (key, value) in fields {
        match key {
            b"External id" | b"external id" => detail.external_id = external_id(value),
            b"Sequence number" => detail.sequence_number = unsigned::<u64>(value).map(|number| number as u32),
            b"Fwd thread id" => detail.is_on_behalf_of_another_thread = value != b"0",
            b"Collective name" => {
                inputs.collective = stated_collective(event.args()).map(|it| host.collectives.intern(&it))
            }
            _ => _ = host.inputs.take(&mut inputs, key, value),
        }
    }
    OperatorDetail { inputs: host.inputs.intern(&inputs), ..detail }
}

/// An event without a duration. Of those we read the arrows from forward to backward, and the allocations.
pub(super) fn add_moment(host: &mut HostEvents, phase: &[u8], bytes: &[u8]) -> Result<()> {
    // Every launch has an arrow too, and those are not worth parsing.
    let is_wanted = match phase {
        b"s" | b"f" => memchr::memchr(b'w', bytes).is_some(),
        b"i" | b"I" => true,
        _ => false,
    };
    if !is_wanted {
        return Ok(());
    }
    let event = Event::parse(bytes, |category| {
        matches!(category, b"fwdbwd" | b"forward_backward" | b"cpu_instant_event")
    });
    let Some(at_ns) = microseconds_as_ns(event.start) else { return Ok(()) };
    if matches!(event.category, b"fwdbwd" | b"forward_backward") {
        let id = Fields::new(bytes).find(|(key, _)| key == b"id").and_then(|(_, id)| unsigned::<u64>(id));
        let thread = host.thread(event.process, event.thread)?;
        id.map_or(Ok(()), |id| host.add_flow_end(id ^ id_scope(&event), phase == b"s", thread, at_ns))
    } else if event.name == b"[memory]" {
        add_memory_event(host, &event, at_ns)
    } else {
        Ok(())
    }
}

fn add_memory_event(host: &mut HostEvents, event: &Event, at_ns: i64) -> Result<()> {
    const CPU: &[u8] = b"0";
    let mut change = MemoryEvent {
        at_ns,
        bytes: 0,
        address: None,
        allocated_bytes: None,
        reserved_bytes: None,
        path: None,
    };
    let mut device = None;
    for (key, value) in event.args() {
        match key {
            b"Device Type" if value == CPU => return Ok(()),
            b"Device Id" => device = unsigned(value),
            b"Bytes" => change.bytes = number(value).unwrap_or(0.0) as i64,
            b"Addr" => change.address = unsigned(value),
            b"Total Allocated" => change.allocated_bytes = unsigned(value),
            b"Total Reserved" => change.reserved_bytes = unsigned(value),
            _ => {}
        }
    }
    let thread = host.thread(event.process, event.thread)?;
    host.add_memory_event(thread, device, change)
}
