//! The paths under which the first release offered what now lives elsewhere. They keep working for good.

pub mod analysis {
    use crate::Result;
    pub use crate::engine::Session as Analysis;
    pub use crate::present::{
        Better, Column, ColumnHeader, CompareOptions, Comparison, ConfigurationTotals as Configuration, Cost,
        DecidedBy, Details, DeviceEntry, DeviceFact, DeviceInfo, DeviceRow, DeviceTable, Estimate,
        EstimateScope, Fact, Finding, FindingOptions, Gate, GpuSummary as DeviceSummary, GpuTime,
        KernelChange, KernelChoice, KernelComparison, KernelPairOptions, KernelQuery, KernelSide,
        KernelTotals, LaunchRecord, LaunchShape, LimitBar, MatchedBy, Measure, MetricComparison,
        OccupancyThread, OccupancyView, Overview, PlotAxis, Roofline, RooflineSeries, Rule, RunSide,
        SectionOptions, Status, Subject, Summary, TablePage, TableQuery, TableRow, TimeChange, TimePart,
        Timing, Winner, find_instructions, list_devices,
    };

    /// The same as [`Analysis::compare`].
    pub fn compare(base: &Analysis, new: &Analysis, options: &CompareOptions) -> Result<Comparison> {
        new.compare(base, options)
    }

    /// The same as [`Analysis::compare_kernels`].
    pub fn compare_kernels(
        base: &Analysis,
        new: &Analysis,
        options: &KernelPairOptions,
    ) -> Result<KernelComparison> {
        new.compare_kernels(base, options)
    }
}

/// The first release's name for [`crate::present::report`].
pub mod report {
    use crate::Result;
    use crate::engine::Session;
    pub use crate::present::report::*;

    /// The same as [`Session::report`].
    pub fn report(session: &mut Session, options: &ReportOptions) -> Result<String> {
        session.report(options)
    }
}
