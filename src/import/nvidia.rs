//! What the readers of NVIDIA's tools share.

use crate::device::{Catalogue, Vendor};
use crate::profile::{Gpu, Profile, WarningCode};
use crate::text::counted;

/// What a file says about one GPU.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct RecordedGpu {
    pub index: Option<u32>,
    pub name: Option<String>,
    pub capability: Option<(u32, u32)>,
    pub sm_count: Option<u32>,
}

impl RecordedGpu {
    /// A known product fills in what the file leaves out.
    pub fn gpu(&self, catalogue: &Catalogue) -> Gpu {
        let product = self.name.as_deref().and_then(|name| catalogue.product(name));
        let architecture = match self.capability {
            Some((major, minor)) => catalogue.architecture(&format!("sm_{major}{minor}")).ok(),
            None => self.name.as_deref().and_then(|name| catalogue.architecture_of_product(name)),
        };
        let known_units = product.map(|product| product.units_per_device());
        Gpu {
            index: self.index,
            name: self.name.clone(),
            vendor: Some(Vendor::Nvidia),
            architecture: architecture.cloned(),
            units: self.sm_count.filter(|&count| count > 0).or(known_units),
            ..Gpu::default()
        }
    }
}

pub(super) fn warn_of_untimed(profile: &mut Profile) {
    let untimed = profile.launches.durations_ns.iter().filter(|ns| ns.is_none()).count() as u64;
    let message = format!("{} no usable duration.", counted(untimed, "launch has", "launches have"));
    profile.warnings.add(WarningCode::NoDuration, message, untimed);
}

/// `None` if an axis is unknown or 0, as for a launch that failed.
pub(super) fn axes(sizes: [Option<u32>; 3]) -> Option<[u32; 3]> {
    let [x, y, z] = sizes.map(|size| size.filter(|&size| size > 0));
    Some([x?, y?, z?])
}

/// `(x, y, z)`, with or without the parentheses.
pub(super) fn triple(text: &str) -> Option<[u32; 3]> {
    let sizes: Vec<_> =
        text.trim_matches(['(', ')', ' ']).split(',').map(|size| size.trim().parse().ok()).collect();
    axes(sizes.try_into().ok()?)
}

/// The power of ten that takes a unit of time to nanoseconds.
pub(super) fn time_exponent(unit: &str) -> Option<i32> {
    match unit {
        "ns" | "nsec" | "nsecond" => Some(0),
        "us" | "µs" | "μs" | "usec" | "usecond" => Some(3),
        "ms" | "msec" | "msecond" => Some(6),
        "s" | "sec" | "second" => Some(9),
        _ => None,
    }
}

/// Moves the decimal point, where multiplying would turn 8.19 thousand into 8189.999….
pub(super) fn shifted(value: f64, exponent: i32) -> f64 {
    if exponent == 0 { value } else { format!("{value}e{exponent}").parse().unwrap_or(f64::NAN) }
}
