//! Zip and tar archives, which are read like folders. They are read once from the front, so they may be streams.

mod members;
mod tar;
mod zip;

pub(super) use members::Members;
pub(super) use tar::Tar;
pub(super) use zip::Zip;
