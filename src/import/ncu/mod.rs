//! Nsight Compute: its reports, and the CSV and text that it prints. All become `Record`s under Nsight's metric ids.

mod csv;
mod labels;
mod messages;
mod printed;
mod record;
mod report;
mod text;
mod units;

pub(super) use csv::Csv;
pub(super) use report::Report;
pub(super) use text::Text;
