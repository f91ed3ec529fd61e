//! Nsight Compute: its reports, and the CSV and text that it prints. All become `Record`s under Nsight's metric ids.

mod advice;
pub(super) mod csv;
mod instructions;
mod labels;
mod line_table;
mod messages;
mod module;
mod printed;
mod record;
pub(super) mod report;
mod result;
pub(super) mod source_page;
mod tensor_work;
pub(super) mod text;
mod units;
