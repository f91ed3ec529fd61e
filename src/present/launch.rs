use indexmap::IndexMap;
use serde::Serialize;

use super::corrections::occupancy_with_notes;
use super::run::{CallerFrame, caller_frames};
use crate::Result;
use crate::analysis::occupancy::THEORETICAL_OCCUPANCY;
use crate::analysis::{IndexedProfile, within};
use crate::occupancy::{Occupancy, OccupancyConfig};
use crate::profile::{
    Aggregate, Borrowed, Category, Compiled, Configuration, CounterQuality, MetricValue, Phase,
};

/// Where a kernel ran, with what sizes and resources, and the occupancy that follows.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LaunchShape {
    /// An index into the summary's `devices`.
    pub device: usize,
    /// In blocks.
    pub grid: Option<[u32; 3]>,
    /// In threads.
    pub block: Option<[u32; 3]>,
    /// As recorded; corrections go into `occupancy`.
    pub registers_per_thread: Option<u32>,
    /// AMD: the AGPRs of a work-item.
    pub accum_registers: Option<u32>,
    /// AMD: the SGPRs of a wavefront.
    pub scalar_registers: Option<u32>,
    /// Private memory: per work-item on AMD, per hardware thread on Intel.
    pub scratch_bytes: Option<u32>,
    /// Intel: per hardware thread.
    pub spill_bytes: Option<u32>,
    /// Static plus dynamic.
    pub shared_memory_bytes: Option<u32>,
    /// The part that the compiler fixes, where the profile has the split.
    pub static_shared_memory_bytes: Option<u32>,
    /// The part that the launch adds, where the profile has the split.
    pub dynamic_shared_memory_bytes: Option<u32>,
    /// Spills and more, from a compiled file or a compiler's log.
    pub compiled: Option<Compiled>,
    /// `null` without an architecture or a block size.
    pub occupancy: Option<Occupancy>,
    /// What `occupancy()` takes to give the same result.
    pub occupancy_config: Option<OccupancyConfig>,
    /// PyTorch's "est. achieved occupancy". It is no measurement, and is 0 above 48 KiB of shared memory.
    pub framework_estimate_pct: Option<u32>,
}

/// One launch, or one row of a tool's summary that stands for many.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Launch"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LaunchRecord {
    /// Its position in the profile, from 0.
    pub index: usize,
    /// The kernel's readable name.
    pub name: String,
    /// The file's own spelling of the name.
    pub raw_name: String,
    /// The name as the kernel table has it.
    pub short_name: String,
    /// The framework's operator that launched it.
    pub operator: Option<String>,
    /// The step that launched it.
    pub step: Option<String>,
    /// The part of the step that launched it.
    pub phase: Option<Phase>,
    /// Whether a graph launched it. It then has no operator or shapes of its own.
    pub is_from_graph: bool,
    /// The code that launched it, outermost first.
    pub call_path: Vec<CallerFrame>,
    /// The kind of work that its name tells.
    pub category: Category,
    /// The stream or queue that it ran on.
    pub stream: Option<u32>,
    /// From the start of the profile's first launch.
    pub start_ns: Option<f64>,
    /// The mean, where `aggregateOf` is set.
    pub duration_ns: Option<f64>,
    /// Set where this record stands for many launches.
    pub aggregate_of: Option<Aggregate>,
    /// Its GPU, sizes, resources and occupancy.
    #[serde(flatten)]
    pub shape: LaunchShape,
    /// A theoretical occupancy that the vendor's tool wrote.
    pub recorded_occupancy_pct: Option<f64>,
    /// What came from an attached profile.
    pub borrowed: Option<Borrowed>,
    /// Ids that start with `derived.` are computed from the others.
    pub metrics: IndexMap<String, MetricValue>,
    /// Set where counters were matched to the launch by time.
    pub counters: Option<CounterQuality>,
    /// Its slice on the timeline of the Perfetto UI that shows it.
    pub slice_id: Option<u32>,
}

impl LaunchRecord {
    pub(crate) fn of(profile: &IndexedProfile, index: usize) -> Result<LaunchRecord> {
        let launch = profile.launches.get(within("launch", index, profile.launches.len())?);
        let configuration = &profile.configurations[launch.configuration];
        let kernel = &profile.kernels[configuration.kernel];
        let call = profile.launches.calls.get(index).map(|call| profile.host.call(call));
        let origin = call.map(|call| &profile.host.origins[call.origin]);
        Ok(LaunchRecord {
            index,
            name: kernel.name.clone(),
            raw_name: kernel.raw_name.clone(),
            short_name: profile.short_name(launch.configuration.index()),
            operator: launch.operator.map(|id| profile.operators[id].clone()),
            step: call
                .and_then(|call| call.step)
                .map(|step| profile.host.names[profile.host.steps[step.index()].name].clone()),
            phase: origin.map(|origin| origin.phase),
            is_from_graph: origin.is_some_and(|origin| origin.is_graph),
            call_path: origin.map(|origin| caller_frames(profile, origin)).unwrap_or_default(),
            category: kernel.category,
            stream: launch.stream,
            start_ns: profile.groups.start_ns(profile, index),
            duration_ns: launch.duration_ns.map(|ns| ns as f64),
            aggregate_of: launch.aggregate_of,
            shape: LaunchShape { device: launch.gpu.index(), ..LaunchShape::of(profile, configuration) },
            recorded_occupancy_pct: profile.metrics.number(index, THEORETICAL_OCCUPANCY),
            counters: profile.launches.counter_qualities.get(index),
            slice_id: profile.launches.timeline_ids.get(index),
            borrowed: profile.launches.borrowed.get(index),
            metrics: profile.metrics.of(index).map(|(id, value)| (id.to_owned(), value)).collect(),
        })
    }
}

impl LaunchShape {
    pub(super) fn of(profile: &IndexedProfile, configuration: &Configuration) -> LaunchShape {
        let shape = &configuration.shape;
        LaunchShape {
            device: configuration.model.index(),
            grid: shape.grid,
            block: shape.block,
            registers_per_thread: shape.registers,
            accum_registers: shape.accum_registers,
            scalar_registers: shape.scalar_registers,
            scratch_bytes: shape.scratch_bytes,
            spill_bytes: shape.spill_bytes,
            shared_memory_bytes: shape.shared_memory.as_recorded(),
            static_shared_memory_bytes: shape.shared_memory.parts().0,
            compiled: shape.compiled,
            dynamic_shared_memory_bytes: shape.shared_memory.parts().1,
            occupancy: occupancy_with_notes(profile, configuration),
            occupancy_config: shape.occupancy_config(profile.model_of(configuration)),
            framework_estimate_pct: shape.framework_estimate_pct,
        }
    }
}
