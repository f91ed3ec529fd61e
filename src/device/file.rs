//! Our own device file, in YAML or JSON. The built-in data has the same form.

use serde::Deserialize;
use serde_json::Value;

use super::{Architecture, Hardware, Product, yaml};
use crate::limits::DEVICES;
use crate::{Error, ErrorCode, Result};

const SCHEMA_VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct DeviceFile {
    #[serde(rename = "schemaVersion")]
    _version: Version,
    #[serde(default)]
    architectures: Vec<Row>,
    #[serde(default)]
    pub products: Vec<Product>,
}

#[derive(Deserialize)]
#[serde(try_from = "u32")]
struct Version;

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> std::result::Result<Self, String> {
        let message =
            || format!("found {version}, expected {SCHEMA_VERSION}; the file may be for a later warplens");
        (version == SCHEMA_VERSION).then_some(Self).ok_or_else(message)
    }
}

/// Targets that have the same limits.
#[derive(Deserialize)]
#[serde(try_from = "UncheckedRow")]
struct Row(UncheckedRow, Hardware);

#[derive(Deserialize)]
struct UncheckedRow {
    names: Vec<String>,
    source: Option<String>,
    note: Option<String>,
    #[serde(flatten)]
    limits: serde_json::Map<String, Value>,
}

impl TryFrom<UncheckedRow> for Row {
    type Error = String;

    fn try_from(row: UncheckedRow) -> std::result::Result<Self, String> {
        if row.names.is_empty() {
            return Err("names is empty".into());
        }
        row.limits.iter().try_for_each(|(key, value)| check(key, value))?;
        let hardware =
            Hardware::deserialize(Value::Object(row.limits.clone())).map_err(|error| error.to_string())?;
        if let Hardware::Nvidia(sm) = &hardware
            && sm.shared_memory_steps_kib.last().is_some_and(|&last| last != sm.shared_memory_kib)
        {
            return Err(format!(
                "sharedMemoryStepsKib must end at sharedMemoryKib, {}",
                sm.shared_memory_kib
            ));
        }
        Ok(Self(row, hardware))
    }
}

/// The ranges keep the calculators from dividing by 0 and from overflowing.
fn check(key: &str, value: &Value) -> std::result::Result<(), String> {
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
    figures.into_iter().find_map(|(key, figure)| {
        let figure = figure.filter(|&figure| figure <= 0.0)?;
        Some((key, format!("found {figure}, expected more than 0; leave out what is not known")))
    })
}

impl DeviceFile {
    pub fn read(text: &str, is_known_arch: impl Fn(&str) -> bool) -> Result<Self> {
        let file: Self = yaml::read(text.as_bytes())?;
        DEVICES.check(
            file.products.len() + file.architectures.iter().map(|row| row.0.names.len()).sum::<usize>(),
        )?;
        for (index, product) in file.products.iter().enumerate() {
            let is_defined =
                |arch: &str| file.architectures().any(|each| each.name.eq_ignore_ascii_case(arch));
            let is_known = is_known_arch(&product.arch) || is_defined(&product.arch);
            if let Some((key, fault)) = fault_of(product, is_known) {
                let line = yaml::line_of(text.as_bytes(), "products", index, key).unwrap_or(1);
                let message = format!("line {line}, key products[{index}].{key}: {fault}");
                return Err(Error::new(ErrorCode::Malformed, message));
            }
        }
        Ok(file)
    }

    pub fn architectures(&self) -> impl Iterator<Item = Architecture> {
        self.architectures.iter().flat_map(|Row(row, hardware)| {
            row.names.iter().map(|name| Architecture {
                name: name.to_ascii_lowercase(),
                source: row.source.clone().unwrap_or_else(|| "a device file".into()),
                note: row.note.clone(),
                hardware: hardware.clone(),
            })
        })
    }
}
