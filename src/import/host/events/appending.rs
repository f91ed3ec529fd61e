//! Adds the events of a later part of a trace, which another thread has read.

use super::{HostEvents, NO_DETAIL, OperatorDetail, RECORDING, SpanKind};
use crate::Result;
use crate::profile::{Collective, Id, Thread};

impl HostEvents {
    /// Has the same effect as adding the events one by one. Returns what turns their collectives' ids into ours.
    pub fn append(&mut self, later: Self) -> Result<impl Fn(Id<Collective>) -> Id<Collective> + use<>> {
        let mut threads = vec![RECORDING];
        for (process, thread) in later.threads.iter() {
            threads.push(self.thread(&later.processes[Id::new(*process as usize)], thread)?);
        }
        let ours = |thread: Thread| threads[thread as usize];
        let labels = self.labels_of(&later);
        let collective_id = self.collectives.absorb(later.collectives);
        let inputs_id = self.inputs.absorb(later.inputs, &collective_id);

        let in_lanes =
            later.lanes.iter().zip(0..).flat_map(|(lane, at)| lane.spans.iter().map(move |it| (at, *it)));
        for (thread, span) in in_lanes.chain(later.markers) {
            let detail = (span.detail != NO_DETAIL).then(|| later.details[span.detail]);
            let detail = detail.map(|it| OperatorDetail { inputs: it.inputs.map(&inputs_id), ..it });
            self.add_labelled_span(
                labels[span.label as usize],
                ours(thread),
                span.start_ns..span.end_ns,
                detail,
            )?;
        }
        let apis: Vec<_> = later.api_names.iter().map(|name| self.wants_calls_of(name)).collect();
        for call in later.calls {
            if let Some(api) = apis[call.api.index()] {
                self.add_call(api, call.correlation, ours(call.thread), call.start_ns..call.end_ns)?;
            }
        }
        for end in later.flows {
            self.add_flow_end(end.id, end.is_forward, ours(end.thread), end.at_ns)?;
        }
        for raw in later.memory {
            self.add_memory_event(ours(raw.thread), raw.device, raw.event)?;
        }
        Ok(collective_id)
    }

    /// Our label for each of theirs.
    fn labels_of(&mut self, later: &Self) -> Vec<u32> {
        let mut named = Vec::new();
        for kind in SpanKind::ALL {
            let (names, labels) = &later.names[kind as usize];
            named.extend(names.iter().zip(labels).filter_map(|(name, &label)| Some((label?, kind, name))));
        }
        named.sort_unstable_by_key(|&(label, ..)| label);
        named.into_iter().filter_map(|(_, kind, name)| self.label(kind, name)).collect()
    }
}
