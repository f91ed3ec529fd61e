//! Nsight Compute: its reports, and the CSV and text that it prints. All become `Record`s under Nsight's metric ids.

pub(super) mod csv;
mod labels;
mod messages;
mod printed;
mod record;
pub(super) mod report;
pub(super) mod text;
mod units;
