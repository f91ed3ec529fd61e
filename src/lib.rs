//! Reads GPU profiles and tells which kernels cost the time and what limits each.
//!
//! The crate does no I/O. Feed an [`import::Importer`] the bytes of a file, in chunks of any size, and put questions to
//! an [`analysis::Analysis`] of the result. For a kernel that has not run, there is [`occupancy::Calculator`].
//!
//! ```
//! use std::sync::Arc;
//!
//! use warplens::analysis::{Analysis, KernelQuery};
//! use warplens::device::Catalogue;
//! use warplens::import::Importer;
//! use warplens::section::SectionRegistry;
//!
//! let mut importer = Importer::new(Catalogue::builtin());
//! importer.begin_file(Some("trace.json"))?;
//! importer.feed(br#"[{"ph": "X", "cat": "kernel", "name": "gemm", "ts": 0, "dur": 90}]"#)?;
//! let analysis = Analysis::new(importer.finish()?, Arc::new(SectionRegistry::builtin()));
//!
//! assert_eq!(analysis.kernels(&KernelQuery::default())[0].name, "gemm");
//! # Ok::<(), warplens::Error>(())
//! ```

// Helpers that only profiles or catalogue files use stay where they belong, and the linker leaves them out.
#![cfg_attr(not(all(feature = "profiles", feature = "catalogue-files")), allow(dead_code, unused_imports))]

#[cfg(feature = "profiles")]
pub mod analysis;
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
pub mod section;
mod sort;
mod text;
#[cfg(test)]
mod typescript;
#[cfg(feature = "wasm")]
mod wasm;

pub use error::{Error, ErrorCode, Failure, Result};
pub use present::report;
