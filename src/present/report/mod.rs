//! Results as text for a terminal, as Markdown, CSV and HTML, and as JSON to keep.

mod chart;
#[cfg(feature = "profiles")]
mod comparison;
#[cfg(feature = "profiles")]
mod csv;
mod devices;
#[cfg(feature = "profiles")]
mod document;
#[cfg(feature = "profiles")]
pub(super) mod format;
#[cfg(feature = "profiles")]
mod html;
#[cfg(feature = "profiles")]
mod markdown;
mod occupancy;
mod page;
pub(super) mod plain_text;
#[cfg(feature = "profiles")]
mod profile;
#[cfg(feature = "profiles")]
mod terminal;

pub use chart::occupancy_chart;
#[cfg(feature = "profiles")]
pub use comparison::{ComparisonFormat, comparison_report, kernel_comparison_report};
pub use devices::{device_list_text, device_text};
#[cfg(feature = "profiles")]
pub use format::ReportFormat;
pub use occupancy::{OccupancyReport, occupancy_text};
#[cfg(feature = "profiles")]
pub(crate) use profile::profile_report;
#[cfg(feature = "profiles")]
pub use profile::{Report, ReportOptions};
