//! Intel's supported-devices catalogue, as `ocloc query SUPPORTED_DEVICES` writes it.
//!
//! It holds identity only: which PCI ids, acronyms and groups belong to which IP version.
//! The format is described in `docs/catalogues.md`.

mod block;
mod builtin;
mod catalogue;
mod device;
mod ip_version;
mod lookup;

pub use block::{Block, PciRow};
pub use catalogue::IntelCatalogue;
pub use device::IntelDevice;
pub use ip_version::IpVersion;
pub use lookup::IntelDeviceMatch;
pub(crate) use lookup::parse_pci_id;

/// The name of [`IntelCatalogue`] in version 0.1.
pub type Catalogue = IntelCatalogue;
/// The name of [`IntelDevice`] in version 0.1.
pub type Device = IntelDevice;
/// The name of [`IntelDeviceMatch`] in version 0.1.
pub type DeviceMatch = IntelDeviceMatch;
