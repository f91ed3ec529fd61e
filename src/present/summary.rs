use serde::Serialize;

use super::gpu::model_name;
use crate::analysis::{IndexedProfile, tallies};
use crate::device::{Terminology, Vendor};
use crate::profile::{Execution, Gpu, GpuOrigin, Tally, Warning, WarningCode};
use crate::text::{counted, duration, listed};

/// What a profile holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Summary {
    /// The format of the file, such as `kineto`.
    pub format: &'static str,
    /// For a saved report or summarised traces, the format of the profile that it was made from.
    pub source_format: Option<String>,
    /// How many kernel launches it records.
    pub launch_count: u64,
    /// The indexes that `launch` takes: fewer than `launchCount` where one record stands for many launches.
    pub record_count: usize,
    /// How many different kernel names it has.
    pub kernel_count: usize,
    /// The sum over all kernels, so time on parallel streams and GPUs counts in full.
    pub total_duration_ns: Option<f64>,
    /// Those that ran kernels.
    pub devices: Vec<GpuSummary>,
    /// The id of the vendor's own terminology.
    pub terminology: &'static str,
    /// All of the above in one line.
    pub headline: String,
    /// What the reader of its numbers should know.
    pub warnings: Vec<Warning>,
}

/// One GPU of a profile.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "DeviceSummary"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct GpuSummary {
    /// The product's name.
    pub name: Option<String>,
    /// The architecture, such as `sm_90`.
    pub arch: Option<String>,
    /// Who makes it.
    pub vendor: Option<Vendor>,
    /// SMs, CUs or Xe-cores.
    pub units: Option<u32>,
    /// Its number on its host.
    pub index: Option<u32>,
    /// The process of a distributed job that used it.
    pub rank: Option<u32>,
    /// `null` while the GPU is unknown.
    pub origin: Option<GpuOrigin>,
    /// Whether `setDevice` applies to it.
    pub can_be_chosen: bool,
    /// The kernel launches that it ran.
    pub launch_count: u64,
    /// The time of those launches.
    pub total_duration_ns: Option<f64>,
}

impl GpuSummary {
    fn of(gpu: &Gpu, tally: Tally, is_timed: bool) -> Self {
        Self {
            name: gpu.name.clone(),
            arch: gpu.architecture.as_ref().map(|architecture| architecture.name.clone()),
            vendor: gpu.vendor,
            units: gpu.units,
            index: gpu.index,
            rank: gpu.rank,
            origin: (gpu.name.is_some() || gpu.architecture.is_some()).then_some(gpu.origin),
            can_be_chosen: gpu.can_be_chosen(),
            launch_count: tally.count,
            total_duration_ns: is_timed.then_some(tally.ns),
        }
    }
}

impl Summary {
    pub(crate) fn of(profile: &IndexedProfile) -> Self {
        let whole = &profile.groups.totals.whole;
        Summary {
            format: profile.provenance.format,
            source_format: profile.provenance.saved_from.clone(),
            launch_count: whole.count,
            record_count: profile.launches.len(),
            kernel_count: profile.groups.all.len(),
            total_duration_ns: whole.total(),
            devices: profile
                .gpus
                .iter()
                .zip(tallies::by_gpu(profile))
                .map(|(gpu, tally)| GpuSummary::of(gpu, tally, whole.total().is_some()))
                .collect(),
            terminology: Terminology::default_id(profile.vendor()),
            headline: headline(profile),
            warnings: warnings(profile),
        }
    }
}

pub(super) fn headline(profile: &IndexedProfile) -> String {
    let whole = &profile.groups.totals.whole;
    let mut models = indexmap::IndexMap::<_, u32>::new();
    profile.gpus.iter().for_each(|gpu| *models.entry(model_name(gpu)).or_default() += 1);
    let models = models.into_iter().map(|(model, n)| if n > 1 { format!("{n} × {model}") } else { model });
    let parts = [
        Some(listed(models, "and")).filter(|models| !models.is_empty()),
        Some(counted(profile.groups.all.len() as u64, "kernel", "kernels")),
        (whole.count > 0).then(|| counted(whole.count, "launch", "launches")),
        whole.total().map(|ns| format!("{} of kernel time", duration(ns))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// The file's own, and those that depend on which GPU is chosen.
fn warnings(profile: &IndexedProfile) -> Vec<Warning> {
    let mut warnings = profile.warnings.clone();
    let has_sizes =
        profile.is_compiled_only() || profile.configurations.iter().any(|it| it.shape.block_size().is_some());
    let remedy = if has_sizes { " Choose the GPU to see occupancy." } else { "" };
    // No GPU would give virtual registers an occupancy.
    for gpu in profile.gpus.iter().filter(|_| profile.provenance.execution != Execution::NotCompiled) {
        if gpu.architecture.is_none() {
            let cause = match &gpu.name {
                Some(name) => format!("The architecture of {name:?} is not known"),
                None => "The profile does not say which GPU ran it".into(),
            };
            warnings.add(WarningCode::UnknownDevice, format!("{cause}.{remedy}"), 1);
        } else if gpu.origin == GpuOrigin::Assumed {
            let message =
                format!("The GPU is taken to be {}, the only model that the profile lists.", model_name(gpu));
            warnings.add(WarningCode::AssumedDevice, message, 1);
        }
    }
    let configurations = profile.configurations.iter().zip(&profile.groups.totals.by_configuration);
    let shapeless = configurations.filter(|(configuration, statistics)| {
        configuration.shape.block.is_none() && statistics.total().is_some()
    });
    let count = shapeless.map(|(_, statistics)| statistics.count).sum();
    let message =
        format!("{} no recorded size, and so no occupancy.", counted(count, "launch has", "launches have"));
    warnings.add(WarningCode::NoLaunchShape, message, count);
    if let Some(message) = super::run::missing_ranks_by_number(profile) {
        warnings.add(WarningCode::Incomplete, message, 1);
    }
    warnings.into_vec()
}
