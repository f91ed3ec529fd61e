use serde::Serialize;

use super::Analysis;
use crate::device::{Terminology, Vendor};
use crate::profile::{DeviceOrigin, Gpu, Warning, WarningCode};
use crate::text::{counted, duration, listed};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Summary {
    pub format: &'static str,
    /// For a saved report, the format of the profile that it was made from.
    pub source_format: Option<String>,
    pub launch_count: u64,
    /// The indexes that `launch` takes: fewer than `launchCount` where one record stands for many launches.
    pub record_count: usize,
    pub kernel_count: usize,
    /// The sum over all kernels, so time on parallel streams and GPUs counts in full.
    pub total_duration_ns: Option<f64>,
    /// Those that ran kernels.
    pub devices: Vec<DeviceSummary>,
    /// The id of the vendor's own terminology.
    pub terminology: &'static str,
    /// All of the above in one line.
    pub headline: String,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DeviceSummary {
    pub name: Option<String>,
    pub arch: Option<String>,
    pub vendor: Option<Vendor>,
    /// SMs, CUs or Xe-cores.
    pub units: Option<u32>,
    pub index: Option<u32>,
    pub rank: Option<u32>,
    /// `null` while the GPU is unknown.
    pub origin: Option<DeviceOrigin>,
    /// Whether `setDevice` applies to it.
    pub can_be_chosen: bool,
}

impl DeviceSummary {
    fn of(gpu: &Gpu) -> Self {
        Self {
            name: gpu.name.clone(),
            arch: gpu.architecture.as_ref().map(|architecture| architecture.name.clone()),
            vendor: gpu.vendor,
            units: gpu.units,
            index: gpu.index,
            rank: gpu.rank,
            origin: (gpu.name.is_some() || gpu.architecture.is_some()).then_some(gpu.origin),
            can_be_chosen: gpu.can_be_chosen(),
        }
    }
}

/// `NVIDIA B200 (sm_100)`.
pub(super) fn model_of(gpu: &Gpu) -> String {
    match (&gpu.name, &gpu.architecture) {
        (Some(name), Some(architecture)) => format!("{name} ({})", architecture.name),
        (Some(name), None) => name.clone(),
        (None, Some(architecture)) => architecture.name.clone(),
        (None, None) => "unknown GPU".into(),
    }
}

impl Analysis {
    pub fn summary(&self) -> Summary {
        let whole = &self.groups.totals.whole;
        Summary {
            format: self.profile.format,
            source_format: self.profile.saved.as_ref().map(|saved| saved.format.clone()),
            launch_count: whole.count,
            record_count: self.profile.launches.len(),
            kernel_count: self.groups.all.len(),
            total_duration_ns: whole.total(),
            devices: self.profile.gpus.iter().map(DeviceSummary::of).collect(),
            terminology: Terminology::default_id(self.profile.vendor()),
            headline: self.headline(),
            warnings: self.warnings(),
        }
    }

    fn headline(&self) -> String {
        let whole = &self.groups.totals.whole;
        let mut models = indexmap::IndexMap::<_, u32>::new();
        self.profile.gpus.iter().for_each(|gpu| *models.entry(model_of(gpu)).or_default() += 1);
        let models =
            models.into_iter().map(|(model, n)| if n > 1 { format!("{n} × {model}") } else { model });
        let parts = [
            Some(listed(models, "and")).filter(|models| !models.is_empty()),
            Some(counted(self.groups.all.len() as u64, "kernel", "kernels")),
            (whole.count > 0).then(|| counted(whole.count, "launch", "launches")),
            whole.total().map(|ns| format!("{} of kernel time", duration(ns))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }

    /// The file's own, and those that depend on which GPU is chosen.
    fn warnings(&self) -> Vec<Warning> {
        let mut warnings = self.profile.warnings.clone();
        // No GPU would give virtual registers an occupancy.
        for gpu in self.profile.gpus.iter().filter(|_| self.profile.static_estimate.is_none()) {
            if gpu.architecture.is_none() {
                let cause = match &gpu.name {
                    Some(name) => format!("The architecture of {name:?} is not known"),
                    None => "The profile does not say which GPU ran it".into(),
                };
                warnings.add(
                    WarningCode::UnknownDevice,
                    format!("{cause}. Choose the GPU to see occupancy."),
                    1,
                );
            } else if gpu.origin == DeviceOrigin::Assumed {
                let message = format!(
                    "The GPU is taken to be {}, the only model that the profile lists.",
                    model_of(gpu)
                );
                warnings.add(WarningCode::AssumedDevice, message, 1);
            }
        }
        let setups = self.profile.setups.iter().zip(&self.groups.totals.by_setup);
        let shapeless =
            setups.filter(|(setup, statistics)| setup.shape.block.is_none() && statistics.total().is_some());
        let count = shapeless.map(|(_, statistics)| statistics.count).sum();
        let message = format!(
            "{} no recorded size, and so no occupancy.",
            counted(count, "launch has", "launches have")
        );
        warnings.add(WarningCode::NoLaunchShape, message, count);
        warnings.into_vec()
    }
}
