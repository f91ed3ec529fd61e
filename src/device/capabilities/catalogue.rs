use indexmap::IndexMap;

use super::instruction::UnknownKeys;
use super::target::Target;
use super::target_capabilities::TargetCapabilities;

/// The capabilities of many targets, in the order they were added.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ArchitectureCatalogue {
    pub(in crate::device) architectures: IndexMap<Target, TargetCapabilities>,
    pub(in crate::device) unknown_keys: UnknownKeys,
}

impl ArchitectureCatalogue {
    /// Replaces any architecture with the same target.
    pub fn insert(&mut self, architecture: TargetCapabilities) {
        self.architectures.insert(architecture.target().clone(), architecture);
    }

    /// The entry for exactly this target, flags included.
    pub fn get(&self, target: &Target) -> Option<&TargetCapabilities> {
        self.architectures.get(target)
    }

    /// The entry for a target name, or else for its id without flags.
    pub fn find(&self, name: &str) -> Option<&TargetCapabilities> {
        let target: Target = name.trim().parse().ok()?;
        self.get(&target).or_else(|| self.get(&Target::bare(&target.id)))
    }

    /// The entry of every target, in the order they were added.
    pub fn architectures(&self) -> impl ExactSizeIterator<Item = &TargetCapabilities> {
        self.architectures.values()
    }
}
