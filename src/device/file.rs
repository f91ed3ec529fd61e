//! Our own device file, from its rows to checked architectures and products. The built-in data has the same form.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::architecture::{Architecture, Declared, DeclaredCapability, Hardware, Vendor};
use super::product::Product;
use crate::json;

const SCHEMA_VERSION: u32 = 1;

pub(super) static BUILTIN: LazyLock<Devices> = LazyLock::new(|| {
    let read =
        |text| serde_json::from_slice::<DeviceFile>(text).expect("the built-in devices have the right form");
    let products = read(include_bytes!("data/products.json")).products;
    let file = DeviceFile { products, ..read(include_bytes!("data/architectures.json")) };
    file.check(|_| None).expect("the built-in devices are valid")
});

/// A device file as it is written.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct DeviceFile {
    #[serde(rename = "schemaVersion")]
    _version: Version,
    #[serde(default)]
    pub architectures: Vec<Row>,
    #[serde(default)]
    pub products: Vec<Product>,
}

#[derive(Deserialize)]
#[serde(try_from = "u32")]
struct Version;

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        let message =
            || format!("found {version}, expected {SCHEMA_VERSION}; the file may be for a later warplens");
        (version == SCHEMA_VERSION).then_some(Self).ok_or_else(message)
    }
}

/// Targets that have the same limits.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Row {
    pub names: Vec<String>,
    /// An earlier architecture, which supplies what the row leaves out.
    like: Option<String>,
    source: Option<String>,
    note: Option<String>,
    #[serde(default)]
    capabilities: IndexMap<String, DeclaredCapability>,
    #[serde(default)]
    release_groups: Vec<String>,
    #[serde(flatten)]
    limits: Map<String, Value>,
}

/// What a device file holds, once it is checked.
pub(super) struct Devices {
    pub architectures: Vec<Architecture>,
    pub products: Vec<Product>,
}

/// What is wrong with `list[index]`, or with one key of it.
#[derive(Debug)]
pub(super) struct Fault {
    pub list: &'static str,
    pub index: usize,
    pub key: Option<&'static str>,
    pub cause: String,
}

impl DeviceFile {
    /// `known` finds an architecture that is not in this file.
    pub fn check<'a>(self, known: impl Fn(&str) -> Option<&'a Architecture>) -> Result<Devices, Fault> {
        let mut own = IndexMap::<String, Architecture>::new();
        for (index, row) in self.architectures.into_iter().enumerate() {
            let fault = |key, cause| Fault { list: "architectures", index, key, cause };
            let find = |name: &String| {
                let unknown =
                    || fault(Some("like"), format!("{name:?} is neither built in nor earlier in this file"));
                own.get(&name.to_ascii_lowercase()).or_else(|| known(name)).ok_or_else(unknown)
            };
            let like = row.like.as_ref().map(find).transpose()?;
            let architectures = row.into_architectures(like).map_err(|cause| fault(None, cause))?;
            own.extend(architectures.into_iter().map(|each| (each.name.clone(), each)));
        }
        #[cfg(feature = "catalogue-files")]
        for (index, product) in self.products.iter().enumerate() {
            let is_known =
                own.contains_key(&product.arch.to_ascii_lowercase()) || known(&product.arch).is_some();
            if let Some((key, cause)) = fault_of(product, is_known) {
                return Err(Fault { list: "products", index, key: Some(key), cause });
            }
        }
        Ok(Devices { architectures: own.into_values().collect(), products: self.products })
    }
}

impl Row {
    fn into_architectures(self, like: Option<&Architecture>) -> Result<Vec<Architecture>, String> {
        if self.names.is_empty() {
            return Err("names is empty".into());
        }
        let hardware = hardware(self.limits, like)?;
        let declared = Declared {
            like: like.map(|like| like.name.clone()),
            capabilities: self.capabilities,
            release_groups: self.release_groups,
        };
        let architecture = |name: &String| Architecture {
            name: name.to_ascii_lowercase(),
            source: self.source.clone().unwrap_or_else(|| "a device file".into()),
            note: self.note.clone().or_else(|| like?.note.clone()),
            hardware: hardware.clone(),
            declared: declared.clone(),
        };
        Ok(self.names.iter().map(architecture).collect())
    }
}

fn hardware(stated: Map<String, Value>, like: Option<&Architecture>) -> Result<Hardware, String> {
    // Without catalogue files only the built-in rows come here, and every other build has checked those.
    #[cfg(feature = "catalogue-files")]
    stated.iter().try_for_each(|(key, value)| check(key, value))?;
    let inherited = match like.map(|like| serde_json::to_value(&like.hardware)) {
        Some(Ok(Value::Object(limits))) => limits,
        _ => Map::new(),
    };
    let (mut vendor, mut limits) = (None, Map::new());
    for (key, value) in inherited.into_iter().chain(stated) {
        if key == "vendor" {
            vendor = Some(value);
        } else {
            limits.insert(key, value);
        }
    }
    let mut vendor = vendor.ok_or("missing field `vendor`")?;
    if let Value::String(name) = &mut vendor {
        name.make_ascii_lowercase();
    }
    let limits = Value::Object(limits);
    let hardware = Vendor::deserialize(vendor).and_then(|vendor| match vendor {
        Vendor::Nvidia => Deserialize::deserialize(limits).map(Hardware::Nvidia),
        Vendor::Amd => Deserialize::deserialize(limits).map(Hardware::Amd),
        Vendor::Intel => Deserialize::deserialize(limits).map(Hardware::Intel),
    });
    let hardware = hardware.map_err(|error| json::cause_of(&error))?;
    if let Hardware::Nvidia(sm) = &hardware
        && sm.shared_memory_steps_kib.last().is_some_and(|&last| last != sm.shared_memory_kib)
    {
        return Err(format!("sharedMemoryStepsKib must end at sharedMemoryKib, {}", sm.shared_memory_kib));
    }
    Ok(hardware)
}

/// The ranges keep the calculators from dividing by 0 and from overflowing.
fn check(key: &str, value: &Value) -> Result<(), String> {
    let range = match key {
        "reservedSharedMemoryBytes" => 0..=65_536,
        "sharedMemoryStepsKib" => 0..=4096,
        "registersPerBlock" => 1..=1 << 20,
        "simds" | "vectorEngines" | "threadsPerEngine" | "maxWavesPerSimd" | "partitions" => 1..=64,
        "waveSize" | "subGroupSizes" => 1..=128,
        _ => 1..=4096,
    };
    match value {
        Value::Object(members) => members.iter().try_for_each(|(key, value)| check(key, value)),
        Value::Array(items) if items.is_empty() && key != "sharedMemoryStepsKib" => {
            Err(format!("{key} is empty"))
        }
        Value::Array(items)
            if !items
                .iter()
                .filter_map(|item| item.get("registers").unwrap_or(item).as_u64())
                .is_sorted() =>
        {
            Err(format!("{key} must ascend"))
        }
        Value::Array(items) => items.iter().try_for_each(|item| check(key, item)),
        Value::Bool(_) if key == "hasWgp" => Ok(()),
        Value::String(_) if matches!(key, "vendor" | "agprs") => Ok(()),
        Value::Null if matches!(key, "barrierPool" | "sgprs") => Ok(()),
        _ if value.as_u64().is_some_and(|number| range.contains(&number)) => Ok(()),
        _ => Err(format!(
            "{key} is {value}, expected a whole number from {} to {}",
            range.start(),
            range.end()
        )),
    }
}

/// The key at fault, and why.
fn fault_of(product: &Product, is_arch_known: bool) -> Option<(&'static str, String)> {
    let Product { name, arch, units, dies, .. } = product;
    if name.trim().is_empty() {
        return Some(("name", "found nothing, expected a name".into()));
    }
    if !is_arch_known {
        return Some(("arch", format!("{arch:?} is neither built in nor in this file")));
    }
    if *units == 0 {
        return Some(("units", "found 0, expected 1 or more".into()));
    }
    if let Some(dies) = dies.filter(|dies| !(1..=*units).contains(dies)) {
        return Some(("dies", format!("found {dies}, expected 1 to {units}, the number of units")));
    }
    let figures = [
        ("boostMhz", product.boost_mhz),
        ("bandwidthGbPerSecond", product.bandwidth_gb_per_second),
        ("fp32Tflops", product.fp32_tflops),
        ("fp64Tflops", product.fp64_tflops),
        ("fp16TensorTflops", product.fp16_tensor_tflops),
    ];
    let peaks = product.peaks.iter().flat_map(|peaks| [peaks.fp32, peaks.tf32, peaks.bf16, peaks.fp8]);
    figures.into_iter().chain(peaks.map(|peak| ("peaks", peak))).find_map(|(key, figure)| {
        let figure = figure.filter(|&figure| !figure.is_finite() || figure <= 0.0)?;
        Some((key, format!("found {figure}, expected more than 0; leave out what is not known")))
    })
}
