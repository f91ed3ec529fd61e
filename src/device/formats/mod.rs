//! Reads and writes the files that describe GPUs: our own device file, ocloc's and rocRoller's.

mod device_file;
mod numbering;
mod ocloc;
mod pairs;
mod rocroller_msgpack;
mod rocroller_yaml;
mod yaml;

use super::capabilities::ArchitectureCatalogue;
use super::catalogue::Catalogue;
use super::ocloc::IntelCatalogue;
use crate::Result;
use crate::limits::CATALOGUE_BYTES;
use crate::text::counted;

impl Catalogue {
    /// Adds a device file of ours, ocloc's YAML or rocRoller's YAML or MessagePack, and says what it held.
    /// An entry replaces an earlier one of the same name. After an error nothing has changed.
    pub fn load(&mut self, bytes: &[u8]) -> Result<String> {
        CATALOGUE_BYTES.check(bytes.len())?;
        let text = encoding_rs::UTF_8.decode(bytes).0;
        if text.contains("device_ip_versions") || text.contains("ip_to_dev_rev_id") {
            let loaded = IntelCatalogue::from_yaml(bytes)?;
            let count = loaded.devices().len();
            self.intel.blocks.extend(loaded.blocks);
            return Ok(counted(count as u64, "Intel IP version", "Intel IP versions"));
        }
        let is_rocroller_yaml = text.contains("Architectures") && !text.contains("schemaVersion");
        if is_rocroller_yaml || rocroller_msgpack::starts_with_map(bytes) {
            let mut loaded = ArchitectureCatalogue::read(bytes)?.architectures;
            // A file of rocRoller's cannot deny a capability that rocRoller has no name for, such as HasMatrixF16.
            for (target, entry) in &mut loaded {
                let known = self.capabilities(&target.id).into_iter().flat_map(|known| &known.capabilities);
                for (name, &value) in known.filter(|(name, _)| numbering::CAPABILITIES.number(name).is_none())
                {
                    entry.capabilities.entry(name.clone()).or_insert(value);
                }
            }
            let targets = counted(loaded.len() as u64, "target", "targets");
            self.loaded_capabilities.architectures.extend(loaded);
            return Ok(format!("{targets} with capabilities"));
        }
        let devices = device_file::read(bytes, self)?;
        let architectures = counted(devices.architectures.len() as u64, "architecture", "architectures");
        let products = counted(devices.products.len() as u64, "product", "products");
        device_file::add(devices, self);
        Ok(format!("{architectures} and {products}"))
    }
}

impl ArchitectureCatalogue {
    /// Reads rocRoller's YAML or MessagePack, told apart by content.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        if rocroller_msgpack::starts_with_map(bytes) {
            rocroller_msgpack::read(bytes)
        } else {
            rocroller_yaml::read(bytes)
        }
    }

    /// Adds the targets of a file, each replacing an earlier one whole. After an error nothing has changed.
    pub fn load(&mut self, bytes: &[u8]) -> Result<()> {
        let loaded = Self::read(bytes)?;
        self.architectures.extend(loaded.architectures);
        self.unknown_keys.extend(loaded.unknown_keys);
        Ok(())
    }

    /// Writes rocRoller's YAML, in the layout of the files that rocRoller ships.
    pub fn to_yaml(&self) -> String {
        rocroller_yaml::write(self)
    }

    /// Writes rocRoller's MessagePack. That format has numbers in place of names, so this fails on a capability, wait
    /// queue or key that has no number, and the error names it.
    pub fn to_msgpack(&self) -> Result<Vec<u8>> {
        rocroller_msgpack::write(self)
    }
}

impl IntelCatalogue {
    /// Reads a file that `ocloc query SUPPORTED_DEVICES` wrote.
    pub fn from_yaml(bytes: &[u8]) -> Result<Self> {
        ocloc::read(bytes).map(|blocks| Self { blocks })
    }

    /// Writes the catalogue exactly as ocloc would.
    pub fn to_yaml(&self) -> String {
        self.blocks.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
    }

    /// Appends the blocks of a file. After an error the catalogue is as it was.
    pub fn load(&mut self, bytes: &[u8]) -> Result<()> {
        self.blocks.extend(ocloc::read(bytes)?);
        Ok(())
    }
}
