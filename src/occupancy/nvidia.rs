//! Gives the answers of `cuda_occupancy.h` (CUDA 13.5) for a kernel that opted in to large shared memory.

use super::Limits;
use super::limits::{Capacity, KIB, round_up, step_holding, steps_to};
use super::resources::Resources;
use crate::device::NvidiaHardware;

pub(super) const WARP_SIZE: u32 = 32;
const MAX_BLOCK_SIZE: u32 = 1024;
/// The header accepts 256 from `sm_70` on, and so do our results, but no kernel can have that many.
pub(super) const MAX_REGISTERS: u32 = 255;
const REGISTERS_PER_SM: u32 = 65_536;
const REGISTER_GRANULE: u32 = 256;
/// The header never lets a GP100 run a block that the other Pascal chips, with four partitions, could not.
const PORTABLE_PARTITIONS: u32 = 4;
const SMALLEST_POOL_BYTES: u32 = 8 * KIB;

pub(super) fn capacity(sm: &NvidiaHardware) -> Capacity {
    Capacity {
        block_size: MAX_BLOCK_SIZE,
        registers: sm.max_registers_per_thread.min(MAX_REGISTERS),
        shared_bytes: sm.max_block_shared_memory_kib * KIB,
    }
}

#[inline(always)]
pub(super) fn limits(sm: &NvidiaHardware, kernel: &Resources) -> Limits {
    let warps = steps_to(kernel.block_size, WARP_SIZE);
    let is_portable = sm.partitions == PORTABLE_PARTITIONS
        || register_limit(sm, kernel.registers, warps, PORTABLE_PARTITIONS) != Some(0);
    Limits {
        warps: if kernel.block_size > MAX_BLOCK_SIZE { 0 } else { sm.max_warps / warps },
        registers: if is_portable {
            register_limit(sm, kernel.registers, warps, sm.partitions)
        } else {
            Some(0)
        },
        scalar_registers: None,
        shared_memory: shared_memory_limit(sm, kernel),
        blocks: Some(sm.max_blocks),
        barriers: sm.barrier_pool.and_then(|pool| pool.checked_div(kernel.barriers)),
    }
}

#[inline(always)]
fn register_limit(sm: &NvidiaHardware, registers: u32, warps: u32, partitions: u32) -> Option<u32> {
    let per_warp = round_up(registers * WARP_SIZE, REGISTER_GRANULE);
    let fits = (registers <= sm.max_registers_per_thread)
        & (per_warp * round_up(warps, partitions) <= sm.registers_per_block);
    let blocks = REGISTERS_PER_SM.checked_div(per_warp * partitions)? * partitions / warps;
    Some(blocks * u32::from(fits))
}

#[inline(always)]
fn shared_memory_limit(sm: &NvidiaHardware, kernel: &Resources) -> Option<u32> {
    let allocated =
        round_up(kernel.shared_bytes() + sm.reserved_shared_memory_bytes, sm.shared_memory_granule_bytes);
    if allocated > largest_allocation(sm) {
        return Some(0);
    }
    // The driver overrides a preference that is too small for one block.
    let mut pool = match kernel.configured_pool_bytes {
        Some(configured) => configured,
        None => preferred_pool(sm, kernel),
    };
    if pool < allocated {
        pool = step_holding(&sm.shared_memory_steps_kib, allocated).unwrap_or(sm.shared_memory_kib * KIB);
    }
    pool.checked_div(allocated)
}

fn largest_allocation(sm: &NvidiaHardware) -> u32 {
    sm.max_block_shared_memory_kib * KIB + sm.reserved_shared_memory_bytes
}

#[inline(always)]
fn preferred_pool(sm: &NvidiaHardware, kernel: &Resources) -> u32 {
    let whole = sm.shared_memory_kib * KIB;
    let Some(pct) = kernel.carveout_pct else { return whole };
    step_holding(&sm.shared_memory_steps_kib, pct * whole / 100).unwrap_or(whole)
}

/// The dynamic shared memory that still lets `blocks` blocks be resident.
pub(super) fn available_dynamic_bytes(sm: &NvidiaHardware, kernel: &Resources, blocks: u32) -> u32 {
    let pool = if blocks == 1 {
        largest_allocation(sm)
    } else {
        preferred_pool(sm, kernel).max(SMALLEST_POOL_BYTES)
    };
    let granule = sm.shared_memory_granule_bytes;
    (pool / blocks / granule * granule)
        .min(largest_allocation(sm))
        .saturating_sub(kernel.static_bytes + sm.reserved_shared_memory_bytes)
}
