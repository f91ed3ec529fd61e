//! Says where occupancy was computed from other register counts than the recorded ones.

use crate::analysis::occupancy::occupancy;
use crate::occupancy::Occupancy;
use crate::profile::{Configuration, Profile, RegisterCorrection};

pub(super) fn occupancy_with_notes(profile: &Profile, configuration: &Configuration) -> Option<Occupancy> {
    let mut occupancy = occupancy(profile, configuration)?;
    occupancy
        .notes
        .extend(configuration.shape.corrections(profile.model_of(configuration)).into_iter().map(note));
    Some(occupancy)
}

fn note(correction: RegisterCorrection) -> String {
    use RegisterCorrection::*;
    match correction {
        ConditionCodeAdded => "Occupancy counts 2 SGPRs more than recorded, for the condition code.".into(),
        ConstantSgprs { recorded } => {
            format!("The recorded {recorded} SGPRs are a constant on this target, and never limit occupancy.")
        }
        Wave32Assumed => {
            "The profile does not record the wave size. Occupancy is for wave32, HIP’s default.".into()
        }
        AgprsAreACopy => {
            "On this target the recorded AGPRs are a copy of the VGPRs, so occupancy counts them once.".into()
        }
        Doubled { recorded, is_certain } => {
            let cause = if is_certain {
                "rocprof of ROCm 5.2 and before records half of this target’s registers"
            } else {
                "No kernel here has AGPRs, which suggests a tool that records half of gfx950’s registers"
            };
            format!("{cause}. Occupancy takes the recorded {recorded} as {}.", recorded.saturating_mul(2))
        }
        AgprsDoNotFit { recorded } => {
            format!("The recorded {recorded} AGPRs cannot fit beside the VGPRs, so they count as unknown.")
        }
        BeyondTheFile => {
            "That is more than the register file holds, so the registers count as unknown.".into()
        }
        Split { vgprs, agprs } => {
            format!(
                "The {} registers of the unified file count as {vgprs} VGPRs and {agprs} AGPRs.",
                vgprs + agprs
            )
        }
    }
}
