//! What XLA says of a kernel and of its place, in the same words in both formats.

use crate::device::Vendor;
use crate::import::nvidia::triple;
use crate::profile::{Profile, Shape, SharedMemory, WarningCode};

const MOST_REGISTERS: u32 = 512;
const MOST_THREADS: u32 = 1024;

/// The digits after `prefix`, as in `/device:GPU:0` and `Stream #13(Compute)`.
pub(super) fn number_after(name: &str, prefix: &str) -> Option<u32> {
    name.split_once(prefix)?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// Reads `kernel_details`, which may give away the vendor.
/// Some versions write nonsense here, and then all of it is dropped.
pub(super) fn shape(details: &str, vendor: &mut Option<Vendor>) -> Shape {
    let item = |wanted: &str| details.split_whitespace().find_map(|item| item.strip_prefix(wanted));
    let count = |wanted| item(wanted)?.parse().ok();
    let shared_memory =
        match (count("group_mem:").or(count("shm:")), count("static_shared:"), count("dynamic_shared:")) {
            (Some(bytes), ..) => SharedMemory::Total(bytes),
            (None, None, None) => SharedMemory::Unknown,
            (None, fixed, dynamic) => SharedMemory::Split { fixed, dynamic },
        };
    let shape = Shape {
        grid: item("grid:").and_then(triple),
        block: item("block:").and_then(triple),
        registers: count("regs:").filter(|&registers| registers > 0),
        shared_memory,
        ..Shape::default()
    };
    if shape.block_size().is_none_or(|size| size > MOST_THREADS) || shape.registers > Some(MOST_REGISTERS) {
        return Shape::default();
    }
    if item("group_mem:").is_some() {
        *vendor = Some(Vendor::Amd);
    } else if shape.registers.is_some() {
        vendor.get_or_insert(Vendor::Nvidia);
    }
    shape
}

pub(super) fn warn_if_empty(profile: &mut Profile) {
    let message = "This XLA profile has no kernels on a GPU's streams. Check that the program ran on a GPU, \
        and that the profiler found CUPTI or ROCm's tracer.";
    profile.warnings.add(WarningCode::NoKernels, message, u64::from(profile.launches.len() == 0));
}
