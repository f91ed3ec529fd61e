use serde::Serialize;

/// One row of a CodeXL or RCP `.occupancy` file, as recorded. Sizes count work-items, and limits count per CU.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OccupancyRecord {
    /// Its index among all launches.
    pub launch: usize,
    pub thread_id: u64,
    pub kernel_name: String,
    pub device_name: String,
    pub compute_units: u32,
    pub max_waves_per_compute_unit: u32,
    pub max_work_groups_per_compute_unit: u32,
    pub max_vgprs: u32,
    pub max_sgprs: u32,
    pub max_lds_bytes: u32,
    pub used_vgprs: u32,
    pub used_sgprs: u32,
    pub used_lds_bytes: u32,
    pub wavefront_size: u32,
    pub work_group_size: u32,
    pub waves_per_work_group: u32,
    pub max_work_group_size: u32,
    pub max_waves_per_work_group: u32,
    pub global_work_size: u64,
    pub max_global_work_size: f64,
    pub waves_limited_by_vgprs: u32,
    pub waves_limited_by_sgprs: u32,
    pub waves_limited_by_lds: u32,
    pub waves_limited_by_work_group: u32,
    /// `null` where the tool could not tell.
    pub occupancy_pct: Option<f64>,
    /// `null` in old files.
    pub graphics_ip_version: Option<u32>,
    pub simds_per_compute_unit: u32,
    /// The 7 of gfx7: the IP version, or else what the device's name implies.
    pub generation: Option<u32>,
}
