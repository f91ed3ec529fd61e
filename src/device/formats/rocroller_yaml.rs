//! rocRoller's YAML. The fields of each struct are in the order of the files that rocRoller ships.

use std::borrow::Cow;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::yaml;
use crate::device::capabilities::{
    ArchitectureCatalogue, InstructionRecord, Target, TargetCapabilities, UnknownKeys,
};
use crate::{Error, Result};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct File {
    architectures: IndexMap<TargetName, Entry>,
    #[serde(flatten)]
    unknown_keys: UnknownKeys,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Entry {
    capabilities: IndexMap<String, i32>,
    #[serde(rename = "ISAVersion")]
    isa_version: IsaVersion,
    instruction_infos: IndexMap<String, InstructionRecord>,
    #[serde(flatten)]
    unknown_keys: UnknownKeys,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct IsaVersion {
    arch_string: TargetName,
    #[serde(flatten)]
    unknown_keys: UnknownKeys,
    sramecc: bool,
    xnack: bool,
}

/// A target, spelled as its name. MessagePack has the same spelling.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct TargetName(pub Target);

impl TryFrom<String> for TargetName {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        name.parse().map(Self)
    }
}

impl From<TargetName> for String {
    fn from(name: TargetName) -> Self {
        name.0.to_string()
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<ArchitectureCatalogue> {
    let file: File = yaml::read(bytes)?;
    let mut catalogue =
        ArchitectureCatalogue { unknown_keys: file.unknown_keys, ..ArchitectureCatalogue::default() };
    for (TargetName(target), entry) in file.architectures {
        let isa = entry.isa_version;
        catalogue.insert(TargetCapabilities {
            target,
            isa_version: Target { id: isa.arch_string.0.id, sramecc: isa.sramecc, xnack: isa.xnack },
            capabilities: entry.capabilities,
            instructions: entry.instruction_infos,
            unknown_keys: entry.unknown_keys,
            unknown_isa_keys: isa.unknown_keys,
        });
    }
    Ok(catalogue)
}

pub(super) fn write(catalogue: &ArchitectureCatalogue) -> String {
    let to_entry = |each: TargetCapabilities| {
        let Target { id, sramecc, xnack } = each.isa_version;
        let arch_string = TargetName(Target::bare(&id));
        let entry = Entry {
            capabilities: each.capabilities,
            isa_version: IsaVersion { arch_string, unknown_keys: each.unknown_isa_keys, sramecc, xnack },
            instruction_infos: each.instructions,
            unknown_keys: each.unknown_keys,
        };
        (TargetName(each.target), entry)
    };
    let architectures = catalogue.architectures().cloned().map(to_entry).collect();
    let file = File { architectures, unknown_keys: catalogue.unknown_keys.clone() };
    let options = serde_saphyr::ser_options! { compact_list_indent: true, prefer_block_scalars: false };
    let text = serde_saphyr::to_string_with_options(&file, options).expect("a catalogue has only text keys");
    text.split_inclusive('\n').map(with_target_unquoted).collect()
}

/// The library quotes a key that has a colon, such as `gfx90a:xnack+`. YAML does not need that, and rocRoller does not do it.
fn with_target_unquoted(line: &str) -> Cow<'_, str> {
    let key = line.strip_prefix("  \"").and_then(|rest| rest.strip_suffix("\":\n"));
    let is_target = |key: &&str| {
        key.ends_with('+') && key.parse::<Target>().is_ok_and(|target| target.to_string() == *key)
    };
    key.filter(is_target).map_or(line.into(), |target| format!("  {target}:\n").into())
}
