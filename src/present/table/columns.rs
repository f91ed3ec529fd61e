//! The columns of the kernel table.

use serde::{Deserialize, Serialize};

use crate::analysis::tallies::{COMPUTE_THROUGHPUT, MEMORY_THROUGHPUT};
use crate::present::Context;

/// A column of the kernel table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Column {
    /// The short name.
    Name,
    /// What it was compiled for.
    Target,
    /// The operator that launched it.
    Operator,
    /// Its share of the time of all kernels.
    Share,
    /// The time of all its launches.
    Total,
    /// The number of launches.
    Count,
    /// The mean time of a launch.
    Mean,
    /// The standard deviation, relative to the mean.
    Spread,
    /// Blocks in the grid.
    Grid,
    /// Threads in a block.
    Block,
    /// Registers per thread.
    Registers,
    /// Shared memory per block.
    SharedMemory,
    /// The stack of a thread.
    Stack,
    /// What the compiler moved from registers to memory.
    Spills,
    /// Theoretical occupancy.
    Occupancy,
    /// What keeps occupancy from being higher.
    Limiter,
    /// Compute throughput, as a share of the peak.
    ComputeThroughput,
    /// Memory throughput, as a share of the peak.
    MemoryThroughput,
    /// Its total time in the baseline.
    Baseline,
    /// The change of its total time since the baseline.
    Change,
}

impl Column {
    const ALL: [(Self, &str, &str); 20] = [
        (Self::Name, "Kernel", "Shortened; the details have the full name"),
        (Self::Target, "Target", "What it was compiled for"),
        (Self::Operator, "Operator", "The operator that launched it"),
        (Self::Share, "Share", "Its part of the time of all kernels"),
        (Self::Total, "Total", "The time of all its launches"),
        (Self::Baseline, "Baseline", "The time of all its launches in the baseline"),
        (
            Self::Change,
            "Change",
            "Of its total time against the baseline, pooled over variants that cannot be told apart",
        ),
        (Self::Count, "Count", "The number of launches"),
        (Self::Mean, "Mean", "The mean time of a launch"),
        (Self::Spread, "Spread", "The standard deviation, relative to the mean"),
        (Self::Grid, "{grid.title}", "{block.pluralTitle} in the {grid}"),
        (Self::Block, "{block.title}", "{thread.pluralTitle} in a {block}"),
        (Self::Registers, "{register.pluralTitle}", "{register.pluralTitle} per {thread}"),
        (Self::SharedMemory, "{sharedMem.title}", "Static and dynamic {sharedMem} per {block}"),
        (Self::Stack, "Stack", "Private memory per {thread}, for spills, arrays and calls"),
        (Self::Spills, "Spills", "What the compiler moved from {register.plural} to memory, per {thread}"),
        (Self::Occupancy, "Occupancy", "The theoretical share of {warp} slots in use"),
        (Self::Limiter, "Limiter", "What keeps occupancy from being higher"),
        (Self::ComputeThroughput, "Compute", "Compute throughput, as a share of the peak"),
        (Self::MemoryThroughput, "Memory", "Memory throughput, as a share of the peak"),
    ];

    pub(super) fn is_text(self) -> bool {
        matches!(self, Self::Name | Self::Target | Self::Operator | Self::Limiter)
    }

    /// The well-known metric that the column shows.
    pub(super) fn role(self) -> Option<&'static str> {
        match self {
            Self::ComputeThroughput => Some(COMPUTE_THROUGHPUT),
            Self::MemoryThroughput => Some(MEMORY_THROUGHPUT),
            _ => None,
        }
    }
}

/// The head of a column.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ColumnHeader {
    /// Which column it is.
    pub id: Column,
    /// Its title.
    pub label: String,
    /// What it shows.
    pub description: String,
    /// Whether it holds text, and not numbers.
    pub is_text: bool,
}

/// A column appears only in a profile that has its kind of data.
pub(super) fn columns(Context { profile, registry, baseline, terms, .. }: Context) -> Vec<ColumnHeader> {
    let is_recorded = |role| registry.well_known_metric_id(role, |id| profile.metrics.has(id)).is_some();
    let shown = Column::ALL.into_iter().filter(|(id, ..)| id.role().is_none_or(is_recorded));
    let has_compiled =
        profile.configurations.iter().any(|configuration| configuration.shape.compiled.is_some());
    let shown = shown.filter(|(id, ..)| match id {
        Column::Spills => has_compiled,
        Column::Stack => has_compiled && profile.is_compiled_only(),
        Column::Target => profile.is_compiled_only() && profile.gpus.iter().any(|gpu| gpu.target().is_some()),
        Column::Block if profile.is_compiled_only() => {
            profile.configurations.iter().any(|it| it.shape.block.is_some())
        }
        Column::Baseline | Column::Change => baseline.is_some() && !profile.is_compiled_only(),
        Column::Operator => profile.operators.len() > 0,
        Column::Share
        | Column::Total
        | Column::Count
        | Column::Mean
        | Column::Spread
        | Column::Grid
        | Column::Block => profile.launches.len() > 0,
        _ => true,
    });
    let header = |(id, label, description): (Column, _, _)| ColumnHeader {
        id,
        label: terms.render(label),
        description: terms.render(description),
        is_text: id.is_text(),
    };
    shown.map(header).collect()
}
