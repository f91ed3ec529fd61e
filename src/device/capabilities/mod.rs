//! What each GPU architecture can do: capabilities and instructions by target.
//!
//! The model and its two file formats are those of rocRoller, AMD's kernel generator; NVIDIA and Intel
//! architectures use the same interface. The formats are described in `docs/catalogues.md`.

mod architecture;
mod builtin;
mod inline_constant;
mod instruction;
mod msgpack_reader;
mod numbering;
mod rocroller_msgpack;
mod rocroller_yaml;
mod target;

use indexmap::IndexMap;

pub use architecture::{Architecture, Capability, ScaleType};
pub use inline_constant::Constant;
pub use instruction::Instruction;
pub use target::Target;

use crate::Result;

/// Keys that a later rocRoller added, kept so that they can be written back.
type UnknownKeys = IndexMap<String, serde_json::Value>;

/// Architectures by target, in the order they were added.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Catalogue {
    architectures: IndexMap<Target, Architecture>,
    unknown_keys: UnknownKeys,
}

impl Catalogue {
    /// AMD targets as probed with LLVM, and the headline capabilities of NVIDIA and Intel architectures.
    pub fn builtin() -> &'static Self {
        builtin::catalogue()
    }

    /// Reads rocRoller's YAML or MessagePack, told apart by content.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        if Self::is_msgpack(bytes) { rocroller_msgpack::read(bytes) } else { rocroller_yaml::read(bytes) }
    }

    pub(super) fn is_msgpack(bytes: &[u8]) -> bool {
        rocroller_msgpack::starts_with_map(bytes)
    }

    /// Adds the targets of a file, each replacing an earlier one whole. After an error nothing has changed.
    pub fn load(&mut self, bytes: &[u8]) -> Result<()> {
        let loaded = Self::read(bytes)?;
        self.architectures.extend(loaded.architectures);
        self.unknown_keys.extend(loaded.unknown_keys);
        Ok(())
    }

    pub fn to_yaml(&self) -> String {
        rocroller_yaml::write(self)
    }

    /// Fails, with its name, on a capability, wait queue or key that rocRoller's numbering has no place for.
    pub fn to_msgpack(&self) -> Result<Vec<u8>> {
        rocroller_msgpack::write(self)
    }

    /// Replaces any architecture with the same target.
    pub fn insert(&mut self, architecture: Architecture) {
        self.architectures.insert(architecture.target().clone(), architecture);
    }

    /// The entry for exactly this target, flags included.
    pub fn get(&self, target: &Target) -> Option<&Architecture> {
        self.architectures.get(target)
    }

    /// The entry for a target name, or else for its id without flags.
    pub fn find(&self, name: &str) -> Option<&Architecture> {
        let target: Target = name.trim().parse().ok()?;
        self.get(&target).or_else(|| self.get(&Target::bare(&target.id)))
    }

    pub fn architectures(&self) -> impl ExactSizeIterator<Item = &Architecture> {
        self.architectures.values()
    }
}
