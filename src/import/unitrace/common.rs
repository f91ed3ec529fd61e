//! What the readers of unitrace's two formats share.

use crate::device::Vendor;
use crate::profile::{Execution, Gpu, Profile, Provenance, WarningCode};

pub(super) const PROVENANCE: Provenance =
    Provenance::new("unitrace", "unitrace", Execution::SerialisedToCount);

pub(super) fn unnamed_gpu(index: Option<u32>) -> Gpu {
    Gpu { index, vendor: Some(Vendor::Intel), ..Gpu::default() }
}

pub(super) fn warn_if_empty(profile: &mut Profile) {
    let message = "This file has no kernels. `unitrace --device-timing --verbose` records them.";
    profile.warnings.add(WarningCode::NoKernels, message, u64::from(profile.launches.len() == 0));
}
