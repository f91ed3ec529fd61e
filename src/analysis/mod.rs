//! Functions from a profile to typed facts: which kernels cost the time, what limits each, and what changed.
//!
//! Nothing here writes a sentence or remembers how a profile is viewed. [`crate::present`] words the facts, and
//! [`crate::engine`] holds what is open. The public items of this module are the first release's names for theirs.

mod attach;
pub(crate) mod bound;
pub(crate) mod comparison;
pub(crate) mod configuration_facts;
pub(crate) mod derived;
pub(crate) mod distribution;
pub(crate) mod groups;
mod indexed;
pub(crate) mod kind;
mod latest;
pub(crate) mod occupancy;
pub(crate) mod run;
pub(crate) mod saving;
pub(crate) mod short_names;
pub(crate) mod signals;
pub(crate) mod source;
pub(crate) mod statistics;
pub(crate) mod summarise;
pub(crate) mod tallies;
pub(crate) mod timeline;
mod usual;
pub(crate) mod verdict;

pub(crate) use indexed::{IndexedProfile, within};

pub use crate::released::analysis::*;

/// Sorts by a weight, heaviest first. Ties keep their order.
pub(crate) fn heaviest_first<T>(items: impl IntoIterator<Item = T>, weight: impl Fn(&T) -> f64) -> Vec<T> {
    // Adding zero makes the two zeros of a float tie.
    let mut weighed: Vec<_> = items.into_iter().map(|item| (weight(&item) + 0.0, item)).collect();
    weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
    weighed.into_iter().map(|(_, item)| item).collect()
}
