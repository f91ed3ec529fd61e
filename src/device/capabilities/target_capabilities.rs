use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::descriptions;
use super::instruction::{Instruction, InstructionRecord, UnknownKeys};
use super::target::Target;
use crate::device::architecture::{Architecture, DeclaredCapability};
use crate::{Error, Result};

/// The capabilities and instructions of one target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TargetCapabilities {
    pub(in crate::device) target: Target,
    /// What the entry says of itself, which need not be the name it is filed under.
    pub(in crate::device) isa_version: Target,
    pub(in crate::device) capabilities: IndexMap<String, i32>,
    pub(in crate::device) instructions: IndexMap<String, InstructionRecord>,
    pub(in crate::device) unknown_keys: UnknownKeys,
    pub(in crate::device) unknown_isa_keys: UnknownKeys,
}

/// A capability that an architecture has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Capability {
    /// Such as `HasMatrixFP8`.
    pub name: String,
    /// The number that it states, such as a wave size. A flag has none.
    pub value: Option<i32>,
    /// Known for the names that the built-in catalogue uses.
    pub description: Option<&'static str>,
}

/// The number format of the factor that a block of narrow values shares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum ScaleType {
    /// Eight exponent bits and no fraction, so a power of two.
    E8M0,
    /// Four exponent bits and three fraction bits.
    E4M3,
    /// Five exponent bits and three fraction bits.
    E5M3,
}

const SCALE_BLOCK_SIZES: [(&str, u32); 2] = [("HasBlockScaling16", 16), ("HasBlockScaling32", 32)];
const SCALE_TYPES: [(&str, ScaleType); 3] =
    [("HasE8M0Scale", ScaleType::E8M0), ("HasE4M3Scale", ScaleType::E4M3), ("HasE5M3Scale", ScaleType::E5M3)];

impl TargetCapabilities {
    /// A target that has no capabilities or instructions yet.
    pub fn new(target: Target) -> Self {
        Self {
            isa_version: target.clone(),
            target,
            capabilities: IndexMap::new(),
            instructions: IndexMap::new(),
            unknown_keys: UnknownKeys::new(),
            unknown_isa_keys: UnknownKeys::new(),
        }
    }

    /// The capabilities that the row of a device file gives to `architecture`: those of `base`, with the row's changes.
    pub(in crate::device) fn declared_by(architecture: &Architecture, base: Option<&Self>) -> Option<Self> {
        let changes = &architecture.declared.capabilities;
        let mut own = Self::new(Target::bare(&architecture.name));
        match base {
            Some(base) => {
                (own.capabilities, own.instructions) = (base.capabilities.clone(), base.instructions.clone())
            }
            None if changes.is_empty() => return None,
            None => {}
        }
        for (name, change) in changes {
            match *change {
                DeclaredCapability::Flag(false) => _ = own.capabilities.shift_remove(name),
                DeclaredCapability::Flag(true) => own.add_capability(name, 0),
                DeclaredCapability::Value(value) => own.add_capability(name, value),
            }
        }
        Some(own)
    }

    /// The target that this entry describes.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// Adds or overwrites a capability of any name. The value of a flag is 0.
    pub fn add_capability(&mut self, name: &str, value: i32) {
        self.capabilities.insert(name.to_owned(), value);
    }

    /// A capability is true by being present, whatever its value.
    pub fn has_capability(&self, name: &str) -> bool {
        self.capabilities.contains_key(name)
    }

    /// A capability's value, which is 0 for a flag. `None` if the target lacks it.
    pub fn capability(&self, name: &str) -> Option<i32> {
        self.capabilities.get(name).copied()
    }

    /// Every capability, in the order they were added.
    pub fn capabilities(&self) -> impl ExactSizeIterator<Item = Capability> {
        self.capabilities.iter().map(|(name, &value)| Capability {
            name: name.clone(),
            value: (value != 0).then_some(value),
            description: descriptions::of(name),
        })
    }

    /// Fails if the architecture has an instruction of that name.
    pub fn add_instruction(&mut self, instruction: Instruction) -> Result<()> {
        if self.has_instruction(&instruction.name) {
            let accepted = format!("one that {} does not have yet", self.target);
            return Err(Error::invalid("instruction", &instruction.name, accepted));
        }
        self.instructions.insert(instruction.name.clone(), instruction.try_into()?);
        Ok(())
    }

    /// Whether the entry lists an instruction with this mnemonic.
    pub fn has_instruction(&self, name: &str) -> bool {
        self.instructions.contains_key(name)
    }

    /// What is known of the instruction with this mnemonic.
    pub fn instruction(&self, name: &str) -> Option<Instruction> {
        self.instructions.get(name).map(Instruction::from)
    }

    /// Every instruction, in the order they were added.
    pub fn instructions(&self) -> impl ExactSizeIterator<Item = Instruction> {
        self.instructions.values().map(Instruction::from)
    }

    /// How many values may share one scale factor in a matrix instruction, ascending.
    pub fn scale_block_sizes(&self) -> Vec<u32> {
        SCALE_BLOCK_SIZES
            .iter()
            .filter(|(name, _)| self.has_capability(name))
            .map(|&(_, size)| size)
            .collect()
    }

    /// The number formats that a scale factor may have.
    pub fn scale_types(&self) -> Vec<ScaleType> {
        SCALE_TYPES.iter().filter(|(name, _)| self.has_capability(name)).map(|&(_, format)| format).collect()
    }
}
