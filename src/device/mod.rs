//! Hardware as data.

pub mod ocloc;
mod yaml;
