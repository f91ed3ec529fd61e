//! Nsight Systems: SQLite exports, and the summaries and traces that `nsys stats` prints.

pub(super) mod database;
mod host;
pub(super) mod stats;
mod warnings;
