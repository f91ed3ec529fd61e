//! What sort of kernel a name and a shape suggest, which decides what advice can help. It never hides what counters show.

use super::occupancy::occupancy;
use crate::profile::{Category, Configuration, Profile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// It takes few multiprocessors on purpose, and its time includes waiting.
    Communication,
    /// A library's matrix, attention or convolution kernel, which trades occupancy for larger tiles.
    Tuned,
    /// The user's own kernel of that sort, or a persistent one.
    Tiled,
    /// A framework's or compiler's, whose launch sizes the user does not choose.
    Library,
    Own,
}

impl Kind {
    /// Whether the user can be expected to edit it.
    pub fn is_users(self) -> bool {
        matches!(self, Self::Own | Self::Tiled)
    }
}

#[rustfmt::skip]
const TUNED_PREFIXES: &[&str] = &[
    "cijk_", "custom_cijk", "nvjet_", "maxwell_", "volta_", "turing_", "ampere_", "hopper_", "triton_tem", "igemm_",
    "miopensp3asm", "attn_fwd", "bwd_kernel_d", "sgemm_32x", "sgemm_128x", "sgemm_largek",
];
#[rustfmt::skip]
const TUNED_MARKS: &[&str] = &[
    "cutlass", "xmma", "cublas", "fmha", "flash::", "flash_fwd", "flash_bwd", "flashinfer", "_sdpa_", "marlin", "deep_gemm",
    "ck::kernel", "ck_tile", "winograd", "implicit_convolve", "precomputed_convolve", "implicit_gemm", "grad_engine",
    "grad2d_", "grad_alg", "gemmsn_", "gemmk1_", "gemv2", "gemvx", "gemvnsp", "wvsplitk", "paged_attention",
];
/// Of kernels that are tiled if they also hold a large tile.
const TILED_MARKS: &[&str] =
    &["gemm", "bmm", "matmul", "attn", "attention", "conv1d", "conv2d", "conv3d", "convol", "moe"];
#[rustfmt::skip]
const LIBRARY_MARKS: &[&str] = &[
    "at::native", "at::cuda", "at_cuda_detail", "2at6native", "c10::", "cub::", "thrust::", "cudnn", "cask", "cufft", "regular_fft", "vector_fft",
    "cusparse", "cusolver", "rocprim", "rocblas", "miopen", "__amd_rocclr", "fbgemm", "eigen::", "softmax_warp_", "splitkreduce",
    "nchwtonhwc", "nhwctonchw", "triton_poi_", "triton_red_", "triton_per_", "triton_for_",
    "elementwise_kernel", "transformer_engine", "multi_tensor_apply",
];
const LARGE_TILE_BYTES: u32 = 32 << 10;
/// More than this takes an opt-in that nobody makes by accident.
const OPT_IN_BYTES: u32 = 48 << 10;

/// Whether `torch.compile` generated the kernel, as it did `triton_poi_fused_add_1`.
pub(crate) fn is_inductors(name: &str) -> bool {
    name.starts_with("triton_")
}

/// Such as `loop_add_fusion_3` and `fusion_12`.
fn is_xla_fusion(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, '_' | '.'));
    stem == "fusion"
        || (stem.ends_with("_fusion") && (stem.starts_with("loop_") || stem.starts_with("input_")))
}

pub(crate) fn kind(profile: &Profile, configuration: &Configuration) -> Kind {
    let name = profile.kernels[configuration.kernel].name.to_ascii_lowercase();
    let has = |marks: &[&str]| marks.iter().any(|mark| name.contains(mark));
    let shared_bytes = configuration.shape.shared_memory.at_least().unwrap_or(0);
    let is_tuned = has(TUNED_MARKS)
        || TUNED_PREFIXES.iter().any(|prefix| name.trim_start_matches("void ").starts_with(prefix));
    let is_tiled = name.contains("persistent") || (has(TILED_MARKS) && shared_bytes >= LARGE_TILE_BYTES);
    let is_library = has(LIBRARY_MARKS) || name == "triton_" || is_xla_fusion(&name);
    if profile.kernels[configuration.kernel].category == Category::Communication {
        Kind::Communication
    } else if is_tuned || (is_tiled && is_library) {
        Kind::Tuned
    } else if is_library {
        Kind::Library
    } else if is_tiled || (is_persistent(profile, configuration) && shared_bytes > OPT_IN_BYTES) {
        Kind::Tiled
    } else {
        Kind::Own
    }
}

/// Whether its grid was sized to the GPU: the same number of blocks for each multiprocessor, all resident at once.
pub(crate) fn is_persistent(profile: &Profile, configuration: &Configuration) -> bool {
    let grid = occupancy(profile, configuration).and_then(|occupancy| occupancy.grid);
    grid.is_some_and(|grid| grid.blocks % u64::from(grid.units) == 0 && grid.waves <= 1.0)
}
