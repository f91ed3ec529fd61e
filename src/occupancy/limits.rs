use serde::Serialize;

use crate::device::Terminology;

/// A resource of the multiprocessor that blocks compete for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Limiter {
    /// The register file.
    Registers,
    /// AMD's file of SGPRs.
    ScalarRegisters,
    /// Shared memory, which AMD calls LDS and Intel SLM.
    SharedMemory,
    /// The slots for resident warps.
    Warps,
    /// The slots for resident blocks.
    Blocks,
    /// The hardware barriers.
    Barriers,
}

impl Limiter {
    /// The resource's name for a person, such as "warp slots".
    pub fn label(self, terms: &Terminology) -> String {
        terms.render(match self {
            Self::Registers => "{register.plural}",
            Self::ScalarRegisters => "SGPRs",
            Self::SharedMemory => "{sharedMem}",
            Self::Warps => "{warp} slots",
            Self::Blocks => "{block} slots",
            Self::Barriers => "barriers",
        })
    }
}

/// The blocks per multiprocessor that each resource alone would allow; `null` is unlimited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Limits {
    /// By the slots for resident warps.
    pub warps: u32,
    /// By the register file.
    pub registers: Option<u32>,
    /// By AMD's file of SGPRs.
    pub scalar_registers: Option<u32>,
    /// By shared memory.
    pub shared_memory: Option<u32>,
    /// By the slots for resident blocks.
    pub blocks: Option<u32>,
    /// By the hardware barriers.
    pub barriers: Option<u32>,
}

impl Limits {
    /// Every resource that sets a limit, with that limit.
    pub fn each(&self) -> impl Iterator<Item = (Limiter, u32)> + use<> {
        let all = [
            (Limiter::Registers, self.registers),
            (Limiter::ScalarRegisters, self.scalar_registers),
            (Limiter::SharedMemory, self.shared_memory),
            (Limiter::Warps, Some(self.warps)),
            (Limiter::Blocks, self.blocks),
            (Limiter::Barriers, self.barriers),
        ];
        all.into_iter().filter_map(|(limiter, blocks)| Some((limiter, blocks?)))
    }

    /// The blocks that fit: the lowest of the limits.
    #[inline(always)]
    pub fn active_blocks(&self) -> u32 {
        let Self { warps, registers, scalar_registers, shared_memory, blocks, barriers } = *self;
        let most = |limit: Option<u32>| limit.unwrap_or(u32::MAX);
        warps
            .min(most(registers))
            .min(most(scalar_registers))
            .min(most(shared_memory))
            .min(most(blocks))
            .min(most(barriers))
    }

    pub(super) fn limiters(&self) -> Vec<Limiter> {
        let lowest = self.active_blocks();
        self.each().filter(|&(_, blocks)| blocks == lowest).map(|(limiter, _)| limiter).collect()
    }
}

/// The most that one block may ask for.
pub(super) struct Capacity {
    pub block_size: u32,
    pub registers: u32,
    pub shared_bytes: u32,
}

pub(super) const KIB: u32 = 1024;

/// The smallest of the ascending steps that holds `bytes`.
#[inline(always)]
pub(super) fn step_holding(steps_kib: &[u32], bytes: u32) -> Option<u32> {
    // Counting has no branch to mispredict.
    let mut too_small = 0;
    for step in steps_kib {
        too_small += usize::from(step * KIB < bytes);
    }
    Some(steps_kib.get(too_small)? * KIB)
}

/// `div_ceil`, with no division for a power of two.
#[inline(always)]
pub(super) fn steps_to(value: u32, step: u32) -> u32 {
    if step & (step - 1) == 0 { (value + step - 1) >> step.trailing_zeros() } else { value.div_ceil(step) }
}

#[inline(always)]
pub(super) fn round_up(value: u32, step: u32) -> u32 {
    steps_to(value, step) * step
}
