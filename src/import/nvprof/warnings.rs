use crate::import::nvidia::warn_of_untimed;
use crate::profile::{Profile, WarningCode};

pub(super) fn with_warnings(mut profile: Profile) -> Profile {
    warn_of_untimed(&mut profile);
    let message = "This nvprof profile has no kernel times. Record without --metrics and --events, and let the program \
        end normally. nvprof sees no kernels on GPUs from compute capability 8.0 on, where `nsys profile` replaces it.";
    profile.warnings.add(WarningCode::NoKernels, message, u64::from(profile.launches.len() == 0));
    profile
}
