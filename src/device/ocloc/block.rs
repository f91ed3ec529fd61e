//! One library's list of devices, and the two orders in which ocloc arranges it.

use indexmap::{IndexMap, IndexSet};

use super::{IntelDevice, IpVersion};

pub(super) const MERGED_NAME: &str = "ocloc";

/// What one ocloc library supports, in the order of its file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    /// The key that the block stands under in the file, such as `ocloc`.
    pub library: String,
    /// The IP versions that the library compiles for.
    pub ip_versions: Vec<IpVersion>,
    /// The PCI ids of those versions.
    pub pci_rows: Vec<PciRow>,
    /// A name appears twice when two libraries disagree about it.
    pub acronyms: Vec<(String, IpVersion)>,
    /// Each family, such as `xe2`, with its members.
    pub family_groups: Vec<Group>,
    /// Each release group, such as `xe2-hpg`, with its members.
    pub release_groups: Vec<Group>,
}

pub(super) type Group = (String, Vec<IpVersion>);

// The order of the fields is the order of a merged file.
/// A PCI device id that ships with an IP version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PciRow {
    /// The IP version of the GPUs that have this id.
    pub ip_version: IpVersion,
    /// The device id, without Intel's vendor id.
    pub pci_id: u16,
    /// The revision of the IP version, which need not be the PCI revision.
    pub revision: u32,
}

impl Block {
    /// Versions ascend, groups come in order of their oldest member, and the rest stays as given.
    pub(super) fn from_devices(library: &str, devices: &[IntelDevice]) -> Self {
        let mut devices = devices.to_vec();
        devices.sort_by_key(|device| device.ip_version);
        Self::from_ascending(library, &devices)
    }

    /// The same for devices that are in order of their versions, as the built-in ones are.
    pub(super) fn from_ascending(library: &str, devices: &[IntelDevice]) -> Self {
        debug_assert!(devices.is_sorted_by_key(|device| device.ip_version));

        let mut pci_ids = IndexSet::new();
        let mut acronyms = IndexSet::new();
        for device in devices {
            pci_ids.extend(device.pci_ids.iter().map(|&id| (id, device.ip_version)));
            acronyms.extend(device.acronyms.iter().map(|name| (name.clone(), device.ip_version)));
        }
        let groups_by = |name_of: fn(&IntelDevice) -> Option<&str>| {
            collect_groups(
                devices.iter().filter_map(|device| Some((name_of(device)?, device.ip_version))).collect(),
            )
        };
        Self {
            library: library.to_owned(),
            ip_versions: sorted_set(devices.iter().map(|device| device.ip_version).collect()),
            pci_rows: pci_ids
                .into_iter()
                .map(|(pci_id, ip_version)| PciRow { ip_version, pci_id, revision: ip_version.revision() })
                .collect(),
            acronyms: acronyms.into_iter().collect(),
            family_groups: groups_by(|device| device.family.as_deref()),
            release_groups: groups_by(|device| device.release_group.as_deref()),
        }
    }

    /// ocloc leaves ties within an IP version to an unstable sort; here PCI id and name break them.
    pub(super) fn union<'a>(blocks: impl Iterator<Item = &'a Self>) -> Self {
        let mut all = Self::default();
        for block in blocks {
            all.ip_versions.extend_from_slice(&block.ip_versions);
            all.pci_rows.extend_from_slice(&block.pci_rows);
            all.acronyms.extend_from_slice(&block.acronyms);
            all.family_groups.extend_from_slice(&block.family_groups);
            all.release_groups.extend_from_slice(&block.release_groups);
        }
        let acronyms = sorted_set(all.acronyms.into_iter().map(|(name, version)| (version, name)).collect());
        Self {
            library: MERGED_NAME.to_owned(),
            ip_versions: sorted_set(all.ip_versions),
            pci_rows: sorted_set(all.pci_rows),
            acronyms: acronyms.into_iter().map(|(version, name)| (name, version)).collect(),
            family_groups: collect_groups(sorted_set(memberships(&all.family_groups).collect())),
            release_groups: collect_groups(sorted_set(memberships(&all.release_groups).collect())),
        }
    }
}

pub(super) fn memberships(groups: &[Group]) -> impl Iterator<Item = (&str, IpVersion)> {
    groups.iter().flat_map(|(name, members)| members.iter().map(move |&version| (name.as_str(), version)))
}

/// Groups in order of first appearance. As in ocloc, one without a name is dropped.
fn collect_groups(memberships: Vec<(&str, IpVersion)>) -> Vec<Group> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for (name, version) in memberships.into_iter().filter(|(name, _)| !name.is_empty()) {
        groups.entry(name).or_default().push(version);
    }
    groups.into_iter().map(|(name, members)| (name.to_owned(), sorted_set(members))).collect()
}

/// A heap sorts these short lists with far less code for each type, which counts in the calculator's module.
pub(super) fn sorted_set<T: Ord>(items: Vec<T>) -> Vec<T> {
    let mut items = std::collections::BinaryHeap::from(items).into_sorted_vec();
    items.dedup();
    items
}
