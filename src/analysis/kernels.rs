use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::table::Order;
use super::{Analysis, Column, LaunchShape, Timing};
use crate::occupancy::CurvePoint;
use crate::profile::{Id, MetricValue};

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
    pub offset: Option<usize>,
    pub limit: Option<usize>,
}

/// All launches of one name.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct KernelTotals {
    pub id: usize,
    pub name: String,
    pub raw_name: String,
    /// Unique within the profile.
    pub short_name: String,
    #[serde(flatten)]
    pub timing: Timing,
    /// Costliest first.
    pub operators: Vec<String>,
    /// Costliest first.
    pub configurations: Vec<Configuration>,
}

/// The launches of one kernel with one shape on one GPU.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Configuration {
    pub id: usize,
    /// The index of its first launch.
    pub first_launch: Option<u32>,
    #[serde(flatten)]
    pub timing: Timing,
    #[serde(flatten)]
    pub shape: LaunchShape,
    /// For a kernel from a compiler's log, which has no block size; with no dynamic shared memory.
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

impl Analysis {
    pub(crate) fn kernels_to_save(&self, query: &KernelQuery) -> Vec<KernelTotals> {
        let mut kernels = self.kernels(query);
        for configuration in kernels.iter_mut().flat_map(|kernel| &mut kernel.configurations) {
            let metrics = self.median_launch(configuration.id).map(|launch| self.signal_sources(launch));
            configuration.quartiles_ns = self.quartiles(configuration.id);
            configuration.metrics = metrics.filter(|metrics| !metrics.is_empty());
        }
        kernels
    }

    pub fn kernels(&self, query: &KernelQuery) -> Vec<KernelTotals> {
        let totals = self.groups.totals_in(&self.profile, query.range_ns);
        let configuration = |id: usize| Configuration {
            id,
            occupancy_by_block_size: self.occupancy_by_block_size(&self.profile.setups[Id::new(id)]),
            quartiles_ns: None,
            metrics: None,
            first_launch: totals.launches_of_setup[id].first().copied(),
            timing: totals.by_setup[id].timing(&totals.whole),
            shape: self.launch_shape(&self.profile.setups[Id::new(id)]),
        };
        let kernel = |id: usize| {
            let group = &self.groups.all[id];
            KernelTotals {
                id,
                name: self.profile.kernels[group.kernel].name.clone(),
                raw_name: self.profile.kernels[group.kernel].raw_name.clone(),
                short_name: group.short_name.whole(),
                timing: totals.by_group[id].timing(&totals.whole),
                operators: totals.operators_of_group[id]
                    .iter()
                    .map(|&id| self.profile.operators[id].clone())
                    .collect(),
                configurations: totals.setups_of(group).into_iter().map(configuration).collect(),
            }
        };
        let ids = Order::new(self, &totals, query).kernels(query).into_iter();
        ids.skip(query.offset.unwrap_or(0)).take(query.limit.unwrap_or(usize::MAX)).map(kernel).collect()
    }
}
