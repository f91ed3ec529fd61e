//! Reads GPU profiles and tells which kernels cost the time and what limits each.
//!
//! The crate does no I/O. Feed an [`import::Importer`] the bytes of a file, in chunks of any size, and put questions to
//! an [`engine::Session`] of the result. For a kernel that has not run, there is [`occupancy::Calculator`].
//!
//! ```
//! use std::sync::Arc;
//!
//! use warplens::engine::Session;
//! use warplens::device::Catalogue;
//! use warplens::import::Importer;
//! use warplens::present::KernelQuery;
//! use warplens::section::SectionRegistry;
//!
//! let mut importer = Importer::new(Catalogue::builtin());
//! importer.begin_file(Some("trace.json"))?;
//! importer.feed(br#"[{"ph": "X", "cat": "kernel", "name": "gemm", "ts": 0, "dur": 90}]"#)?;
//! let session = Session::new(importer.finish()?, Arc::new(SectionRegistry::builtin()));
//!
//! assert_eq!(session.kernels(&KernelQuery::default())[0].name, "gemm");
//! # Ok::<(), warplens::Error>(())
//! ```

#![deny(missing_docs)]
// Helpers that only profiles or catalogue files use stay where they belong, and the linker leaves them out.
#![cfg_attr(not(feature = "command"), allow(dead_code, unused_imports))]

#[cfg(feature = "profiles")]
pub mod analysis;
#[cfg(feature = "command")]
mod command;
pub mod device;
pub mod engine;
mod error;
#[cfg(feature = "profiles")]
pub mod import;
mod json;
mod limits;
pub mod occupancy;
pub mod present;
#[cfg(feature = "profiles")]
pub mod profile;

#[cfg(feature = "python")]
mod python;
#[cfg(feature = "profiles")]
mod released;
pub mod section;
mod text;
#[cfg(test)]
mod typescript;
#[cfg(feature = "wasm")]
mod wasm;

pub use error::{Error, ErrorCode, Failure, Result};
#[cfg(feature = "profiles")]
pub use released::report;
