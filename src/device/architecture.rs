use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// The maker of a GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Vendor {
    /// NVIDIA, whose targets have names such as `sm_90`.
    Nvidia,
    /// AMD, whose targets have names such as `gfx942`.
    Amd,
    /// Intel, whose targets have names such as `xe-hpc`.
    Intel,
}

impl fmt::Display for Vendor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Nvidia => "NVIDIA",
            Self::Amd => "AMD",
            Self::Intel => "Intel",
        })
    }
}

/// A compilation target, such as `sm_90`, with the limits of one of its multiprocessors.
#[derive(Clone, Debug, PartialEq)]
pub struct Architecture {
    /// The target's name, in lower case.
    pub name: String,
    /// Where the limits come from.
    pub source: String,
    /// A caveat that every result for this architecture carries.
    pub note: Option<String>,
    pub(crate) hardware: Hardware,
    pub(super) declared: Declared,
}

/// What an architecture's row says besides its limits.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Declared {
    /// The architecture that it takes its capabilities from, unless it has built-in ones of its own.
    pub like: Option<String>,
    /// Changes to those capabilities.
    pub capabilities: IndexMap<String, DeclaredCapability>,
    /// The groups of Intel's catalogue that have these limits, besides a group of the architecture's own name.
    pub release_groups: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "expected true, false or a whole number")]
pub(super) enum DeclaredCapability {
    Flag(bool),
    Value(i32),
}

impl Architecture {
    /// The maker of the GPUs that have this architecture.
    pub fn vendor(&self) -> Vendor {
        match self.hardware {
            Hardware::Nvidia(_) => Vendor::Nvidia,
            Hardware::Amd(_) => Vendor::Amd,
            Hardware::Intel(_) => Vendor::Intel,
        }
    }

    pub(super) fn covers_release_group(&self, group: &str) -> bool {
        self.vendor() == Vendor::Intel
            && (self.name == group || self.declared.release_groups.iter().any(|own| own == group))
    }

    /// Clusters of blocks came with `sm_90`, as did the limit on barriers.
    pub(crate) fn has_clusters(&self) -> bool {
        matches!(&self.hardware, Hardware::Nvidia(sm) if sm.barrier_pool.is_some())
    }

    /// Whether two compute units pair up as a work-group processor, as on RDNA.
    pub(crate) fn has_wgp(&self) -> bool {
        matches!(&self.hardware, Hardware::Amd(amd) if amd.has_wgp)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "vendor", rename_all = "lowercase")]
pub(crate) enum Hardware {
    Nvidia(NvidiaHardware),
    Amd(AmdHardware),
    Intel(IntelHardware),
}

/// Limits of one streaming multiprocessor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct NvidiaHardware {
    pub max_warps: u32,
    pub max_blocks: u32,
    pub registers_per_block: u32,
    pub max_registers_per_thread: u32,
    /// The register file is split evenly among this many schedulers.
    pub partitions: u32,
    pub shared_memory_kib: u32,
    /// For a kernel that opted in to more than 48 KiB.
    pub max_block_shared_memory_kib: u32,
    /// What the driver takes for itself in every block.
    pub reserved_shared_memory_bytes: u32,
    pub shared_memory_granule_bytes: u32,
    pub barrier_pool: Option<u32>,
    /// The sizes that the pool can be carved to, ascending; empty where it is fixed.
    pub shared_memory_steps_kib: Vec<u32>,
}

/// Limits of one compute unit or, with `has_wgp`, one work-group processor, at the default wave size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct AmdHardware {
    pub wave_size: u32,
    pub max_waves_per_simd: u32,
    pub simds: u32,
    /// Registers per lane of one SIMD.
    pub vgpr_file: u32,
    pub vgpr_granule: u32,
    pub max_vgprs: u32,
    pub agprs: Agprs,
    /// Absent where every wave has scalar registers of its own.
    pub sgprs: Option<SgprFile>,
    pub barrier_slots: u32,
    pub lds_kib: u32,
    pub max_group_lds_kib: u32,
    pub lds_granule_bytes: u32,
    pub has_wgp: bool,
}

/// Where accumulation registers live.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Agprs {
    None,
    Separate,
    /// In one file with the VGPRs.
    Shared,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SgprFile {
    pub file: u32,
    pub granule: u32,
}

/// Limits of one Xe-core.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct IntelHardware {
    pub vector_engines: u32,
    /// Ascending by registers.
    pub register_modes: Vec<RegisterMode>,
    pub max_group_size: u32,
    pub sub_group_sizes: Vec<u32>,
    pub slm_kib: u32,
    /// The sizes that a work-group can be given, ascending.
    pub slm_steps_kib: Vec<u32>,
    pub barrier_slots: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RegisterMode {
    pub registers: u32,
    pub threads_per_engine: u32,
}
