//! Kernels, GPUs and counters as either route finds them, and the profile that they make.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::counters::{Span, Track, overlapping};
use crate::Result;
use crate::device::{Catalogue, Vendor};
use crate::import::counter_rules::CounterRules;
use crate::import::rocprof::provenance;
use crate::limits::{DEVICES, NAME_BYTES};
use crate::profile::{
    CounterQuality, Execution, Gpu, Id, Launch, MetricValue, Profile, Provenance, RegisterCount, Shape,
    SharedMemory, WarningCode,
};

pub(super) type Args = Vec<(String, MetricValue)>;

/// A render stage of the compute category.
#[derive(Default)]
pub(super) struct ComputeEvent {
    pub name: String,
    pub arch: String,
    pub gpu: u32,
    pub start_ns: i64,
    pub duration_ns: Option<i64>,
    pub grid: [Option<u32>; 3],
    pub block: [Option<u32>; 3],
    pub args: Args,
}

pub(super) struct Capture {
    pub profile: Profile,
    pub tracks: Vec<Track>,
    rules: CounterRules,
    gpus: BTreeMap<u32, Id<Gpu>>,
    /// The name and architecture of each GPU that the trace describes.
    descriptions: foldhash::HashMap<u32, (String, String)>,
}

fn find<'a>(args: &'a Args, keys: &[&str]) -> Option<&'a MetricValue> {
    keys.iter().find_map(|key| Some(&args.iter().find(|(name, _)| name.eq_ignore_ascii_case(key))?.1))
}

fn whole<T: TryFrom<u64>>(args: &Args, keys: &[&str]) -> Option<T> {
    (find(args, keys)?.number().filter(|number| *number >= 0.0)? as u64).try_into().ok()
}

/// Older producers write every value as text.
pub(super) fn value_of(text: &str) -> MetricValue {
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .map_or_else(|| MetricValue::Text(text.into()), MetricValue::Number)
}

impl Capture {
    pub fn new(catalogue: Arc<Catalogue>, rules: CounterRules) -> Self {
        let (gpus, descriptions) = (BTreeMap::new(), Default::default());
        Self {
            profile: Profile::new(Provenance::new("perfetto", "perfetto", Execution::Normal), catalogue),
            tracks: Vec::new(),
            rules,
            gpus,
            descriptions,
        }
    }

    pub fn describe_gpu(&mut self, gpu: u32, name: &str, architecture: &str) {
        self.descriptions.insert(gpu, (name.to_owned(), architecture.to_owned()));
    }

    /// Returns the track's position, unless the counter is neither about compute nor wanted by a section.
    pub fn add_track(
        &mut self,
        gpu: u32,
        name: &str,
        is_compute: bool,
        is_rate: bool,
        looks_ahead: bool,
    ) -> Option<usize> {
        (is_compute || self.rules.wants(name)).then(|| {
            let is_mean = self.rules.is_mean(name, is_rate);
            self.tracks.push(Track { gpu, name: name.to_owned(), is_mean, looks_ahead, samples: Vec::new() });
            self.tracks.len() - 1
        })
    }

    /// Returns the launch's index.
    pub fn add_kernel(&mut self, event: ComputeEvent) -> Result<usize> {
        let args = &event.args;
        let sizes = |axes: [Option<u32>; 3], flat_key| match axes {
            [None, None, None] => Some([whole(args, &[flat_key])?, 1, 1]),
            axes => Some(axes.map(|size| size.unwrap_or(1))),
        };
        let (fixed, dynamic) = (whole(args, &["shared_mem_static"]), whole(args, &["shared_mem_dynamic"]));
        let shape = Shape {
            grid: sizes(event.grid, "grid_size").filter(|axes| !axes.contains(&0)),
            block: sizes(event.block, "workgroup_size").filter(|axes| !axes.contains(&0)),
            registers: whole(args, &["registers_per_thread"]),
            shared_memory: SharedMemory::Split { fixed, dynamic },
            barriers: whole(args, &["barriers_per_block"]),
            ..Shape::default()
        };
        let unfinished = self.new_launch(&event.name, event.gpu, shape)?;
        let gpu = unfinished.gpu.index();
        if self.profile.gpus[gpu].architecture.is_none() && !event.arch.is_empty() {
            self.profile.gpus[gpu].describe(&self.profile.catalogue, "", &event.arch);
        }
        let (start_ns, duration_ns, stream) =
            (Some(event.start_ns), event.duration_ns, whole(args, &["stream"]));
        let index = self.profile.launches.push(Launch { start_ns, duration_ns, stream, ..unfinished })?;
        args.iter().for_each(|(id, value)| self.profile.metrics.set(index, id, value));
        self.profile.metrics.check().map(|()| index)
    }

    /// A kernel of rocprofv3, whose sizes are flat and whose grid counts work-items. Returns the launch's index.
    pub fn add_dispatch(&mut self, name: &str, start_ns: i64, args: &Args) -> Result<usize> {
        self.profile.provenance = provenance::V3_PERFETTO;
        let block = whole::<u32>(args, &["workgroup_size"]).filter(|&size| size > 0);
        let groups =
            whole::<u64>(args, &["grid_size"]).zip(block).map(|(items, size)| items.div_ceil(size.into()));
        let lds = whole(args, &["LDS_Block_Size", "group_segment_size"]);
        let shape = Shape {
            grid: groups.and_then(|groups| Some([groups.try_into().ok()?, 1, 1])),
            block: block.map(|size| [size, 1, 1]),
            registers: whole(args, &["VGPR_Count"]),
            accum_registers: whole(args, &["Accum_VGPR_Count"]),
            scalar_registers: whole(args, &["SGPR_Count"]),
            register_count: RegisterCount::Allocated,
            scratch_bytes: whole(args, &["Scratch_Size", "private_segment_size"]),
            shared_memory: lds.map_or(SharedMemory::Unknown, SharedMemory::Total),
            ..Shape::default()
        };
        let agent = match find(args, &["agent"]) {
            Some(MetricValue::Text(text)) => {
                text.trim_start_matches(|c: char| !c.is_ascii_digit()).parse().ok()
            }
            _ => whole(args, &["agent"]),
        };
        let unfinished = self.new_launch(name, agent.unwrap_or(0), shape)?;
        self.profile.gpus[unfinished.gpu.index()].vendor = Some(Vendor::Amd);
        self.profile.launches.push(Launch {
            start_ns: Some(start_ns),
            duration_ns: whole(args, &["delta_ns"]),
            stream: whole(args, &["stream_ID", "queue"]),
            correlation: whole(args, &["corr_id"]),
            ..unfinished
        })
    }

    fn new_launch(&mut self, name: &str, gpu: u32, shape: Shape) -> Result<Launch> {
        NAME_BYTES.check(name.len())?;
        DEVICES.check(self.gpus.len())?;
        let gpu = *self
            .gpus
            .entry(gpu)
            .or_insert_with(|| self.profile.add_gpu(Gpu { index: Some(gpu), ..Gpu::default() }));
        let kernel = self.profile.kernels.intern(name);
        Ok(self.profile.new_launch(kernel, gpu, shape))
    }

    pub fn finish(self) -> Result<Profile> {
        let Self { mut profile, tracks, gpus, descriptions, .. } = self;
        profile.judge_register_counts();
        let mut spans = vec![Vec::new(); profile.gpus.len()];
        for launch in 0..profile.launches.len() {
            if let (Some(start), Some(ns)) =
                (profile.launches.starts_ns[launch], profile.launches.durations_ns[launch])
            {
                spans[profile.launches.gpus[launch].index()].push(Span {
                    launch,
                    start,
                    end: start.saturating_add(ns),
                });
            }
        }
        spans.iter_mut().for_each(|spans| spans.sort_by_key(|span| span.end));

        let mut qualities = vec![None::<CounterQuality>; profile.launches.len()];
        for track in tracks {
            let Some(gpu) = gpus.get(&track.gpu) else { continue };
            let name = track.name.clone();
            let matches = track.match_to(&spans[gpu.index()]);
            let mut id = None;
            for (launch, value) in matches.values {
                let id = *id.get_or_insert_with(|| profile.metrics.intern(&name));
                profile.metrics.set_interned(launch, id, &MetricValue::Number(value));
                qualities[launch].get_or_insert_default().is_sampled |= matches.is_sampled;
            }
            profile.metrics.check()?;
        }
        for launch in spans.iter().flat_map(|spans| overlapping(spans)) {
            qualities[launch].iter_mut().for_each(|quality| quality.is_shared = true);
        }
        profile.launches.counter_qualities = qualities.into_iter().collect();

        for (index, gpu) in gpus {
            if let Some((name, architecture)) = descriptions.get(&index) {
                profile.gpus[gpu.index()].describe(&profile.catalogue, name, architecture);
            }
        }
        if profile.launches.len() == 0 {
            let message = "This Perfetto trace has no GPU compute kernels. Record the gpu.renderstages data source, \
                or run rocprofv3 --kernel-trace --output-format pftrace.";
            profile.warnings.add(WarningCode::NoKernels, message, 1);
        }
        profile.share_configurations();
        Ok(profile)
    }
}
