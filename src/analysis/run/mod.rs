//! Why a run is slow, and where in its code: steps, idle time, operators' rates, communication and memory.

pub(crate) mod arrivals;
pub(crate) mod call_tree;
mod chains;
pub(crate) mod focus;
mod gaps;
pub(crate) mod ledger;
mod memory;
pub(crate) mod places;
pub(crate) mod rates;
pub(crate) mod segments;
pub(crate) mod spread;
pub(crate) mod steady;
pub(crate) mod steps;
pub(crate) mod waiting;
