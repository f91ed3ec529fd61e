//! Takes any name for a GPU to what it means. Readers, the calculator, the API and the command all come here.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;

use super::{Architecture, Catalogue, Product, Vendor, ocloc};
use crate::text::listed;
use crate::{Error, ErrorCode, Result};

/// With and without one of these, a name means two different GPUs.
const MODEL_SUFFIXES: [&str; 7] = ["ti", "super", "xt", "xtx", "ada", "laptop", "d"];
/// Other names for a product, as their model words joined.
const PRODUCT_ALIASES: [(&str, &str); 5] = [
    ("dgxspark", "NVIDIA GB10"),
    ("mi300xvf", "AMD Instinct MI300X"),
    ("h100sxm", "NVIDIA H100 80GB HBM3"),
    ("h100sxm5", "NVIDIA H100 80GB HBM3"),
    ("h200sxm", "NVIDIA H200"),
];
/// Names that several boards share. They tell the architecture, but not the number of SMs or the bandwidth.
/// Every Jetson module with one chip reports that chip's name.
const FAMILIES: [(&[&str], &str); 7] = [
    (&["tegrax1"], "sm_53"),
    (&["tegrax2"], "sm_62"),
    (&["xavier"], "sm_72"),
    (&["a800"], "sm_80"),
    (&["orin", "jetsonorin", "agxorin", "jetsonagxorin"], "sm_87"),
    (&["gh200"], "sm_90"),
    (&["thor", "jetsonthor", "agxthor", "jetsonagxthor"], "sm_110"),
];
const SUGGESTIONS: usize = 3;
/// A name is suggested if at most about one letter in four differs.
const LEAST_SIMILARITY: f64 = 0.74;

fn words(name: &str) -> impl Iterator<Item = String> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_ascii_lowercase)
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
    name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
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
        let alias = PRODUCT_ALIASES.iter().find(|(alias, _)| *alias == words);
        let is_same = |product: &&Product| {
            squashed(&product.name) == letters
                || alias.is_some_and(|(_, meant)| *meant == product.name)
                || (model_words(&product.name).concat() == words && self.fits_brand(product, name))
        };
        if words.is_empty() { None } else { self.products.iter().rfind(is_same) }
    }

    /// The architecture of the product or the family of boards that a driver calls `name`.
    pub(crate) fn architecture_of_product(&self, name: &str) -> Option<&Arc<Architecture>> {
        let by_family = || {
            let words = model_words(name).concat();
            FAMILIES.iter().find(|(names, _)| names.contains(&words.as_str())).map(|&(_, arch)| arch)
        };
        self.architecture(self.product(name).map(|product| product.arch.as_str()).or_else(by_family)?).ok()
    }

    /// Those that a user could mean by part of a name, which must have the model number.
    fn products_like(&self, name: &str) -> Vec<&Product> {
        let wanted = model_words(name);
        let is_like = |product: &&Product| {
            let words = model_words(&product.name);
            let number = words
                .iter()
                .find(|word| word.contains(|c: char| c.is_ascii_digit()) && !word.ends_with("gb"));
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
        let plain: Vec<_> = like.iter().copied().filter(|product| !lacks_suffix(product)).collect();
        // "4090" is the RTX 4090 and not its laptop part, but "RTX 6000" is no single model without a suffix.
        let is_base_model = |base: &Product| {
            like.iter().all(|product| model_words(&product.name).starts_with(&model_words(&base.name)))
        };
        match plain[..] {
            [base] if is_base_model(base) => plain,
            [] if like.len() == 1 => plain,
            _ => like,
        }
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
        if let Some(architecture) = self.architecture_of_product(name) {
            return Ok((architecture, self.product(name)));
        }
        let products = self.products_like(name);
        let fault = match (products.as_slice(), self.intel_architectures(name).as_slice()) {
            ([product], _) => return Ok((self.architecture(&product.arch)?, Some(product))),
            ([], []) => match self.nearest(name).as_slice() {
                [] => {
                    "is not known. Give its architecture, such as sm_90 or gfx942, or add it in a device file"
                        .into()
                }
                [only] => format!("is not known. The nearest is {only}"),
                several => format!("is not known. The nearest are {}", listed(several, "and")),
            },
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
        // The name may leave out the end, as "A100-SXM" does, or the front, as "4091" does.
        let similarity = |known: &str| {
            let words = model_words(known);
            let parts = (0..words.len()).flat_map(|from| (from + 1..=words.len()).map(move |to| from..to));
            let of_part = |part: Range<usize>| {
                let part = words[part].concat();
                let length = wanted.chars().count().max(part.chars().count());
                1.0 - strsim::osa_distance(&wanted, &part) as f64 / length as f64
            };
            parts.filter(|part| part.start <= 1).map(of_part).fold(0.0, f64::max)
        };
        let near = self.names().enumerate().filter_map(|(at, known)| {
            let similarity = similarity(known);
            (similarity >= LEAST_SIMILARITY).then_some(((1e6 * similarity) as u32, Reverse(at), known))
        });
        let mut near: BinaryHeap<_> = near.collect();
        (0..SUGGESTIONS).map_while(|_| near.pop()).map(|(_, _, known)| known).collect()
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
