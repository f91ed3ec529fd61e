//! Intel's unitrace and its predecessor onetrace.

pub(super) mod chrome;
mod label;
mod metrics;
pub(super) mod report;

use crate::device::Vendor;
use crate::profile::{Gpu, Profile, WarningCode};

const FORMAT: &str = "unitrace";

fn unnamed_gpu(index: Option<u32>) -> Gpu {
    Gpu { index, vendor: Some(Vendor::Intel), ..Gpu::default() }
}

fn warn_if_empty(profile: &mut Profile) {
    let message = "This file has no kernels. `unitrace --device-timing --verbose` records them.";
    profile.warnings.add(WarningCode::NoKernels, message, u64::from(profile.launches.len() == 0));
}
