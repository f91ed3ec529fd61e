//! AMD's profilers: rocprof, rocprofv2, rocprofv3 and rocprofiler-compute.

pub(super) mod agents;
mod columns;
pub(super) mod csv;
mod dispatches;
mod json_records;
pub(super) mod provenance;
pub(super) mod rocpd;
mod rocpd_host;
pub(super) mod rpd;
pub(super) mod stats;
pub(super) mod v1_json;
pub(super) mod v3_json;
