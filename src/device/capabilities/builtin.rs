//! The embedded catalogue.

use std::sync::LazyLock;

use super::msgpack_reader::Reader;
use super::{Architecture, Catalogue, Instruction, Target};
use crate::Result;

/// Written by `scripts/probe-amd-targets.mjs`, which describes the layout.
const AMD_TARGETS: &[u8] = include_bytes!("data/amd.msgpack");
const HEADLINES: &str = include_str!("data/headlines.tsv");
const DESCRIPTIONS: &str = include_str!("data/descriptions.tsv");

pub(super) fn catalogue() -> &'static Catalogue {
    static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
        let mut catalogue = Catalogue::default();
        add_amd_targets(&mut catalogue).expect("the embedded AMD catalogue is well formed");
        add_headlines(&mut catalogue).expect("the embedded headlines are well formed");
        catalogue
    });
    &CATALOGUE
}

pub(super) fn description(capability: &str) -> Option<&'static str> {
    rows(DESCRIPTIONS).find(|&(name, _)| name == capability).map(|(_, description)| description)
}

fn add_amd_targets(catalogue: &mut Catalogue) -> Result<()> {
    let mut reader = Reader::new(AMD_TARGETS);
    for _ in 0..reader.map_len()? {
        let target = Target::bare(reader.string()?);
        let mut architecture = Architecture::new(target);
        reader.tuple(2)?;
        for _ in 0..reader.map_len()? {
            architecture.add_capability(reader.string()?, reader.integer()?);
        }
        for _ in 0..reader.array_len()? {
            architecture.add_instruction(Instruction {
                name: reader.string()?.to_owned(),
                ..Instruction::default()
            })?;
        }
        catalogue.insert(architecture);
    }
    reader.finish()
}

fn add_headlines(catalogue: &mut Catalogue) -> Option<()> {
    for (capability, ids) in rows(HEADLINES) {
        let (name, value) = capability.split_once('=').unwrap_or((capability, "0"));
        for target in ids.split(' ').map(Target::bare) {
            let entry = catalogue.architectures.entry(target.clone());
            entry.or_insert_with(|| Architecture::new(target)).add_capability(name, value.parse().ok()?);
        }
    }
    Some(())
}

fn rows(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('\t'))
}
