use serde::{Deserialize, Serialize};

use super::IpVersion;

/// Everything a catalogue says of one IP version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct IntelDevice {
    /// Such as `12.55.8`.
    pub ip_version: IpVersion,
    /// The PCI device ids that ship with this version.
    #[serde(default)]
    pub pci_ids: Vec<u16>,
    /// Intel's short names for it, such as `dg2`.
    #[serde(default)]
    pub acronyms: Vec<String>,
    /// Such as `xe2`.
    pub family: Option<String>,
    /// Such as `xe2-hpg`.
    pub release_group: Option<String>,
}
