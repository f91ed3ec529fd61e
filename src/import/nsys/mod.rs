//! Nsight Systems: SQLite exports, and the summaries and traces that `nsys stats` prints.

pub(super) mod database;
pub(super) mod stats;
mod warnings;
