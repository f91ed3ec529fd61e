//! What changed between two runs, or between two kernels.

mod baseline;
mod causes;
mod gate;
mod kernels;
mod matching;
mod runs;
mod selection;
mod shift;
mod variants;
mod warnings;

pub(super) use baseline::Baseline;
pub use gate::Gate;
pub use kernels::{
    Better, DecidedBy, KernelComparison, KernelPairOptions, KernelSide, Measure, MetricComparison, Winner,
    compare_kernels,
};
pub use matching::MatchedBy;
pub use runs::{CompareOptions, Comparison, KernelChange, RunSide, Status, TimeChange, compare};
pub use selection::KernelChoice;
