use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use serde::Deserialize;

use super::{Architecture, Hardware, Product};
use crate::{Error, ErrorCode, Result};

/// The architectures and products that we know.
#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    architectures: IndexMap<String, Arc<Architecture>>,
    products: Vec<Product>,
}

#[derive(Deserialize)]
struct DeviceFile {
    #[serde(default)]
    architectures: Vec<ArchitectureRow>,
    #[serde(default)]
    products: Vec<Product>,
}

#[derive(Deserialize)]
struct ArchitectureRow {
    names: Vec<String>,
    source: String,
    note: Option<String>,
    #[serde(flatten)]
    hardware: Hardware,
}

static BUILTIN: LazyLock<Arc<Catalogue>> = LazyLock::new(|| {
    let mut catalogue = Catalogue::default();
    for text in [include_str!("data/architectures.json"), include_str!("data/products.json")] {
        catalogue.add(serde_json::from_str(text).expect("the built-in device data is valid"));
    }
    Arc::new(catalogue)
});

impl Catalogue {
    pub fn builtin() -> Arc<Self> {
        BUILTIN.clone()
    }

    fn add(&mut self, file: DeviceFile) {
        for ArchitectureRow { names, source, note, hardware } in file.architectures {
            for name in names {
                let (source, note, hardware) = (source.clone(), note.clone(), hardware.clone());
                self.architectures
                    .insert(name.clone(), Arc::new(Architecture { name, source, note, hardware }));
            }
        }
        self.products.extend(file.products);
    }

    pub fn architectures(&self) -> impl Iterator<Item = &Arc<Architecture>> {
        self.architectures.values()
    }

    pub fn products(&self) -> &[Product] {
        &self.products
    }

    /// Finds a target in any letter case. Suffixes that leave the limits alone (`sm_90a`, `gfx90a:xnack-`) are dropped.
    pub fn architecture(&self, name: &str) -> Result<&Arc<Architecture>> {
        let lower = name.trim().to_ascii_lowercase().replace("cc_", "sm_");
        let mut plain = lower.split(':').next().unwrap_or_default();
        if plain.starts_with("sm_") {
            plain = plain.strip_suffix(['a', 'f']).unwrap_or(plain);
        }
        self.architectures.get(plain).ok_or_else(|| {
            let known = self.architectures.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            Error::new(
                ErrorCode::UnknownArchitecture,
                format!("arch: found {name:?}, expected one of {known}"),
            )
        })
    }

    /// The product that a driver calls `name`.
    pub(crate) fn product(&self, name: &str) -> Option<&Product> {
        let wanted = model_words(name);
        self.products.iter().find(|product| model_words(&product.name) == wanted)
    }

    /// The products whose name has every word of `name`; only the exact one, if there is one.
    fn products_named(&self, name: &str) -> Vec<&Product> {
        if let Some(exact) = self.product(name) {
            return vec![exact];
        }
        let wanted = model_words(name);
        let has_all = |product: &&Product| {
            let words = model_words(&product.name);
            !wanted.is_empty() && wanted.iter().all(|word| words.contains(word))
        };
        self.products.iter().filter(has_all).collect()
    }

    /// Takes a user's name for a GPU to its architecture and, if it names one, its product.
    pub fn resolve(&self, name: &str) -> Result<(&Arc<Architecture>, Option<&Product>)> {
        if let Ok(architecture) = self.architecture(name) {
            return Ok((architecture, None));
        }
        let expected = match self.products_named(name).as_slice() {
            [product] => return Ok((self.architecture(&product.arch)?, Some(product))),
            [] => "a GPU such as \"H100 PCIe\" or \"MI300X\", or an architecture such as sm_90, gfx942 or xe-hpc".into(),
            several => {
                format!("one of {}", several.iter().map(|p| p.name.as_str()).collect::<Vec<_>>().join(", "))
            }
        };
        Err(Error::new(ErrorCode::UnknownDevice, format!("device: found {name:?}, expected {expected}")))
    }
}

/// The words of a name that tell models apart: drivers differ in which brand words they print.
fn model_words(name: &str) -> Vec<String> {
    const BRANDS: [&str; 10] =
        ["nvidia", "amd", "intel", "tesla", "geforce", "instinct", "radeon", "graphics", "r", "tm"];
    name.split(|c: char| !c.is_alphanumeric())
        .map(str::to_lowercase)
        .filter(|word| !word.is_empty() && !BRANDS.contains(&word.as_str()))
        .collect()
}
