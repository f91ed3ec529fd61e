use std::sync::Arc;

use serde::Serialize;

use crate::device::{Architecture, Product, Vendor};

/// How we know which GPU this is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum DeviceOrigin {
    #[default]
    Recorded,
    /// The launches name no listed GPU, but all that are listed are one model.
    Assumed,
    /// By the user.
    Chosen,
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
    pub origin: DeviceOrigin,
}

impl Gpu {
    pub fn can_be_chosen(&self) -> bool {
        self.architecture.is_none() || self.origin == DeviceOrigin::Chosen
    }

    pub(super) fn choose(&mut self, architecture: &Arc<Architecture>, product: Option<&Product>) {
        self.architecture = Some(architecture.clone());
        self.name = product.map(|product| product.name.clone());
        self.units = product.map(Product::units_per_device);
        self.origin = DeviceOrigin::Chosen;
    }

    /// Tells it from the other GPUs of its run.
    pub fn place(&self) -> String {
        let gpu = self.index.map_or_else(|| "GPU".to_owned(), |index| format!("GPU {index}"));
        self.rank.map_or_else(|| gpu.clone(), |rank| format!("rank {rank}, {gpu}"))
    }
}
