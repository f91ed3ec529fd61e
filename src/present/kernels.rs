use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::table::Order;
use super::{Column, Context, LaunchShape};
use crate::analysis::groups::Totals;
use crate::analysis::run::focus::{Focus, Scope, StepChoice};
use crate::analysis::statistics::Timing;
use crate::analysis::tallies::{GpuShare, pooled_gpus, split_by_gpu};
use crate::analysis::{IndexedProfile, heaviest_first, occupancy, signals};
use crate::occupancy::CurvePoint;
use crate::profile::MetricValue;

/// Which kernels to list, and in what order.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct KernelQuery {
    /// Words that must all occur in the name or in an operator, in any letter case.
    pub filter: Option<String>,
    /// Default: `total`.
    pub sort_by: Option<Column>,
    /// Default: text ascending, numbers descending.
    pub ascending: Option<bool>,
    /// Counts only the launches that overlap this range, on the clock of `launch.startNs`.
    pub range_ns: Option<[f64; 2]>,
    /// Counts only the launches of this step.
    pub step: Option<StepChoice>,
    /// Counts only the launches of this rank.
    pub rank: Option<u32>,
    /// Counts only the launches of this GPU, as an index into the summary's `devices`.
    pub device: Option<usize>,
    /// Counts only the launches that these slices of a hosting viewer's timeline stand for.
    pub slice_ids: Option<Vec<u32>>,
    /// How many rows to skip.
    pub offset: Option<usize>,
    /// The most rows to give. Default: all.
    pub limit: Option<usize>,
    /// Gives one row for each configuration, over all GPUs of its model. Default: one row for each GPU that ran it.
    pub pool_gpus: Option<bool>,
}

impl KernelQuery {
    /// A step, rank or GPU that the profile lacks has no launches, as a filter that fits nothing has no rows.
    pub(super) fn focus(&self, profile: &IndexedProfile) -> Focus {
        let scope =
            Scope { step: self.step.clone(), rank: self.rank, device: self.device, range_ns: self.range_ns };
        let mut focus = Focus::of(profile, &scope).unwrap_or_else(|_| Focus::nothing());
        focus.slices = self.slice_ids.as_ref().map(|ids| ids.iter().copied().collect());
        focus
    }

    pub(super) fn totals(&self, profile: &IndexedProfile) -> Arc<Totals> {
        profile.groups.totals_in(profile, &self.focus(profile))
    }
}

/// All launches of one name.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct KernelTotals {
    /// Its id, which is the same for every query.
    pub id: usize,
    /// The readable name.
    pub name: String,
    /// The file's own spelling of the name.
    pub raw_name: String,
    /// Unique within the profile.
    pub short_name: String,
    /// The durations of all its launches.
    #[serde(flatten)]
    pub timing: Timing,
    /// Costliest first.
    pub operators: Vec<String>,
    /// Costliest first.
    pub configurations: Vec<ConfigurationTotals>,
}

/// The launches of one kernel with one shape on one GPU, or pooled over several GPUs of one model.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Configuration"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ConfigurationTotals {
    /// The rows of one configuration on different GPUs have the same id.
    pub id: usize,
    /// How many GPUs this row covers. With more than one, `device` is the first of them.
    pub device_count: usize,
    /// The architecture, such as `sm_90`.
    pub arch: Option<String>,
    /// In a compiled file: its target as the compiler spells it, such as `sm_90a`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub target: Option<String>,
    /// In Triton's cache: the start of the name of its folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub variant: Option<String>,
    /// The index of its first launch.
    pub first_launch: Option<u32>,
    /// The durations of its launches.
    #[serde(flatten)]
    pub timing: Timing,
    /// Its sizes, resources and occupancy.
    #[serde(flatten)]
    pub shape: LaunchShape,
    /// For a compiled kernel that states no block size: up to its launch bound, with no dynamic shared memory.
    pub occupancy_by_block_size: Option<Vec<CurvePoint>>,
    /// In a saved report, from five launches on: the three quartiles of their durations.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub quartiles_ns: Option<[f64; 3]>,
    /// In a saved report: those of the median launch's metrics that findings and comparisons read.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub metrics: Option<IndexMap<String, MetricValue>>,
}

pub(crate) fn kernels(context: Context, query: &KernelQuery) -> Vec<KernelTotals> {
    let profile = context.profile;
    let totals = query.totals(profile);
    let kernel = |id: usize| {
        let group = &profile.groups.all[id];
        let configurations = totals.configurations_of(group).into_iter();
        let rows = configurations
            .flat_map(|id| configuration_rows(profile, &totals, id, query.pool_gpus == Some(true)));
        KernelTotals {
            id,
            name: profile.kernels[group.kernel].name.clone(),
            raw_name: profile.kernels[group.kernel].raw_name.clone(),
            short_name: group.short_name.whole(),
            timing: totals.by_group[id].timing(&totals.whole),
            operators: totals.operators_of_group[id]
                .iter()
                .map(|&id| profile.operators[id].clone())
                .collect(),
            configurations: heaviest_first(rows, |row| row.timing.total_duration_ns.unwrap_or(0.0)),
        }
    };
    let ids = Order::new(context, &totals, query).kernels(query).into_iter();
    ids.skip(query.offset.unwrap_or(0)).take(query.limit.unwrap_or(usize::MAX)).map(kernel).collect()
}

/// The kernels as a JSON report lists them: pooled over GPUs, and with the quartiles and the main metrics.
pub(super) fn kernels_of_report(context: Context, query: &KernelQuery) -> Vec<KernelTotals> {
    let mut kernels =
        kernels(context, &KernelQuery { pool_gpus: query.pool_gpus.or(Some(true)), ..query.clone() });
    for row in kernels.iter_mut().flat_map(|kernel| &mut kernel.configurations) {
        let distribution = context.profile.distribution(row.id);
        let metrics = distribution.median_launch.map(|launch| signals::sources(context.profile, launch));
        (row.quartiles_ns, row.metrics) =
            (distribution.quartiles_ns, metrics.filter(|metrics| !metrics.is_empty()));
    }
    kernels
}

fn configuration_rows(
    profile: &IndexedProfile,
    totals: &Totals,
    id: usize,
    is_pooled: bool,
) -> Vec<ConfigurationTotals> {
    let (configuration, launches) = (profile.configuration(id), &totals.launches_of_configuration[id]);
    let shares = split_by_gpu(&profile.launches, launches.iter().copied());
    let target = configuration.shape.target.as_deref();
    let mut pooled = ConfigurationTotals {
        id,
        device_count: pooled_gpus(profile, id).unwrap_or(shares.len()).max(1),
        arch: profile.model_of(configuration).architecture.as_ref().map(|it| it.name.clone()),
        target: target.map(|target| target.name.clone()),
        variant: target.and_then(|target| target.variant.clone()),
        first_launch: launches.first().copied(),
        timing: totals.by_configuration[id].timing(&totals.whole),
        shape: LaunchShape::of(profile, configuration),
        occupancy_by_block_size: occupancy::by_block_size(profile, configuration),
        quartiles_ns: None,
        metrics: None,
    };
    pooled.shape.device = shares.first().map_or(pooled.shape.device, |share| share.gpu);
    if is_pooled || shares.len() != pooled.device_count {
        return vec![pooled];
    }
    let row = |&GpuShare { gpu, first_launch, statistics }: &GpuShare| ConfigurationTotals {
        device_count: 1,
        first_launch: Some(first_launch),
        timing: statistics.timing(&totals.whole),
        shape: LaunchShape { device: gpu, ..pooled.shape.clone() },
        ..pooled.clone()
    };
    shares.iter().map(row).collect()
}
