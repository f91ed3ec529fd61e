//! ocloc's YAML. The writer lays out its own lines, because it must match the tool byte for byte.

use std::fmt;

use serde::Deserialize;

use super::pairs::{Once, Pairs};
use super::yaml;
use crate::device::ocloc::{Block, IpVersion, PciRow};
use crate::{Error, ErrorCode, Result};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Sections {
    device_ip_versions: Vec<u32>,
    ip_to_dev_rev_id: Vec<Once<Row>>,
    acronym: Pairs<u32>,
    family_groups: Pairs<Vec<u32>>,
    release_groups: Pairs<Vec<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    ip: u32,
    revision_id: u32,
    device_id: u16,
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Block>> {
    let Pairs(libraries) = yaml::read_with_repeated_keys::<Pairs<Once<Sections>>>(bytes)?;
    if libraries.is_empty() {
        return Err(Error::new(ErrorCode::Malformed, "line 1: found nothing, expected a key such as ocloc"));
    }
    Ok(libraries.into_iter().map(|(library, Once(sections))| to_block(library, sections)).collect())
}

fn to_block(library: String, sections: Sections) -> Block {
    let unpack = IpVersion::from_packed;
    let unpack_all = |packed: Vec<u32>| packed.into_iter().map(unpack).collect();
    let to_groups = |Pairs(groups): Pairs<Vec<u32>>| {
        let with_members = groups.into_iter().filter(|(_, members)| !members.is_empty());
        with_members.map(|(name, members)| (name, unpack_all(members))).collect()
    };
    let to_row = |Once(row): Once<Row>| PciRow {
        ip_version: unpack(row.ip),
        pci_id: row.device_id,
        revision: row.revision_id,
    };
    Block {
        library,
        ip_versions: unpack_all(sections.device_ip_versions),
        pci_rows: sections.ip_to_dev_rev_id.into_iter().map(to_row).collect(),
        acronyms: sections.acronym.0.into_iter().map(|(name, packed)| (name, unpack(packed))).collect(),
        family_groups: to_groups(sections.family_groups),
        release_groups: to_groups(sections.release_groups),
    }
}

/// The block as ocloc writes it.
impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}:", key(&self.library, 0))?;
        writeln!(f, "  device_ip_versions:")?;
        for version in &self.ip_versions {
            writeln!(f, "    - {:#x}", version.packed())?;
        }
        writeln!(f, "  ip_to_dev_rev_id:")?;
        for row in &self.pci_rows {
            writeln!(f, "    - ip: {:#x}", row.ip_version.packed())?;
            writeln!(f, "      revision_id: {}", row.revision)?;
            writeln!(f, "      device_id: {:#x}", row.pci_id)?;
        }
        writeln!(f, "  acronym:")?;
        for (name, version) in &self.acronyms {
            writeln!(f, "    {}: {:#x}", key(name, 4), version.packed())?;
        }
        write_groups(f, "family_groups", &self.family_groups)?;
        write_groups(f, "release_groups", &self.release_groups)
    }
}

fn write_groups(
    f: &mut fmt::Formatter<'_>,
    section: &str,
    groups: &[(String, Vec<IpVersion>)],
) -> fmt::Result {
    writeln!(f, "  {section}:")?;
    for (name, members) in groups {
        let members: Vec<_> = members.iter().map(|version| format!("{:#x}", version.packed())).collect();
        writeln!(f, "    {}: [{}]", key(name, 4), members.join(", "))?;
    }
    Ok(())
}

/// A name as the key of an entry, on a line that starts with `indent` spaces. It is quoted only if YAML could misread it.
fn key(name: &str, indent: usize) -> String {
    /// Words that YAML 1.1 or 1.2 takes for something other than text.
    const RESERVED: [&str; 12] =
        ["null", "true", "false", "yes", "no", "on", "off", "y", "n", "nan", "inf", "infinity"];
    /// YAML wants a question mark before a longer key.
    const IMPLICIT_KEY_BYTES: usize = 1024;

    let is_simple = |c: char| c.is_ascii_alphanumeric() || "_-+.:".contains(c);
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(is_simple)
        && !name.ends_with(':')
        && !RESERVED.iter().any(|word| word.eq_ignore_ascii_case(name));
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        ' '..='~' => c.to_string(),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    let key = if is_plain {
        name.to_owned()
    } else {
        format!("\"{}\"", name.chars().map(escaped).collect::<String>())
    };
    if key.len() < IMPLICIT_KEY_BYTES { key } else { format!("? {key}\n{:indent$}", "") }
}
