//! Comparisons of two runs and of two kernels, as the API gives them.

mod builds;
mod causes;
mod caveats;
mod change;
mod code;
mod gate;
mod kernels;
mod metrics;
mod runs;
mod step;
mod tables;
mod tree;

pub use crate::analysis::comparison::basis::{Basis, Only};
pub use builds::ResourceChange;
pub(super) use change::status_text;
pub use change::{KernelChange, TimeChange};
pub use code::{CodeChanges, RowChange, ShapeChange};
pub use gate::Gate;
pub(crate) use kernels::compare_kernels;
pub use kernels::{DecidedBy, KernelComparison, KernelPairOptions, KernelSide};
pub use metrics::MetricComparison;
pub(super) use metrics::unit;
pub(crate) use runs::compare;
pub use runs::{CompareOptions, Comparison, RunSide};
pub use step::{StepChange, StepPartChange};
pub(crate) use tree::{ChangedNode, changed_tree};

const NOISE_RULE: &str = "A change counts if it is over 3% and over three standard errors of the launches’ spread; \
    with a single launch, if it is over 5%.";
const SIDES: [&str; 2] = ["The base", "The new run"];
