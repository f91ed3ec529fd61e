//! The built-in devices, and the calculator's architecture for each release group.

use super::Device;

pub(super) fn devices() -> Vec<Device> {
    let rows = include_str!("devices.tsv").lines().filter(|line| !line.starts_with('#'));
    rows.skip(1).flat_map(|row| parse_row(row).expect("the built-in table is well formed")).collect()
}

fn parse_row(row: &str) -> Option<Vec<Device>> {
    let [release, revisions, family, release_group, acronyms, pci_ids] =
        row.split('\t').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let pci_ids: Vec<_> =
        pci_ids.split(' ').map(|id| u16::from_str_radix(id, 16).ok()).collect::<Option<_>>()?;
    let to_device = |revision: &str| {
        let acronyms = if revision.ends_with('*') { acronyms } else { "" };
        Some(Device {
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
    Some(match release_group {
        "gen9" => "gen9",
        "gen11" => "gen11",
        "gen12lp" => "xe-lp",
        "xe-hpg" => "xe-hpg",
        // These two variants differ from their base in matrix engines, which occupancy does not count.
        "xe-lpg" | "xe-lpgplus" => "xe-lpg",
        "xe-hpc" | "xe-hpc-vg" => "xe-hpc",
        "xe2-lpg" => "xe2-lpg",
        "xe2-hpg" => "xe2-hpg",
        "xe3-lpg" => "xe3",
        _ => return None,
    })
}
