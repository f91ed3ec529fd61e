//! Follows the packets of a trace: their interned data, clocks, kernels and counters.

use std::borrow::Cow;

use foldhash::HashMap;

use super::capture::{Args, Capture, ComputeEvent, value_of};
use super::clocks::{ClockId, Clocks};
use super::proto::{
    ComputeArg, ComputeKernel, CounterEvent, Descriptor, Interned, InternedText, Packet, Sizes,
};
use super::proto::{Specification, StageEvent, TrackEvent};
use super::units;
use crate::Result;
use crate::limits::SAMPLES;
use crate::profile::{MetricValue, Profile};

const STATE_CLEARED: u32 = 1;
pub(super) const COMPUTE_STAGE: u32 = 2;
pub(super) const COMPUTE_GROUP: u32 = 6;
const LOOKS_AHEAD: u32 = 2;
const SLICE_BEGIN: u32 = 1;
const SLICE_END: u32 = 2;
pub(super) const DISPATCH_CATEGORY: &str = "kernel_dispatch";

fn text(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

#[derive(Default)]
struct Texts(HashMap<u64, Vec<u8>>);

impl Texts {
    fn extend(&mut self, texts: Vec<InternedText>) {
        self.0.extend(texts.into_iter().map(|interned| (interned.iid, interned.text)));
    }

    fn get<'a>(&'a self, iid: Option<u64>, inline: &'a [u8]) -> Cow<'a, str> {
        text(iid.and_then(|iid| self.0.get(&iid)).map_or(inline, Vec::as_slice))
    }
}

/// What one writer has interned since it last cleared its state.
#[derive(Default)]
struct Sequence {
    default_clock: Option<u32>,
    categories: Texts,
    event_names: Texts,
    annotation_names: Texts,
    arg_names: Texts,
    strings: Texts,
    specifications: HashMap<u64, Specification>,
    kernels: HashMap<u64, ComputeKernel>,
    descriptors: HashMap<u64, (Option<u32>, Descriptor)>,
    /// By descriptor and GPU.
    counters: HashMap<(u64, u32), TrackOfCounter>,
}

type TrackOfCounter = HashMap<u32, usize>;

impl Sequence {
    fn intern(&mut self, data: Interned) {
        self.categories.extend(data.categories);
        self.event_names.extend(data.event_names);
        self.annotation_names.extend(data.annotation_names);
        self.arg_names.extend(data.arg_names);
        self.strings.extend(data.strings);
        self.specifications.extend(data.specifications.into_iter().map(|each| (each.iid, each)));
        self.kernels.extend(data.kernels.into_iter().map(|each| (each.iid, each)));
        self.descriptors.extend(
            data.descriptors.into_iter().filter_map(|each| Some((each.iid, (each.gpu, each.descriptor?)))),
        );
    }

    fn arg(&self, arg: &ComputeArg) -> (String, MetricValue) {
        let number = arg.double.or(arg.int.map(|n| n as f64)).or(arg.uint.map(|n| n as f64));
        let value =
            number.map_or_else(|| value_of(&self.strings.get(arg.text_iid, &arg.text)), MetricValue::Number);
        (self.arg_names.get(arg.name_iid, &arg.name).into_owned(), value)
    }

    fn compute_event(&self, event: &StageEvent, gpu: u32, start_ns: i64) -> Option<ComputeEvent> {
        let stage =
            self.specifications.get(&event.stage_iid).filter(|stage| stage.category == COMPUTE_STAGE)?;
        event.event_id?;
        let (kernel, launch) =
            (event.kernel_iid.and_then(|iid| self.kernels.get(&iid)), event.launch.as_ref());
        let own_names =
            kernel.into_iter().flat_map(|kernel| [text(&kernel.demangled_name), text(&kernel.name)]);
        let mut names =
            own_names.chain([self.event_names.get(event.name_iid, &event.name), text(&stage.name)]);
        let axes = |sizes: Option<&Sizes>| sizes.map(|sizes| [sizes.x, sizes.y, sizes.z]).unwrap_or_default();
        let args = kernel
            .into_iter()
            .flat_map(|kernel| &kernel.args)
            .chain(launch.into_iter().flat_map(|launch| &launch.args));
        let extra =
            event.extra_data.iter().map(|data| (text(&data.name).into_owned(), value_of(&text(&data.value))));
        Some(ComputeEvent {
            name: names.find(|name| !name.is_empty()).unwrap_or_default().into_owned(),
            arch: kernel.map(|kernel| text(&kernel.arch).into_owned()).unwrap_or_default(),
            gpu,
            start_ns,
            duration_ns: event.duration.and_then(|ns| ns.try_into().ok()),
            grid: axes(launch.and_then(|launch| launch.grid.as_ref())),
            block: axes(launch.and_then(|launch| launch.block.as_ref())),
            args: args.map(|arg| self.arg(arg)).chain(extra).collect(),
        })
    }

    /// The annotations of a kernel dispatch; `None` for any other event.
    fn dispatch_args(&self, event: &TrackEvent) -> Option<Args> {
        let interned = event.category_iids.iter().map(|&iid| self.categories.get(Some(iid), &[]));
        interned
            .chain(event.categories.iter().map(|inline| text(inline)))
            .find(|name| name == DISPATCH_CATEGORY)?;
        let args = event.annotations.iter().map(|each| {
            let number = each.double.or(each.int.map(|n| n as f64)).or(each.uint.map(|n| n as f64));
            let value = number
                .map_or_else(|| value_of(&self.strings.get(each.text_iid, &each.text)), MetricValue::Number);
            (self.annotation_names.get(each.name_iid, &each.name).into_owned(), value)
        });
        Some(args.collect())
    }
}

/// The tracks of a capture, each made once however often it is described.
#[derive(Default)]
struct Tracks {
    by_name: HashMap<(u32, Vec<u8>), Option<usize>>,
    /// The clock of each sample.
    clocks: Vec<Vec<ClockId>>,
    samples: usize,
}

impl Tracks {
    fn describe(&mut self, descriptor: &Descriptor, gpu: u32, capture: &mut Capture) -> TrackOfCounter {
        let groups = descriptor.groups.iter().filter(|group| group.id == COMPUTE_GROUP);
        let grouped: foldhash::HashSet<u32> =
            groups.flat_map(|group| group.counters.iter().copied()).collect();
        let tracks = descriptor.specs.iter().filter_map(|spec| {
            let is_compute = spec.groups.contains(&COMPUTE_GROUP) || grouped.contains(&spec.id);
            let is_rate = !spec.denominator_units.is_empty()
                || spec.numerator_units.iter().any(|&unit| units::is_level(unit));
            let add = || {
                capture.add_track(gpu, &text(&spec.name), is_compute, is_rate, spec.direction == LOOKS_AHEAD)
            };
            Some((spec.id, (*self.by_name.entry((gpu, spec.name.clone())).or_insert_with(add))?))
        });
        let tracks = tracks.collect();
        self.clocks.resize(capture.tracks.len(), Vec::new());
        tracks
    }
}

pub(super) struct Packets {
    capture: Capture,
    clocks: Clocks,
    sequences: HashMap<(u32, u32), Sequence>,
    tracks: Tracks,
    /// Counters that were described inline, whose ids hold for a whole machine.
    inline_counters: HashMap<u32, TrackOfCounter>,
    launch_clocks: Vec<ClockId>,
    /// For each track, its open slices, with the launch where the slice is one.
    open_slices: HashMap<u64, Vec<Option<usize>>>,
    /// GPUs are numbered on each machine; those of the others follow the first machine's.
    machines: indexmap::IndexSet<u32>,
}

/// More GPUs than a machine has.
const GPUS_PER_MACHINE: u32 = 100;

impl Packets {
    pub fn new(capture: Capture) -> Self {
        Self {
            capture,
            clocks: Clocks::default(),
            sequences: HashMap::default(),
            tracks: Tracks::default(),
            inline_counters: HashMap::default(),
            launch_clocks: Vec::new(),
            open_slices: HashMap::default(),
            machines: [0].into(),
        }
    }

    pub fn take(&mut self, packet: Packet) -> Result<()> {
        let key = (packet.machine, packet.sequence);
        let first_gpu = (self.machines.insert_full(packet.machine).0 as u32).saturating_mul(GPUS_PER_MACHINE);
        let sequence = self.sequences.entry(key).or_default();
        if packet.is_state_cleared || packet.sequence_flags & STATE_CLEARED != 0 {
            *sequence = Sequence::default();
        }
        sequence.default_clock = packet.defaults.map_or(sequence.default_clock, |defaults| defaults.clock);
        packet.interned.into_iter().for_each(|data| sequence.intern(data));
        packet.clock_snapshot.iter().for_each(|snapshot| self.clocks.add_snapshot(snapshot, packet.sequence));
        for (gpu, index) in packet.gpu_info.iter().flat_map(|info| &info.gpus).zip(first_gpu..=u32::MAX) {
            self.capture.describe_gpu(index, &text(&gpu.name), &text(&gpu.architecture));
        }
        let clock = packet.clock.or(sequence.default_clock);
        let (clock, ns) = self.clocks.read(clock, packet.sequence, packet.timestamp.unwrap_or(0));

        if let Some(event) = packet
            .stage
            .and_then(|event| sequence.compute_event(&event, first_gpu.saturating_add(event.gpu), ns))
        {
            self.capture.add_kernel(event)?;
        }
        packet.track_event.map_or(Ok(()), |event| self.take_slice(&event, key, ns))?;
        self.launch_clocks.resize(self.capture.profile.launches.len(), clock);
        packet.counters.map_or(Ok(()), |event| self.take_counters(&event, key, first_gpu, (clock, ns)))
    }

    pub fn has_kernels(&self) -> bool {
        self.capture.profile.launches.len() > 0
    }

    fn take_slice(&mut self, event: &TrackEvent, key: (u32, u32), ns: i64) -> Result<()> {
        let sequence = &self.sequences[&key];
        let open = self.open_slices.entry(event.track.unwrap_or(key.1.into())).or_default();
        if event.kind == SLICE_BEGIN {
            let name = sequence.event_names.get(event.name_iid, &event.name);
            open.push(
                sequence
                    .dispatch_args(event)
                    .map(|args| self.capture.add_dispatch(&name, ns, &args))
                    .transpose()?,
            );
        } else if let Some(launch) = open.pop_if(|_| event.kind == SLICE_END).flatten() {
            // The dispatch's own figure wins: rocprofv3 trims slices that would overlap.
            let launches = &mut self.capture.profile.launches;
            let span =
                launches.starts_ns[launch].and_then(|start| ns.checked_sub(start)).filter(|&ns| ns >= 0);
            launches.durations_ns[launch] = launches.durations_ns[launch].or(span);
        }
        Ok(())
    }

    fn take_counters(
        &mut self,
        event: &CounterEvent,
        key: (u32, u32),
        first_gpu: u32,
        (clock, ns): (ClockId, i64),
    ) -> Result<()> {
        let Self { capture, tracks, .. } = self;
        let sequence = self.sequences.entry(key).or_default();
        let track_of = if let Some(iid) = event.descriptor_iid {
            let Some((gpu, descriptor)) = sequence.descriptors.get(&iid) else { return Ok(()) };
            let gpu = first_gpu.saturating_add(gpu.unwrap_or(event.gpu));
            sequence.counters.entry((iid, gpu)).or_insert_with(|| tracks.describe(descriptor, gpu, capture))
        } else {
            let known = self.inline_counters.entry(key.0).or_default();
            let gpu = first_gpu.saturating_add(event.gpu);
            for (id, track) in
                event.descriptor.iter().flat_map(|descriptor| tracks.describe(descriptor, gpu, capture))
            {
                known.entry(id).or_insert(track);
            }
            known
        };
        for sample in &event.samples {
            let value = sample.double.or(sample.int.map(|n| n as f64)).filter(|value| value.is_finite());
            if let (Some(&track), Some(value)) = (track_of.get(&sample.counter), value) {
                capture.tracks[track].samples.push((ns, value));
                tracks.clocks[track].push(clock);
                tracks.samples += 1;
            }
        }
        SAMPLES.check(tracks.samples)
    }

    /// Snapshots may come after the packets that need them, so times are converted last.
    pub fn finish(mut self) -> Result<Profile> {
        let starts = self.capture.profile.launches.starts_ns.iter_mut().flatten().zip(&self.launch_clocks);
        let samples = self.capture.tracks.iter_mut().flat_map(|track| &mut track.samples).map(|(ns, _)| ns);
        for (ns, &clock) in starts.chain(samples.zip(self.tracks.clocks.iter().flatten())) {
            *ns = self.clocks.trace_ns(clock, *ns);
        }
        self.capture.finish()
    }
}
