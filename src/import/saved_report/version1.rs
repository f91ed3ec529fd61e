//! Migrates reports of format version 1, which stored only what they showed: a row for each configuration on each GPU.
//! Every field that some reports of that version lack is optional here.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::limits::{DEVICES, NAME_BYTES};
use crate::occupancy::OccupancyConfig;
use crate::profile::{
    Activity, Aggregate, Compiled, Digest, Execution, Gpu, Id, MetricValue, Profile, RegisterCount,
    RunSummary, Shape, SharedMemory, StaticEstimate, StoredGpu, Tally, Warning, WarningCode,
};
use crate::{Error, ErrorCode, Result};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Report {
    summary: Summary,
    overview: Option<Overview>,
    static_estimate: Option<StaticEstimate>,
    kernels: Vec<Kernel>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Summary {
    format: String,
    /// Set in a report of a report.
    source_format: Option<String>,
    kernel_count: usize,
    launch_count: u64,
    devices: Vec<StoredGpu>,
    warnings: Vec<Warning>,
}

#[derive(Deserialize)]
struct Overview {
    gpus: Vec<GpuTime>,
    operators: Vec<Operator>,
}

#[derive(Deserialize)]
struct GpuTime {
    activity: Activity,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Operator {
    name: String,
    launch_count: u64,
    total_duration_ns: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Kernel {
    raw_name: String,
    operators: Vec<String>,
    configurations: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    id: u64,
    launch_count: u32,
    total_duration_ns: Option<f64>,
    min_duration_ns: Option<f64>,
    max_duration_ns: Option<f64>,
    std_dev_duration_ns: Option<f64>,
    quartiles_ns: Option<[f64; 3]>,
    device: usize,
    grid: Option<[u32; 3]>,
    block: Option<[u32; 3]>,
    registers_per_thread: Option<u32>,
    accum_registers: Option<u32>,
    scalar_registers: Option<u32>,
    scratch_bytes: Option<u32>,
    spill_bytes: Option<u32>,
    shared_memory_bytes: Option<u32>,
    static_shared_memory_bytes: Option<u32>,
    dynamic_shared_memory_bytes: Option<u32>,
    compiled: Option<Compiled>,
    occupancy_config: Option<OccupancyConfig>,
    framework_estimate_pct: Option<u32>,
    metrics: Option<IndexMap<String, MetricValue>>,
}

impl Report {
    pub fn migrate(self, profile: &mut Profile) -> Result<()> {
        let Summary { format, source_format, kernel_count, launch_count, devices, warnings } = self.summary;
        DEVICES.check(devices.len())?;
        profile.gpus = devices.into_iter().map(|device| device.into_gpu(&profile.catalogue)).collect();
        describe_source(profile, source_format.unwrap_or(format));
        let mut summary = RunSummary::default();
        let mut rows: Vec<_> = self
            .kernels
            .iter()
            .flat_map(|kernel| kernel.configurations.iter().map(move |row| (kernel, row)))
            .collect();
        // In this order, ids and the order of ties stay as they were.
        rows.sort_by_key(|(_, row)| row.id);
        for (kernel, row) in rows {
            NAME_BYTES.check(kernel.raw_name.len())?;
            row.add_to(profile, &mut summary, &kernel.raw_name)?;
        }
        for kernel in &self.kernels {
            let operators = kernel.operators.iter().map(|name| profile.operators.intern(name)).collect();
            summary
                .operators_of_kernels
                .extend(profile.kernels.find(&kernel.raw_name).map(|id| (id, operators)));
        }
        if let Some(Overview { gpus, operators }) = self.overview {
            let activities = gpus.into_iter().map(|gpu| gpu.activity);
            summary.activities =
                activities.filter(|it| it.device < profile.gpus.len() && it.span_ns > 0.0).collect();
            for Operator { name, launch_count, total_duration_ns } in operators {
                let tally = Tally { count: launch_count, ns: total_duration_ns };
                summary.operators.push((profile.operators.intern(&name), tally));
            }
        }
        // These follow from the GPUs and shapes, and are worked out again whenever a profile is shown.
        use WarningCode::{AssumedDevice, NoLaunchShape, UnknownDevice};
        for it in warnings
            .into_iter()
            .filter(|it| !matches!(it.code, UnknownDevice | AssumedDevice | NoLaunchShape))
        {
            profile.warnings.add(it.code, it.message, it.count);
        }
        let lacking_kernels = kernel_count.saturating_sub(self.kernels.len()) as u64;
        profile
            .warnings
            .add_partial_report(lacking_kernels, launch_count.saturating_sub(profile.launches.count()));
        profile.foreign.static_estimate = self.static_estimate.filter(|_| profile.configurations.len() == 1);
        profile.summary = Some(summary);
        Ok(())
    }
}

/// Version 1 stored only the name of the format. These are the formats that it knew.
fn describe_source(profile: &mut Profile, format: String) {
    let tool =
        if format == "rocpd-sqlite" { "rocprofv3" } else { format.split('-').next().unwrap_or_default() };
    profile.provenance.execution = match tool {
        "ncu" => Execution::Serialised,
        "ptxas" | "amdgpu" => Execution::CompiledOnly,
        "trueno" => Execution::NotCompiled,
        _ => Execution::Normal,
    };
    profile.provenance.tool = tool.to_owned().into();
    profile.provenance.saved_from = Some(format);
}

impl Row {
    fn add_to(&self, profile: &mut Profile, summary: &mut RunSummary, raw_name: &str) -> Result<()> {
        let Some(gpu) = profile.gpus.get(self.device) else {
            let message = format!("This report names device {}, but does not list it.", self.device);
            return Err(Error::new(ErrorCode::Malformed, message));
        };
        let (shape, gpu) = (self.shape(gpu), Id::new(self.device));
        let kernel = profile.kernels.intern(raw_name);
        let unfinished = profile.new_launch(kernel, gpu, shape);
        if self.launch_count == 0 {
            return Ok(());
        }
        let times_ns =
            [self.total_duration_ns, self.min_duration_ns, self.max_duration_ns, self.std_dev_duration_ns];
        let aggregate = Aggregate::of_stored(self.launch_count, times_ns);
        let launch = profile.launches.push(unfinished.standing_for(aggregate))?;
        self.metrics.iter().flatten().for_each(|(id, value)| profile.metrics.set(launch, id, value));
        let launch_count = self.launch_count.into();
        summary
            .gpus
            .push((gpu, Tally { count: launch_count, ns: aggregate.total_duration_ns.unwrap_or(0.0) }));
        summary.digests.push(Digest {
            launch,
            launch_count,
            gpu_count: 1,
            median_ns: aggregate.mean_duration_ns().map(|ns| ns as f64),
            quartiles_ns: self.quartiles_ns,
            ..Digest::default()
        });
        Ok(())
    }

    /// The recorded figures, with whatever reading of them gives the saved inputs to occupancy.
    fn shape(&self, gpu: &Gpu) -> Shape {
        let config = self.occupancy_config.clone().unwrap_or_default();
        let (fixed, dynamic) = (self.static_shared_memory_bytes, self.dynamic_shared_memory_bytes);
        let likely = [(fixed, config.shared_memory_bytes), (dynamic, config.dynamic_shared_memory_bytes)];
        let shape = Shape {
            grid: self.grid,
            block: self.block,
            registers: self.registers_per_thread,
            accum_registers: self.accum_registers,
            scalar_registers: self.scalar_registers,
            scratch_bytes: self.scratch_bytes,
            spill_bytes: self.spill_bytes,
            shared_memory: match fixed.or(dynamic) {
                Some(_) => SharedMemory::Split { fixed, dynamic },
                None => self.shared_memory_bytes.map_or(SharedMemory::Unknown, SharedMemory::Total),
            },
            shared_memory_rounding_bytes: likely
                .map(|(printed, likely)| printed.zip(likely.known()).map_or(0, |(a, b)| a.abs_diff(b))),
            binding_pool_bytes: config.configured_shared_memory_bytes,
            barriers: config.barriers.known(),
            warp_size: config.warp_size.known(),
            compiled: self.compiled,
            framework_estimate_pct: self.framework_estimate_pct,
            register_count: RegisterCount::Used,
            ..Shape::default()
        };
        let readings = RegisterCount::ALL.map(|register_count| Shape { register_count, ..shape.clone() });
        readings
            .into_iter()
            .find(|reading| reading.occupancy_config(gpu) == self.occupancy_config)
            .unwrap_or(shape)
    }
}
