//! Hardware as data.

pub mod capabilities;
pub mod ocloc;
mod yaml;
