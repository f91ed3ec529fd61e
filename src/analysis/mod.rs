//! Answers questions about a profile: which kernels cost the time, and what limits each.

mod attach;
mod compiled;
mod derived;
mod details;
mod device_info;
mod fact;
mod groups;
mod kernels;
mod launch;
mod occupancy_records;
mod occupancy_view;
mod readings;
mod short_names;
mod statistics;
mod summary;
mod table;
mod verdict;

use std::borrow::Cow;
use std::sync::Arc;

pub use details::{Details, SectionOptions};
pub use device_info::{
    DeviceEntry, DeviceFact, DeviceInfo, DeviceRow, DeviceTable, find_instructions, list_devices,
};
pub use fact::Fact;
pub use groups::Subject;
pub use kernels::{Configuration, KernelQuery, KernelTotals};
pub use launch::{LaunchRecord, LaunchShape};
pub use occupancy_records::OccupancyThread;
pub use occupancy_view::{LimitBar, OccupancyView};
pub use statistics::Timing;
pub use summary::{DeviceSummary, Summary};
pub use table::{Column, ColumnHeader, TablePage, TableQuery, TableRow};

use crate::Result;
use crate::device::Terminology;
use crate::occupancy::{Calculator, Occupancy};
use crate::profile::{Profile, Setup};
use crate::section::SectionRegistry;
use groups::Groups;

/// A profile with the indexes that make questions about it fast.
pub struct Analysis {
    profile: Profile,
    registry: Arc<SectionRegistry>,
    groups: Groups,
    table: Option<table::Layout>,
}

impl Analysis {
    pub fn new(mut profile: Profile, registry: Arc<SectionRegistry>) -> Self {
        derived::add_to(&mut profile);
        Self { groups: Groups::of(&profile), profile, registry, table: None }
    }

    /// Says which GPU ran the kernels, where the profile does not.
    pub fn set_device(&mut self, name: &str) -> Result<()> {
        self.table = None;
        self.profile.set_device(name)?;
        derived::add_to(&mut self.profile);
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
