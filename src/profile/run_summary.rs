//! What a report stores in place of the single launches. Its size follows the kernels, not the launches, and the
//! summaries of different ranks merge.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Activity, Adopter, Gpu, GpuArrivals, Id, Kernel, Ledger};

/// The figures of a run that cannot be worked out again from its totals per configuration.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct RunSummary {
    pub activities: Vec<Activity>,
    /// The kernels that each GPU ran.
    pub gpus: Vec<(Id<Gpu>, Tally)>,
    /// The kernels that each operator launched. After a merge, an operator may be listed more than once.
    pub operators: Vec<(Id<String>, Tally)>,
    pub digests: Vec<Digest>,
    /// `None` in reports of version 1, and in those that were saved with a filter.
    pub ledger: Option<Ledger>,
    /// Only a report of a few ranks of a larger job has these, and none that an earlier release saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arrivals: Option<Vec<GpuArrivals>>,
    /// The steps that the digests' usual launches are of, counted for each GPU. It is 0 without steps, and `None`
    /// where the usual launches are not known.
    pub usual_step_count: Option<u64>,
    /// Reports of version 1 list each kernel's operators, costliest first, but not their times.
    pub operators_of_kernels: Vec<(Id<Kernel>, Vec<Id<String>>)>,
}

/// A number of launches and their total time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub count: u64,
    pub ns: f64,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        (self.count, self.ns) = (self.count.saturating_add(other.count), self.ns + other.ns);
    }
}

/// What is kept of the launches of one configuration. A merged summary has one from each report.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Digest {
    /// The index of the aggregate launch that carries the metrics of the median launch.
    pub launch: usize,
    /// How many launches it describes, and on how many GPUs they ran.
    pub launch_count: u64,
    pub gpu_count: usize,
    pub median_ns: Option<f64>,
    pub quartiles_ns: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usual: Option<UsualLaunches>,
    /// The time that each operator spent in it.
    pub operators: Vec<(Id<String>, f64)>,
    /// By role, such as `compute_throughput`: the mean over all launches, which the median launch does not give.
    pub mean_metrics: BTreeMap<String, WeightedMean>,
}

/// The launches of a configuration that a comparison counts.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct UsualLaunches {
    pub count: u32,
    /// Their total, minimum, maximum and standard deviation.
    pub times_ns: [Option<f64>; 4],
    pub quartiles_ns: Option<[f64; 3]>,
}

/// A mean that more values can be added to.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct WeightedMean {
    sum: f64,
    weight: f64,
}

impl WeightedMean {
    pub fn add(&mut self, value: f64, weight: f64) {
        self.merge(Self { sum: value * weight, weight });
    }

    pub fn merge(&mut self, other: Self) {
        (self.sum, self.weight) = (self.sum + other.sum, self.weight + other.weight);
    }

    pub fn value(self) -> Option<f64> {
        (self.weight > 0.0).then(|| self.sum / self.weight)
    }
}

/// Where the GPUs, kernels, operators and launches of one profile went when it was added to another.
pub(super) struct Renumbering {
    pub gpus: Vec<Id<Gpu>>,
    /// For each GPU, the first one of its model.
    pub models: Vec<Id<Gpu>>,
    pub kernels: Vec<Id<Kernel>>,
    pub operators: Vec<Id<String>>,
    pub first_launch: usize,
}

impl RunSummary {
    /// Points it to the adopter's copies of all that it uses of the host's activity.
    pub fn adopt(&mut self, adopter: &mut Adopter) {
        self.ledger.iter_mut().for_each(|ledger| ledger.adopt(adopter));
        self.arrivals.iter_mut().flatten().for_each(|arrivals| arrivals.adopt(adopter));
    }

    pub(super) fn merge(&mut self, other: Self, moved: &Renumbering) {
        let operator = |id: Id<String>| moved.operators[id.index()];
        self.ledger = self.ledger.take().zip(other.ledger).map(|(mut ours, theirs)| {
            ours.merge(theirs, moved);
            ours
        });
        self.arrivals = self.arrivals.take().zip(other.arrivals).map(|(mut ours, theirs)| {
            ours.extend(theirs.into_iter().map(|it| GpuArrivals { gpu: moved.gpus[it.gpu.index()], ..it }));
            ours
        });
        let counts = self
            .usual_step_count
            .zip(other.usual_step_count)
            .filter(|&(ours, theirs)| (ours > 0) == (theirs > 0));
        self.usual_step_count = counts.map(|(ours, theirs)| ours.saturating_add(theirs));
        let activity = |it: Activity| Activity { device: moved.gpus[it.device].index(), ..it };
        self.activities.extend(other.activities.into_iter().map(activity));
        self.gpus.extend(other.gpus.into_iter().map(|(gpu, tally)| (moved.gpus[gpu.index()], tally)));
        self.operators.extend(other.operators.into_iter().map(|(id, tally)| (operator(id), tally)));
        self.digests.extend(other.digests.into_iter().map(|digest| Digest {
            launch: moved.first_launch + digest.launch,
            operators: digest.operators.into_iter().map(|(id, ns)| (operator(id), ns)).collect(),
            ..digest
        }));
        self.operators_of_kernels.extend(other.operators_of_kernels.into_iter().map(
            |(kernel, operators)| {
                (moved.kernels[kernel.index()], operators.into_iter().map(operator).collect())
            },
        ));
    }
}
