//! A user's device file, in YAML or JSON.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_saphyr::Spanned;

use super::yaml;
use crate::device::capabilities::{ArchitectureCatalogue, TargetCapabilities};
use crate::device::catalogue::Catalogue;
use crate::device::file::{DeviceFile, Devices, Fault};
use crate::limits::DEVICES;
use crate::{Error, ErrorCode, Result};

pub(super) fn read(bytes: &[u8], catalogue: &Catalogue) -> Result<Devices> {
    let file: DeviceFile = yaml::read(bytes)?;
    DEVICES
        .check(file.products.len() + file.architectures.iter().map(|row| row.names.len()).sum::<usize>())?;
    file.check(|name| catalogue.architecture(name).ok().map(Arc::as_ref)).map_err(|fault| {
        let line = line_of(&fault, bytes).unwrap_or(1);
        let Fault { list, index, key, cause } = fault;
        let key = key.map(|key| format!(".{key}")).unwrap_or_default();
        Error::new(ErrorCode::Malformed, format!("line {line}, key {list}[{index}]{key}: {cause}"))
    })
}

/// Reads the file a second time, for its lines alone.
fn line_of(fault: &Fault, bytes: &[u8]) -> Option<u64> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Lines {
        architectures: Vec<IndexMap<String, Spanned<IgnoredAny>>>,
        products: Vec<IndexMap<String, Spanned<IgnoredAny>>>,
    }
    let lines: Lines = yaml::read(bytes).ok()?;
    let row =
        if fault.list == "products" { &lines.products } else { &lines.architectures }.get(fault.index)?;
    let value = fault.key.and_then(|key| row.get(key)).or(row.values().next())?;
    Some(value.referenced.line())
}

pub(super) fn add(devices: Devices, catalogue: &mut Catalogue) {
    // "H100 PCIe" would otherwise hide "NVIDIA H100 PCIe" and leave it listed.
    let replaced: Vec<_> =
        devices.products.iter().filter_map(|new| catalogue.product(&new.name)).cloned().collect();
    catalogue.products.retain(|known| !replaced.contains(known));
    for product in devices.products {
        catalogue.products.retain(|known| !known.name.eq_ignore_ascii_case(&product.name));
        catalogue.products.push(product);
    }
    for architecture in devices.architectures {
        let declared = &architecture.declared;
        if declared.like.is_some() || !declared.capabilities.is_empty() {
            let own = ArchitectureCatalogue::builtin().find(&architecture.name);
            let base = own.or_else(|| catalogue.capabilities(declared.like.as_ref()?));
            if let Some(capabilities) = TargetCapabilities::declared_by(&architecture, base) {
                catalogue.loaded_capabilities.insert(capabilities);
            }
        }
        catalogue.architectures.insert(architecture.name.clone(), Arc::new(architecture));
    }
}
