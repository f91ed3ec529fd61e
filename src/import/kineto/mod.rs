//! PyTorch profiler (Kineto) traces: every layout since 2021, on CUDA, ROCm and XPU, and the counter mode.
//!
//! Kernels, launch calls, operators and devices come in any order, so they are collected first and joined at the end.

mod arguments;
mod category;
mod devices;
mod host_events;
mod merged;
mod paddle;
mod parts;
mod xpu;

use std::mem;
use std::sync::Arc;

use rustc_hash::FxHashMap as HashMap;
use serde::{Deserialize, Serialize};

use super::commands::Command;
use super::host::{HostEvents, SpanKind, WorkIds, stated_collective};
use super::reader::Detail;
use super::reader::{Format, RECORDING_IN_PYTORCH};
use super::trace_json::{
    Dialect, Event, Fields, RawTexts, TraceReader, is_same, microseconds_as_ns, number, recognises, text,
    unsigned,
};
use crate::Result;
use crate::device::{Catalogue, Vendor};
use crate::limits::{DEVICES, LAUNCHES, NAME_BYTES};
use crate::profile::{
    Collective, Execution, HostRecorder, Id, Interner, Launch, MetricValue, Profile, Provenance, Shape,
    SharedMemory, Transfer, TransferKind, WarningCode,
};
use crate::text::counted;
use arguments::Arguments;
use category::Category;
use devices::Machine;
use merged::{Label, Ranks};
use parts::PartsReader;
pub use parts::read_part;

pub(super) const FORMAT: Format = Format::bytes(recognises, |source| {
    Box::new(PartsReader(TraceReader::new(source, Trace::new(source.catalogue.clone(), source.detail))))
})
.written_by("PyTorch");

pub(super) const PROVENANCE: Provenance = Provenance::new("kineto", "kineto", Execution::Normal);

/// With fewer events, the whole profile follows so soon that a preview would only flicker.
const SLOW_TO_LINK_EVENTS: u64 = 500_000;

/// Whether damage took the start of a kernel, and left its arguments in what passes for another event.
#[inline(always)]
fn holds_torn_kernel(bytes: &[u8]) -> bool {
    /// A kernel's arguments alone are about this long, and most other events are shorter.
    const SHORTEST_BYTES: usize = 280;
    // The sign is in a kernel's occupancy estimate and rare elsewhere, so few events get the slower search.
    bytes.len() >= SHORTEST_BYTES
        && memchr::memchr(b'%', bytes).is_some()
        && memchr::memmem::find(bytes, b"occupancy %\"").is_some()
}

/// A GPU's number, with the label of its rank in a merged trace.
type Device = (Option<u32>, Option<Label>);

#[derive(Serialize, Deserialize)]
struct KernelEvent {
    name: Id<Vec<u8>>,
    shape: Id<Shape>,
    device: Device,
    stream: Option<u32>,
    start_ns: Option<i64>,
    duration_ns: Option<i64>,
    correlation: Option<u64>,
    external_id: Option<u64>,
    collective: Option<Id<Collective>>,
}

#[derive(Serialize, Deserialize)]
struct TransferEvent {
    device: Device,
    kind: TransferKind,
    start_ns: i64,
    duration_ns: i64,
    stream: Option<u32>,
    correlation: Option<u64>,
}

/// A launch call that has the sizes of its kernel.
#[derive(Serialize, Deserialize)]
struct LaunchCall {
    shape: Option<Id<Shape>>,
    /// `hipExtModuleLaunchKernel` takes its grid in work-items.
    counts_work_items: bool,
}

/// Only a function with `Launch` in its name has sizes, and they are lists. HIP's name also tells their unit.
#[inline(always)]
fn may_have_sizes(call: &Event) -> bool {
    memchr::memchr(b'L', call.name).is_some()
        && (call.name.starts_with(b"hip") || memchr::memchr(b'[', call.args().rest()).is_some())
}

/// `likely` is tried first, as kernels mostly come in the order of their calls.
fn position_of(calls: &[(u64, LaunchCall)], correlation: u64, likely: usize) -> Option<usize> {
    match calls.get(likely) {
        Some(call) if call.0 == correlation => Some(likely),
        _ => calls.binary_search_by_key(&correlation, |call| call.0).ok(),
    }
}

pub(super) struct Trace {
    profile: Profile,
    machine: Machine,
    ranks: Ranks,
    /// The `merged::id_scope` of each label.
    id_scopes: HashMap<Label, u64>,
    xpu_counters: xpu::Counters,
    names: RawTexts,
    /// The arguments of kernels from their registers on, and the shape in each.
    tails: RawTexts,
    shape_of_tail: Vec<Option<Id<Shape>>>,
    shapes: Interner<Shape>,
    kernels: Vec<KernelEvent>,
    transfers: Vec<TransferEvent>,
    /// By correlation, in which order they nearly always come.
    calls: Vec<(u64, LaunchCall)>,
    /// `None` where only the kernels are wanted.
    host: Option<HostEvents>,
    has_operators: bool,
    events: u64,
    ranges: u64,
    unreadable_kernels: u64,
    is_cut_off: bool,
}

impl Trace {
    pub fn new(catalogue: Arc<Catalogue>, detail: Detail) -> Self {
        Self {
            profile: Profile::new(PROVENANCE, catalogue),
            machine: Machine::default(),
            ranks: Ranks::default(),
            id_scopes: HashMap::default(),
            xpu_counters: xpu::Counters::default(),
            names: RawTexts::default(),
            tails: RawTexts::default(),
            shape_of_tail: Vec::new(),
            shapes: Interner::default(),
            kernels: Vec::new(),
            transfers: Vec::new(),
            calls: Vec::new(),
            host: (detail == Detail::Everything).then(HostEvents::default),
            has_operators: false,
            events: 0,
            ranges: 0,
            unreadable_kernels: 0,
            is_cut_off: false,
        }
    }

    fn add_kernel(&mut self, event: &Event, is_range: bool) -> Result<()> {
        NAME_BYTES.check(event.name.len())?;
        LAUNCHES.check(self.kernels.len() + 1)?;
        if xpu::Counters::are_in(event) {
            return self.xpu_counters.add(event, &mut self.profile.metrics);
        }
        let (mut arguments, mut fields, mut counters) = (Arguments::default(), event.args(), Vec::new());
        let (mut tail, mut known_shape, mut kernel_id, mut collective) = (None, None, None, None);
        if !is_range {
            arguments.take_usual_ids(&mut fields);
        }
        while let Some(key) = fields.key() {
            // Once the ids are read, the rest is the same for every launch of one shape.
            if is_same(key, b"registers per thread") && !is_range && arguments.has_only_ids() {
                let index = self.tails.intern(fields.rest()).index();
                (tail, known_shape) = (Some(index), self.shape_of_tail.get(index).copied().flatten());
                if known_shape.is_some() {
                    break;
                }
            }
            let Some(value) = fields.value() else { break };
            if matches!(key, b"sycl queue") {
                self.machine.vendor = Some(Vendor::Intel);
                arguments.stream = unsigned(value).or(arguments.stream);
            } else if let (b"Collective name", Some(host)) = (key, &mut self.host) {
                collective = stated_collective(event.args()).map(|stated| host.collectives.intern(&stated));
            } else if matches!(key, b"kernel_id") {
                kernel_id = unsigned(value);
            } else if !arguments.take(key, value) && is_range {
                counters.extend(number(value).map(|value| (key, MetricValue::Number(value))));
            }
        }
        let duration_ns = microseconds_as_ns(event.duration).filter(|&ns| ns >= 0 && !is_range);
        let is_intact =
            !event.name.is_empty() && (known_shape.is_some() || fields.is_closed() || !event.has_args());
        if !is_intact || (duration_ns.is_none() && !is_range) {
            self.unreadable_kernels += 1;
            return Ok(());
        }
        // A kernel of the user's own may have such a name too, but then it has sizes.
        let has_sizes = known_shape.is_some() || arguments.shape.as_ref().is_some_and(|it| it.grid.is_some());
        match Command::named(event.name).filter(|_| !has_sizes && !is_range) {
            Some(Command::Marker) => return Ok(()),
            Some(Command::Transfer) => return self.add_transfer(event),
            None => {}
        }
        if let Some(kernel_id) = kernel_id {
            self.xpu_counters.note_launch(kernel_id, self.kernels.len());
        }
        for (id, value) in counters {
            self.profile.metrics.set(self.kernels.len(), &text(id), &value);
        }
        if arguments.shape.as_ref().is_some_and(|shape| shape.registers.is_some()) || is_range {
            self.machine.vendor.get_or_insert(Vendor::Nvidia);
        }
        self.ranges += u64::from(is_range);
        let shape = known_shape.unwrap_or_else(|| self.shapes.intern(arguments.shape()));
        // The tail of a collective has more than a shape, so it is read each time.
        if let (Some(tail), None, None) = (tail, known_shape, collective) {
            self.shape_of_tail.resize(self.tails.len(), None);
            self.shape_of_tail[tail] = Some(shape);
        }
        let label = self.ranks.label(event)?;
        self.id_scopes.extend(label.map(|label| (label, merged::id_scope(event))));
        let name = self.names.intern(event.name);
        self.push_kernel(KernelEvent {
            name,
            shape,
            device: (arguments.device, label),
            stream: arguments.stream,
            start_ns: microseconds_as_ns(event.start).filter(|_| !is_range),
            duration_ns,
            correlation: arguments.correlation,
            external_id: arguments.external_id,
            collective,
        });
        Ok(())
    }

    fn push_kernel(&mut self, kernel: KernelEvent) {
        // Doubling past the limit would take memory that is never used, and run out of it first.
        if self.kernels.len() == self.kernels.capacity() && self.kernels.len() >= LAUNCHES.most / 4 {
            self.kernels.reserve_exact(LAUNCHES.most - self.kernels.len());
        }
        self.kernels.push(kernel);
    }

    fn add_transfer(&mut self, event: &Event) -> Result<()> {
        LAUNCHES.check(self.transfers.len() + 1)?;
        let times = microseconds_as_ns(event.start).zip(microseconds_as_ns(event.duration));
        let (mut arguments, mut fields) = (Arguments::default(), event.args());
        arguments.take_usual_ids(&mut fields);
        fields.for_each(|(key, value)| _ = arguments.take(key, value));
        let label = self.ranks.label(event)?;
        self.transfers.extend(times.map(|(start_ns, duration_ns)| TransferEvent {
            device: (arguments.device, label),
            kind: TransferKind::described_as(event.name),
            start_ns,
            duration_ns,
            stream: arguments.stream,
            correlation: arguments.correlation,
        }));
        Ok(())
    }

    #[inline(always)]
    fn note_vendor(&mut self, call: &Event) {
        if let [b'h', b'i', b'p', ..] = call.name {
            self.machine.vendor = Some(Vendor::Amd);
        } else if let [b'x', b'p', b'u', ..] = call.category {
            self.machine.vendor = Some(Vendor::Intel);
        }
    }

    fn add_call(&mut self, event: &Event) -> Result<()> {
        self.note_vendor(event);
        let api = self.host.as_mut().and_then(|host| host.wants_calls_of(event.name));
        if api.is_none() && !may_have_sizes(event) {
            return Ok(());
        }
        let (mut arguments, mut fields) = (Arguments::default(), event.args());
        arguments.take_usual_ids(&mut fields);
        fields.for_each(|(key, value)| _ = arguments.take(key, value));
        let correlation = arguments.correlation.map(|id| id ^ merged::id_scope(event));
        let counts_work_items =
            matches!(event.name, b"hipExtModuleLaunchKernel" | b"hipHccModuleLaunchKernel");
        if let Some(correlation) = correlation.filter(|_| arguments.shape.is_some() || counts_work_items) {
            LAUNCHES.check(self.calls.len() + 1)?;
            let shape = arguments.shape.map(|shape| self.shapes.intern(&*shape));
            self.calls.push((correlation, LaunchCall { shape, counts_work_items }));
        }
        if let (Some(host), Some(api), Some(time_ns)) = (&mut self.host, api, host_events::time_of(event)) {
            let thread = host.thread(event.process, event.thread)?;
            host.add_call(api, correlation, thread, time_ns)?;
        }
        Ok(())
    }

    /// ROCm keeps some or all of a kernel's shape on its launch call.
    fn shape_of(shapes: &Interner<Shape>, kernel: &KernelEvent, call: Option<&LaunchCall>) -> Shape {
        let mut shape = shapes[kernel.shape].clone();
        if let Some(call) = call {
            let called = call.shape.map(|id| shapes[id].clone()).unwrap_or_default();
            shape.block = shape.block.or(called.block);
            shape.grid = shape.grid.or(called.grid);
            if call.counts_work_items {
                let blocks =
                    |(items, block): ([u32; 3], [u32; 3])| [0, 1, 2].map(|i| items[i].div_ceil(block[i]));
                // The call's own figure is surely in work-items, whatever was copied to the kernel.
                shape.grid = called.grid.or(shape.grid).zip(shape.block).map(blocks);
            }
            if let (SharedMemory::Unknown, Some(bytes)) = (shape.shared_memory, called.shared_memory.total())
            {
                shape.shared_memory = SharedMemory::Split { fixed: None, dynamic: Some(bytes) };
            }
        }
        shape
    }

    /// Adds the launches and the transfers, and returns the ids of each.
    fn add_work_to(&mut self, profile: &mut Profile) -> Result<(Vec<WorkIds>, Vec<WorkIds>)> {
        let names: Vec<_> = self.names.iter().map(|name| profile.kernels.intern(&text(name))).collect();
        self.calls.sort_by_key(|call| call.0);
        let mut gpus = HashMap::default();
        let mut configurations = HashMap::default();
        let mut launch_ids = Vec::with_capacity(self.kernels.len());
        let mut next_call = 0;
        for kernel in &self.kernels {
            let (index, label) = kernel.device;
            let scope = label.map_or(0, |label| self.id_scopes[&label]);
            let call =
                kernel.correlation.and_then(|wanted| position_of(&self.calls, wanted ^ scope, next_call));
            next_call = call.map_or(next_call, |at| at + 1);
            let call = call.map(|at| &self.calls[at].1);
            let gpu = *gpus.entry(kernel.device).or_insert_with(|| {
                let gpu =
                    self.machine.gpu(index, label.map(|label| self.ranks.rank(label)), &profile.catalogue);
                profile.add_gpu(gpu)
            });
            DEVICES.check(gpus.len())?;
            let ingredients =
                (kernel.name, gpu, kernel.shape, call.map(|call| (call.shape, call.counts_work_items)));
            let unfinished = *configurations.entry(ingredients).or_insert_with(|| {
                let shape = Self::shape_of(&self.shapes, kernel, call);
                profile.new_launch(names[kernel.name.index()], gpu, shape)
            });
            profile.launches.push(Launch {
                start_ns: kernel.start_ns,
                duration_ns: kernel.duration_ns,
                stream: kernel.stream,
                correlation: kernel.correlation,
                ..unfinished
            })?;
            // Traces of 2022 and 2023 repeat the correlation here, where it matches unrelated operators.
            let external_id = kernel.external_id.filter(|&id| id != 0 && Some(id) != kernel.correlation);
            launch_ids.push(WorkIds {
                correlation: kernel.correlation.map(|id| id ^ scope),
                external_id: external_id.map(|id| id ^ scope),
                collective: kernel.collective,
            });
        }
        let placed =
            |&TransferEvent { device, kind, start_ns, duration_ns, stream, correlation }: &TransferEvent| {
                let scope = device.1.and_then(|label| self.id_scopes.get(&label)).unwrap_or(&0);
                let ids = WorkIds { correlation: correlation.map(|id| id ^ scope), ..WorkIds::default() };
                Some((
                    Transfer { stream, ..Transfer::new(*gpus.get(&device)?, kind, start_ns, duration_ns) },
                    ids,
                ))
            };
        let (transfers, transfer_ids): (Vec<_>, Vec<_>) = self.transfers.iter().filter_map(placed).unzip();
        profile.set_transfers(transfers);
        Ok((launch_ids, transfer_ids))
    }

    fn preview(&mut self) -> Option<Profile> {
        if self.host.is_none() || self.events < SLOW_TO_LINK_EVENTS || self.unreadable_kernels > 0 {
            return None;
        }
        let mut profile = self.profile.clone();
        let (launch_ids, _) = self.add_work_to(&mut profile).ok()?;
        self.host.as_mut()?.check_starts(&mut profile, &launch_ids);
        Some(profile)
    }

    fn warn(&mut self) {
        let warnings = &mut self.profile.warnings;
        let skipped = counted(self.unreadable_kernels, "kernel event", "kernel events");
        let message = format!("Skipped {skipped} with a damaged name, duration or arguments.");
        warnings.add(WarningCode::Damaged, message, self.unreadable_kernels);
        let message = "This trace was recorded in counter mode, which has no kernel times or launch sizes. \
            Record again without profiler_metrics to see what costs the time.";
        warnings.add(WarningCode::NoDuration, message, self.ranges);
        if self.kernels.is_empty() && (self.is_cut_off || self.unreadable_kernels > 0) {
            // Advice on recording would send the user after the wrong cause.
            let message = if self.is_cut_off {
                "No GPU kernel comes before the cut, and PyTorch writes kernels last. Copy or export the trace again."
            } else {
                "None of this trace's GPU kernels could be read. Copy or export it again."
            };
            warnings.add(WarningCode::NoKernels, message, 1);
        } else if self.kernels.is_empty() && self.profile.provenance == paddle::PROVENANCE {
            let message = "This PaddlePaddle trace has no GPU kernels. Add ProfilerTarget.GPU to the profiler's targets.";
            warnings.add(WarningCode::NoKernels, message, 1);
        } else if self.kernels.is_empty() {
            let events = counted(self.events, "event", "events");
            let what = if !self.has_operators {
                format!(
                    "This is a Chrome-format trace of {events}, none of them a GPU kernel as PyTorch writes them."
                )
            } else {
                format!("This PyTorch trace has {events} on the CPU side, but no GPU kernels.")
            };
            warnings.add(
                WarningCode::NoKernels,
                format!("{what} {}", RECORDING_IN_PYTORCH.replace("one in", "kernels in")),
                1,
            );
        }
    }
}

impl Dialect for Trace {
    fn event(&mut self, bytes: &[u8]) -> Result<()> {
        let (mut event, mut fields) = (Event::default(), Fields::new(bytes));
        let has_usual_head = event.read_head(&mut fields).is_some();
        let mut category = Category::named(event.category);
        let is_skipped =
            category.is_none() || (self.host.is_none() && matches!(category, Some(Category::Span(_))));
        if !has_usual_head || (!is_skipped && event.read_rest(&mut fields).is_none()) {
            event = Event::parse(bytes, |category| Category::named(category).is_some());
            category = Category::named(event.category);
        }
        self.events += u64::from(!event.phase.is_empty());
        if let (Some(name), Some(b'A'..=b'Z')) =
            (paddle::without_duration(event.name), event.category.first())
        {
            (event.name, self.profile.provenance) = (name, paddle::PROVENANCE);
        }
        match (category.filter(|_| event.is_complete()), &mut self.host) {
            (Some(Category::Kernel), _) => return self.add_kernel(&event, false),
            (Some(Category::Range), _) => return self.add_kernel(&event, true),
            (Some(Category::Span(kind)), host) => {
                self.has_operators = true;
                host.as_mut().map_or(Ok(()), |host| host_events::add_span(host, kind, &event))?;
                if kind != SpanKind::Python {
                    return Ok(());
                }
            }
            (Some(Category::Call), _) => self.add_call(&event)?,
            (Some(Category::Transfer), _) => self.add_transfer(&event)?,
            (None, Some(host)) => host_events::add_moment(host, event.phase, bytes)?,
            (None, None) => {}
        }
        let has_bad_phase = category == Some(Category::Kernel) && event.phase.len() != 1;
        self.unreadable_kernels += u64::from(has_bad_phase || holds_torn_kernel(bytes));
        Ok(())
    }

    fn property(&mut self, key: &[u8], value: &[u8]) {
        self.machine.property(key, value);
    }

    fn note_cut_off(&mut self) {
        self.is_cut_off = true;
    }

    fn is_trace(&self) -> bool {
        self.events > 0
    }

    fn finish(mut self) -> Result<Profile> {
        self.warn();
        let empty = Profile::new(PROVENANCE, self.profile.catalogue.clone());
        let mut profile = mem::replace(&mut self.profile, empty);
        let (launch_ids, transfer_ids) = self.add_work_to(&mut profile)?;
        self.xpu_counters.join(&mut profile.metrics);
        let provenance = &mut profile.provenance;
        provenance.host_recorder = (provenance.format == PROVENANCE.format).then_some(HostRecorder::PyTorch);
        provenance.is_host_unread = provenance.host_recorder.is_some() && self.host.is_none();
        provenance.world_size = self.machine.world_size;
        // Memory peaks here.
        drop((self.kernels, self.calls));
        if let Some(host) = self.host {
            host.link(&mut profile, &launch_ids, &transfer_ids);
        }
        Ok(profile)
    }
}
