//! Which unit bounds a kernel, by how near compute and memory are to their peaks.

use super::configuration_facts::{ConfigurationFacts, NEAR_PEAK, UNDERUSED};
use super::signals::{Level, Signals};

/// Compute or memory bounds the kernel when its load leads the other's by this much.
const CLEAR_LEAD: f64 = 0.1;

pub(crate) struct Bottleneck {
    pub bound: Bound,
    pub busiest: Unit,
    /// Of the busiest unit, from 0 to 1.
    pub load: f64,
    pub compute: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Bound {
    TooLittleWork,
    TooShort,
    Latency,
    Memory,
    Compute,
    Balanced,
    NearPeak,
}

#[derive(Clone, Copy)]
pub(crate) enum Unit {
    Dram,
    L2,
    L1,
    AnyMemory,
    Fp64,
    Tensor,
    AnyCompute,
}

pub(crate) fn bottleneck(facts: &ConfigurationFacts) -> Option<Bottleneck> {
    let signals = &facts.signals;
    let (compute, load) = (signals.compute?, signals.busiest()?);
    let memory = signals.memory.or((compute >= NEAR_PEAK).then_some(0.0))?;
    let is_underfilled = facts.waves().is_some_and(|waves| waves < 1.0) && !facts.is_persistent;
    let bound = match load {
        NEAR_PEAK.. => Bound::NearPeak,
        ..UNDERUSED if is_underfilled => Bound::TooLittleWork,
        ..UNDERUSED if facts.is_brief() => Bound::TooShort,
        ..UNDERUSED => Bound::Latency,
        _ if (compute - memory).abs() < CLEAR_LEAD => Bound::Balanced,
        _ if memory > compute => Bound::Memory,
        _ => Bound::Compute,
    };
    // Both figures count the pipe of loads and stores, so they are equal when that is the busiest of all.
    let is_memory = memory > compute || (memory == compute && signals.busiest_level == Some(Level::L1));
    Some(Bottleneck { bound, busiest: busiest_unit(signals, is_memory), load, compute })
}

fn busiest_unit(signals: &Signals, is_memory: bool) -> Unit {
    match signals.busiest_level {
        Some(Level::Dram) if is_memory => Unit::Dram,
        Some(Level::L2) if is_memory => Unit::L2,
        Some(Level::L1 | Level::Shared) if is_memory => Unit::L1,
        None if is_memory => Unit::AnyMemory,
        _ if signals.fp64_pipe >= Some(UNDERUSED) => Unit::Fp64,
        _ if signals.tensor_pipe >= Some(UNDERUSED) => Unit::Tensor,
        _ => Unit::AnyCompute,
    }
}
