//! Perfetto traces: GPU compute events with counters, and the track events that rocprofv3 writes.
//!
//! They are read from the protobuf file or from a Perfetto engine's SQL. Both routes fill one `Capture`.

mod capture;
mod clocks;
mod counters;
mod engine;
pub(super) mod file;
mod packets;
mod processes;
mod proto;
mod slices;
mod units;

pub use engine::{PROBES, converse};
