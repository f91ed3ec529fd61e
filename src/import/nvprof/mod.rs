//! nvprof, which remains the profiler of older cards: its summaries and traces as text or CSV, and its database.

pub(super) mod database;
pub(super) mod tables;
pub(super) mod text;
mod warnings;
