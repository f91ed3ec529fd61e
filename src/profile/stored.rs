//! The one form in which a profile is written out: inside a saved report, with its launches summarised, and whole on
//! its way from one Worker to another. Users keep it, so a new field needs a default and any other change a migration.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Aggregate, Configuration, Foreign, Gpu, GpuOrigin, Host, Id, Interner, Launches, MetricValue, Profile,
    Provenance, RunSummary, Specifications, Transfer, Warning,
};
use crate::device::{Catalogue, Vendor};
use crate::limits::{LAUNCHES, MERGED_DEVICES, NAME_BYTES};
use crate::{Error, ErrorCode, Result};

/// The `schemaVersion` of the reports that we write.
pub(crate) const STORED_VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StoredProfile {
    provenance: Provenance,
    gpus: Vec<StoredGpu>,
    /// Their raw names.
    kernels: Vec<String>,
    configurations: Interner<Configuration>,
    operators: Interner<String>,
    launches: Launches,
    aggregates: Vec<StoredAggregate>,
    transfers: Vec<Transfer>,
    #[serde(default)]
    host: Host,
    metric_ids: Vec<String>,
    /// For each launch, its values by their position in `metric_ids`.
    metrics: Vec<Vec<(Id<String>, MetricValue)>>,
    summary: Option<RunSummary>,
    foreign: Foreign,
    warnings: Vec<Warning>,
}

/// The launch's index and count, and then the total, minimum, maximum and standard deviation in nanoseconds.
type StoredAggregate = (usize, u32, [Option<f64>; 4]);

/// A GPU with its architecture by name.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredGpu {
    name: Option<String>,
    arch: Option<String>,
    vendor: Option<Vendor>,
    units: Option<u32>,
    index: Option<u32>,
    rank: Option<u32>,
    origin: Option<GpuOrigin>,
    #[serde(skip_serializing_if = "Option::is_none")]
    specifications: Option<Specifications>,
}

impl StoredGpu {
    fn of(gpu: Gpu) -> Self {
        let Gpu { index, rank, name, vendor, architecture, units, origin, specifications } = gpu;
        let arch = architecture.map(|architecture| architecture.name.clone());
        let specifications = Some(specifications).filter(|known| *known != Specifications::default());
        Self { name, arch, vendor, units, index, rank, origin: Some(origin), specifications }
    }

    pub fn into_gpu(self, catalogue: &Catalogue) -> Gpu {
        let Self { name, arch, vendor, units, index, rank, origin, specifications } = self;
        let architecture = arch.and_then(|arch| catalogue.architecture(&arch).ok().cloned());
        let (origin, specifications) = (origin.unwrap_or_default(), specifications.unwrap_or_default());
        Gpu { index, rank, name, vendor, architecture, units, origin, specifications }
    }
}

impl From<Profile> for StoredProfile {
    fn from(profile: Profile) -> Self {
        let aggregate = |(&launch, it): (&usize, &Aggregate)| {
            (
                launch,
                it.count,
                [it.total_duration_ns, it.min_duration_ns, it.max_duration_ns, it.std_dev_duration_ns],
            )
        };
        let metrics = &profile.metrics;
        Self {
            aggregates: profile.launches.aggregates.iter().map(aggregate).collect(),
            metric_ids: metrics.ids().map(str::to_owned).collect(),
            metrics: (0..metrics.launches()).map(|launch| metrics.interned_of(launch).collect()).collect(),
            kernels: profile.kernels.iter().map(|kernel| kernel.raw_name.clone()).collect(),
            gpus: profile.gpus.into_iter().map(StoredGpu::of).collect(),
            provenance: profile.provenance,
            configurations: profile.configurations,
            operators: profile.operators,
            launches: profile.launches,
            transfers: profile.transfers,
            host: profile.host,
            summary: profile.summary,
            foreign: profile.foreign,
            warnings: profile.warnings.into_vec(),
        }
    }
}

impl StoredProfile {
    /// The file may have been edited, so every id is checked before anything relies on it.
    pub fn into_profile(self, catalogue: Arc<Catalogue>) -> Result<Profile> {
        MERGED_DEVICES.check(self.gpus.len())?;
        LAUNCHES.check(self.launches.len().max(self.transfers.len()))?;
        let mut profile = Profile {
            gpus: self.gpus.into_iter().map(|gpu| gpu.into_gpu(&catalogue)).collect(),
            configurations: self.configurations,
            operators: self.operators,
            launches: self.launches,
            transfers: self.transfers,
            host: self.host,
            summary: self.summary,
            foreign: self.foreign,
            ..Profile::new(self.provenance, catalogue)
        };
        for name in &self.kernels {
            NAME_BYTES.check(name.len())?;
            profile.kernels.intern(name);
        }
        for (launch, count, times_ns) in self.aggregates {
            require("aggregates", launch < profile.launches.len() && count > 0)?;
            profile.launches.aggregates.insert(launch, Aggregate::of_stored(count, times_ns));
        }
        require("metrics", self.metrics.len() <= profile.launches.len())?;
        let ids: Vec<_> = self.metric_ids.iter().map(|id| profile.metrics.intern(id)).collect();
        for (launch, values) in self.metrics.into_iter().enumerate() {
            for (id, value) in values {
                require("metrics", id.index() < ids.len())?;
                profile.metrics.set_interned(launch, ids[id.index()], &value);
            }
        }
        self.warnings.into_iter().for_each(|it| profile.warnings.add(it.code, it.message, it.count));
        check_ids(&profile)?;
        Ok(profile)
    }
}

fn require(part: &str, is_sound: bool) -> Result<()> {
    let message =
        || format!("This report is damaged: its {part} do not fit the rest. Save it again from its profile.");
    if is_sound { Ok(()) } else { Err(Error::new(ErrorCode::Malformed, message())) }
}

fn check_ids(profile: &Profile) -> Result<()> {
    let is_gpu = |id: &Id<Gpu>| id.index() < profile.gpus.len();
    let is_operator = |id: &Id<String>| id.index() < profile.operators.len();
    let (launches, kernels) = (&profile.launches, profile.kernels.len());
    let is_sound = |it: &Configuration| it.kernel.index() < kernels && is_gpu(&it.model);
    require("configurations", profile.configurations.iter().all(is_sound))?;
    require(
        "launches",
        launches.has_even_columns()
            && launches.configurations.iter().all(|id| id.index() < profile.configurations.len())
            && launches.gpus.iter().all(is_gpu)
            && launches.operators.iter().flatten().all(is_operator)
            && launches.durations_ns.iter().flatten().all(|&ns| ns >= 0),
    )?;
    require("copies", profile.transfers.iter().all(|transfer| is_gpu(&transfer.gpu)))?;
    let host = &profile.host;
    let mut calls =
        launches.calls.iter().map(|(_, id)| id).chain(profile.transfers.iter().filter_map(|it| it.call));
    require(
        "host events",
        host.is_sound()
            && calls.all(|id| id.index() < host.calls.len())
            && launches.calls.iter().all(|(launch, _)| launch < launches.len())
            && launches.collectives.iter().all(|(_, id)| host.collectives.has(id))
            && host.memory.iter().flat_map(|track| &track.gpu).all(is_gpu),
    )?;
    let Some(summary) = &profile.summary else { return Ok(()) };
    require(
        "totals",
        summary.activities.iter().all(|it| it.device < profile.gpus.len() && it.span_ns > 0.0)
            && summary.ledger.iter().all(|ledger| ledger.is_sound(profile))
            && summary.arrivals.iter().flatten().all(|arrivals| arrivals.is_sound(profile))
            && summary.gpus.iter().all(|(gpu, _)| is_gpu(gpu))
            && summary.operators.iter().all(|(operator, _)| is_operator(operator))
            && summary.digests.iter().all(|digest| {
                digest.launch < launches.len() && digest.operators.iter().all(|(id, _)| is_operator(id))
            })
            && summary
                .operators_of_kernels
                .iter()
                .all(|(kernel, operators)| kernel.index() < kernels && operators.iter().all(is_operator)),
    )
}
