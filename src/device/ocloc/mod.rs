//! Intel's supported-devices catalogue, as `ocloc query SUPPORTED_DEVICES` writes it.
//!
//! It holds identity only: which PCI ids, acronyms and groups belong to which IP version.
//! The format is described in `docs/catalogues.md`.

mod block;
mod builtin;
mod device;
mod ip_version;
mod lookup;
mod text;

pub use block::{Block, PciRow};
pub use device::Device;
pub use ip_version::IpVersion;
pub use lookup::DeviceMatch;

use crate::Result;

/// One block for each ocloc library that contributed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Catalogue {
    blocks: Vec<Block>,
}

impl Catalogue {
    /// The devices that ocloc 26.27 and its legacy library know, from Broadwell on.
    pub fn builtin() -> Self {
        Self::from_devices(block::MERGED_NAME, &builtin::devices())
    }

    /// One block, in the order of an unmerged ocloc file.
    pub fn from_devices(library: &str, devices: &[Device]) -> Self {
        Self { blocks: vec![Block::from_devices(library, devices)] }
    }

    pub fn from_yaml(bytes: &[u8]) -> Result<Self> {
        text::read(bytes).map(|blocks| Self { blocks })
    }

    pub fn to_yaml(&self) -> String {
        self.blocks.iter().map(Block::to_string).collect::<Vec<_>>().join("\n")
    }

    /// The union of all blocks, named `ocloc`. The order of the inputs makes no difference.
    pub fn merge(catalogues: &[Self]) -> Self {
        Self { blocks: vec![Block::union(catalogues.iter().flat_map(|catalogue| &catalogue.blocks))] }
    }

    /// All blocks unchanged, in the order given.
    pub fn concat(catalogues: &[Self]) -> Self {
        Self { blocks: catalogues.iter().flat_map(|catalogue| catalogue.blocks.clone()).collect() }
    }

    /// Appends the blocks of a file. After an error the catalogue is as it was.
    pub fn load(&mut self, bytes: &[u8]) -> Result<()> {
        self.blocks.extend(text::read(bytes)?);
        Ok(())
    }

    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }
}
