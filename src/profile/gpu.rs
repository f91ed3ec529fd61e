use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::device::{Architecture, Catalogue, Product, Vendor};

/// How we know which GPU this is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "DeviceOrigin"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum GpuOrigin {
    /// The profile names it.
    #[default]
    Recorded,
    /// The launches name no listed GPU, but all that are listed are one model.
    Assumed,
    /// The user chose it.
    Chosen,
    /// An attached profile names it.
    Attached,
}

/// One GPU that ran kernels.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Gpu {
    /// Its number on its host.
    pub index: Option<u32>,
    /// The process of a distributed job that used it.
    pub rank: Option<u32>,
    pub name: Option<String>,
    pub vendor: Option<Vendor>,
    pub architecture: Option<Arc<Architecture>>,
    /// SMs, CUs or Xe-cores.
    pub units: Option<u32>,
    pub origin: GpuOrigin,
    pub specifications: Specifications,
}

/// What the file says of the GPU's rates, for metrics that are derived from counters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Specifications {
    pub clock_mhz: Option<u32>,
    pub compute_dies: Option<u32>,
    pub l2_channels: Option<u32>,
    pub lds_banks: Option<u32>,
    pub memory_bytes_per_second: Option<f64>,
}

impl Gpu {
    /// Whether the two differ only in their place in the run.
    pub fn is_same_model(&self, other: &Gpu) -> bool {
        let Gpu { index: _, rank: _, name, vendor, architecture, units, origin, specifications } = other;
        (&self.name, &self.vendor, &self.architecture) == (name, vendor, architecture)
            && (&self.units, &self.origin, &self.specifications) == (units, origin, specifications)
    }

    /// Its architecture or, where that is unknown, its name. Compiled kernels are told apart by this.
    pub fn target(&self) -> Option<&str> {
        self.architecture.as_ref().map(|it| it.name.as_str()).or(self.name.as_deref())
    }

    pub fn can_be_chosen(&self) -> bool {
        self.architecture.is_none() || self.origin == GpuOrigin::Chosen
    }

    /// Takes what a file says of the GPU; either text may be empty. A stated architecture wins over the product's.
    pub fn describe(&mut self, catalogue: &Catalogue, name: &str, arch: &str) {
        let product = catalogue.product(name);
        let known = |arch: &str| catalogue.architecture(arch).ok().cloned();
        self.architecture = self
            .architecture
            .take()
            .or_else(|| known(arch))
            .or_else(|| catalogue.architecture_of_product(name).cloned());
        self.vendor = self.architecture.as_ref().map(|architecture| architecture.vendor()).or(self.vendor);
        self.units = self.units.or(product.map(Product::units_per_device));
        self.name = self.name.take().or_else(|| (!name.is_empty()).then(|| name.to_owned()));
    }

    /// Keeps its place in the run.
    pub fn take_model(&mut self, model: &Gpu, origin: GpuOrigin) {
        let (name, vendor) = (self.name.take().or(model.name.clone()), model.vendor.or(self.vendor));
        *self = Self { index: self.index, rank: self.rank, name, vendor, origin, ..model.clone() };
    }

    pub(super) fn choose(&mut self, architecture: &Arc<Architecture>, product: Option<&Product>) {
        self.architecture = Some(architecture.clone());
        self.name = product.map(|product| product.name.clone());
        self.units = product.map(Product::units_per_device);
        self.origin = GpuOrigin::Chosen;
    }
}
