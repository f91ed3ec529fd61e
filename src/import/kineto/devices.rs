//! The GPUs of the host, from the members around the event list.

use std::sync::Arc;

use serde_json::Value;

use crate::device::{Architecture, Catalogue, Hardware, Vendor};
use crate::import::trace_json::{Fields, unsigned};
use crate::profile::{Gpu, GpuOrigin};

#[derive(Clone, Default, PartialEq)]
struct Properties {
    id: Option<u32>,
    name: String,
    compute_major: Option<u32>,
    compute_minor: Option<u32>,
    num_sms: Option<u32>,
    warp_size: Option<u32>,
    max_threads_per_multiprocessor: Option<u32>,
}

impl Properties {
    /// An odd value costs only its own field. The second spellings are those of May 2021, and XPU's.
    fn of(device: &Value) -> Self {
        let count = |keys: &[&str]| {
            let value = keys.iter().find_map(|key| device.get(key))?;
            unsigned(value.to_string().trim_matches('"').as_bytes())
        };
        Self {
            id: count(&["id"]),
            name: device["name"].as_str().unwrap_or_default().to_owned(),
            compute_major: count(&["computeMajor", "major"]),
            compute_minor: count(&["computeMinor", "minor"]),
            num_sms: count(&["numSms", "multiProcessorCount"]),
            warp_size: count(&["warpSize"]),
            max_threads_per_multiprocessor: count(&[
                "maxThreadsPerMultiprocessor",
                "maxThreadsPerMultiProcessor",
            ]),
        }
    }
}

#[derive(Default)]
pub(super) struct Machine {
    pub world_size: Option<u32>,
    /// What the events give away.
    pub vendor: Option<Vendor>,
    rank: Option<u32>,
    listed: Vec<Properties>,
}

impl Machine {
    pub fn property(&mut self, key: &[u8], value: &[u8]) {
        match key {
            b"deviceProperties" | b"computeProperties" => {
                let devices: Vec<Value> = serde_json::from_slice(value).unwrap_or_default();
                self.listed =
                    devices.iter().filter(|device| device.is_object()).map(Properties::of).collect();
            }
            b"distributedInfo" => {
                self.world_size = Fields::new(value)
                    .find(|(key, _)| key == b"world_size")
                    .and_then(|(_, size)| unsigned(size));
                self.rank =
                    Fields::new(value).find(|(key, _)| key == b"rank").and_then(|(_, rank)| unsigned(rank));
            }
            b"roctracer_version" | b"hip_runtime_version" => self.vendor = Some(Vendor::Amd),
            b"cupti_version" => self.vendor = Some(Vendor::Nvidia),
            _ => {}
        }
    }

    /// `merged_rank` is the rank within a trace that was merged from several.
    pub fn gpu(&self, index: Option<u32>, merged_rank: Option<u32>, catalogue: &Catalogue) -> Gpu {
        let unlisted = Gpu { index, rank: merged_rank.or(self.rank), vendor: self.vendor, ..Gpu::default() };
        let (listed, origin) = match self.listed.iter().find(|listed| index.is_some() && listed.id == index) {
            Some(listed) => (listed, GpuOrigin::Recorded),
            None if self.is_one_model() => (&self.listed[0], GpuOrigin::Assumed),
            None => return unlisted,
        };
        let vendor = match self.vendor {
            _ if listed.warp_size == Some(64)
                || listed.name.contains("AMD")
                || listed.name.contains("Radeon") =>
            {
                Vendor::Amd
            }
            Some(vendor) => vendor,
            None if listed.name.contains("Intel") => Vendor::Intel,
            None => Vendor::Nvidia,
        };
        let product = catalogue.product(&listed.name);
        let by_name = catalogue.architecture_of_product(&listed.name);
        let architecture = match (vendor, listed.compute_major.zip(listed.compute_minor)) {
            (Vendor::Nvidia, Some((major, minor))) => {
                catalogue.architecture(&format!("sm_{major}{minor}")).ok()
            }
            (Vendor::Amd, Some(version)) => by_name.or_else(|| amd_target(version, listed, catalogue)),
            _ => by_name,
        };
        // HIP counts a WGP as one multiprocessor.
        let cus_each = if architecture.is_some_and(|architecture| architecture.has_wgp()) { 2 } else { 1 };
        let recorded_units =
            listed.num_sms.filter(|&count| count > 0).map(|count| count.saturating_mul(cus_each));
        let known_units = product.map(|product| product.units_per_device());
        Gpu {
            name: Some(listed.name.clone()).filter(|name| !name.is_empty()),
            vendor: Some(vendor),
            architecture: architecture.cloned(),
            units: if listed.num_sms == known_units { known_units } else { recorded_units.or(known_units) },
            origin,
            ..unlisted
        }
    }

    fn is_one_model(&self) -> bool {
        let model = |listed: &Properties| Properties { id: None, ..listed.clone() };
        self.listed
            .first()
            .is_some_and(|first| self.listed.iter().all(|listed| model(listed) == model(first)))
    }
}

/// The version lacks a target's last digit, so it settles the matter only if all targets that fit have the same limits.
fn amd_target<'a>(
    (major, minor): (u32, u32),
    listed: &Properties,
    catalogue: &'a Catalogue,
) -> Option<&'a Arc<Architecture>> {
    let stem = format!("gfx{major}{minor}");
    let in_family =
        |target: &&Arc<Architecture>| target.name.strip_prefix(&stem).is_some_and(|step| step.len() == 1);
    // Among the 9.0 targets, only gfx90a holds 2,048 work-items; the older ones hold 2,560.
    let threads = listed.max_threads_per_multiprocessor.unwrap_or(2048);
    let holds_threads = |target: &&Arc<Architecture>| match &target.hardware {
        Hardware::Amd(amd) => major > 9 || amd.simds * amd.max_waves_per_simd * amd.wave_size == threads,
        _ => false,
    };
    let mut targets = catalogue.architectures().filter(in_family).filter(holds_threads);
    let first = targets.next()?;
    targets.all(|target| target.hardware == first.hardware).then_some(first)
}
