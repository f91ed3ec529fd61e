use serde::{Deserialize, Serialize};

/// A GPU as sold. Figures are for the whole board at reference clocks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Product {
    pub name: String,
    pub arch: String,
    /// SMs, CUs or Xe-cores.
    pub units: u32,
    /// Set where the board appears to programs as several devices.
    pub dies: Option<u32>,
    pub boost_mhz: Option<f64>,
    pub bandwidth_gb_per_second: Option<f64>,
    pub fp32_tflops: Option<f64>,
    pub fp64_tflops: Option<f64>,
    /// Dense, with FP32 accumulation.
    pub fp16_tensor_tflops: Option<f64>,
    pub source: Option<String>,
    pub note: Option<String>,
}

impl Product {
    /// The units that one kernel can use.
    pub fn units_per_device(&self) -> u32 {
        self.units / self.dies.unwrap_or(1).max(1)
    }
}
