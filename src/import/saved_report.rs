//! Our own JSON report. Each configuration becomes one record that stands for all its launches.
//! Every field that a release did not write is optional here.

use indexmap::IndexMap;
use serde::Deserialize;

use super::reader::Format;
use super::stored_gpu::StoredGpu;
use super::whole_json::{self, WholeJson};
use crate::json::SCHEMA_VERSION;
use crate::limits::{DEVICES, NAME_BYTES};
use crate::occupancy::OccupancyConfig;
use crate::profile::{
    Activity, Aggregate, Compiled, Gpu, Id, Launch, MetricValue, Profile, RegisterCount, Saved, Setup, Shape,
    SharedMemory, StaticEstimate, Warning, WarningCode,
};
use crate::text::counted;
use crate::{Error, ErrorCode, Result};

pub(super) const FORMAT: Format = whole_json::format::<Report>();

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Report {
    schema_version: u32,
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
    configurations: Vec<Configuration>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Configuration {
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

impl WholeJson for Report {
    const FORMAT: &str = "warplens-report";
    const DESCRIPTION: &str = "warplens report";
    const KEYS: &[&str] = &["recordCount", "firstLaunch"];

    fn fill(self, profile: &mut Profile) -> Result<()> {
        if self.schema_version > SCHEMA_VERSION {
            let message = format!(
                "This report has format version {}, and needs a later warplens.",
                self.schema_version
            );
            return Err(Error::new(ErrorCode::Malformed, message));
        }
        let Summary { format, source_format, kernel_count, launch_count, devices, warnings } = self.summary;
        DEVICES.check(devices.len())?;
        profile.gpus = devices.into_iter().map(|device| device.into_gpu(&profile.catalogue)).collect();
        let mut saved = Saved { format: source_format.unwrap_or(format), ..Saved::default() };
        let mut rows: Vec<_> = self
            .kernels
            .iter()
            .flat_map(|kernel| kernel.configurations.iter().map(move |it| (kernel, it)))
            .collect();
        // Ids, and the order of ties, stay as they were.
        rows.sort_by_key(|(_, configuration)| configuration.id);
        for (kernel, configuration) in rows {
            NAME_BYTES.check(kernel.raw_name.len())?;
            let setup = configuration.add_to(profile, &kernel.raw_name)?;
            saved.quartiles_of_setup.resize(profile.setups.len(), None);
            saved.quartiles_of_setup[setup.index()] = configuration.quartiles_ns;
            if profile.setups[setup].kernel.index() == saved.operators_of_kernel.len() {
                let operators = kernel.operators.iter().map(|name| profile.operators.intern(name));
                saved.operators_of_kernel.push(operators.collect());
            }
        }
        if let Some(Overview { gpus, operators }) = self.overview {
            let activities = gpus.into_iter().map(|gpu| gpu.activity);
            saved.activities =
                activities.filter(|it| it.device < profile.gpus.len() && it.span_ns > 0.0).collect();
            let total =
                |it: Operator| (profile.operators.intern(&it.name), it.launch_count, it.total_duration_ns);
            saved.operator_totals = operators.into_iter().map(total).collect();
        }
        // The analysis says those again that follow from the devices and shapes.
        use WarningCode::{AssumedDevice, NoLaunchShape, UnknownDevice};
        for warning in warnings
            .into_iter()
            .filter(|it| !matches!(it.code, UnknownDevice | AssumedDevice | NoLaunchShape))
        {
            profile.warnings.add(warning.code, warning.message, warning.count);
        }
        let lacking = kernel_count.saturating_sub(self.kernels.len()) as u64;
        let lacking_launches = launch_count.saturating_sub(profile.launches.count());
        let message = format!(
            "This report was saved with a filter or a limit, and lacks {} and {}.",
            counted(lacking, "kernel", "kernels"),
            counted(lacking_launches, "launch", "launches")
        );
        profile.warnings.add(WarningCode::Truncated, message, lacking.max(lacking_launches));
        profile.static_estimate = self.static_estimate.filter(|_| profile.setups.len() == 1);
        profile.saved = Some(saved);
        Ok(())
    }
}

impl Configuration {
    fn add_to(&self, profile: &mut Profile, raw_name: &str) -> Result<Id<Setup>> {
        let Some(gpu) = profile.gpus.get(self.device) else {
            return Err(Error::new(
                ErrorCode::Malformed,
                format!("This report names device {}, but does not list it.", self.device),
            ));
        };
        let (shape, gpu) = (self.shape(gpu), Id::new(self.device));
        let setup = profile.setups.intern(&Setup { kernel: profile.kernels.intern(raw_name), gpu, shape });
        if self.launch_count > 0 {
            let valid = |ns: Option<f64>| ns.filter(|ns| (0.0..4e18).contains(ns));
            let aggregate = Aggregate {
                count: self.launch_count,
                total_duration_ns: valid(self.total_duration_ns),
                min_duration_ns: valid(self.min_duration_ns),
                max_duration_ns: valid(self.max_duration_ns),
                std_dev_duration_ns: valid(self.std_dev_duration_ns),
            };
            let launch = profile.launches.push(Launch::standing_for(aggregate, setup))?;
            self.metrics.iter().flatten().for_each(|(id, value)| profile.metrics.set(launch, id, value));
        }
        Ok(setup)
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
        };
        let readings = RegisterCount::ALL.map(|register_count| Shape { register_count, ..shape.clone() });
        readings
            .into_iter()
            .find(|reading| reading.occupancy_config(gpu) == self.occupancy_config)
            .unwrap_or(shape)
    }
}
