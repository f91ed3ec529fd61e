//! XLA's trace JSON, from JAX and TensorFlow. Kernels are the events on a GPU's streams; other threads repeat them.

use std::sync::Arc;

use foldhash::HashMap;

use super::details::{self, number_after};
use super::provenance;
use crate::device::{Catalogue, Vendor};
use crate::import::reader::Format;
use crate::import::trace_json::{self, Dialect, Event, TraceReader, microseconds_as_ns, text, unsigned};
use crate::import::unread::RECORDING_WITH_NSYS;
use crate::limits::{DEVICES, LAUNCHES, NAME_BYTES};
use crate::profile::{Gpu, Id, Interner, Launch, Profile, Shape, Transfer, TransferKind, WarningCode};
use crate::text::{counted, grouped};
use crate::{Error, ErrorCode, Result};

pub(in crate::import) const FORMAT: Format = Format::bytes(recognises, |source| {
    Box::new(TraceReader::new(source, Trace::new(source.catalogue.clone())))
})
.written_by("JAX");

/// XLA's converter drops the events after this many, depending on its version.
const EVENT_CAPS: [u64; 2] = [1_000_000, 5_000_000];

fn recognises(head: &[u8]) -> bool {
    trace_json::has_mark(head, &["\"highres-ticks\"", "/device:GPU:", "/host:CPU\"", "/gpu:0/stream:"])
}

type Thread = (u64, u64);

/// An event that is a kernel if its thread proves to be a stream.
struct Candidate {
    thread: Thread,
    name: Id<Vec<u8>>,
    shape: Id<Shape>,
    operator: Option<Id<String>>,
    start_ns: Option<i64>,
    duration_ns: i64,
    correlation: Option<u64>,
}

struct Trace {
    profile: Profile,
    vendor: Option<Vendor>,
    /// Each named process, with its number if it is a GPU.
    processes: HashMap<u64, Option<u32>>,
    /// Each named thread, with its number if it is a stream.
    threads: HashMap<Thread, Option<u32>>,
    names: Interner<Vec<u8>>,
    shapes: Interner<Shape>,
    candidates: Vec<Candidate>,
    /// Each with its process, start and duration.
    transfers: Vec<(u64, TransferKind, i64, i64)>,
    events: u64,
    unreadable_kernels: u64,
}

impl Trace {
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        Self {
            profile: Profile::new(provenance::JSON, catalogue),
            vendor: None,
            processes: HashMap::default(),
            threads: HashMap::default(),
            names: Interner::default(),
            shapes: Interner::default(),
            candidates: Vec::new(),
            transfers: Vec::new(),
            events: 0,
            unreadable_kernels: 0,
        }
    }

    fn add_name(&mut self, event: &Event, thread: Thread) -> Result<()> {
        let Some((_, name)) = event.args().find(|(key, _)| key == b"name") else { return Ok(()) };
        let name = text(name);
        if event.name == b"process_name" && name.contains("/stream:") && name.ends_with(" Compute") {
            let message = format!(
                "This is a timeline from TensorFlow 1, which names operators and not kernels. {RECORDING_WITH_NSYS}"
            );
            return Err(Error::new(ErrorCode::NotAProfile, message));
        }
        match event.name {
            b"process_name" => _ = self.processes.insert(thread.0, number_after(&name, "/device:GPU:")),
            b"thread_name" => {
                self.threads
                    .insert(thread, number_after(&name, "Stream #").filter(|_| name.starts_with("Stream")));
            }
            _ => {}
        }
        LAUNCHES.check(self.processes.len() + self.threads.len())
    }

    fn add_candidate(&mut self, event: &Event, thread: Thread) -> Result<()> {
        NAME_BYTES.check(event.name.len())?;
        LAUNCHES.check(self.candidates.len() + 1)?;
        let (mut fields, mut details, mut correlation, mut operators) = (event.args(), None, None, [None; 4]);
        for (key, value) in &mut fields {
            match key {
                b"kernel_details" => details = Some(value),
                b"correlation_id" => correlation = unsigned(value),
                b"name" => operators[0] = Some(value),
                b"tf_op" if value != b"XlaModule:" => operators[1] = Some(value),
                b"hlo_op" => operators[2] = Some(value),
                b"annotation" => operators[3] = Some(value),
                _ if key.starts_with(b"mem") && key.ends_with(b"_details") => {
                    return self.add_transfer(event, thread, value);
                }
                _ => {}
            }
        }
        if details.is_none() && (event.name.starts_with(b"Memcpy") || event.name.starts_with(b"Memset")) {
            return self.add_transfer(event, thread, b"");
        }
        let is_intact = !event.name.is_empty() && (fields.is_closed() || !event.has_args());
        let Some(duration_ns) = microseconds_as_ns(event.duration).filter(|&ns| ns >= 0 && is_intact) else {
            self.unreadable_kernels += 1;
            return Ok(());
        };
        if event.name.ends_with(b".kd") {
            self.vendor = Some(Vendor::Amd);
        }
        let shape = details.map(|raw| details::shape(&text(raw), &mut self.vendor)).unwrap_or_default();
        let operator = operators.into_iter().flatten().find(|name| !name.is_empty());
        self.candidates.push(Candidate {
            thread,
            name: self.names.intern(event.name),
            shape: self.shapes.intern(&shape),
            operator: operator.map(|name| self.profile.operators.intern(text(name).as_ref())),
            start_ns: microseconds_as_ns(event.start),
            duration_ns,
            correlation,
        });
        Ok(())
    }

    fn add_transfer(&mut self, event: &Event, thread: Thread, details: &[u8]) -> Result<()> {
        let times = microseconds_as_ns(event.start).zip(microseconds_as_ns(event.duration));
        self.transfers.extend(times.map(|(start_ns, duration_ns)| {
            (thread.0, TransferKind::described_as(details), start_ns, duration_ns)
        }));
        LAUNCHES.check(self.transfers.len())
    }

    fn warn(&mut self) {
        let warnings = &mut self.profile.warnings;
        let skipped = counted(self.unreadable_kernels, "kernel event", "kernel events");
        let message = format!("Skipped {skipped} with a damaged name, duration or arguments.");
        warnings.add(WarningCode::Damaged, message, self.unreadable_kernels);
        let message = format!(
            "This trace has exactly {} events, where XLA stops, so later kernels may be missing. \
             Record fewer steps, or raise TF_PROFILER_TRACE_VIEWER_MAX_EVENTS.",
            grouped(self.events)
        );
        warnings.add(WarningCode::Incomplete, message, u64::from(EVENT_CAPS.contains(&self.events)));
        details::warn_if_empty(&mut self.profile);
    }
}

impl Dialect for Trace {
    fn event(&mut self, bytes: &[u8]) -> Result<()> {
        let event = Event::parse(bytes, |_| true);
        let Some(process) = unsigned(event.process) else { return Ok(()) };
        let thread = (process, unsigned(event.thread).unwrap_or(0));
        let is_elsewhere =
            self.processes.get(&process) == Some(&None) || self.threads.get(&thread) == Some(&None);
        self.events += u64::from(event.phase == b"X");
        match event.phase {
            b"M" => self.add_name(&event, thread),
            b"X" if !is_elsewhere => self.add_candidate(&event, thread),
            _ => Ok(()),
        }
    }

    fn property(&mut self, _key: &[u8], _value: &[u8]) {}

    fn is_trace(&self) -> bool {
        self.events > 0 || !self.processes.is_empty()
    }

    fn finish(mut self) -> Result<Profile> {
        let profile = &mut self.profile;
        for candidate in &self.candidates {
            let (Some(&index @ Some(_)), Some(&stream @ Some(_))) =
                (self.processes.get(&candidate.thread.0), self.threads.get(&candidate.thread))
            else {
                continue;
            };
            let kernel_id = profile.kernels.intern(&text(&self.names[candidate.name]));
            let gpu = profile.add_gpu(Gpu { index, vendor: self.vendor, ..Gpu::default() });
            let unfinished = profile.new_launch(kernel_id, gpu, self.shapes[candidate.shape].clone());
            DEVICES.check(profile.gpus.len())?;
            profile.launches.push(Launch {
                start_ns: candidate.start_ns,
                duration_ns: Some(candidate.duration_ns),
                stream,
                operator: candidate.operator,
                correlation: candidate.correlation,
                ..unfinished
            })?;
        }
        let placed = |&(process, kind, start_ns, duration_ns)| {
            let index = self.processes.get(&process)?;
            let gpu = Id::new(profile.gpus.iter().position(|gpu| gpu.index == *index)?);
            Some(Transfer::new(gpu, kind, start_ns, duration_ns))
        };
        let transfers = self.transfers.iter().filter_map(placed).collect();
        profile.set_transfers(transfers);
        self.warn();
        Ok(self.profile)
    }
}
