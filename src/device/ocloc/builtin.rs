//! The built-in devices, and the calculator's architecture for each release group.

use super::device::IntelDevice;
use crate::device::file;

pub(super) fn devices() -> Vec<IntelDevice> {
    let rows = include_str!("devices.tsv").lines().filter(|line| !line.starts_with('#'));
    rows.skip(1).flat_map(|row| parse_row(row).expect("the built-in table is well formed")).collect()
}

fn parse_row(row: &str) -> Option<Vec<IntelDevice>> {
    let [release, revisions, family, release_group, acronyms, pci_ids] =
        row.split('\t').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let pci_ids: Vec<_> =
        pci_ids.split(' ').map(|id| u16::from_str_radix(id, 16).ok()).collect::<Option<_>>()?;
    let to_device = |revision: &str| {
        let acronyms = if revision.ends_with('*') { acronyms } else { "" };
        Some(IntelDevice {
            ip_version: format!("{release}.{}", revision.trim_end_matches('*')).parse().ok()?,
            pci_ids: pci_ids.clone(),
            acronyms: acronyms.split_whitespace().map(str::to_owned).collect(),
            family: Some(family.to_owned()),
            release_group: Some(release_group.to_owned()),
        })
    };
    revisions.split(' ').map(to_device).collect()
}

pub(super) fn architecture_of(release_group: &str) -> Option<&'static str> {
    let found = file::BUILTIN.architectures.iter().find(|each| each.covers_release_group(release_group))?;
    Some(&found.name)
}
