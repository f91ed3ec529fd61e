//! Results as text for a terminal, as HTML, and as JSON to keep.

mod chart;
mod devices;
mod occupancy;
mod profile;
mod terminal;

pub use chart::occupancy_chart;
pub use devices::{device_list_text, device_text};
pub use occupancy::{OccupancyReport, occupancy_text};
pub use profile::{Report, ReportFormat, ReportOptions, report};

/// Of all JSON that users may store.
const SCHEMA_VERSION: u32 = 1;
