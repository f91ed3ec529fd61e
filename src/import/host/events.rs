//! The host's events as they are read. There are millions, so each takes a few numbers.

mod appending;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::blocks::Blocks;
use super::inputs::{Inputs, RawInputs};
use super::labels::{Api, Label, Role, SpanKind};
use crate::Result;
use crate::import::trace_json::{RawTexts, is_same, text};
use crate::limits::{HOST_CALLS, HOST_SPANS, NAME_BYTES, THREADS};
use crate::profile::{Collective, Id, Interner, MemoryEvent, Thread};

/// A thread that stands for the whole recording.
pub(super) const RECORDING: Thread = 0;
const NO_DETAIL: u32 = u32::MAX;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Span {
    pub start_ns: i64,
    pub end_ns: i64,
    pub label: u32,
    detail: u32,
}

/// What an operator's event has besides its name and times.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(in crate::import) struct OperatorDetail {
    /// It is 0 without one.
    pub external_id: u64,
    /// A backward node has the number of the forward operator that made it.
    pub sequence_number: Option<u32>,
    pub is_on_behalf_of_another_thread: bool,
    pub inputs: Option<Id<Inputs>>,
}

/// One thread's spans.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Lane {
    pub process: u32,
    pub spans: Blocks<Span>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct RawCall {
    pub correlation: Option<u64>,
    pub api: Id<Vec<u8>>,
    pub thread: Thread,
    pub start_ns: i64,
    pub end_ns: i64,
}

/// One end of an arrow from a forward operator to its backward node.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct FlowEnd {
    pub id: u64,
    pub is_forward: bool,
    pub thread: Thread,
    pub at_ns: i64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct RawMemoryEvent {
    pub thread: Thread,
    pub device: Option<u32>,
    pub event: MemoryEvent,
}

/// What a kernel or a copy says of where it came from. Ids must be unique in the file, across its processes too.
#[derive(Clone, Copy, Default)]
pub(in crate::import) struct WorkIds {
    pub correlation: Option<u64>,
    pub external_id: Option<u64>,
    pub collective: Option<Id<Collective>>,
}

/// Its serialised form is only good for `append`, which works out again what is skipped.
#[derive(Serialize, Deserialize)]
pub(in crate::import) struct HostEvents {
    processes: Interner<Vec<u8>>,
    threads: Interner<(u32, Vec<u8>)>,
    /// The process and the thread of the last event, as most events follow one of the same thread.
    #[serde(skip)]
    last_thread: Option<(Vec<u8>, Vec<u8>, Thread)>,
    pub(super) lanes: Vec<Lane>,
    /// By `SpanKind`: the names as written, and the label of each.
    names: [(RawTexts, Vec<Option<u32>>); 4],
    #[serde(skip)]
    pub(super) labels: Vec<Label>,
    details: Blocks<OperatorDetail>,
    pub inputs: RawInputs,
    pub collectives: Interner<Collective>,
    api_names: RawTexts,
    #[serde(skip)]
    pub(super) apis: Vec<Api>,
    pub(super) calls: Vec<RawCall>,
    pub(super) flows: Vec<FlowEnd>,
    pub(super) memory: Vec<RawMemoryEvent>,
    /// Steps, and the profiler's own work. Neither is part of a call path.
    pub(super) markers: Vec<(Thread, Span)>,
    pub(super) span_count: usize,
}

impl Default for HostEvents {
    fn default() -> Self {
        Self {
            processes: Interner::default(),
            threads: Interner::default(),
            last_thread: None,
            lanes: vec![Lane { process: u32::MAX, spans: Blocks::default() }],
            names: Default::default(),
            labels: Vec::new(),
            details: Blocks::default(),
            inputs: RawInputs::default(),
            collectives: Interner::default(),
            api_names: RawTexts::default(),
            apis: Vec::new(),
            calls: Vec::new(),
            flows: Vec::new(),
            memory: Vec::new(),
            markers: Vec::new(),
            span_count: 0,
        }
    }
}

impl HostEvents {
    /// Ids are compared as text, since one file may write them as numbers and as strings.
    pub fn thread(&mut self, process: &[u8], thread: &[u8]) -> Result<Thread> {
        if let Some((_, _, id)) =
            self.last_thread.as_ref().filter(|last| is_same(&last.1, thread) && is_same(&last.0, process))
        {
            return Ok(*id);
        }
        NAME_BYTES.check(process.len() + thread.len())?;
        let process_id = self.processes.intern(process).index() as u32;
        let id = self.threads.intern(&(process_id, thread.to_vec())).index() + 1;
        THREADS.check(id)?;
        if id == self.lanes.len() {
            self.lanes.push(Lane { process: process_id, spans: Blocks::default() });
        }
        self.last_thread = Some((process.to_vec(), thread.to_vec(), id as Thread));
        Ok(id as Thread)
    }

    /// `name` may hold the escapes of JSON.
    pub fn add_span(
        &mut self,
        (kind, name): (SpanKind, &[u8]),
        thread: Thread,
        time_ns: Range<i64>,
        detail: Option<OperatorDetail>,
    ) -> Result<()> {
        let Some(label) = self.label(kind, name) else { return Ok(()) };
        self.add_labelled_span(label, thread, time_ns, detail)
    }

    #[inline(always)]
    fn add_labelled_span(
        &mut self,
        label: u32,
        thread: Thread,
        time_ns: Range<i64>,
        detail: Option<OperatorDetail>,
    ) -> Result<()> {
        self.span_count += 1;
        HOST_SPANS.check(self.span_count)?;
        let detail = detail.map_or(NO_DETAIL, |detail| self.details.push(detail));
        let span = Span { start_ns: time_ns.start, end_ns: time_ns.end.max(time_ns.start), label, detail };
        match self.labels[label as usize].role {
            Role::Step | Role::Overhead => self.markers.push((thread, span)),
            _ => _ = self.lanes[thread as usize].spans.push(span),
        }
        Ok(())
    }

    /// A range of NVTX or ROCTx. PyTorch's `emit_nvtx` makes one of each operator, as `aten::mm, seq = 4, op_id = 9`.
    pub fn add_range(&mut self, text: &str, thread: Thread, time_ns: Range<i64>) -> Result<()> {
        let numbers = [", seq = ", ", op_id = "].iter().filter_map(|mark| text.find(mark)).min();
        let name = &text[..numbers.unwrap_or(text.len())];
        let kind =
            if numbers.is_some() && name.contains("::") { SpanKind::Operator } else { SpanKind::Annotation };
        let json = serde_json::Value::from(name).to_string();
        self.add_span((kind, &json.as_bytes()[1..json.len() - 1]), thread, time_ns, None)
    }

    fn label(&mut self, kind: SpanKind, name: &[u8]) -> Option<u32> {
        // A built-in method's name holds its object's address, so interning those would never end.
        if name.len() > NAME_BYTES.most || (kind == SpanKind::Python && name.starts_with(b"<built-in")) {
            return None;
        }
        let (names, labels) = &mut self.names[kind as usize];
        let index = names.intern(name).index();
        if index == labels.len() {
            let label = Label::of(kind, &text(name));
            labels.push(label.is_some().then_some(self.labels.len() as u32));
            self.labels.extend(label);
        }
        labels[index]
    }

    /// Whether calls of this function launch work or make the host wait. Most only ask about a device or an event.
    pub fn wants_calls_of(&mut self, name: &[u8]) -> Option<Id<Vec<u8>>> {
        let id = self.api_names.intern(name.get(..NAME_BYTES.most).unwrap_or(name));
        if id.index() == self.apis.len() {
            self.apis.push(Api::of(&text(&self.api_names[id])));
        }
        let api = &self.apis[id.index()];
        (api.may_launch || api.wait.is_some()).then_some(id)
    }

    pub fn add_call(
        &mut self,
        api: Id<Vec<u8>>,
        correlation: Option<u64>,
        thread: Thread,
        time_ns: Range<i64>,
    ) -> Result<()> {
        HOST_CALLS.check(self.calls.len() + 1)?;
        let (start_ns, end_ns) = (time_ns.start, time_ns.end.max(time_ns.start));
        self.calls.push(RawCall { correlation, api, thread, start_ns, end_ns });
        Ok(())
    }

    pub fn add_flow_end(&mut self, id: u64, is_forward: bool, thread: Thread, at_ns: i64) -> Result<()> {
        HOST_CALLS.check(self.flows.len() + 1)?;
        self.flows.push(FlowEnd { id, is_forward, thread, at_ns });
        Ok(())
    }

    pub fn add_memory_event(
        &mut self,
        thread: Thread,
        device: Option<u32>,
        event: MemoryEvent,
    ) -> Result<()> {
        HOST_CALLS.check(self.memory.len() + 1)?;
        self.memory.push(RawMemoryEvent { thread, device, event });
        Ok(())
    }

    pub(super) fn label_of(&self, span: &Span) -> &Label {
        &self.labels[span.label as usize]
    }

    pub(super) fn detail_of(&self, span: &Span) -> OperatorDetail {
        if span.detail == NO_DETAIL { OperatorDetail::default() } else { self.details[span.detail] }
    }

    pub(super) fn process_of(&self, thread: Thread) -> u32 {
        self.lanes[thread as usize].process
    }
}
