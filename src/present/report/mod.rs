//! Results as text for a terminal, as Markdown, CSV and HTML, and as JSON to keep.

mod builds;
mod chart;
mod comparison;
mod csv;
mod details;
mod devices;
mod document;
pub(super) mod format;
mod html;
mod launches;
mod markdown;
mod occupancy;
mod page;
pub(super) mod plain_text;
mod profile;
mod run;
mod terminal;

pub use chart::occupancy_chart;
pub use comparison::{ComparisonFormat, comparison_report, kernel_comparison_report};
pub use devices::{device_list_text, device_text};
pub use format::ReportFormat;
pub use occupancy::{OccupancyReport, occupancy_text};
pub(crate) use profile::profile_report;
pub use profile::{Report, ReportOptions};
