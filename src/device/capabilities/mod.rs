//! What each GPU architecture can do: capabilities and instructions by target.
//!
//! The model and its two file formats are those of rocRoller, AMD's kernel generator; NVIDIA and Intel
//! architectures use the same interface. The formats are described in `docs/catalogues.md`.

mod builtin;
mod catalogue;
mod descriptions;
mod inline_constant;
mod instruction;
mod target;
mod target_capabilities;

pub use catalogue::ArchitectureCatalogue;
pub use inline_constant::Constant;
pub use instruction::Instruction;
pub(super) use instruction::{InstructionRecord, UnknownKeys};
pub use target::Target;
pub use target_capabilities::{Capability, ScaleType, TargetCapabilities};

/// The name of [`ArchitectureCatalogue`] in version 0.1.
pub type Catalogue = ArchitectureCatalogue;
/// The name of [`TargetCapabilities`] in version 0.1.
pub type Architecture = TargetCapabilities;
