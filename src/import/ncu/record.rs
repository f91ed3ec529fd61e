//! One profiled launch, and how its metrics make a shape and a GPU.

use std::sync::Arc;

use crate::Result;
use crate::device::{Catalogue, Terminology};
use crate::import::nvidia::{RecordedGpu, axes};
use crate::limits::{DEVICES, NAME_BYTES, NCU_METRIC_VALUES};
use crate::occupancy::Calculator;
use crate::profile::{
    Aggregate, Execution, Gpu, Id, Launch, MetricValue, Profile, Provenance, Shape, SharedMemory, WarningCode,
};
use crate::text::counted;

pub(super) const DURATION: &str = "gpu__time_duration.sum";
pub(super) const SHARED_MEMORY_PARTS: [&str; 2] =
    ["launch__shared_mem_per_block_static", "launch__shared_mem_per_block_dynamic"];
const UNNAMED: &str = "(unnamed kernel)";

/// What is known of a launch apart from its metrics.
#[derive(Default)]
pub(super) struct Record {
    pub name: Option<String>,
    pub grid: Option<[u32; 3]>,
    pub block: Option<[u32; 3]>,
    pub stream: Option<u32>,
    pub device: RecordedGpu,
    /// Set in a summary, whose metrics are means.
    pub invocations: Option<u32>,
    pub duration_range_ns: [Option<f64>; 2],
    pub shared_memory_rounding_bytes: [u32; 2],
}

/// Lists of other metrics' ids, and the sums of what-if curves, measure nothing.
pub(super) fn is_measurement(id: &str) -> bool {
    !["breakdown:", "group:", "launch__occupancy_per_"].iter().any(|prefix| id.starts_with(prefix))
}

pub(super) struct Builder {
    pub profile: Profile,
    devices: Vec<(RecordedGpu, Id<Gpu>)>,
    values: usize,
    untimed_launches: u64,
}

impl Builder {
    pub fn new(format: &'static str, catalogue: Arc<Catalogue>) -> Self {
        let provenance = Provenance::new(format, "ncu", Execution::Serialised);
        Self {
            profile: Profile::new(provenance, catalogue),
            devices: Vec::new(),
            values: 0,
            untimed_launches: 0,
        }
    }

    /// Sets a metric of the launch that `add` will add next.
    pub fn set(&mut self, id: &str, value: &MetricValue) -> Result<()> {
        self.values += 1;
        NCU_METRIC_VALUES.check(self.values)?;
        self.profile.metrics.set(self.profile.launches.len(), id, value);
        self.profile.metrics.check()
    }

    pub fn add_to(&mut self, id: &str, amount: f64) -> Result<()> {
        self.set(id, &MetricValue::Number(self.number(id).unwrap_or(0.0) + amount))
    }

    pub fn add(&mut self, record: Record) -> Result<()> {
        let name = record.name.as_deref().unwrap_or(UNNAMED);
        NAME_BYTES.check(name.len())?;
        let gpu = self.gpu(&record.device)?;
        let shape = self.with_binding_pool(self.shape(&record), &self.profile.gpus[gpu.index()]);
        let kernel_id = self.profile.kernels.intern(name);
        let unfinished = self.profile.new_launch(kernel_id, gpu, shape);
        let duration_ns = self.number(DURATION).filter(|ns| (0.0..4e18).contains(ns));
        let [min_duration_ns, max_duration_ns] = record.duration_range_ns;
        let aggregate_of = record.invocations.filter(|&count| count > 1).map(|count| {
            let total_duration_ns = duration_ns.map(|mean| mean * f64::from(count));
            Aggregate {
                count,
                total_duration_ns,
                min_duration_ns,
                max_duration_ns,
                std_dev_duration_ns: None,
            }
        });
        if duration_ns.is_none() {
            self.untimed_launches += aggregate_of.map_or(1, |aggregate| u64::from(aggregate.count));
        }
        let launch = Launch {
            duration_ns: duration_ns.map(|ns| ns.round() as i64),
            stream: record.stream.or(self.count("launch__stream_id")),
            aggregate_of,
            ..unfinished
        };
        self.profile.launches.push(launch).map(drop)
    }

    pub fn finish(mut self) -> Profile {
        let message = format!(
            "{} no duration. Record with the section SpeedOfLight or the metric {DURATION}.",
            counted(self.untimed_launches, "launch has", "launches have")
        );
        self.profile.warnings.add(WarningCode::NoDuration, message, self.untimed_launches);
        let message =
            "Nsight Compute profiled no kernel here. Check its --kernel-name and --launch-skip filters.";
        self.profile.warnings.add(
            WarningCode::NoKernels,
            message,
            u64::from(self.profile.launches.len() == 0),
        );
        self.profile
    }

    fn number(&self, id: &str) -> Option<f64> {
        self.profile.metrics.number(self.profile.launches.len(), id)
    }

    fn count(&self, id: &str) -> Option<u32> {
        let fits = |number: &f64| (0.0..=f64::from(u32::MAX)).contains(number);
        self.number(id).filter(fits).map(|number| number.round() as u32)
    }

    fn shape(&self, record: &Record) -> Shape {
        let sizes = |what: &str, stated: Option<[u32; 3]>| {
            let by_axis = axes(["x", "y", "z"].map(|axis| self.count(&format!("launch__{what}_dim_{axis}"))));
            // Old details pages have only the product.
            let flat = axes([self.count(&format!("launch__{what}_size")), Some(1), Some(1)]);
            by_axis.or(stated).or(flat)
        };
        let [fixed, dynamic] = SHARED_MEMORY_PARTS.map(|id| self.count(id));
        let cluster_size = self.count("launch__cluster_size").filter(|&size| size > 1);
        let mut shape = Shape {
            grid: sizes("grid", record.grid),
            block: sizes("block", record.block),
            registers: self.count("launch__registers_per_thread"),
            shared_memory: fixed
                .or(dynamic)
                .map_or(SharedMemory::Unknown, |_| SharedMemory::Split { fixed, dynamic }),
            shared_memory_rounding_bytes: record.shared_memory_rounding_bytes,
            barriers: self.count("launch__barrier_count"),
            cluster_size,
            active_clusters: cluster_size
                .and(self.count("launch__cluster_max_active"))
                .filter(|&count| count > 0),
            ..Shape::default()
        };
        // The oldest reports count the grid in threads.
        let blocks = self.number("launch__grid_size");
        let threads = blocks.zip(shape.block_size()).map(|(blocks, size)| blocks * f64::from(size));
        if threads.is_some() && threads == shape.grid_size().map(|size| size as f64) {
            shape.grid = shape
                .grid
                .zip(shape.block)
                .map(|(grid, block)| [0, 1, 2].map(|i| grid[i].div_ceil(block[i])));
        }
        shape
    }

    /// The driver sizes the pool to suit the kernel, so it counts only where the recorded occupancy shows that it binds.
    fn with_binding_pool(&self, shape: Shape, gpu: &Gpu) -> Shape {
        let recorded = self.number("sm__maximum_warps_per_active_cycle_pct");
        let agrees = |shape: &Shape| {
            let calculator = Calculator::on(gpu.architecture.clone()?, &shape.occupancy_config(gpu)?).ok()?;
            let ours = calculator.occupancy(Terminology::of_vendor(calculator.vendor())).occupancy_pct;
            Some((ours - recorded?).abs() < 0.01)
        };
        let pool_bytes = self.number("launch__shared_mem_config_size").map(Shape::pool_from_recorded);
        let configured = Shape { binding_pool_bytes: pool_bytes, ..shape.clone() };
        if agrees(&shape) == Some(false) && agrees(&configured) == Some(true) { configured } else { shape }
    }

    fn gpu(&mut self, stated: &RecordedGpu) -> Result<Id<Gpu>> {
        let attribute = |name: &str| self.count(&format!("device__attribute_{name}"));
        let name =
            match self.profile.metrics.get(self.profile.launches.len(), "device__attribute_display_name") {
                Some(MetricValue::Text(name)) => Some(name),
                _ => stated.name.clone(),
            };
        let capability = attribute("compute_capability_major").zip(attribute("compute_capability_minor"));
        let device = RecordedGpu {
            index: stated.index.or(self.count("launch__device_id")).or(attribute("device_index")),
            name,
            capability: capability.or(stated.capability),
            sm_count: attribute("multiprocessor_count").or(self.count("launch__sm_count")),
        };
        // A launch with fewer sections says less about the same GPU.
        let is_same = |known: &RecordedGpu| {
            known.index == device.index
                && device.capability.is_none_or(|_| device.capability == known.capability)
                && (device.name.is_none() || device.name == known.name)
        };
        if let Some((_, id)) = self.devices.iter().find(|(known, _)| is_same(known)) {
            return Ok(*id);
        }
        DEVICES.check(self.devices.len() + 1)?;
        let id = self.profile.add_gpu(device.gpu(&self.profile.catalogue));
        self.devices.push((device, id));
        Ok(id)
    }
}
