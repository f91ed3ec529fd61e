use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;

use super::architecture::Architecture;
use super::capabilities::{ArchitectureCatalogue, TargetCapabilities};
use super::file;
use super::ocloc::IntelCatalogue;
use super::product::Product;

/// All that we know of GPUs: architectures, products, Intel's identities, and capabilities.
#[derive(Clone, Debug)]
pub struct Catalogue {
    pub(super) architectures: IndexMap<String, Arc<Architecture>>,
    pub(super) products: Vec<Product>,
    pub(super) intel: IntelCatalogue,
    /// From users' files; they come before the built-in ones.
    pub(super) loaded_capabilities: ArchitectureCatalogue,
}

static BUILTIN: LazyLock<Arc<Catalogue>> = LazyLock::new(|| {
    let architectures = file::BUILTIN.architectures.iter();
    Arc::new(Catalogue {
        architectures: architectures.map(|each| (each.name.clone(), Arc::new(each.clone()))).collect(),
        products: file::BUILTIN.products.clone(),
        intel: IntelCatalogue::builtin(),
        loaded_capabilities: ArchitectureCatalogue::default(),
    })
});

impl Catalogue {
    /// The GPUs that are built in. Clone the catalogue to load more into it.
    pub fn builtin() -> Arc<Self> {
        BUILTIN.clone()
    }

    /// Every architecture, the built-in ones first.
    pub fn architectures(&self) -> impl Iterator<Item = &Arc<Architecture>> {
        self.architectures.values()
    }

    /// Every product, the built-in ones first.
    pub fn products(&self) -> &[Product] {
        &self.products
    }

    /// What a target can do. Its name may have feature flags, as in `gfx90a:xnack+`.
    pub fn capabilities(&self, target: &str) -> Option<&TargetCapabilities> {
        let loaded = &self.loaded_capabilities;
        let with_other_flags = || {
            loaded.architectures().find(|each| Some(each.target().id.as_str()) == target.split(':').next())
        };
        loaded
            .find(target)
            .or_else(with_other_flags)
            .or_else(|| ArchitectureCatalogue::builtin().find(target))
    }
}
