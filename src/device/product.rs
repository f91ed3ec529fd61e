use serde::{Deserialize, Serialize};

use super::Peaks;

/// A GPU as sold. Figures are for the whole board at reference clocks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Product {
    /// The name that its driver reports.
    pub name: String,
    /// The name of its architecture, such as `sm_90`.
    pub arch: String,
    /// SMs, CUs or Xe-cores.
    pub units: u32,
    /// Set where the board appears to programs as several devices.
    pub dies: Option<u32>,
    /// The highest clock rate.
    pub boost_mhz: Option<f64>,
    /// The peak bandwidth of its memory.
    pub bandwidth_gb_per_second: Option<f64>,
    /// The peak single-precision rate.
    pub fp32_tflops: Option<f64>,
    /// The peak double-precision rate.
    pub fp64_tflops: Option<f64>,
    /// Dense, with FP32 accumulation.
    pub fp16_tensor_tflops: Option<f64>,
    /// Dense matrix rates for other data types.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub peaks: Option<Peaks>,
    /// Where the figures come from.
    pub source: Option<String>,
    /// A caveat about the figures.
    pub note: Option<String>,
}

impl Product {
    /// The units that one kernel can use.
    pub fn units_per_device(&self) -> u32 {
        self.units / self.dies.unwrap_or(1).max(1)
    }
}
