//! Results as text for a terminal, and as JSON to keep.

mod occupancy;
mod profile;
mod terminal;

pub use occupancy::{OccupancyReport, occupancy_text};
pub use profile::{Report, ReportFormat, ReportOptions, report};

/// Of all JSON that users may store.
const SCHEMA_VERSION: u32 = 1;
