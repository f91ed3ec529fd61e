//! What a GPU is and what it can do.

use indexmap::IndexMap;
use serde::Serialize;

use super::Fact;
use crate::Result;
use crate::device::capabilities::{Capability, Instruction, ScaleType};
use crate::device::{Agprs, Architecture, Catalogue, Hardware, Product, Terminology, Vendor, ocloc};
use crate::text::{grouped, listed, trimmed};

/// What a GPU is and what it can do.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DeviceInfo {
    /// The product's name, or else the architecture's.
    pub name: String,
    /// The architecture, such as `sm_90`.
    pub arch: String,
    /// Who makes it.
    pub vendor: Vendor,
    /// `null` where the name means only an architecture.
    pub product: Option<Product>,
    /// The product's figures and the limits of one multiprocessor, in the vendor's terms.
    pub facts: Vec<DeviceFact>,
    /// What its instruction set offers.
    pub capabilities: Vec<Capability>,
    /// The block sizes that its scaled matrix instructions take.
    pub scale_block_sizes: Vec<u32>,
    /// The types that those instructions take for the scale.
    pub scale_types: Vec<ScaleType>,
    /// The entries of Intel's catalogue that the name stands for.
    pub intel_devices: Vec<ocloc::Device>,
    /// Caveats and sources.
    pub notes: Vec<String>,
}

/// One figure of a device.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct DeviceFact {
    /// The same for the same figure in any vendor's terms.
    pub id: &'static str,
    /// Its label and its value.
    #[serde(flatten)]
    pub fact: Fact,
}

/// Devices side by side.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct DeviceTable {
    /// The devices, one for each column.
    pub names: Vec<String>,
    /// The figures of the products and the limits of one multiprocessor.
    pub limits: Vec<DeviceRow>,
    /// What their instruction sets offer.
    pub capabilities: Vec<DeviceRow>,
    /// Caveats and sources.
    pub notes: Vec<String>,
}

/// One figure or capability of several devices.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct DeviceRow {
    /// Its name.
    pub label: String,
    /// What it means.
    pub description: Option<&'static str>,
    /// One for each device; `null` where it has none, or it is not known.
    pub cells: Vec<Option<String>>,
    /// Whether the devices differ in it.
    pub differs: bool,
}

/// A result of a search.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct DeviceEntry {
    /// The same as `arch` for an architecture.
    pub name: String,
    /// Its architecture.
    pub arch: String,
    /// Who makes it.
    pub vendor: Vendor,
}

/// The products and architectures whose name fits `query`. An empty query lists them all.
pub fn list_devices(catalogue: &Catalogue, query: &str) -> Vec<DeviceEntry> {
    let entry = |(name, architecture): (&str, &Architecture)| DeviceEntry {
        name: name.to_owned(),
        arch: architecture.name.clone(),
        vendor: architecture.vendor(),
    };
    catalogue.search(query).into_iter().map(entry).collect()
}

/// What to know about the results of `list_devices` where `query` is a PCI id.
pub(crate) fn search_note(catalogue: &Catalogue, query: &str) -> Option<String> {
    let query = query.trim();
    // Other vendors' ids are written as `10de:2330`.
    let (vendor, device) = query.split_once(':').unwrap_or_default();
    let is_pair =
        [vendor, device].iter().all(|part| part.len() == 4 && u16::from_str_radix(part, 16).is_ok());
    (is_pair || ocloc::parse_pci_id(query).is_some()).then(|| match catalogue.architecture(query) {
        Ok(architecture) => format!(
            "This PCI id has the architecture {}. The products below share that architecture, but may have other ids. Only Intel’s PCI ids are known.",
            architecture.name
        ),
        Err(_) => "Only Intel’s PCI ids are known. Search for another vendor’s GPU by its name.".into(),
    })
}

type Figure = (&'static str, &'static str, Option<String>);

impl DeviceInfo {
    /// Looks a device up by the name of its product or architecture.
    pub fn of(catalogue: &Catalogue, name: &str) -> Result<Self> {
        let (architecture, product) = catalogue.resolve(name)?;
        let abilities = capabilities_of(catalogue, name, architecture);
        let intel_devices: Vec<_> =
            catalogue.intel_devices(name).into_iter().map(|found| found.device).collect();
        let terms = Terminology::of_vendor(architecture.vendor());
        let per_unit = if architecture.has_wgp() { &terms.per_wgp() } else { terms };
        let versions = intel_devices.iter().map(|device| device.ip_version.to_string()).collect::<Vec<_>>();
        let acronyms =
            intel_devices.iter().flat_map(|device| &device.acronyms).map(String::as_str).collect::<Vec<_>>();
        let identity = [
            ("arch", "Architecture", Some(architecture.name.clone())),
            ("ipVersions", "IP versions", (!versions.is_empty()).then(|| versions.join(", "))),
            ("acronyms", "Acronyms", (!acronyms.is_empty()).then(|| acronyms.join(", "))),
        ];
        let fact = |terms: &Terminology, (id, label, text): Figure| {
            Some(DeviceFact { id, fact: Fact::new(terms.render(label), text?) })
        };
        let whole = identity
            .into_iter()
            .chain(product.into_iter().flat_map(product_figures))
            .filter_map(|figure| fact(terms, figure));
        let notes = [
            product.and_then(|product| Some(format!("{}: {}", product.name, product.note.as_ref()?))),
            architecture.note.clone(),
            product.and_then(|product| {
                Some(format!("Figures of {}: {}.", product.name, product.source.as_ref()?))
            }),
            Some(format!("Limits of {}: {}.", architecture.name, architecture.source)),
        ];
        Ok(Self {
            name: product.map_or(&architecture.name, |product| &product.name).clone(),
            arch: architecture.name.clone(),
            vendor: architecture.vendor(),
            product: product.cloned(),
            facts: whole
                .chain(
                    limit_figures(&architecture.hardware)
                        .into_iter()
                        .filter_map(|figure| fact(per_unit, figure)),
                )
                .collect(),
            capabilities: abilities.map(|known| known.capabilities().collect()).unwrap_or_default(),
            scale_block_sizes: abilities.map(|known| known.scale_block_sizes()).unwrap_or_default(),
            scale_types: abilities.map(|known| known.scale_types()).unwrap_or_default(),
            intel_devices,
            notes: notes.into_iter().flatten().collect(),
        })
    }
}

/// The name as given comes first, since it may have feature flags.
fn capabilities_of<'a>(
    catalogue: &'a Catalogue,
    name: &str,
    architecture: &Architecture,
) -> Option<&'a crate::device::capabilities::Architecture> {
    catalogue.capabilities(name).or_else(|| catalogue.capabilities(&architecture.name))
}

/// A device's instructions whose name holds every word of `query`.
pub fn find_instructions(catalogue: &Catalogue, device: &str, query: &str) -> Result<Vec<Instruction>> {
    let known = capabilities_of(catalogue, device, catalogue.resolve(device)?.0);
    let query = query.to_ascii_lowercase();
    let fits = |instruction: &Instruction| {
        query.split_whitespace().all(|word| instruction.name.to_ascii_lowercase().contains(word))
    };
    Ok(known.into_iter().flat_map(|known| known.instructions()).filter(fits).collect())
}

fn product_figures(product: &Product) -> [Figure; 6] {
    let amount = |value: Option<f64>, unit: &str| value.map(|value| format!("{} {unit}", trimmed(value, 2)));
    [
        ("units", "{sm.pluralTitle}", Some(grouped(product.units))),
        ("clock", "Boost clock", amount(product.boost_mhz, "MHz")),
        ("bandwidth", "Memory bandwidth", amount(product.bandwidth_gb_per_second, "GB/s")),
        ("fp32", "FP32", amount(product.fp32_tflops, "TFLOP/s")),
        ("fp64", "FP64", amount(product.fp64_tflops, "TFLOP/s")),
        ("fp16Tensor", "FP16 {tensor}, dense", amount(product.fp16_tensor_tflops, "TFLOP/s")),
    ]
}

fn limit_figures(hardware: &Hardware) -> Vec<Figure> {
    let count = |value: u32| Some(grouped(value));
    let kib = |value: u32| Some(format!("{value} KiB"));
    let (warp_sizes, warps, blocks, registers, pool_kib, block_kib, barriers) = match hardware {
        Hardware::Nvidia(sm) => (
            "32".to_owned(),
            sm.max_warps,
            Some(sm.max_blocks),
            format!("up to {}", sm.max_registers_per_thread.min(255)),
            sm.shared_memory_kib,
            sm.max_block_shared_memory_kib,
            sm.barrier_pool,
        ),
        Hardware::Amd(unit) => (
            listed([unit.wave_size].into_iter().chain(unit.has_wgp.then_some(2 * unit.wave_size)), "or"),
            unit.simds * unit.max_waves_per_simd,
            None,
            format!("up to {}", unit.max_vgprs),
            unit.lds_kib,
            unit.max_group_lds_kib,
            Some(unit.barrier_slots),
        ),
        Hardware::Intel(core) => (
            listed(&core.sub_group_sizes, "or"),
            core.vector_engines * core.register_modes.first().map_or(0, |mode| mode.threads_per_engine),
            None,
            listed(core.register_modes.iter().map(|mode| mode.registers), "or"),
            core.slm_kib,
            core.slm_steps_kib.last().copied().unwrap_or(0),
            Some(core.barrier_slots),
        ),
    };
    let mut figures = vec![
        ("warpSize", "{warp.title} size", Some(warp_sizes)),
        ("maxWarps", "{warp.pluralTitle} per {sm}", count(warps)),
        ("maxBlocks", "{block.pluralTitle} per {sm}", blocks.and_then(count)),
        ("barriers", "Barriers per {sm}", barriers.and_then(count)),
        ("registers", "{register.pluralTitle} per {thread}", Some(registers)),
        ("sharedMemory", "{sharedMem.title} per {sm}", kib(pool_kib)),
        ("blockSharedMemory", "{sharedMem.title} per {block}", kib(block_kib)),
    ];
    match hardware {
        Hardware::Nvidia(sm) => figures.push((
            "blockRegisters",
            "{register.pluralTitle} per {block}",
            count(sm.registers_per_block),
        )),
        Hardware::Amd(unit) => figures.extend([
            (
                "vgprFile",
                "VGPRs per lane of a SIMD",
                Some(format!("{}, in steps of {}", unit.vgpr_file, unit.vgpr_granule)),
            ),
            (
                "agprs",
                "AGPRs",
                match unit.agprs {
                    Agprs::None => None,
                    Agprs::Separate => Some("in a file of their own".into()),
                    Agprs::Shared => Some("in one file with the VGPRs".into()),
                },
            ),
            ("sgprFile", "SGPRs per SIMD", unit.sgprs.and_then(|sgprs| count(sgprs.file))),
        ]),
        Hardware::Intel(core) => {
            figures.push(("engines", "Vector engines per {sm}", count(core.vector_engines)))
        }
    }
    figures
}

impl DeviceTable {
    /// A figure has every label that the devices give it: one may count per CU and another per WGP.
    pub fn of(devices: &[DeviceInfo]) -> Self {
        let (mut limits, mut capabilities) = (IndexMap::new(), IndexMap::new());
        let blank = |label: &str, description| DeviceRow {
            label: label.into(),
            description,
            cells: vec![None; devices.len()],
            differs: false,
        };
        for (column, device) in devices.iter().enumerate() {
            for DeviceFact { id, fact } in &device.facts {
                let row = limits.entry(*id).or_insert_with(|| blank(&fact.label, None));
                if !row.label.split(" / ").any(|label| label == fact.label) {
                    row.label = format!("{} / {}", row.label, fact.label);
                }
                row.cells[column] = Some(fact.text.clone());
            }
            for Capability { name, value, description } in &device.capabilities {
                let text = value.map_or("yes".into(), |value| value.to_string());
                capabilities.entry(name.as_str()).or_insert_with(|| blank(name, *description)).cells
                    [column] = Some(text);
            }
        }
        let rows = |rows: IndexMap<&str, DeviceRow>| {
            rows.into_values()
                .map(|row| DeviceRow { differs: row.cells.iter().any(|cell| *cell != row.cells[0]), ..row })
                .collect()
        };
        let notes: indexmap::IndexSet<_> = devices.iter().flat_map(|device| device.notes.clone()).collect();
        Self {
            names: devices.iter().map(|device| device.name.clone()).collect(),
            limits: rows(limits),
            capabilities: rows(capabilities),
            notes: notes.into_iter().collect(),
        }
    }
}
