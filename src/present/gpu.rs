//! The names of a profile's GPUs.

use crate::profile::Gpu;

/// Such as `NVIDIA B200 (sm_100)`.
pub(super) fn model_name(gpu: &Gpu) -> String {
    match (&gpu.name, &gpu.architecture) {
        (Some(name), Some(architecture)) => format!("{name} ({})", architecture.name),
        (Some(name), None) => name.clone(),
        (None, Some(architecture)) => architecture.name.clone(),
        (None, None) => "unknown GPU".into(),
    }
}

/// Tells it from the other GPUs of its run, as in `rank 3, GPU 1`.
pub(super) fn place(gpu: &Gpu) -> String {
    let number = gpu.index.map_or_else(|| "GPU".to_owned(), |index| format!("GPU {index}"));
    gpu.rank.map_or_else(|| number.clone(), |rank| format!("rank {rank}, {number}"))
}
