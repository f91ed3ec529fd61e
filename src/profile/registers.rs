//! From the register counts that AMD's tools record to those that occupancy depends on.

use super::{Gpu, Profile, Shape};
use crate::device::{Agprs, Architecture, Hardware};
use crate::occupancy::Input;

/// The one target whose granule the profilers did not know when it came out.
const MISREAD_TARGET: &str = "gfx950";
const VCC_REGISTERS: u32 = 2;

/// What the recorded register figures are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) enum RegisterCount {
    #[default]
    Used,
    /// RCP leaves the condition code out of the SGPRs.
    UsedWithoutVcc,
    /// Decoded from the kernel descriptor, and so rounded up.
    Allocated,
    /// The same, by a tool that has shown that it knows the target's register file.
    AllocatedByKnowingTool,
    /// The single `vgpr` column of ROCm 5.2 and before.
    AllocatedByRocm5,
}

impl RegisterCount {
    pub const ALL: [Self; 5] = [
        Self::Used,
        Self::UsedWithoutVcc,
        Self::Allocated,
        Self::AllocatedByKnowingTool,
        Self::AllocatedByRocm5,
    ];
}

/// A way in which the registers that occupancy is computed from differ from the recorded ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RegisterCorrection {
    ConditionCodeAdded,
    ConstantSgprs {
        recorded: u32,
    },
    Wave32Assumed,
    AgprsAreACopy,
    /// The tool recorded half of the registers. It is known to do so, or the lack of AGPRs suggests it.
    Doubled {
        recorded: u32,
        is_certain: bool,
    },
    AgprsDoNotFit {
        recorded: u32,
    },
    BeyondTheFile,
    Split {
        vgprs: u32,
        agprs: u32,
    },
}

pub(super) struct Registers {
    pub vector: Input,
    pub accum: Input,
    pub scalar: Input,
    pub corrections: Vec<RegisterCorrection>,
}

impl Shape {
    pub(super) fn corrected_registers(&self, architecture: &Architecture) -> Registers {
        let if_known = |value: Option<u32>| value.map_or(Input::Absent, Input::Known);
        let (vector, accum) = (self.registers.into(), if_known(self.accum_registers));
        let mut registers = Registers { vector, accum, scalar: Input::Absent, corrections: Vec::new() };
        let Hardware::Amd(hardware) = &architecture.hardware else { return registers };
        let mut note = |correction| registers.corrections.push(correction);
        registers.scalar = if_known(self.scalar_registers);
        match (self.register_count, self.scalar_registers) {
            (RegisterCount::Used, _) => return registers,
            (RegisterCount::UsedWithoutVcc, scalar) => {
                note(RegisterCorrection::ConditionCodeAdded);
                registers.scalar = if_known(scalar.map(|count| count.saturating_add(VCC_REGISTERS)));
                return registers;
            }
            (_, Some(count)) if hardware.sgprs.is_none() => {
                note(RegisterCorrection::ConstantSgprs { recorded: count });
                registers.scalar = Input::Absent;
            }
            _ => {}
        }
        if hardware.has_wgp && self.warp_size.is_none() {
            note(RegisterCorrection::Wave32Assumed);
        }
        registers.accum = Input::Absent;
        let Some(recorded) = self.registers else { return registers };
        let is_halved = self.register_count == RegisterCount::AllocatedByRocm5
            || (self.register_count == RegisterCount::Allocated && architecture.name == MISREAD_TARGET);
        let unified = match (hardware.agprs, self.accum_registers) {
            (Agprs::Separate, Some(1..)) => {
                note(RegisterCorrection::AgprsAreACopy);
                return registers;
            }
            (Agprs::None | Agprs::Separate, _) => return registers,
            _ if is_halved => {
                note(RegisterCorrection::Doubled {
                    recorded,
                    is_certain: self.register_count == RegisterCount::AllocatedByRocm5,
                });
                recorded.saturating_mul(2)
            }
            (_, Some(accum)) if recorded.saturating_add(accum) <= hardware.vgpr_file => recorded + accum,
            (_, accum) => {
                if let Some(accum) = accum {
                    note(RegisterCorrection::AgprsDoNotFit { recorded: accum });
                }
                (registers.vector, registers.accum) =
                    (Input::Known(recorded.min(hardware.max_vgprs)), Input::Unknown);
                return registers;
            }
        };
        if unified > hardware.vgpr_file {
            note(RegisterCorrection::BeyondTheFile);
            registers.vector = Input::Unknown;
            return registers;
        }
        let named = if is_halved { unified } else { recorded };
        let vector = named.min(hardware.max_vgprs).max(unified.saturating_sub(hardware.max_vgprs));
        if vector != named {
            note(RegisterCorrection::Split { vgprs: vector, agprs: unified - vector });
        }
        (registers.vector, registers.accum) = (Input::Known(vector), Input::Known(unified - vector));
        registers
    }

    /// Why the occupancy's inputs differ from the recorded ones.
    pub fn corrections(&self, gpu: &Gpu) -> Vec<RegisterCorrection> {
        gpu.architecture
            .as_ref()
            .map(|architecture| self.corrected_registers(architecture).corrections)
            .unwrap_or_default()
    }
}

impl Profile {
    /// Files carry no tool version. But a tool that halves gfx950's registers never records an AGPR, nor over 256 VGPRs.
    pub(crate) fn judge_register_counts(&mut self) {
        let is_allocated = |shape: &Shape| shape.register_count == RegisterCount::Allocated;
        let shows_knowledge = |shape: &Shape| shape.accum_registers > Some(0) || shape.registers > Some(256);
        if self
            .configurations
            .iter()
            .any(|configuration| is_allocated(&configuration.shape) && shows_knowledge(&configuration.shape))
        {
            self.revise_configurations(|_, configuration| {
                if is_allocated(&configuration.shape) {
                    configuration.shape.register_count = RegisterCount::AllocatedByKnowingTool;
                }
            });
        }
    }
}
