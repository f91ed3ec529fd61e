//! Whole work-groups that fit on a CU or WGP, and beside them the per-SIMD figure that LLVM 22 prints.

use serde::Serialize;

use super::Limits;
use super::limits::{Capacity, KIB};
use super::resources::Resources;
use crate::device::{Agprs, AmdHardware};

const MAX_GROUP_SIZE: u32 = 1024;
const MAX_AGPRS: u32 = 256;
/// That of gfx6 and gfx7.
const EARLY_SGPR_FILE: u32 = 512;
/// In a shared file, AGPRs start at a multiple of this.
const AGPR_ALIGNMENT: u32 = 4;

/// The waves per SIMD that the compiler reckons each resource allows; `null` is unlimited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CompilerLimits {
    /// By vector registers, AGPRs included.
    pub vgpr: u32,
    /// By scalar registers.
    pub sgpr: Option<u32>,
    /// By static LDS.
    pub lds: Option<u32>,
    /// By the wave slots and barriers that whole work-groups take.
    pub work_group_size: u32,
}

impl CompilerLimits {
    /// The lowest of the limits, which is the figure that the compiler prints.
    pub fn waves_per_simd(&self) -> u32 {
        [self.sgpr, self.lds].into_iter().flatten().fold(self.vgpr.min(self.work_group_size), u32::min)
    }
}

/// The hardware that one work-group must fit in, in the kernel's wave size and mode.
pub(super) fn unit(hardware: &AmdHardware, kernel: &Resources) -> AmdHardware {
    let lanes = kernel.warp_size / hardware.wave_size;
    let halves = if hardware.has_wgp && kernel.cu_mode { 2 } else { 1 };
    AmdHardware {
        vgpr_file: hardware.vgpr_file / lanes,
        vgpr_granule: hardware.vgpr_granule.div_ceil(lanes),
        simds: hardware.simds.div_ceil(halves),
        barrier_slots: hardware.barrier_slots / halves,
        lds_kib: hardware.lds_kib / halves,
        ..hardware.clone()
    }
}

pub(super) fn capacity(hardware: &AmdHardware) -> Capacity {
    Capacity {
        block_size: MAX_GROUP_SIZE,
        registers: hardware.max_vgprs,
        shared_bytes: hardware.max_group_lds_kib * KIB,
    }
}

pub(super) fn wave_slots(unit: &AmdHardware) -> u32 {
    unit.simds * unit.max_waves_per_simd
}

pub(super) fn limits(unit: &AmdHardware, kernel: &Resources) -> Limits {
    let waves = kernel.warps_per_block();
    let groups = |waves_per_simd: u32| unit.simds * waves_per_simd / waves;
    let lds = kernel.shared_bytes();
    Limits {
        warps: if kernel.block_size > MAX_GROUP_SIZE { 0 } else { groups(unit.max_waves_per_simd) },
        registers: (kernel.registers + kernel.accum_registers > 0)
            .then(|| groups(waves_by_vgprs(unit, kernel))),
        scalar_registers: unit.sgprs.and_then(|sgprs| {
            sgprs.file.checked_div(kernel.scalar_registers.next_multiple_of(sgprs.granule)).map(groups)
        }),
        shared_memory: if lds > unit.max_group_lds_kib * KIB {
            Some(0)
        } else {
            (unit.lds_kib * KIB).checked_div(lds.next_multiple_of(unit.lds_granule_bytes))
        },
        blocks: None,
        // A group of one wave needs no barrier.
        barriers: (waves > 1).then_some(unit.barrier_slots),
    }
}

/// 0 for more registers than an instruction can name.
fn waves_by_vgprs(unit: &AmdHardware, kernel: &Resources) -> u32 {
    if kernel.registers > unit.max_vgprs || kernel.accum_registers > MAX_AGPRS {
        return 0;
    }
    let used = match unit.agprs {
        Agprs::Shared if kernel.accum_registers > 0 => {
            kernel.registers.next_multiple_of(AGPR_ALIGNMENT) + kernel.accum_registers
        }
        _ => kernel.registers.max(kernel.accum_registers),
    };
    (unit.vgpr_file / used.max(1).next_multiple_of(unit.vgpr_granule)).max(1)
}

/// `None` for a kernel that would not compile. The compiler sees neither dynamic LDS nor its granule.
pub(super) fn compiler_limits(unit: &AmdHardware, kernel: &Resources) -> Option<CompilerLimits> {
    let by_vgprs = waves_by_vgprs(unit, kernel);
    if by_vgprs == 0
        || kernel.block_size > MAX_GROUP_SIZE
        || kernel.static_bytes > unit.max_group_lds_kib * KIB
    {
        return None;
    }
    let waves = kernel.warps_per_block();
    let per_simd = |groups: u32| (groups * waves).div_ceil(unit.simds).clamp(1, unit.max_waves_per_simd);
    let by_slots = wave_slots(unit) / waves;
    let by_sgprs = match kernel.scalar_registers {
        count if unit.sgprs.is_some_and(|sgprs| sgprs.file == EARLY_SGPR_FILE) => {
            (EARLY_SGPR_FILE / count.max(1).next_multiple_of(8)).max(5)
        }
        0..=80 => 10,
        81..=88 => 9,
        89..=100 => 8,
        _ => 7,
    };
    Some(CompilerLimits {
        vgpr: by_vgprs.min(unit.max_waves_per_simd),
        sgpr: unit.sgprs.map(|_| by_sgprs.min(unit.max_waves_per_simd)),
        lds: (unit.lds_kib * KIB).checked_div(kernel.static_bytes).map(per_simd),
        work_group_size: per_simd(if waves > 1 { by_slots.min(unit.barrier_slots) } else { by_slots }),
    })
}
