//! The built-in capabilities: those that a tool has confirmed, and those that an architecture's row declares.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

use super::catalogue::ArchitectureCatalogue;
use super::instruction::Instruction;
use super::target::Target;
use super::target_capabilities::TargetCapabilities;
use crate::Result;
use crate::device::file;

/// Written by `scripts/probe-amd-targets.mjs`.
const AMD_TARGETS: &[u8] = include_bytes!("data/amd.json");
const HEADLINES: &str = include_str!("data/headlines.tsv");

#[derive(Deserialize)]
struct ProbedTarget {
    capabilities: IndexMap<String, i32>,
    instructions: Vec<String>,
}

static BUILTIN: LazyLock<ArchitectureCatalogue> = LazyLock::new(|| {
    let mut catalogue = ArchitectureCatalogue::default();
    add_amd_targets(&mut catalogue).expect("the built-in AMD targets are well formed");
    add_headlines(&mut catalogue).expect("the built-in headlines are well formed");
    for architecture in &file::BUILTIN.architectures {
        let base = catalogue
            .find(&architecture.name)
            .or_else(|| catalogue.find(architecture.declared.like.as_ref()?));
        if let Some(declared) = TargetCapabilities::declared_by(architecture, base) {
            catalogue.insert(declared);
        }
    }
    catalogue
});

impl ArchitectureCatalogue {
    /// AMD targets as probed with LLVM, and the main capabilities of NVIDIA and Intel architectures.
    pub fn builtin() -> &'static Self {
        &BUILTIN
    }
}

fn add_amd_targets(catalogue: &mut ArchitectureCatalogue) -> Result<()> {
    let targets: IndexMap<String, ProbedTarget> =
        serde_json::from_slice(AMD_TARGETS).expect("the built-in AMD targets have the right form");
    for (id, probed) in targets {
        let mut entry = TargetCapabilities {
            capabilities: probed.capabilities,
            ..TargetCapabilities::new(Target::bare(&id))
        };
        for name in probed.instructions {
            entry.add_instruction(Instruction { name, ..Instruction::default() })?;
        }
        catalogue.insert(entry);
    }
    Ok(())
}

fn add_headlines(catalogue: &mut ArchitectureCatalogue) -> Option<()> {
    for row in HEADLINES.lines().filter(|line| !line.starts_with('#')) {
        let (capability, ids) = row.split_once('\t')?;
        let (name, value) = capability.split_once('=').unwrap_or((capability, "0"));
        for target in ids.split(' ').map(Target::bare) {
            let entry = catalogue.architectures.entry(target.clone());
            entry
                .or_insert_with(|| TargetCapabilities::new(target))
                .add_capability(name, value.parse().ok()?);
        }
    }
    Some(())
}
