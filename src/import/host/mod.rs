//! Collects what a trace says of the host, and links it to the GPU's work. Every format with host events feeds a
//! `HostEvents` in any order, and then calls `link`.

mod blocks;
mod collectives;
mod events;
mod inputs;
mod labels;
mod linking;
mod samples;
mod steps;
mod sweep;
mod workload;

pub(super) use collectives::stated_collective;
pub(super) use events::{HostEvents, OperatorDetail, WorkIds};
pub(super) use inputs::RawInputs;
pub(super) use labels::SpanKind;
