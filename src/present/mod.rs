//! Turns facts into words, tables and reports, in the terminology that the user has chosen.

#[cfg(feature = "profiles")]
mod bound;
#[cfg(feature = "profiles")]
pub(crate) mod comparison;
#[cfg(feature = "profiles")]
mod compiled;
#[cfg(feature = "profiles")]
mod context;
#[cfg(feature = "profiles")]
mod corrections;
#[cfg(feature = "profiles")]
mod description;
#[cfg(feature = "profiles")]
pub(crate) mod details;
mod device_info;
mod fact;
#[cfg(feature = "profiles")]
pub(crate) mod findings;
#[cfg(feature = "profiles")]
pub(crate) mod foreign;
#[cfg(feature = "profiles")]
mod gpu;
#[cfg(feature = "profiles")]
pub(crate) mod kernels;
#[cfg(feature = "profiles")]
mod launch;
#[cfg(feature = "profiles")]
mod memory_chart;
mod occupancy_view;
#[cfg(feature = "profiles")]
mod overview;
#[cfg(feature = "profiles")]
pub(crate) mod preview;
#[cfg(feature = "profiles")]
mod readings;
#[cfg(feature = "profiles")]
pub mod report;
#[cfg(feature = "profiles")]
mod roofline;
#[cfg(feature = "profiles")]
pub mod run;
#[cfg(feature = "profiles")]
pub(crate) mod source;
#[cfg(feature = "profiles")]
mod summary;
#[cfg(feature = "profiles")]
pub(crate) mod table;
#[cfg(feature = "profiles")]
mod text_table;
#[cfg(feature = "profiles")]
pub(crate) mod tool_advice;
#[cfg(feature = "profiles")]
mod verdict;

#[cfg(feature = "profiles")]
pub use comparison::{
    Basis, CodeChanges, CompareOptions, Comparison, DecidedBy, Gate, KernelChange, KernelComparison,
    KernelPairOptions, KernelSide, MetricComparison, Only, ResourceChange, RowChange, RunSide, ShapeChange,
    StepChange, StepPartChange, TimeChange,
};
#[cfg(feature = "profiles")]
pub(crate) use context::Context;
#[cfg(feature = "profiles")]
pub use details::{Details, SectionOptions};
pub(crate) use device_info::search_note;
pub use device_info::{
    DeviceEntry, DeviceFact, DeviceInfo, DeviceRow, DeviceTable, find_instructions, list_devices,
};
pub use fact::Fact;
#[cfg(feature = "profiles")]
pub use findings::{Estimate, Finding, FindingOptions, Rule, Tab};
#[cfg(feature = "profiles")]
pub use foreign::rcp::OccupancyThread;
#[cfg(feature = "profiles")]
pub use kernels::{ConfigurationTotals, KernelQuery, KernelTotals};
#[cfg(feature = "profiles")]
pub use launch::{LaunchRecord, LaunchShape};
#[cfg(feature = "profiles")]
pub use memory_chart::{MemoryChart, MemoryLink};
pub use occupancy_view::{LimitBar, OccupancyView};
#[cfg(feature = "profiles")]
pub use overview::{Cost, GpuTime, Overview, TimePart};
#[cfg(feature = "profiles")]
pub use roofline::{PlotAxis, Roofline, RooflineSeries};
#[cfg(feature = "profiles")]
pub use source::{
    CostlyLine, KernelSource, LineFigures, OpcodeCount, SourceInstruction, SourceLine, SourceMeasure,
    SourcePlace, SourceText,
};
#[cfg(feature = "profiles")]
pub use summary::{GpuSummary, Summary};
#[cfg(feature = "profiles")]
pub use table::{Column, ColumnHeader, TablePage, TableQuery, TableRow};
#[cfg(feature = "profiles")]
pub use tool_advice::ToolAdvice;

#[cfg(feature = "profiles")]
pub use crate::analysis::comparison::change::Status;
#[cfg(feature = "profiles")]
pub use crate::analysis::comparison::matching::MatchedBy;
#[cfg(feature = "profiles")]
pub use crate::analysis::comparison::measures::{Better, Measure, Winner};
#[cfg(feature = "profiles")]
pub use crate::analysis::comparison::selection::KernelChoice;
#[cfg(feature = "profiles")]
pub use crate::analysis::groups::Subject;
#[cfg(feature = "profiles")]
pub use crate::analysis::saving::EstimateScope;
#[cfg(feature = "profiles")]
pub use crate::analysis::signals::MemoryUnit;
#[cfg(feature = "profiles")]
pub use crate::analysis::statistics::Timing;
