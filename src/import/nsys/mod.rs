//! Nsight Systems: SQLite exports, and the CSV of the report `cuda_gpu_trace`.

pub(super) mod database;
pub(super) mod gpu_trace;
mod warnings;
