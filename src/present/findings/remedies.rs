//! Keeps the advice for one kernel in agreement: no remedy spends a resource that another finding asks to save.

use super::rules::{low_occupancy, spills};
use crate::analysis::configuration_facts::ConfigurationFacts;
use crate::occupancy::Limiter;
use crate::text::capitalised;

#[derive(Clone, Copy)]
pub(super) enum Spends {
    Nothing,
    Registers,
    SharedMemory,
}

/// A clause such as "make fewer, wider accesses", and what it takes more of.
pub(super) type Remedy = (&'static str, Spends);

/// A sentence of the remedies that the kernel can afford. At least one must spend nothing.
pub(super) fn affordable(facts: &ConfigurationFacts, remedies: &[Remedy]) -> String {
    let can_afford = |spends: Spends| match spends {
        Spends::Nothing => true,
        Spends::Registers => {
            spills::find(facts).is_none() && !low_occupancy::is_caused_by(facts, Limiter::Registers)
        }
        Spends::SharedMemory => !low_occupancy::is_caused_by(facts, Limiter::SharedMemory),
    };
    let clauses: Vec<_> =
        remedies.iter().filter(|(_, spends)| can_afford(*spends)).map(|(clause, _)| *clause).collect();
    capitalised(&clauses.join(", or ")) + "."
}
