//! Intel's unitrace and its predecessor onetrace.

pub(super) mod chrome;
mod common;
mod label;
mod metrics;
pub(super) mod report;
mod tiles;
