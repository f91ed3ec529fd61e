//! What a communication kernel does, from its own arguments or from the operators around its launch.

use super::events::{HostEvents, Span};
use super::inputs::{element_bytes, product};
use super::labels::Role;
use crate::import::trace_json::{Fields, text, unsigned};
use crate::profile::{Collective, CollectiveKind};

/// Reads the `args` of a recent PyTorch's communication kernel, or of its `record_param_comms`.
pub(in crate::import) fn stated_collective(args: Fields) -> Option<Collective> {
    let member = |wanted: &[u8]| args.into_iter().find(|(key, _)| *key == wanted).map(|(_, value)| value);
    let kind =
        CollectiveKind::named_in(&text(member(b"Collective name")?)).unwrap_or(CollectiveKind::Unknown);
    let elements = [b"In msg nelems".as_slice(), b"Out msg nelems"]
        .into_iter()
        .filter_map(|key| unsigned::<u64>(member(key)?));
    let size = member(b"dtype").and_then(|dtype| element_bytes(&text(dtype)));
    let hash = |name: &[u8]| {
        name.iter().fold(1_u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
    };
    Some(Collective {
        kind,
        bytes: elements.max().zip(size).and_then(|(count, size)| count.checked_mul(size)),
        group_size: member(b"Group size").and_then(unsigned).filter(|&size| size > 0),
        group: member(b"Process Group Name").map_or(0, hash),
    })
}

/// `around` are the spans around the launch call, innermost first. The kernel's name counts last, since it may
/// mislead: RCCL calls everything `Generic`, and NCCL may run an all-reduce as `SendRecv`.
pub(super) fn implied_collective<'a>(
    events: &HostEvents,
    around: impl Iterator<Item = &'a Span>,
    kernel_name: &str,
) -> Collective {
    let spans: Vec<_> = around.filter(|span| events.label_of(span).role == Role::Collective).collect();
    let inputs = || spans.iter().filter_map(|span| events.detail_of(span).inputs);
    if let Some(stated) = inputs().find_map(|id| events.inputs.get(id).collective) {
        return events.collectives[stated];
    }
    let is_named = |span: &&&Span| events.label_of(span).frame.is_some();
    let tensors =
        spans.iter().filter(is_named).filter_map(|span| events.inputs.parse(events.detail_of(span).inputs?));
    let bytes =
        tensors.flatten().filter_map(|input| product(&input.dims)?.checked_mul(input.element_bytes()?)).max();
    let by_name = Collective::of_kernel(kernel_name);
    let kind = spans.iter().find_map(|span| CollectiveKind::named_in(&events.label_of(span).name));
    Collective { kind: kind.unwrap_or(by_name.kind), bytes, ..by_name }
}
