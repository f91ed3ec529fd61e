use serde::{Deserialize, Serialize};

use super::{Compiled, Gpu, Id, Kernel, RegisterCount, Target};
use crate::occupancy::{Input, OccupancyConfig};

/// All that the launches of one kernel with one shape on one model of GPU have in common. A thousand ranks share it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Configuration {
    pub kernel: Id<Kernel>,
    /// The first of the profile's GPUs of that model.
    pub model: Id<Gpu>,
    pub shape: Shape,
}

/// Sizes and resources, as recorded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Shape {
    /// In blocks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grid: Option<[u32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block: Option<[u32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub registers: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accum_registers: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scalar_registers: Option<u32>,
    pub register_count: RegisterCount,
    /// Private memory: per work-item on AMD, per hardware thread on Intel.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scratch_bytes: Option<u32>,
    /// Intel: per hardware thread.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spill_bytes: Option<u32>,
    pub shared_memory: SharedMemory,
    /// How far the static and the dynamic part may be off, where a tool printed them rounded.
    pub shared_memory_rounding_bytes: [u32; 2],
    /// NVIDIA: the pool that the driver configured, only if a larger one contradicts the recorded occupancy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub binding_pool_bytes: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub barriers: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warp_size: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compiled: Option<Compiled>,
    /// Only a kernel in a compiled file has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Box<Target>>,
    /// AMD RDNA: it was compiled to run on one CU, and not on a WGP.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_cu_mode: bool,
    /// NVIDIA: the blocks of one cluster.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster_size: Option<u32>,
    /// NVIDIA: the clusters that fit on the GPU, as the driver reported it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub active_clusters: Option<u32>,
    /// PyTorch's "est. achieved occupancy": computed by the framework, never measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub framework_estimate_pct: Option<u32>,
}

/// Bytes per block, without the driver's share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum SharedMemory {
    #[default]
    Unknown,
    Total(u32),
    Split {
        fixed: Option<u32>,
        dynamic: Option<u32>,
    },
    /// The static part, which the tool gives as if it were all.
    StaticOnly(u32),
}

impl SharedMemory {
    pub fn total(self) -> Option<u32> {
        match self {
            Self::Unknown | Self::StaticOnly(_) => None,
            Self::Total(bytes) => Some(bytes),
            Self::Split { fixed, dynamic } => fixed?.checked_add(dynamic?),
        }
    }

    /// The figure that the tool itself shows for a launch.
    pub fn as_recorded(self) -> Option<u32> {
        if let Self::StaticOnly(bytes) = self { Some(bytes) } else { self.total() }
    }

    /// The static and the dynamic part.
    pub fn parts(self) -> (Option<u32>, Option<u32>) {
        match self {
            Self::Split { fixed, dynamic } => (fixed, dynamic),
            Self::StaticOnly(bytes) => (Some(bytes), None),
            Self::Unknown | Self::Total(_) => (None, None),
        }
    }

    /// The sum of the known parts.
    pub fn at_least(self) -> Option<u32> {
        let (fixed, dynamic) = self.parts();
        self.total().or(fixed).or(dynamic)
    }
}

fn volume(sizes: Option<[u32; 3]>) -> Option<u64> {
    sizes?
        .into_iter()
        .try_fold(1_u64, |volume, size| volume.checked_mul(size.into()))
        .filter(|&volume| volume > 0)
}

/// The multiple of the largest power of two within `distance`.
fn roundest_near(value: u32, distance: u32) -> u32 {
    let (least, most) = (value.saturating_sub(distance), value.saturating_add(distance));
    (0..u32::BITS).rev().map(|bits| most >> bits << bits).find(|&multiple| multiple >= least).unwrap_or(value)
}

impl Shape {
    pub fn grid_size(&self) -> Option<u64> {
        volume(self.grid)
    }

    pub fn block_size(&self) -> Option<u32> {
        volume(self.block)?.try_into().ok()
    }

    /// Undoes rounding: a printed 4,100 ± 5 bytes is most likely 4,096, and would take one allocation unit more.
    pub fn likely_shared_memory(&self) -> SharedMemory {
        let SharedMemory::Split { fixed, dynamic } = self.shared_memory else { return self.shared_memory };
        let [fixed_rounding, dynamic_rounding] = self.shared_memory_rounding_bytes;
        SharedMemory::Split {
            fixed: fixed.map(|bytes| roundest_near(bytes, fixed_rounding)),
            dynamic: dynamic.map(|bytes| roundest_near(bytes, dynamic_rounding)),
        }
    }

    /// A pool is whole KiB, whatever rounding made of it.
    pub fn pool_from_recorded(bytes: f64) -> u32 {
        ((bytes / 1024.0).round() * 1024.0) as u32
    }

    /// Some formats keep only the product of the axes.
    fn is_flat(&self) -> bool {
        [self.grid, self.block].into_iter().flatten().all(|[_, y, z]| y == 1 && z == 1)
    }

    /// Whether no size that both know differs.
    pub fn has_sizes_of(&self, other: &Self) -> bool {
        let is_flat = self.is_flat() || other.is_flat();
        let agree = |ours: Option<[u32; 3]>, theirs: Option<[u32; 3]>| {
            ours.is_none()
                || theirs.is_none()
                || ours == theirs
                || (is_flat && volume(ours) == volume(theirs))
        };
        agree(self.grid, other.grid) && agree(self.block, other.block)
    }

    /// Whether both could be the same launch of the same build.
    pub fn fits(&self, other: &Self) -> bool {
        self.has_sizes_of(other)
            && self.registers.zip(other.registers).is_none_or(|(ours, theirs)| ours == theirs)
    }

    /// Takes what it lacks from another record of the same launch.
    pub fn completed_by(&self, other: &Self) -> Self {
        let (sizes, other_sizes) =
            if self.is_flat() && !other.is_flat() { (other, self) } else { (self, other) };
        let has_more_registers =
            self.registers.is_none() || (self.accum_registers.is_none() && other.accum_registers.is_some());
        let registers = if has_more_registers { other } else { self };
        let has_more_memory = self.shared_memory.total().is_none() && other.shared_memory.total().is_some();
        let memory = if has_more_memory { other } else { self };
        Self {
            grid: sizes.grid.or(other_sizes.grid),
            block: sizes.block.or(other_sizes.block),
            registers: registers.registers,
            accum_registers: registers.accum_registers,
            scalar_registers: registers.scalar_registers,
            register_count: registers.register_count,
            scratch_bytes: self.scratch_bytes.or(other.scratch_bytes),
            spill_bytes: self.spill_bytes.or(other.spill_bytes),
            shared_memory: memory.shared_memory,
            shared_memory_rounding_bytes: memory.shared_memory_rounding_bytes,
            barriers: self.barriers.or(other.barriers),
            warp_size: self.warp_size.or(other.warp_size),
            cluster_size: self.cluster_size.or(other.cluster_size),
            active_clusters: self.active_clusters.or(other.active_clusters),
            ..self.clone()
        }
    }

    /// `None` without an architecture or a block size.
    pub fn occupancy_config(&self, gpu: &Gpu) -> Option<OccupancyConfig> {
        let architecture = gpu.architecture.as_ref()?;
        let registers = self.corrected_registers(architecture);
        let if_known = |value: Option<u32>| value.map_or(Input::Absent, Input::Known);
        let (shared_memory_bytes, dynamic_shared_memory_bytes) = match self.likely_shared_memory() {
            SharedMemory::Split { fixed, dynamic } => (fixed.into(), dynamic.into()),
            SharedMemory::StaticOnly(bytes) => (Some(bytes).into(), None.into()),
            whole => (whole.total().into(), Input::Absent),
        };
        Some(OccupancyConfig {
            arch: Some(architecture.name.clone()),
            block_size: Some(self.block_size()?),
            registers_per_thread: registers.vector,
            accum_registers: registers.accum,
            scalar_registers: registers.scalar,
            shared_memory_bytes,
            dynamic_shared_memory_bytes,
            configured_shared_memory_bytes: self.binding_pool_bytes,
            barriers: if_known(self.barriers),
            warp_size: if_known(self.warp_size),
            cu_mode: (self.is_cu_mode && architecture.has_wgp()).then_some(true),
            cluster_size: self.cluster_size,
            active_clusters: self.active_clusters,
            grid_size: self.grid_size(),
            units: gpu.units,
            ..OccupancyConfig::default()
        })
    }
}
