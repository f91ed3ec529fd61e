//! Takes any name for a GPU to what it means. Readers, the calculator, the API and the command all come here.

use std::sync::Arc;

use indexmap::IndexSet;

use super::{Architecture, Catalogue, Product, Vendor, ocloc};
use crate::text::listed;
use crate::{Error, ErrorCode, Result};

/// With and without one of these, a name means two different GPUs.
const MODEL_SUFFIXES: [&str; 5] = ["ti", "super", "xt", "xtx", "ada"];
const SUGGESTIONS: usize = 3;

fn words(name: &str) -> impl Iterator<Item = String> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

fn brand_of(word: &str) -> Option<Vendor> {
    match word {
        "nvidia" | "tesla" | "geforce" => Some(Vendor::Nvidia),
        "amd" | "instinct" | "radeon" => Some(Vendor::Amd),
        "intel" => Some(Vendor::Intel),
        _ => None,
    }
}

/// Without the words that some drivers print and others do not.
fn model_words(name: &str) -> Vec<String> {
    words(name)
        .filter(|word| brand_of(word).is_none() && !matches!(word.as_str(), "graphics" | "r" | "tm"))
        .collect()
}

fn squashed(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// `sm_90` for `CC_90`, `compute_90a`, `sm90` and `9.0`; `gfx90a` for `gfx90a:xnack-`.
fn plain_target(name: &str) -> String {
    let lower = name.trim().to_ascii_lowercase();
    let target = lower.split(':').next().unwrap_or_default().trim_start_matches("amdgcn-amd-amdhsa--");
    let is_capability = matches!(target.as_bytes(), [b'0'..=b'9', .., b'.', _]) && target.len() <= 4;
    let version = ["sm", "compute", "cc"].iter().find_map(|prefix| target.strip_prefix(prefix));
    match version.or(is_capability.then_some(target)) {
        Some(version) => {
            format!("sm_{}", version.strip_suffix(['a', 'f']).unwrap_or(version).replace(['_', '.', ' '], ""))
        }
        None => target.to_owned(),
    }
}

impl Catalogue {
    /// Finds a target in any of its spellings. Suffixes that leave the limits alone are dropped.
    pub fn architecture(&self, name: &str) -> Result<&Arc<Architecture>> {
        let as_written = self.architectures.get(&name.to_ascii_lowercase());
        // Intel's lookup is slow, and a compiler's log without a target asks for every kernel.
        let by_identity = || match (!name.is_empty()).then(|| self.intel_architectures(name))?.as_slice() {
            [Some(only)] => self.architectures.get(*only),
            _ => None,
        };
        as_written.or_else(|| self.architectures.get(&plain_target(name))).or_else(by_identity).ok_or_else(
            || {
                let known = self.architectures.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
                Error::new(
                    ErrorCode::UnknownArchitecture,
                    format!("arch: found {name:?}, expected one of {known}"),
                )
            },
        )
    }

    /// The Intel devices that a PCI id, acronym, group or IP version stands for.
    pub fn intel_devices(&self, name: &str) -> Vec<ocloc::IntelDeviceMatch> {
        self.intel.lookup(name)
    }

    fn intel_architectures(&self, name: &str) -> Vec<Option<&str>> {
        let from_a_file = |group: &str| {
            let found = self.architectures.values().find(|each| each.covers_release_group(group))?;
            Some(found.name.as_str())
        };
        let architecture_of = |found: ocloc::IntelDeviceMatch| {
            found.architecture.or_else(|| from_a_file(&found.device.release_group?))
        };
        self.intel_devices(name)
            .into_iter()
            .map(architecture_of)
            .collect::<IndexSet<_>>()
            .into_iter()
            .collect()
    }

    /// The product that a driver calls `name`, and no other. Some tools remove the spaces.
    pub(crate) fn product(&self, name: &str) -> Option<&Product> {
        let (words, letters) = (model_words(name).concat(), squashed(name));
        let is_same = |product: &&Product| {
            squashed(&product.name) == letters
                || (model_words(&product.name).concat() == words && self.fits_brand(product, name))
        };
        if words.is_empty() { None } else { self.products.iter().rfind(is_same) }
    }

    /// Those that a user could mean by part of a name, which must have the model number.
    fn products_like(&self, name: &str) -> Vec<&Product> {
        let wanted = model_words(name);
        let is_like = |product: &&Product| {
            let words = model_words(&product.name);
            let number = words.iter().find(|word| word.contains(|c: char| c.is_ascii_digit()));
            number.is_some_and(|number| wanted.contains(number))
                && wanted.iter().all(|word| words.contains(word))
                && self.fits_brand(product, name)
        };
        let lacks_suffix = |product: &Product| {
            let is_left_out =
                |word: &String| MODEL_SUFFIXES.contains(&word.as_str()) && !wanted.contains(word);
            model_words(&product.name).iter().any(is_left_out)
        };
        let like: Vec<_> = self.products.iter().filter(is_like).collect();
        if matches!(like[..], [only] if lacks_suffix(only)) { Vec::new() } else { like }
    }

    /// Vendors share model numbers: an AMD A10 is not NVIDIA's.
    fn fits_brand(&self, product: &Product, name: &str) -> bool {
        let vendor = self.architecture(&product.arch).ok().map(|architecture| architecture.vendor());
        words(name).filter_map(|word| brand_of(&word)).all(|brand| Some(brand) == vendor)
    }

    /// Takes a user's name for a GPU to its architecture and, if it names one, its product.
    /// An ambiguous name lists its candidates, and an unknown one the nearest names.
    pub fn resolve(&self, name: &str) -> Result<(&Arc<Architecture>, Option<&Product>)> {
        if let Ok(architecture) = self.architecture(name) {
            return Ok((architecture, None));
        }
        let products = self.product(name).map_or_else(|| self.products_like(name), |exact| vec![exact]);
        let fault = match (products.as_slice(), self.intel_architectures(name).as_slice()) {
            ([product], _) => return Ok((self.architecture(&product.arch)?, Some(product))),
            ([], []) => format!("is not known. The nearest are {}", listed(self.nearest(name), "and")),
            ([], [None]) => {
                "is an Intel GPU whose limits are not known. A device file can add them".to_owned()
            }
            ([], several) => format!(
                "may be {}",
                listed(several.iter().map(|arch| arch.unwrap_or("an unknown architecture")), "or")
            ),
            (several, _) => format!("may be {}", listed(several.iter().map(|product| &product.name), "or")),
        };
        Err(Error::new(ErrorCode::UnknownDevice, format!("device: {name:?} {fault}.")))
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.products
            .iter()
            .map(|product| product.name.as_str())
            .chain(self.architectures.keys().map(String::as_str))
    }

    fn nearest(&self, name: &str) -> Vec<&str> {
        let wanted: String = model_words(name).concat().chars().take(64).collect();
        let distance =
            |known: &&str| (1e6 * (1.0 - strsim::jaro_winkler(&wanted, &model_words(known).concat()))) as u64;
        let mut names: Vec<&str> = self.names().collect();
        names.sort_by_cached_key(distance);
        names.truncate(SUGGESTIONS);
        names
    }

    /// The products and architectures that hold every word of `query` or that it stands for; all for an empty one.
    pub fn search(&self, query: &str) -> Vec<(&str, &Architecture)> {
        let identified = self.intel_architectures(query);
        let meant = self.architecture(query).ok().map(|architecture| architecture.name.as_str());
        let fits = |&(name, architecture): &(&str, &Architecture)| {
            let (arch, text) = (
                architecture.name.as_str(),
                squashed(&format!("{}{name}{}", architecture.vendor(), architecture.name)),
            );
            meant == Some(arch)
                || identified.contains(&Some(arch))
                || query.split_whitespace().all(|word| text.contains(&squashed(word)))
        };
        let products = self
            .products
            .iter()
            .filter_map(|product| Some((product.name.as_str(), &**self.architecture(&product.arch).ok()?)));
        products
            .chain(self.architectures.iter().map(|(name, architecture)| (name.as_str(), &**architecture)))
            .filter(fits)
            .collect()
    }
}
