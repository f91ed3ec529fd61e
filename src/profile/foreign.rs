//! Figures that we keep only to reproduce another tool's output. No analysis reads them; `present::foreign` shows them.

use serde::{Deserialize, Serialize};

/// What a file holds in its own tool's terms.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Foreign {
    /// trueno-explain's judgement of the profile's only kernel.
    pub static_estimate: Option<StaticEstimate>,
    /// The rows of an RCP file, in the order of their launches. A saved report has no single launches, and so no rows.
    #[serde(skip)]
    pub occupancy_records: Vec<OccupancyRecord>,
}

/// What a tool made of a kernel's code, without compiling or running it. The arithmetic is that tool's, in 32 bits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StaticEstimate {
    /// The virtual registers that the code declares.
    pub registers: u32,
    /// The instructions in the kernel's text.
    pub instructions: u32,
    /// The tool's guess at the occupancy.
    pub occupancy_pct: Option<f32>,
    /// The tool's guess at how much of the global access is coalesced.
    pub coalescing_pct: Option<f32>,
    /// The tool's warnings.
    pub remarks: Vec<Remark>,
}

/// A warning in the tool's own words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Remark {
    /// What the tool found.
    pub description: String,
    /// What that may cost.
    pub impact: String,
    /// What the tool advises.
    pub suggestion: Option<String>,
}

/// One row of a CodeXL or RCP `.occupancy` file, as recorded. Sizes count work-items, and limits count per CU.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OccupancyRecord {
    /// Its index among all launches.
    pub launch: usize,
    /// The host thread that launched the kernel.
    pub thread_id: u64,
    /// The kernel's name.
    pub kernel_name: String,
    /// The GPU's name, such as `gfx900`.
    pub device_name: String,
    /// The CUs of the GPU.
    pub compute_units: u32,
    /// The wavefronts that a CU can hold.
    pub max_waves_per_compute_unit: u32,
    /// The work-groups that a CU can hold.
    pub max_work_groups_per_compute_unit: u32,
    /// The most VGPRs that a kernel may use.
    pub max_vgprs: u32,
    /// The most SGPRs that a kernel may use.
    pub max_sgprs: u32,
    /// The most LDS that a work-group may use.
    pub max_lds_bytes: u32,
    /// The VGPRs that the kernel uses.
    pub used_vgprs: u32,
    /// The SGPRs that the kernel uses.
    pub used_sgprs: u32,
    /// The LDS that a work-group uses.
    pub used_lds_bytes: u32,
    /// The work-items in a wavefront.
    pub wavefront_size: u32,
    /// The work-items in a work-group.
    pub work_group_size: u32,
    /// The wavefronts in a work-group.
    pub waves_per_work_group: u32,
    /// The largest work-group that the GPU allows.
    pub max_work_group_size: u32,
    /// The wavefronts in that largest work-group.
    pub max_waves_per_work_group: u32,
    /// The work-items of the whole launch.
    pub global_work_size: u64,
    /// The largest launch that the GPU allows.
    pub max_global_work_size: f64,
    /// The wavefronts that the VGPRs leave room for.
    pub waves_limited_by_vgprs: u32,
    /// The wavefronts that the SGPRs leave room for.
    pub waves_limited_by_sgprs: u32,
    /// The wavefronts that the LDS leaves room for.
    pub waves_limited_by_lds: u32,
    /// The wavefronts that the size of the work-group leaves room for.
    pub waves_limited_by_work_group: u32,
    /// `null` where the tool could not tell.
    pub occupancy_pct: Option<f64>,
    /// `null` in old files.
    pub graphics_ip_version: Option<u32>,
    /// The SIMDs in a CU.
    pub simds_per_compute_unit: u32,
    /// The 7 of gfx7: the IP version, or else what the device's name implies.
    pub generation: Option<u32>,
}
