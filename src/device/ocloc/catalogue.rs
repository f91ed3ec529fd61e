use super::block::{self, Block};
use super::builtin;
use super::device::IntelDevice;

/// Which PCI ids and names belong to which Intel GPU. It has one block for each ocloc library that contributed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct IntelCatalogue {
    pub(in crate::device) blocks: Vec<Block>,
}

impl IntelCatalogue {
    /// The devices that ocloc 26.27 and its legacy library know, from Broadwell on.
    pub fn builtin() -> Self {
        Self { blocks: vec![Block::from_ascending(block::MERGED_NAME, &builtin::devices())] }
    }

    /// One block, in the order of an unmerged ocloc file.
    pub fn from_devices(library: &str, devices: &[IntelDevice]) -> Self {
        Self { blocks: vec![Block::from_devices(library, devices)] }
    }

    /// The union of all blocks, named `ocloc`. The order of the inputs makes no difference.
    pub fn merge(catalogues: &[Self]) -> Self {
        Self { blocks: vec![Block::union(catalogues.iter().flat_map(|catalogue| &catalogue.blocks))] }
    }

    /// All blocks unchanged, in the order given.
    pub fn concat(catalogues: &[Self]) -> Self {
        Self { blocks: catalogues.iter().flat_map(|catalogue| catalogue.blocks.clone()).collect() }
    }

    /// The blocks, in the order of the file.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }
}
