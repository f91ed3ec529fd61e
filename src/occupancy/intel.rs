//! Gives the answers of Intel's GPU Occupancy Calculator. A "warp" is a hardware thread, which runs one sub-group.

use super::Limits;
use super::limits::{Capacity, KIB, step_holding};
use super::resources::Resources;
use crate::device::IntelHardware;

pub(super) fn capacity(core: &IntelHardware) -> Capacity {
    Capacity {
        block_size: core.max_group_size,
        registers: core.register_modes.last().map_or(0, |mode| mode.registers),
        shared_bytes: core.slm_steps_kib.last().map_or(0, |step| step * KIB),
    }
}

/// Counted in the smallest register mode, so a large-GRF kernel peaks below 100%.
pub(super) fn thread_slots(core: &IntelHardware) -> u32 {
    threads_with(core, 0)
}

fn threads_with(core: &IntelHardware, registers: u32) -> u32 {
    let mode = core.register_modes.iter().find(|mode| mode.registers >= registers);
    mode.map_or(0, |mode| mode.threads_per_engine * core.vector_engines)
}

pub(super) fn limits(core: &IntelHardware, kernel: &Resources) -> Limits {
    let threads = kernel.warps_per_block();
    let usable = threads_with(core, kernel.registers);
    let slm = kernel.shared_bytes();
    Limits {
        warps: if kernel.block_size > core.max_group_size { 0 } else { thread_slots(core) / threads },
        registers: (usable < thread_slots(core)).then_some(usable / threads),
        scalar_registers: None,
        shared_memory: (slm > 0)
            .then(|| step_holding(&core.slm_steps_kib, slm).map_or(0, |step| core.slm_kib * KIB / step)),
        blocks: None,
        barriers: (kernel.barriers > 0).then_some(core.barrier_slots),
    }
}
