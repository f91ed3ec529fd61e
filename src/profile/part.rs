//! What one file contributes to a run besides its launches.

use super::{Gpu, GpuOrigin, Profile, RegisterCount, Shape};

#[derive(Clone, Debug, Default)]
pub(crate) struct Part {
    /// The GPUs of the machine, used or not. One without an index stands for all.
    pub listed_gpus: Vec<Gpu>,
    /// It has nothing else.
    pub is_device_list: bool,
    /// A workload's table, joined from many executions.
    pub holds_all_passes: bool,
    /// Its GPUs are numbered among the GPUs alone, while a list numbers the CPUs too.
    pub numbers_gpus_only: bool,
    /// It only says how the kernel in the file beside it is launched, as Triton's JSON does.
    pub stated_launch: Option<Shape>,
    /// Only the code for the GPU that the user named was read.
    pub is_for_chosen_gpu: bool,
}

impl Profile {
    /// Gives unknown GPUs their model from a machine's list, which `is_own` if it is surely of this run.
    pub(crate) fn name_gpus(&mut self, listed: &[Gpu], is_own: bool) {
        // Old files number GPUs from 0; later ones count the CPUs too.
        let by_position = self.part.numbers_gpus_only
            || self
                .configurations
                .iter()
                .any(|configuration| configuration.shape.register_count == RegisterCount::AllocatedByRocm5);
        let is_like = |one: &Gpu, other: &Gpu| {
            one.name == other.name && one.architecture == other.architecture && one.units == other.units
        };
        let only_model = listed.first().filter(|first| listed.iter().all(|gpu| is_like(gpu, first)));
        for gpu in self.gpus.iter_mut().filter(|gpu| gpu.name.is_none() && gpu.architecture.is_none()) {
            let at_position = gpu.index.and_then(|index| listed.get(index as usize)).filter(|_| by_position);
            let found =
                at_position.or_else(|| listed.iter().find(|it| it.index.is_none() || it.index == gpu.index));
            if let Some(model) = found.or(only_model) {
                let origin = if is_own && found.is_some() { GpuOrigin::Recorded } else { GpuOrigin::Assumed };
                gpu.take_model(model, origin);
            }
        }
    }
}
