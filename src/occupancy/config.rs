use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A number that may be left out (absent in JSON) or stated to be unknown (`null`).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Input {
    /// Left out, so the input's default applies if it has one.
    #[default]
    Absent,
    /// Stated to be unknown, which makes the result an upper bound if the input matters.
    Unknown,
    /// A stated value.
    Known(u32),
}

impl Input {
    /// The value, if one is stated.
    pub fn known(self) -> Option<u32> {
        match self {
            Self::Known(value) => Some(value),
            Self::Absent | Self::Unknown => None,
        }
    }

    fn is_absent(&self) -> bool {
        *self == Self::Absent
    }
}

impl From<Option<u32>> for Input {
    fn from(value: Option<u32>) -> Self {
        value.map_or(Self::Unknown, Self::Known)
    }
}

impl Serialize for Input {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.known().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Option::deserialize(deserializer).map(Self::from)
    }
}

/// A kernel and where it runs. Give `arch` or `device`, and `blockSize`. `null` means unknown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct OccupancyConfig {
    /// An architecture, such as `sm_90`, `gfx942` or `xe-hpc`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arch: Option<String>,
    /// A product or architecture name, which supplies `arch` and `units`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
    /// Threads per block.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block_size: Option<u32>,
    /// VGPRs without AGPRs on AMD; the GRF count (default 128) on Intel.
    #[serde(skip_serializing_if = "Input::is_absent")]
    #[cfg_attr(test, ts(as = "Option<u32>", optional = nullable))]
    pub registers_per_thread: Input,
    /// AMD: AGPRs per thread.
    #[serde(skip_serializing_if = "Input::is_absent")]
    #[cfg_attr(test, ts(as = "Option<u32>", optional = nullable))]
    pub accum_registers: Input,
    /// AMD: SGPRs per wave, VCC included.
    #[serde(skip_serializing_if = "Input::is_absent")]
    #[cfg_attr(test, ts(as = "Option<u32>", optional = nullable))]
    pub scalar_registers: Input,
    /// The static part, or all of it where the split is not known.
    #[serde(skip_serializing_if = "Input::is_absent")]
    #[cfg_attr(test, ts(as = "Option<u32>", optional = nullable))]
    pub shared_memory_bytes: Input,
    /// The shared memory that the launch asks for, on top of the static part.
    #[serde(skip_serializing_if = "Input::is_absent")]
    #[cfg_attr(test, ts(as = "Option<u32>", optional = nullable))]
    pub dynamic_shared_memory_bytes: Input,
    /// Default 1 on NVIDIA and 0 on Intel.
    #[serde(skip_serializing_if = "Input::is_absent")]
    #[cfg_attr(test, ts(as = "Option<u32>", optional = nullable))]
    pub barriers: Input,
    /// The wave size on AMD; the sub-group size on Intel.
    #[serde(skip_serializing_if = "Input::is_absent")]
    #[cfg_attr(test, ts(as = "Option<u32>", optional = nullable))]
    pub warp_size: Input,
    /// NVIDIA: the preferred shared-memory carve-out; -1 is no preference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub carveout_pct: Option<f64>,
    /// NVIDIA: the pool that the driver chose, to reproduce a recorded limit. Advice ignores it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub configured_shared_memory_bytes: Option<u32>,
    /// AMD RDNA: work-groups are placed on one CU rather than on a WGP.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cu_mode: Option<bool>,
    /// NVIDIA, from `sm_90`: the blocks of one cluster. 0 and 1 mean no clusters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster_size: Option<u32>,
    /// The clusters that fit on the GPU, as Nsight Compute or the driver reported it. It replaces our bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub active_clusters: Option<u32>,
    /// Blocks in the grid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grid_size: Option<u64>,
    /// The device's SMs, CUs or Xe-cores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub units: Option<u32>,
}
