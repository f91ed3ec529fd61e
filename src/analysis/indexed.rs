use std::ops::Deref;
use std::sync::OnceLock;

use super::distribution::{Distribution, distributions};
use super::groups::{Groups, Subject};
use super::latest::Latest;
use super::run::arrivals::arrivals;
use super::run::focus::Focus;
use super::run::ledger::ledger;
use super::run::places::Places;
use super::run::segments::{Timeline, timelines};
use super::run::steps::{self, Steps};
use super::run::waiting::match_merged_reports;
use super::usual::Usual;
use super::{attach, derived, timeline};
use crate::profile::{Activity, Attachment, Configuration, GpuArrivals, Id, Ledger, Profile};
use crate::{Error, Result};

/// A profile with the indexes that make questions about it fast. Every analysis starts from one.
///
/// Kernels, configurations and launches are named by their position: an `id` is a `usize` throughout.
pub(crate) struct IndexedProfile {
    profile: Profile,
    pub groups: Groups,
    activities: OnceLock<Vec<Activity>>,
    distributions: OnceLock<Vec<Distribution>>,
    timelines: OnceLock<Vec<Timeline>>,
    arrivals: OnceLock<Vec<GpuArrivals>>,
    steps: OnceLock<Steps>,
    places: OnceLock<Places>,
    ledger: OnceLock<Ledger>,
    ledger_in_part: Latest<Ledger>,
    usual: OnceLock<Option<Usual>>,
    /// Packages that the user has said are not their own code.
    libraries: Vec<String>,
}

impl Deref for IndexedProfile {
    type Target = Profile;

    fn deref(&self) -> &Profile {
        &self.profile
    }
}

impl IndexedProfile {
    pub fn new(mut profile: Profile) -> Self {
        derived::add_to(&mut profile);
        match_merged_reports(&mut profile);
        let groups = Groups::of(&profile);
        Self {
            profile,
            groups,
            activities: OnceLock::new(),
            distributions: OnceLock::new(),
            timelines: OnceLock::new(),
            arrivals: OnceLock::new(),
            steps: OnceLock::new(),
            places: OnceLock::new(),
            ledger: OnceLock::new(),
            ledger_in_part: Latest::default(),
            usual: OnceLock::new(),
            libraries: Vec::new(),
        }
    }

    pub fn into_profile(self) -> Profile {
        self.profile
    }

    pub fn set_device(&mut self, name: &str) -> Result<()> {
        self.change(|profile| profile.set_device(name).map(|()| derived::add_to(profile)))
    }

    pub fn attach(&mut self, other: Profile) -> Result<Attachment> {
        self.change(|profile| attach::attach(profile, other))
    }

    fn change<T>(&mut self, change: impl FnOnce(&mut Profile) -> Result<T>) -> Result<T> {
        let result = change(&mut self.profile)?;
        self.groups = Groups::of(&self.profile);
        (self.activities, self.distributions, self.ledger, self.ledger_in_part, self.usual) =
            Default::default();
        Ok(result)
    }

    /// How each GPU spent its time. It is empty where launches have no start, or where the profiler made the gaps.
    pub fn activities(&self) -> &[Activity] {
        match &self.summary {
            Some(summary) => &summary.activities,
            None => self.activities.get_or_init(|| timeline::activities(self)),
        }
    }

    pub fn libraries(&self) -> &[String] {
        &self.libraries
    }

    pub fn set_libraries(&mut self, libraries: Vec<String>) {
        self.libraries = libraries;
        (self.places, self.ledger, self.ledger_in_part) = Default::default();
    }

    pub fn supply_source(&mut self, path: &str, text: &str) -> Result<()> {
        self.profile.inspections.supply(path, text)
    }

    /// One for each GPU. They are empty in a saved report.
    pub fn timelines(&self) -> &[Timeline] {
        self.timelines.get_or_init(|| timelines(self))
    }

    /// The collectives in those timelines.
    pub fn arrivals(&self) -> &[GpuArrivals] {
        self.arrivals.get_or_init(|| arrivals(self))
    }

    pub fn steps(&self) -> &Steps {
        self.steps.get_or_init(|| match self.stored_ledger() {
            Some(ledger) => Steps::of(&self.host, &ledger.steps),
            None => Steps::of(&self.host, &steps::entries(self)),
        })
    }

    pub fn places(&self) -> &Places {
        self.places.get_or_init(|| Places::of(&self.host, &self.libraries))
    }

    fn stored_ledger(&self) -> Option<&Ledger> {
        self.summary.as_ref()?.ledger.as_ref()
    }

    /// Whether `ledger` knows more than the kernels' totals. It does not for a report of version 1 or with a filter.
    pub fn has_ledger(&self) -> bool {
        self.summary.is_none() || self.stored_ledger().is_some()
    }

    /// That of the whole run.
    pub fn ledger(&self) -> &Ledger {
        self.stored_ledger().unwrap_or_else(|| self.ledger.get_or_init(|| ledger(self, &Focus::default())))
    }

    /// The launches that stand for the run in a comparison. `None` for a report that has only the whole run's totals.
    pub fn usual(&self) -> Option<&Usual> {
        self.usual.get_or_init(|| Usual::of(self)).as_ref()
    }

    pub fn is_from_pytorch(&self) -> bool {
        self.provenance.host_recorder == Some(crate::profile::HostRecorder::PyTorch)
    }

    pub fn ledger_in(&self, focus: &Focus) -> Result<Box<dyn Deref<Target = Ledger> + '_>> {
        match &self.summary {
            _ if focus.is_everything() => Ok(Box::new(self.ledger())),
            Some(_) => Err(self.refusal_of_scope()),
            None => Ok(Box::new(self.ledger_in_part.get_or(focus, || ledger(self, focus)))),
        }
    }

    /// For a profile that has only its summary.
    pub fn refusal_of_scope(&self) -> Error {
        let expected = if self.provenance.is_summarised_trace {
            "none, as these traces were summarised to the totals of the whole run. Open fewer, or pass summarise=False"
        } else {
            "none, as a saved report has only the totals of the whole run"
        };
        Error::invalid("scope", "a step, rank or range", expected)
    }

    /// Converts a time of the file's clock to one that counts from the first launch.
    pub fn relative_ns(&self, ns: i64) -> f64 {
        ns.saturating_sub(self.groups.origin_ns) as f64
    }

    pub fn relative_range(&self, range_ns: [i64; 2]) -> [f64; 2] {
        range_ns.map(|ns| self.relative_ns(ns))
    }

    pub fn absolute_range(&self, range_ns: [f64; 2]) -> [i64; 2] {
        range_ns.map(|ns| self.groups.origin_ns.saturating_add(ns as i64))
    }

    /// How the durations of a configuration's launches are spread.
    pub fn distribution(&self, configuration: usize) -> &Distribution {
        &self.distributions.get_or_init(|| distributions(self))[configuration]
    }

    /// How long the launch took whose metrics a record carries. In a saved report, that is the median launch.
    pub fn measured_ns(&self, launch: usize) -> Option<f64> {
        let mut digests = self.groups.digests(self, self.launches.configurations[launch].index());
        digests
            .find(|digest| digest.launch == launch)
            .map_or(self.launches.durations_ns[launch].map(|ns| ns as f64), |digest| digest.median_ns)
    }

    /// How long a launch took while its counters were read, which for borrowed counters was in another run.
    pub fn counted_ns(&self, launch: usize) -> Option<f64> {
        self.launches.borrowed.get(launch).and_then(|it| it.duration_ns).or(self.measured_ns(launch))
    }

    pub fn configuration(&self, id: usize) -> &Configuration {
        &self.configurations[Id::new(id)]
    }

    /// The readable name of a kernel of the table.
    pub fn kernel_name(&self, kernel: usize) -> &str {
        &self.kernels[self.groups.all[kernel].kernel].name
    }

    /// The short name of a configuration's kernel.
    pub fn short_name(&self, configuration: usize) -> String {
        self.groups.all[self.groups.group_of_configuration[configuration]].short_name.whole()
    }

    /// The row of the kernel table that shows a configuration. A kernel's only configuration has no row of its own.
    pub fn row_of(&self, configuration: usize) -> Subject {
        let kernel = self.groups.group_of_configuration[configuration];
        match self.groups.all[kernel].configurations.len() {
            1 => Subject::Kernel(kernel),
            _ => Subject::Configuration(configuration),
        }
    }
}

/// Checks an index that a caller gave as `field`.
pub(crate) fn within(field: &str, index: usize, count: usize) -> Result<usize> {
    match count.checked_sub(1) {
        Some(last) if index <= last => Ok(index),
        Some(last) => Err(Error::invalid(field, index, format!("a whole number from 0 to {last}"))),
        None => Err(Error::invalid(field, index, "none, as the profile has none")),
    }
}
