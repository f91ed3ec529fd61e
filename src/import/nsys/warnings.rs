use crate::import::nvidia::warn_of_untimed;
use crate::profile::{Profile, WarningCode};

pub(super) fn with_warnings(mut profile: Profile) -> Profile {
    warn_of_untimed(&mut profile);
    let message = "This Nsight Systems profile has no GPU kernels. Record with nsys profile --trace cuda.";
    profile.warnings.add(WarningCode::NoKernels, message, u64::from(profile.launches.len() == 0));
    profile
}
