//! The most arithmetic that a product can do, by data type.

use serde::{Deserialize, Serialize};

use super::Product;

/// A type of number that a GPU has its own peak rate for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DataType {
    /// Double precision.
    Fp64,
    /// Single precision.
    Fp32,
    /// Single precision, multiplied with 10 bits of mantissa on the tensor cores.
    Tf32,
    /// Half precision.
    Fp16,
    /// Bfloat16.
    Bf16,
    /// Either of the 8-bit floating-point types.
    Fp8,
}

/// Dense matrix rates of a whole board in TFLOP/s, for the types that a product has no other field for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Peaks {
    /// Needed only where matrix units do single precision faster than `fp32Tflops`.
    pub fp32: Option<f64>,
    /// The rate for TF32.
    pub tf32: Option<f64>,
    /// The rate for bfloat16.
    pub bf16: Option<f64>,
    /// The rate for FP8.
    pub fp8: Option<f64>,
    /// Where these figures come from.
    pub source: Option<String>,
    /// The types whose figure nobody has confirmed against a source.
    pub unchecked: Vec<DataType>,
}

impl Product {
    /// The dense matrix rate of one device in FLOP/s, and whether that figure is unchecked.
    pub(crate) fn peak_flops(&self, data_type: DataType) -> Option<(f64, bool)> {
        let peaks = self.peaks.as_ref();
        let tflops = match data_type {
            // Some GPUs multiply FP64 matrices faster than `fp64_tflops`, and we have no figures for that.
            DataType::Fp64 => None,
            DataType::Fp32 => peaks.and_then(|peaks| peaks.fp32).or(self.fp32_tflops),
            DataType::Tf32 => peaks?.tf32,
            DataType::Fp16 => self.fp16_tensor_tflops,
            DataType::Bf16 => peaks?.bf16,
            DataType::Fp8 => peaks?.fp8,
        };
        Some((
            self.per_device(1e12 * tflops?)?,
            peaks.is_some_and(|peaks| peaks.unchecked.contains(&data_type)),
        ))
    }

    /// The memory bandwidth of one device.
    pub(crate) fn peak_bytes_per_second(&self) -> Option<f64> {
        self.per_device(1e9 * self.bandwidth_gb_per_second?)
    }

    fn per_device(&self, rate: f64) -> Option<f64> {
        (rate > 0.0).then(|| rate / f64::from(self.dies.unwrap_or(1).max(1)))
    }
}
