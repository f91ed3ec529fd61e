use crate::profile::{Profile, WarningCode};
use crate::text::counted;

pub(super) fn with_warnings(mut profile: Profile) -> Profile {
    let untimed = profile.launches.durations_ns.iter().filter(|ns| ns.is_none()).count() as u64;
    let message = format!("{} no usable duration.", counted(untimed, "launch has", "launches have"));
    profile.warnings.add(WarningCode::NoDuration, message, untimed);
    let message = "This Nsight Systems profile has no GPU kernels. Record with nsys profile --trace cuda.";
    profile.warnings.add(WarningCode::NoKernels, message, u64::from(profile.launches.len() == 0));
    profile
}
