//! Reads GPU profiles and tells which kernels cost the time and what limits each.

pub mod device;
mod error;

pub use error::{Error, ErrorCode, Result};
