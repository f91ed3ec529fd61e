//! Reads GPU profiles and tells which kernels cost the time and what limits each.

pub mod analysis;
pub mod device;
mod document;
mod encoding;
mod error;
pub mod import;
mod json;
mod limits;
pub mod occupancy;
pub mod profile;
pub mod report;
pub mod section;
mod sort;
mod text;
#[cfg(test)]
mod typescript;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use error::{Error, ErrorCode, Result};
