use serde::{Deserialize, Serialize};

use super::IpVersion;

/// Everything a catalogue says of one IP version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct IntelDevice {
    pub ip_version: IpVersion,
    #[serde(default)]
    pub pci_ids: Vec<u16>,
    #[serde(default)]
    pub acronyms: Vec<String>,
    pub family: Option<String>,
    pub release_group: Option<String>,
}
