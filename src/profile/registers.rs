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

pub(super) struct Registers {
    pub vector: Input,
    pub accum: Input,
    pub scalar: Input,
    pub notes: Vec<String>,
}

impl Shape {
    pub(super) fn corrected_registers(&self, architecture: &Architecture) -> Registers {
        let if_known = |value: Option<u32>| value.map_or(Input::Absent, Input::Known);
        let (vector, accum) = (self.registers.into(), if_known(self.accum_registers));
        let mut registers = Registers { vector, accum, scalar: Input::Absent, notes: Vec::new() };
        let Hardware::Amd(hardware) = &architecture.hardware else { return registers };
        let mut note = |text: String| registers.notes.push(text);
        registers.scalar = if_known(self.scalar_registers);
        match (self.register_count, self.scalar_registers) {
            (RegisterCount::Used, _) => return registers,
            (RegisterCount::UsedWithoutVcc, scalar) => {
                note("Occupancy counts 2 SGPRs more than recorded, for the condition code.".into());
                registers.scalar = if_known(scalar.map(|count| count.saturating_add(VCC_REGISTERS)));
                return registers;
            }
            (_, Some(count)) if hardware.sgprs.is_none() => {
                note(format!(
                    "The recorded {count} SGPRs are a constant on this target, and never limit occupancy."
                ));
                registers.scalar = Input::Absent;
            }
            _ => {}
        }
        if hardware.has_wgp && self.warp_size.is_none() {
            note("The profile does not record the wave size. Occupancy is for wave32, HIP’s default.".into());
        }
        registers.accum = Input::Absent;
        let Some(recorded) = self.registers else { return registers };
        let is_halved = self.register_count == RegisterCount::AllocatedByRocm5
            || (self.register_count == RegisterCount::Allocated && architecture.name == MISREAD_TARGET);
        let unified = match (hardware.agprs, self.accum_registers) {
            (Agprs::Separate, Some(1..)) => {
                note("On this target the recorded AGPRs are a copy of the VGPRs, so occupancy counts them once.".into());
                return registers;
            }
            (Agprs::None | Agprs::Separate, _) => return registers,
            _ if is_halved => {
                let cause = match self.register_count {
                    RegisterCount::AllocatedByRocm5 => {
                        "rocprof of ROCm 5.2 and before records half of this target’s registers"
                    }
                    _ => {
                        "No kernel here has AGPRs, which suggests a tool that records half of gfx950’s registers"
                    }
                };
                note(format!(
                    "{cause}. Occupancy takes the recorded {recorded} as {}.",
                    recorded.saturating_mul(2)
                ));
                recorded.saturating_mul(2)
            }
            (_, Some(accum)) if recorded.saturating_add(accum) <= hardware.vgpr_file => recorded + accum,
            (_, accum) => {
                if let Some(accum) = accum {
                    note(format!(
                        "The recorded {accum} AGPRs cannot fit beside the VGPRs, so they count as unknown."
                    ));
                }
                (registers.vector, registers.accum) =
                    (Input::Known(recorded.min(hardware.max_vgprs)), Input::Unknown);
                return registers;
            }
        };
        if unified > hardware.vgpr_file {
            note("That is more than the register file holds, so the registers count as unknown.".into());
            registers.vector = Input::Unknown;
            return registers;
        }
        let named = if is_halved { unified } else { recorded };
        let vector = named.min(hardware.max_vgprs).max(unified.saturating_sub(hardware.max_vgprs));
        if vector != named {
            note(format!(
                "The {unified} registers of the unified file count as {vector} VGPRs and {} AGPRs.",
                unified - vector
            ));
        }
        (registers.vector, registers.accum) = (Input::Known(vector), Input::Known(unified - vector));
        registers
    }

    /// Why the occupancy's inputs differ from the recorded ones.
    pub fn corrections(&self, gpu: &Gpu) -> Vec<String> {
        gpu.architecture
            .as_ref()
            .map(|architecture| self.corrected_registers(architecture).notes)
            .unwrap_or_default()
    }
}

impl Profile {
    /// Files carry no tool version. But a tool that halves gfx950's registers never records an AGPR, nor over 256 VGPRs.
    pub(crate) fn judge_register_counts(&mut self) {
        let is_allocated = |shape: &Shape| shape.register_count == RegisterCount::Allocated;
        let shows_knowledge = |shape: &Shape| shape.accum_registers > Some(0) || shape.registers > Some(256);
        if self.setups.iter().any(|setup| is_allocated(&setup.shape) && shows_knowledge(&setup.shape)) {
            self.revise_setups(|_, setup| {
                if is_allocated(&setup.shape) {
                    setup.shape.register_count = RegisterCount::AllocatedByKnowingTool;
                }
            });
        }
    }
}
