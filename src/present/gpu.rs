//! The names of a profile's GPUs.

use crate::profile::{Gpu, Profile};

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

/// The indexes of the GPUs. Files come in the order of their names, where 10 stands before 2.
pub(super) fn in_order_of_rank(profile: &Profile) -> Vec<usize> {
    let mut gpus: Vec<_> = (0..profile.gpus.len()).collect();
    gpus.sort_by_key(|&gpu| profile.gpus[gpu].rank);
    gpus
}
