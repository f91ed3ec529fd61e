//! rocRoller's YAML. The writer uses the layout of the files that rocRoller ships.

use std::fmt::Display;

use indexmap::IndexMap;
use serde::Deserialize;

use super::instruction::InstructionRecord;
use super::{Architecture, Catalogue, Target, UnknownKeys};
use crate::device::yaml::{self, scalar};
use crate::{Error, Result};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct File {
    architectures: IndexMap<TargetName, Entry>,
    #[serde(flatten)]
    unknown_keys: UnknownKeys,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Entry {
    #[serde(rename = "ISAVersion")]
    isa_version: IsaVersion,
    capabilities: IndexMap<String, i32>,
    instruction_infos: IndexMap<String, InstructionRecord>,
    #[serde(flatten)]
    unknown_keys: UnknownKeys,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct IsaVersion {
    arch_string: TargetName,
    sramecc: bool,
    xnack: bool,
    #[serde(flatten)]
    unknown_keys: UnknownKeys,
}

#[derive(PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
struct TargetName(Target);

impl TryFrom<String> for TargetName {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        name.parse().map(Self)
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Catalogue> {
    let file: File = yaml::read(bytes)?;
    let mut catalogue = Catalogue { unknown_keys: file.unknown_keys, ..Catalogue::default() };
    for (TargetName(target), entry) in file.architectures {
        let isa = entry.isa_version;
        catalogue.insert(Architecture {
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

pub(super) fn write(catalogue: &Catalogue) -> String {
    let mut writer = Writer::default();
    writer.mapping("Architectures", &|writer| {
        for architecture in catalogue.architectures() {
            writer.mapping(&architecture.target.to_string(), &|writer| writer.architecture(architecture));
        }
    });
    writer.unknown_keys(&catalogue.unknown_keys);
    writer.text
}

#[derive(Default)]
struct Writer {
    text: String,
    depth: usize,
}

impl Writer {
    fn architecture(&mut self, architecture: &Architecture) {
        self.mapping("Capabilities", &|writer| {
            for (name, value) in &architecture.capabilities {
                writer.field(name, value);
            }
        });
        self.mapping("ISAVersion", &|writer| {
            writer.field("ArchString", &scalar(&architecture.isa_version.id));
            writer.unknown_keys(&architecture.unknown_isa_keys);
            writer.field("Sramecc", &architecture.isa_version.sramecc);
            writer.field("Xnack", &architecture.isa_version.xnack);
        });
        self.mapping("InstructionInfos", &|writer| {
            for (name, record) in &architecture.instructions {
                writer.mapping(name, &|writer| writer.instruction(record));
            }
        });
        self.unknown_keys(&architecture.unknown_keys);
    }

    fn instruction(&mut self, record: &InstructionRecord) {
        self.field("ImplicitAccess", &record.implicit_access);
        self.field("Instruction", &scalar(&record.instruction));
        self.field("IsBranch", &record.is_branch);
        self.field("Latency", &record.latency);
        self.field("MaxLiteral", &record.max_literal);
        self.field("WaitCount", &record.wait_count);
        self.line(if record.wait_queues.is_empty() { "WaitQueues: []" } else { "WaitQueues:" });
        for queue in &record.wait_queues {
            self.line(&format!("- {}", scalar(queue)));
        }
        self.unknown_keys(&record.unknown_keys);
    }

    fn unknown_keys(&mut self, keys: &UnknownKeys) {
        for (key, value) in keys {
            self.field(key, &yaml::flow(value));
        }
    }

    fn mapping(&mut self, key: &str, write_entries: &dyn Fn(&mut Self)) {
        self.line(&format!("{}:", yaml::key(key, 2 * self.depth)));
        let start = self.text.len();
        self.depth += 1;
        write_entries(self);
        self.depth -= 1;
        if self.text.len() == start {
            self.text.insert_str(start - 1, " {}");
        }
    }

    fn field(&mut self, key: &str, value: &dyn Display) {
        self.line(&format!("{}: {value}", yaml::key(key, 2 * self.depth)));
    }

    fn line(&mut self, content: &str) {
        self.text.extend(std::iter::repeat_n("  ", self.depth).chain([content, "\n"]));
    }
}
