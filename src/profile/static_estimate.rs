use serde::{Deserialize, Serialize};

/// What a tool made of a kernel's code, without compiling or running it. The arithmetic is that tool's, in 32 bits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StaticEstimate {
    /// Virtual ones, as declared.
    pub registers: u32,
    pub instructions: u32,
    pub occupancy_pct: Option<f32>,
    pub coalescing_pct: Option<f32>,
    pub remarks: Vec<Remark>,
}

/// A warning in the tool's own words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Remark {
    pub description: String,
    pub impact: String,
    pub suggestion: Option<String>,
}
