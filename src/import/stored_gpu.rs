use serde::{Deserialize, Serialize};

use crate::device::{Catalogue, Vendor};
use crate::profile::{DeviceOrigin, Gpu};

/// A GPU in JSON, as a summary lists it.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredGpu {
    name: Option<String>,
    arch: Option<String>,
    vendor: Option<Vendor>,
    units: Option<u32>,
    index: Option<u32>,
    rank: Option<u32>,
    origin: Option<DeviceOrigin>,
}

impl StoredGpu {
    pub fn of(gpu: &Gpu) -> Self {
        let Gpu { index, rank, vendor, units, origin, .. } = *gpu;
        let arch = gpu.architecture.as_ref().map(|architecture| architecture.name.clone());
        Self { name: gpu.name.clone(), arch, vendor, units, index, rank, origin: Some(origin) }
    }

    pub fn into_gpu(self, catalogue: &Catalogue) -> Gpu {
        let Self { name, arch, vendor, units, index, rank, origin } = self;
        let architecture = arch.and_then(|arch| catalogue.architecture(&arch).ok().cloned());
        Gpu {
            architecture,
            origin: origin.unwrap_or_default(),
            name,
            vendor,
            units,
            index,
            rank,
            ..Gpu::default()
        }
    }
}
