//! Answers questions about a profile: which kernels cost the time, and what limits each.

mod attach;
mod comparison;
mod compiled;
mod derived;
mod description;
mod details;
mod findings;
mod groups;
mod kernels;
mod kind;
mod launch;
mod occupancy_records;
mod overview;
mod readings;
mod roofline;
mod short_names;
mod signals;
mod statistics;
mod summary;
mod table;
mod timeline;
mod verdict;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

pub use comparison::{
    Better, CompareOptions, Comparison, DecidedBy, Gate, KernelChange, KernelChoice, KernelComparison,
    KernelPairOptions, KernelSide, MatchedBy, Measure, MetricComparison, RunSide, Status, TimeChange, Winner,
    compare, compare_kernels,
};
pub use details::{Details, SectionOptions};
pub use findings::{Estimate, EstimateScope, Finding, FindingOptions, Rule};
pub use groups::Subject;
pub use kernels::{Configuration, KernelQuery, KernelTotals};
pub use launch::{LaunchRecord, LaunchShape};
pub use occupancy_records::OccupancyThread;
pub use overview::{Cost, GpuTime, Overview, TimePart};
pub use roofline::{PlotAxis, Roofline, RooflineSeries};
pub use statistics::Timing;
pub use summary::{DeviceSummary, Summary};
pub use table::{Column, ColumnHeader, TablePage, TableQuery, TableRow};

use crate::Result;
use crate::device::Terminology;
use crate::occupancy::{Calculator, Occupancy};
pub use crate::present::{
    DeviceEntry, DeviceFact, DeviceInfo, DeviceRow, DeviceTable, Fact, LimitBar, OccupancyView,
    find_instructions, list_devices,
};
use crate::profile::{Activity, Profile, Setup, StaticEstimate};
use crate::section::SectionRegistry;
use groups::Groups;

/// A profile with the indexes that make questions about it fast.
pub struct Analysis {
    profile: Profile,
    registry: Arc<SectionRegistry>,
    groups: Groups,
    baseline: Option<Box<comparison::Baseline>>,
    chosen_device: Option<String>,
    table: Option<table::Layout>,
    memo: Memo,
}

/// Worked out on first use.
#[derive(Default)]
struct Memo {
    activities: OnceLock<Vec<Activity>>,
    /// By setup.
    quartiles: OnceLock<Vec<Option<[f64; 3]>>>,
    /// Against the baseline, and the position of each kernel's among them.
    changes: OnceLock<(Vec<KernelChange>, Vec<usize>)>,
}

impl Analysis {
    pub fn new(mut profile: Profile, registry: Arc<SectionRegistry>) -> Self {
        derived::add_to(&mut profile);
        Self {
            groups: Groups::of(&profile),
            profile,
            registry,
            baseline: None,
            chosen_device: None,
            table: None,
            memo: Memo::default(),
        }
    }

    /// Says which GPU ran the kernels, where the profile does not.
    pub fn set_device(&mut self, name: &str) -> Result<()> {
        self.forget();
        self.profile.set_device(name)?;
        derived::add_to(&mut self.profile);
        self.chosen_device = Some(name.to_owned());
        self.lend_device();
        Ok(())
    }

    pub fn into_profile(self) -> Profile {
        self.profile
    }

    /// The launch that a slice of the host's timeline stands for.
    pub fn launch_of_slice(&self, slice_id: u32) -> Option<usize> {
        self.profile.slice_ids.iter().position(|&id| id == Some(slice_id))
    }

    /// A time of the file's own clock, on the clock of `LaunchRecord::start_ns`.
    pub fn relative_ns(&self, timestamp_ns: i64) -> f64 {
        timestamp_ns.saturating_sub(self.groups.origin_ns) as f64
    }

    pub fn set_registry(&mut self, registry: Arc<SectionRegistry>) {
        self.table = None;
        self.registry = registry;
    }

    pub(crate) fn static_estimate(&self) -> Option<&StaticEstimate> {
        self.profile.static_estimate.as_ref()
    }

    /// After any change to the profile or its baseline.
    fn forget(&mut self) {
        (self.table, self.memo) = Default::default();
    }

    fn kernel_name(&self, id: usize) -> Result<&str> {
        let group = &self.groups.all[launch::within("kernel", id, self.groups.all.len())?];
        Ok(&self.profile.kernels[group.kernel].name)
    }

    fn short_name(&self, setup: usize) -> String {
        self.groups.all[self.groups.group_of_setup[setup]].short_name.whole()
    }

    /// A lone configuration has no row of its own.
    fn row_of_setup(&self, setup: usize) -> Subject {
        let group = self.groups.group_of_setup[setup];
        if self.groups.all[group].setups.len() > 1 {
            Subject::Configuration(setup)
        } else {
            Subject::Kernel(group)
        }
    }

    /// `None` without an architecture or a block size, and for recorded values that make no sense.
    fn calculator(&self, setup: &Setup) -> Option<Calculator> {
        let gpu = self.profile.gpu_of(setup);
        Calculator::on(gpu.architecture.clone()?, &setup.shape.occupancy_config(gpu)?).ok()
    }

    /// In the words of the GPU's vendor.
    fn occupancy(&self, setup: &Setup) -> Option<Occupancy> {
        let calculator = self.calculator(setup)?;
        let mut occupancy = calculator.occupancy(Terminology::of_vendor(calculator.vendor()));
        occupancy.notes.extend(setup.shape.corrections(self.profile.gpu_of(setup)));
        Some(occupancy)
    }

    fn terms(&self, id: Option<&str>) -> Result<(&str, &Terminology)> {
        self.registry.terminology(id, self.profile.vendor())
    }

    fn terms_for<'a>(&self, setup: &Setup, terms: &'a Terminology) -> Cow<'a, Terminology> {
        self.calculator(setup).map_or(Cow::Borrowed(terms), |calculator| calculator.terms(terms))
    }
}
