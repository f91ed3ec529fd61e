//! How near each operator and shape comes to what its GPU can do.

use super::ledger::sums;
use crate::analysis::{IndexedProfile, heaviest_first};
use crate::device::{DataType, Product};
use crate::profile::{Category, Gpu, Id, Kernel, Profile, Tally, Workload, WorkloadEntry};

/// Caches and Winograd's method can beat a peak, but not by this factor. Beyond it, the shapes or the times are wrong.
const MOST_OVER_PEAK: f64 = 5.0;
/// The same for a GPU whose peaks we do not know: no GPU is anywhere near these.
const IMPOSSIBLE_FLOPS: f64 = 1e17;
const IMPOSSIBLE_BYTES_PER_SECOND: f64 = 1e15;

/// All calls of one operator with one shape, on one model of GPU.
pub(crate) struct ShapeRate<'a> {
    pub workload: &'a Workload,
    pub calls: Tally,
    /// The kernel that takes most of its time.
    pub kernel: Id<Kernel>,
    /// The type that the arithmetic was done in, which for `float` may be TF32.
    pub data_type: Option<DataType>,
    pub flops_per_second: Option<f64>,
    pub bytes_per_second: Option<f64>,
    pub peak_flops: Option<f64>,
    pub is_peak_unchecked: bool,
    pub peak_bytes_per_second: Option<f64>,
}

impl ShapeRate<'_> {
    pub fn compute_share(&self) -> Option<f64> {
        Some(self.flops_per_second? / self.peak_flops?)
    }

    pub fn memory_share(&self) -> Option<f64> {
        Some(self.bytes_per_second? / self.peak_bytes_per_second?)
    }

    /// The share of whichever limit is nearer. It is `None` unless every limit that applies is known.
    pub fn efficiency(&self) -> Option<f64> {
        let compute = if self.workload.flops.is_some() { self.compute_share()? } else { 0.0 };
        Some(compute.max(self.memory_share()?))
    }
}

/// A slice of a GPU, as MIG makes, has the product's name but not its peaks.
pub(crate) fn product_of<'a>(profile: &'a Profile, gpu: &Gpu) -> Option<&'a Product> {
    let product = profile.catalogue.product(gpu.name.as_deref()?)?;
    gpu.units.is_none_or(|units| units == product.units_per_device()).then_some(product)
}

/// How a kernel multiplies single-precision matrices, if its name says.
pub(crate) fn single_precision_of(kernel: &Kernel) -> Option<DataType> {
    const TF32: [&str; 6] = ["tf32", "xf32", "s1688gemm_1", "s1688gemm_2", "s1688gemm_6", "_s_mx_"];
    const NARROW: [&str; 6] = ["fp16", "f16", "half", "int8", "hgemm", "_h884"];
    #[rustfmt::skip]
const FP32: [&str; 10] =
        ["engine<float,", "engine_float", "sgemm", "scudnn", "f32f32_f32f32_f32", "simt_s", "bljk_sb_", "bjlk_sb_", "bljk_s_b_", "bjlk_s_b_"];
    let name = kernel.name.to_ascii_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
    match kernel.category {
        Category::Gemm | Category::Convolution if has(&TF32) => Some(DataType::Tf32),
        Category::Gemm | Category::Convolution if has(&FP32) && !has(&NARROW) => Some(DataType::Fp32),
        _ => None,
    }
}

/// Most time first.
pub(crate) fn shape_rates<'a>(
    profile: &'a IndexedProfile,
    entries: impl Iterator<Item = &'a WorkloadEntry>,
) -> Vec<ShapeRate<'a>> {
    let by_kernel = heaviest_first(
        sums(entries.map(|it| ((it.workload, it.model, it.kernel), it.tally))),
        |(_, tally)| tally.ns,
    );
    let mut rows = super::ledger::Sums::<_, (&Workload, Id<Kernel>, Tally)>::default();
    for ((workload, model, kernel), tally) in by_kernel {
        let workload = &profile.host.workloads[workload];
        let is_tf32 = workload.data_type == Some(DataType::Fp32)
            && single_precision_of(&profile.kernels[kernel]) == Some(DataType::Tf32);
        let Workload { operator, shapes, dtype, flops, bytes, .. } = workload;
        let key = (operator, shapes, dtype, flops, bytes, profile.first_of_model(model), is_tf32);
        rows.entry(key).or_insert((workload, kernel, Tally::default())).2 += tally;
    }
    let rates = rows.into_iter().map(|((.., model, is_tf32), (workload, kernel, calls))| {
        rate(workload, kernel, calls, product_of(profile, &profile.gpus[model.index()]), is_tf32)
    });
    heaviest_first(rates, |rate| rate.calls.ns)
}

fn rate<'a>(
    workload: &'a Workload,
    kernel: Id<Kernel>,
    calls: Tally,
    product: Option<&Product>,
    is_tf32: bool,
) -> ShapeRate<'a> {
    let per_second = |amount: Option<u64>| {
        Some(amount? as f64 * calls.count as f64 / calls.ns * 1e9).filter(|rate| rate.is_finite())
    };
    let (flops, bytes) = (per_second(workload.flops), per_second(workload.bytes));
    let peak_of = |data_type| product?.peak_flops(data_type);
    // Some kernels do not have TF32 in their name, but nothing else is so far above the FP32 peak.
    let is_beyond_fp32 = workload.data_type == Some(DataType::Fp32)
        && peak_of(DataType::Tf32)
            .and(peak_of(DataType::Fp32))
            .is_some_and(|(peak, _)| flops > Some(1.1 * peak));
    let data_type = if is_tf32 || is_beyond_fp32 { Some(DataType::Tf32) } else { workload.data_type };
    let peak = data_type.and_then(peak_of).filter(|_| workload.flops.is_some());
    let peak_bytes_per_second = product.and_then(Product::peak_bytes_per_second);
    let is_possible = flops < Some(peak.map_or(IMPOSSIBLE_FLOPS, |(peak, _)| MOST_OVER_PEAK * peak))
        && bytes
            < Some(peak_bytes_per_second.map_or(IMPOSSIBLE_BYTES_PER_SECOND, |peak| MOST_OVER_PEAK * peak));
    ShapeRate {
        workload,
        calls,
        kernel,
        data_type,
        flops_per_second: flops.filter(|_| is_possible),
        bytes_per_second: bytes.filter(|_| is_possible),
        peak_flops: peak.map(|(peak, _)| peak),
        is_peak_unchecked: peak.is_some_and(|(_, is_unchecked)| is_unchecked),
        peak_bytes_per_second,
    }
}

/// The time that the arithmetic of these rows would take at the peak. It is `None` if any of it has no peak.
pub(crate) fn time_at_peak_ns(rates: &[ShapeRate]) -> Option<f64> {
    let counted = rates.iter().filter(|rate| rate.workload.flops.is_some());
    counted.map(|rate| Some(rate.compute_share()? * rate.calls.ns)).reduce(|sum, ns| Some(sum? + ns?))?
}
