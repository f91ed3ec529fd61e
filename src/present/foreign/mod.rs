//! What exists only to reproduce another tool's output, so that its users and their scripts can move to ours.

pub(crate) mod rcp;
pub(super) mod trueno;
pub(super) mod trueno_report;
