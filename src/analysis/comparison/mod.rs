//! What changed between two runs, or between two kernels.

mod baseline;
mod causes;
mod change;
mod gate;
mod kernels;
mod matching;
mod measures;
mod runs;
mod sample;
mod selection;
mod shift;
mod variants;
mod warnings;

pub(super) use baseline::Baseline;
pub use change::{KernelChange, Status, TimeChange};
pub use gate::Gate;
pub use kernels::{DecidedBy, KernelComparison, KernelPairOptions, KernelSide, compare_kernels};
pub use matching::MatchedBy;
pub use measures::{Better, Measure, MetricComparison, Winner};
pub use runs::{CompareOptions, Comparison, RunSide, compare};
pub use selection::KernelChoice;
