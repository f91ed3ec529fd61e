//! XLA's profiler, which serves JAX and TensorFlow: its own binary format, and the trace JSON that is made from that.

mod details;
pub(super) mod json;
mod plane;
pub(super) mod provenance;

pub(super) mod xplane;
