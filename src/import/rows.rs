use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::Result;
use crate::device::Catalogue;
use crate::limits::{DEVICES, NAME_BYTES};
use crate::profile::{Execution, Gpu, Launch, MetricValue, Profile, Provenance, Shape, SharedMemory};

/// Launches that another program has already read, as plain data.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct LaunchRows {
    /// The GPU, by product or architecture. Without it, the user picks one.
    pub device: Option<String>,
    /// One row for each launch.
    pub launches: Vec<LaunchRow>,
}

/// Leave out what is unknown.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct LaunchRow {
    /// The kernel's name, mangled or not.
    pub name: String,
    /// The framework's operator that launched it, such as `aten::mm`.
    pub operator: Option<String>,
    /// The GPU's number.
    pub gpu: Option<u32>,
    /// The stream or queue that it ran in.
    pub stream: Option<u32>,
    /// When it started, on a clock that all rows share.
    pub start_ns: Option<f64>,
    /// How long it ran.
    pub duration_ns: Option<f64>,
    /// In blocks.
    pub grid: Option<[u32; 3]>,
    /// In threads.
    pub block: Option<[u32; 3]>,
    /// As the tool recorded them.
    pub registers_per_thread: Option<u32>,
    /// Static plus dynamic.
    pub shared_memory_bytes: Option<u32>,
    /// In base units.
    pub metrics: Option<IndexMap<String, MetricValue>>,
}

impl LaunchRows {
    /// Checks the rows, and looks up their GPU in `catalogue`.
    pub fn into_profile(self, catalogue: Arc<Catalogue>) -> Result<Profile> {
        let mut profile = Profile::new(Provenance::new("rows", "rows", Execution::Normal), catalogue);
        for row in self.launches {
            NAME_BYTES.check(row.name.len())?;
            let shape = Shape {
                grid: row.grid,
                block: row.block,
                registers: row.registers_per_thread,
                shared_memory: row.shared_memory_bytes.map_or(SharedMemory::Unknown, SharedMemory::Total),
                ..Shape::default()
            };
            let gpu = profile.add_gpu(Gpu { index: row.gpu, ..Gpu::default() });
            DEVICES.check(profile.gpus.len())?;
            let kernel_id = profile.kernels.intern(&row.name);
            let unfinished = profile.new_launch(kernel_id, gpu, shape);
            let index = profile.launches.push(Launch {
                start_ns: row.start_ns.map(|ns| ns.round() as i64),
                duration_ns: row.duration_ns.filter(|&ns| ns >= 0.0).map(|ns| ns.round() as i64),
                stream: row.stream,
                operator: row.operator.map(|name| profile.operators.intern(&name)),
                ..unfinished
            })?;
            row.metrics.iter().flatten().for_each(|(id, value)| profile.metrics.set(index, id, value));
            profile.metrics.check()?;
        }
        profile.share_configurations();
        if let Some(name) = self.device {
            let (architecture, product) = profile.catalogue.resolve(&name)?;
            let name = product.map_or("", |product| &product.name);
            profile
                .gpus
                .iter_mut()
                .for_each(|gpu| gpu.describe(&profile.catalogue, name, &architecture.name));
        }
        Ok(profile)
    }
}
