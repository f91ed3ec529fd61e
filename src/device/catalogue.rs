use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;

use super::file::DeviceFile;
use super::{Architecture, Product, capabilities, ocloc};
use crate::Result;
use crate::limits::CATALOGUE_BYTES;
use crate::text::counted;

/// All that we know of GPUs: architectures, products, Intel's identities, and capabilities.
#[derive(Clone, Debug)]
pub struct Catalogue {
    pub(super) architectures: IndexMap<String, Arc<Architecture>>,
    pub(super) products: Vec<Product>,
    pub(super) intel: ocloc::Catalogue,
    /// From users' files; they come before the built-in ones.
    loaded_capabilities: capabilities::Catalogue,
}

static BUILTIN: LazyLock<Arc<Catalogue>> = LazyLock::new(|| {
    let mut catalogue = Catalogue {
        architectures: IndexMap::new(),
        products: Vec::new(),
        intel: ocloc::Catalogue::builtin(),
        loaded_capabilities: capabilities::Catalogue::default(),
    };
    for text in [include_str!("data/architectures.json"), include_str!("data/products.json")] {
        catalogue.add(crate::json::parse("devices", text).expect("the built-in device data is valid"));
    }
    Arc::new(catalogue)
});

impl Catalogue {
    pub fn builtin() -> Arc<Self> {
        BUILTIN.clone()
    }

    /// Adds a device file of ours, ocloc's YAML or rocRoller's YAML or MessagePack, and says what it held.
    /// An entry replaces an earlier one of the same name. After an error nothing has changed.
    pub fn load(&mut self, bytes: &[u8]) -> Result<String> {
        CATALOGUE_BYTES.check(bytes.len())?;
        let text = encoding_rs::UTF_8.decode(bytes).0;
        if text.contains("device_ip_versions") || text.contains("ip_to_dev_rev_id") {
            let count = ocloc::Catalogue::from_yaml(bytes)?.devices().len();
            self.intel.load(bytes)?;
            return Ok(counted(count as u64, "Intel IP version", "Intel IP versions"));
        }
        let is_rocroller_yaml = text.contains("Architectures") && !text.contains("schemaVersion");
        if is_rocroller_yaml || capabilities::Catalogue::is_msgpack(bytes) {
            let loaded = capabilities::Catalogue::read(bytes)?;
            loaded
                .architectures()
                .for_each(|architecture| self.loaded_capabilities.insert(architecture.clone()));
            return Ok(
                counted(loaded.architectures().len() as u64, "target", "targets") + " with capabilities"
            );
        }
        let file = DeviceFile::read(&text, |arch| self.architecture(arch).is_ok())?;
        let architectures = counted(file.architectures().count() as u64, "architecture", "architectures");
        let products = counted(file.products.len() as u64, "product", "products");
        // "H100 PCIe" would otherwise hide "NVIDIA H100 PCIe" and leave it listed.
        let replaced: Vec<_> =
            file.products.iter().filter_map(|new| self.product(&new.name)).cloned().collect();
        self.products.retain(|known| !replaced.contains(known));
        self.add(file);
        Ok(format!("{architectures} and {products}"))
    }

    fn add(&mut self, file: DeviceFile) {
        self.architectures.extend(file.architectures().map(|each| (each.name.clone(), Arc::new(each))));
        for product in file.products {
            self.products.retain(|known| !known.name.eq_ignore_ascii_case(&product.name));
            self.products.push(product);
        }
    }

    pub fn architectures(&self) -> impl Iterator<Item = &Arc<Architecture>> {
        self.architectures.values()
    }

    pub fn products(&self) -> &[Product] {
        &self.products
    }

    /// For a target name, with or without feature flags.
    pub fn capabilities(&self, target: &str) -> Option<&capabilities::Architecture> {
        let loaded = &self.loaded_capabilities;
        let with_other_flags = || {
            loaded.architectures().find(|each| Some(each.target().id.as_str()) == target.split(':').next())
        };
        loaded
            .find(target)
            .or_else(with_other_flags)
            .or_else(|| capabilities::Catalogue::builtin().find(target))
    }
}
