//! Takes a name or number to the devices it stands for.

use serde::Serialize;

use super::block::{memberships, sorted_set};
use super::{Block, IntelCatalogue, IntelDevice, IpVersion, builtin};

/// A device of the catalogue, with the architecture whose limits apply to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct IntelDeviceMatch {
    /// What the catalogue says of it.
    pub device: IntelDevice,
    /// The occupancy calculator's name, if it has this architecture.
    pub architecture: Option<&'static str>,
}

impl IntelCatalogue {
    /// Every IP version that any section mentions, ascending.
    pub fn devices(&self) -> Vec<IntelDeviceMatch> {
        let all = Block::union(self.blocks.iter());
        describe(&all, mentioned_versions(&all))
    }

    /// The devices for a PCI id (`0x56a0`, `8086:56a0`), an acronym, a group or an IP version
    /// (`12.55.8`, `12.55`, `0x30dc008`), ascending. Empty if the catalogue does not know it.
    pub fn lookup(&self, query: &str) -> Vec<IntelDeviceMatch> {
        let all = Block::union(self.blocks.iter());
        describe(&all, matching_versions(&all, query.trim()))
    }
}

fn matching_versions(all: &Block, query: &str) -> Vec<IpVersion> {
    let mut versions = mentioned_versions(all);
    if let Some(pci_id) = parse_pci_id(query) {
        versions = all.pci_rows.iter().filter(|row| row.pci_id == pci_id).map(|row| row.ip_version).collect();
    } else if let Ok(wanted) = query.parse::<IpVersion>() {
        versions.retain(|&version| version == wanted);
    } else if let Ok(wanted) = format!("{query}.0").parse() {
        versions.retain(|version| version.is_same_release(wanted));
    } else {
        let wanted = fold_name(query);
        versions =
            names(all).filter(|(name, _)| fold_name(name) == wanted).map(|(_, version)| version).collect();
    }
    sorted_set(versions)
}

/// A prefix is required, or a product number such as 4680 would pass for a PCI id.
pub(crate) fn parse_pci_id(query: &str) -> Option<u16> {
    let digits = ["0x", "0X", "8086:"].iter().find_map(|prefix| query.strip_prefix(prefix))?;
    u16::from_str_radix(digits, 16).ok()
}

fn fold_name(name: &str) -> String {
    name.to_ascii_lowercase().replace('_', "-")
}

fn names(all: &Block) -> impl Iterator<Item = (&str, IpVersion)> {
    let acronyms = all.acronyms.iter().map(|(name, version)| (name.as_str(), *version));
    acronyms.chain(memberships(&all.family_groups)).chain(memberships(&all.release_groups))
}

fn mentioned_versions(all: &Block) -> Vec<IpVersion> {
    let mut versions = all.ip_versions.clone();
    versions.extend(all.pci_rows.iter().map(|row| row.ip_version));
    versions.extend(names(all).map(|(_, version)| version));
    sorted_set(versions)
}

/// Gathers what `all` says of each of the ascending `versions`.
fn describe(all: &Block, versions: Vec<IpVersion>) -> Vec<IntelDeviceMatch> {
    let blank = |&ip_version| IntelDevice {
        ip_version,
        pci_ids: vec![],
        acronyms: vec![],
        family: None,
        release_group: None,
    };
    let mut devices: Vec<_> = versions.iter().map(blank).collect();
    let mut update = |version: IpVersion, change: &dyn Fn(&mut IntelDevice)| {
        if let Ok(index) = versions.binary_search(&version) {
            change(&mut devices[index]);
        }
    };
    for row in &all.pci_rows {
        update(row.ip_version, &|device| device.pci_ids.push(row.pci_id));
    }
    for (name, version) in &all.acronyms {
        update(*version, &|device| device.acronyms.push(name.clone()));
    }
    for (name, version) in memberships(&all.family_groups) {
        update(version, &|device| device.family = Some(name.to_owned()));
    }
    for (name, version) in memberships(&all.release_groups) {
        update(version, &|device| device.release_group = Some(name.to_owned()));
    }
    let known = builtin::devices();
    let to_match = |mut device: IntelDevice| {
        device.pci_ids.dedup();
        IntelDeviceMatch { architecture: architecture(&device, &known), device }
    };
    devices.into_iter().map(to_match).collect()
}

/// A new revision of a known release keeps its architecture, whatever the file calls its group.
fn architecture(device: &IntelDevice, known: &[IntelDevice]) -> Option<&'static str> {
    let sibling = known.iter().find(|other| other.ip_version.is_same_release(device.ip_version));
    builtin::architecture_of(sibling.unwrap_or(device).release_group.as_deref()?)
}
