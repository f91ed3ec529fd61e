//! Each operator and shape against its GPU's peaks.

use serde::Serialize;

use crate::analysis::IndexedProfile;
use crate::analysis::run::rates::{ShapeRate, shape_rates};
use crate::device::DataType;
use crate::present::PlotAxis;
use crate::present::roofline::Decades;
use crate::profile::Ledger;
use crate::text::{prefixed, significant};

/// All calls of one operator with one shape. Rates are over the time of all kernels that those calls launched.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ShapeRow {
    /// Such as `aten::mm`.
    pub operator: String,
    /// The sizes of its main inputs.
    pub shapes: Vec<Vec<u64>>,
    /// The type of its main input, as the framework writes it.
    pub dtype: Option<String>,
    /// The type that the peak is for. A `float` may be multiplied as TF32.
    pub data_type: Option<DataType>,
    /// How often it was called.
    pub calls: u64,
    /// `null` for an operator that only streams through memory.
    pub flops_per_call: Option<f64>,
    /// Each input and output counted once, so a lower bound.
    pub bytes_per_call: Option<f64>,
    /// The time of its kernels.
    pub total_duration_ns: f64,
    /// The arithmetic rate that it reaches.
    pub flops_per_second: Option<f64>,
    /// The memory rate that it reaches. Caches can push this past the peak.
    pub bytes_per_second: Option<f64>,
    /// The GPU's dense peak for the data type; `null` where we know none.
    pub peak_flops_per_second: Option<f64>,
    /// Whether nobody has confirmed that peak against a source.
    pub is_peak_unchecked: bool,
    /// The GPU's memory bandwidth.
    pub peak_bytes_per_second: Option<f64>,
    /// Its share of whichever peak it is nearer to; `null` without the peaks.
    pub peak_pct: Option<f64>,
    /// Which peak that is.
    pub limit: Option<Limit>,
    /// The id of the kernel that takes most of its time, as in `kernels()`.
    pub kernel: Option<usize>,
}

/// One of a GPU's two peaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "PeakLimit"))]
#[serde(rename_all = "camelCase")]
pub enum Limit {
    /// Arithmetic.
    Compute,
    /// Memory bandwidth.
    Memory,
}

/// The rows of `shapes()` that have arithmetic, on a roofline. Positions run from 0 to 1, rightwards and upwards.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OperatorRoofline {
    /// Arithmetic per byte.
    pub x_axis: PlotAxis,
    /// Arithmetic per second.
    pub y_axis: PlotAxis,
    /// One for each data type whose peak is known.
    pub roofs: Vec<OperatorRoof>,
    /// For each point: the index of its row, its position, its time relative to the costliest, and its text.
    pub points: Vec<(usize, [f64; 2], f64, String)>,
}

/// The most that a GPU can do in one data type.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct OperatorRoof {
    /// The type and its peak.
    pub label: String,
    /// The start, the corner and the end of the roof.
    pub line: [[f64; 2]; 3],
}

/// Such as `[4096×1024] [1024×512]`.
pub(in crate::present) fn shapes_text(shapes: &[Vec<u64>]) -> String {
    let tensor =
        |sizes: &Vec<u64>| format!("[{}]", sizes.iter().map(u64::to_string).collect::<Vec<_>>().join("×"));
    shapes.iter().map(tensor).collect::<Vec<_>>().join(" ")
}

pub(super) fn type_name(data_type: DataType) -> &'static str {
    match data_type {
        DataType::Fp64 => "FP64",
        DataType::Fp32 => "FP32",
        DataType::Tf32 => "TF32",
        DataType::Fp16 => "FP16",
        DataType::Bf16 => "BF16",
        DataType::Fp8 => "FP8",
    }
}

pub(crate) fn shapes(profile: &IndexedProfile, ledger: &Ledger) -> Vec<ShapeRow> {
    let row = |rate: ShapeRate| ShapeRow {
        operator: rate.workload.operator.clone(),
        shapes: rate.workload.shapes.clone(),
        dtype: rate.workload.dtype.clone(),
        data_type: rate.data_type,
        calls: rate.calls.count,
        flops_per_call: rate.workload.flops.map(|flops| flops as f64),
        bytes_per_call: rate.workload.bytes.map(|bytes| bytes as f64),
        total_duration_ns: rate.calls.ns,
        flops_per_second: rate.flops_per_second,
        bytes_per_second: rate.bytes_per_second,
        peak_flops_per_second: rate.peak_flops,
        is_peak_unchecked: rate.is_peak_unchecked,
        peak_bytes_per_second: rate.peak_bytes_per_second,
        peak_pct: rate.efficiency().map(|share| 100.0 * share),
        limit: rate
            .efficiency()
            .map(|_| if rate.compute_share() > rate.memory_share() { Limit::Compute } else { Limit::Memory }),
        kernel: profile.groups.group_of_kernel(rate.kernel),
    };
    shape_rates(profile, ledger.workloads.iter()).into_iter().map(row).collect()
}

/// `None` where no row has both arithmetic and traffic.
pub(crate) fn operator_roofline(rows: &[ShapeRow]) -> Option<OperatorRoofline> {
    let rates = |row: &ShapeRow| {
        Some([row.flops_per_second?, row.bytes_per_second?]).filter(|both| both.iter().all(|&it| it >= 1.0))
    };
    let plotted: Vec<_> =
        rows.iter().enumerate().filter_map(|(index, row)| Some((index, row, rates(row)?))).collect();
    let costliest_ns = plotted.first()?.1.total_duration_ns;
    let mut peaks = Vec::new();
    for peak in plotted.iter().filter_map(|(_, row, _)| {
        Some((row.data_type?, row.peak_flops_per_second?, row.peak_bytes_per_second?))
    }) {
        peaks.extend(Some(peak).filter(|peak| !peaks.contains(peak)));
    }
    let all = || plotted.iter().map(|it| it.2).chain(peaks.iter().map(|&(_, flops, bytes)| [flops, bytes]));
    let x = Decades::around(&all().map(|[flops, bytes]| flops / bytes).collect::<Vec<_>>());
    let y = Decades::around(&all().map(|[flops, _]| flops).collect::<Vec<_>>());
    let at = |intensity: f64, flops: f64| [x.position(intensity), y.position(flops)];
    let roof = |&(data_type, flops, bytes): &(DataType, f64, f64)| {
        let entry = x.least().max(y.least() / bytes);
        let line = [at(entry, entry * bytes), at(flops / bytes, flops), [1.0, y.position(flops)]];
        OperatorRoof { label: format!("{}: {}FLOP/s", type_name(data_type), prefixed(flops)), line }
    };
    let point = |&(index, row, [flops, bytes]): &(usize, &ShapeRow, [f64; 2])| {
        let text = format!("{} {}: {}FLOP/s", row.operator, shapes_text(&row.shapes), prefixed(flops));
        (index, at(flops / bytes, flops), row.total_duration_ns / costliest_ns, text)
    };
    Some(OperatorRoofline {
        x_axis: x.axis("FLOP per byte of its tensors", significant),
        y_axis: y.axis("FLOP/s", |flops| prefixed(flops).trim_end().into()),
        roofs: peaks.iter().map(roof).collect(),
        points: plotted.iter().map(point).collect(),
    })
}
