//! Where the time of a run went, added up by place in the code. Every answer about steps, code, idle time, shapes,
//! communication and memory is made from a ledger, and a saved report stores one, so both give the same answers.
//! Times here count from the profile's first launch.

use std::hash::Hash;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Adopter, Collective, Gpu, Id, Kernel, Origin, Path, Profile, Tally, Workload};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Ledger {
    pub work: Vec<WorkEntry>,
    pub steps: Vec<StepEntry>,
    pub idle: Vec<IdleEntry>,
    pub workloads: Vec<WorkloadEntry>,
    pub collectives: Vec<CollectiveEntry>,
    pub chains: Vec<ChainEntry>,
    /// The time of the steady part of the run, added up over the GPUs.
    pub steady: TimeSplit,
    pub waiting: Option<Waiting>,
    pub memory: Option<MemoryPeak>,
}

/// The part of a recording that some work belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Stretch {
    /// The usual steps or, in a run without steps, all that was launched while recording.
    Steady,
    /// Warm-up, and steps that do something else.
    SetAside,
    OutsideSteps,
    BeforeRecording,
    /// It was launched while recording, but the record of its call is missing.
    WithoutCall,
}

/// The launches of one kernel from one place.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct WorkEntry {
    pub stretch: Stretch,
    pub origin: Option<Id<Origin>>,
    pub operator: Option<Id<String>>,
    pub kernel: Id<Kernel>,
    pub tally: Tally,
}

/// Why a GPU had nothing to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum IdleCause {
    /// The host waited for the next batch.
    DataLoader,
    /// The host allocated or freed memory through the driver.
    Allocation,
    /// The profiler did work of its own, or a kernel was loaded on its first use.
    Overhead,
    /// The host had waited for the GPU, and had to fill its queue again.
    Synchronize,
    /// The host ran other code for 100 µs or more.
    Host,
    /// The host launched as fast as it could, but the kernels were shorter than that.
    Launch,
    /// The work had been launched, and started within 100 µs.
    Queued,
    /// The work had been launched, but waited for something that the profile does not show.
    Blocked,
    /// The profile has no launch call for the work that ended the gap.
    Unknown,
}

impl IdleCause {
    pub(crate) const ALL: [Self; 9] = [
        Self::DataLoader,
        Self::Allocation,
        Self::Overhead,
        Self::Synchronize,
        Self::Host,
        Self::Launch,
        Self::Queued,
        Self::Blocked,
        Self::Unknown,
    ];
}

/// A stretch of a GPU's time, in parts that add up to it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TimeSplit {
    pub compute_ns: f64,
    /// These two count only while no compute runs beside them.
    pub communication_ns: f64,
    pub copy_ns: f64,
    /// In the order of `IdleCause::ALL`.
    pub idle_ns: [f64; IdleCause::ALL.len()],
}

impl TimeSplit {
    pub fn idle_total_ns(&self) -> f64 {
        self.idle_ns.iter().sum()
    }

    pub fn total_ns(&self) -> f64 {
        self.compute_ns + self.communication_ns + self.copy_ns + self.idle_total_ns()
    }

    pub fn add(&mut self, other: &Self, weight: f64) {
        self.compute_ns += weight * other.compute_ns;
        self.communication_ns += weight * other.communication_ns;
        self.copy_ns += weight * other.copy_ns;
        self.idle_ns.iter_mut().zip(other.idle_ns).for_each(|(ours, theirs)| *ours += weight * theirs);
    }
}

/// One step on one GPU.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StepEntry {
    pub name: Id<String>,
    pub is_annotation: bool,
    /// `None` for a step that launched nothing.
    pub gpu: Option<Id<Gpu>>,
    pub host_range_ns: [f64; 2],
    /// From the end of the work before it to the end of its own. `split` is of this range.
    pub gpu_range_ns: Option<[f64; 2]>,
    /// What the step adds to the length of the run.
    pub duration_ns: f64,
    /// Whether the GPU has recorded work before it. Otherwise the gap with which the step begins is not seen.
    pub follows_work: bool,
    pub kernels: Tally,
    /// Kernel time by `Phase`.
    pub phases_ns: [f64; 3],
    pub split: TimeSplit,
}

/// The gaps with one cause and one place behind it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct IdleEntry {
    pub stretch: Stretch,
    pub cause: IdleCause,
    pub path: Option<Id<Path>>,
    pub api: Option<Id<String>>,
    /// The work that ended them was launched by a graph, or by an optimizer.
    pub is_before_graph: bool,
    pub is_in_optimizer: bool,
    /// The work that ended them was the first of its step.
    pub opens_step: bool,
    pub tally: Tally,
    pub longest: Evidence,
}

/// Where on a timeline something can be seen.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Evidence {
    pub gpu: Id<Gpu>,
    pub range_ns: [f64; 2],
}

impl Evidence {
    pub fn length_ns(self) -> f64 {
        self.range_ns[1] - self.range_ns[0]
    }
}

/// The calls of one operator with one shape, from one place.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct WorkloadEntry {
    pub stretch: Stretch,
    pub workload: Id<Workload>,
    pub origin: Id<Origin>,
    /// The longest kernel of each call, and a GPU of the model that ran it.
    pub kernel: Id<Kernel>,
    pub model: Id<Gpu>,
    /// It counts calls, and not kernels.
    pub tally: Tally,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CollectiveEntry {
    pub stretch: Stretch,
    pub collective: Collective,
    pub tally: Tally,
    /// The time with no compute beside it.
    pub exposed_ns: f64,
    /// The time of the kernels that were matched across ranks, and the part of it that they waited for the last rank.
    pub matched_ns: f64,
    pub waiting_ns: f64,
    /// The part of `waiting_ns` with no compute beside it.
    pub exposed_waiting_ns: f64,
}

/// Kernels in a row, in the steady part of the run, that one kernel could replace.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ChainEntry {
    pub kind: ChainKind,
    /// Of the longest kernel of each chain.
    pub origin: Id<Origin>,
    pub chains: u64,
    pub kernels: Tally,
    /// The time of the kernels that the replacement would not need.
    pub spare_ns: f64,
    pub example: Evidence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum ChainKind {
    Elementwise,
    /// A batched matrix product, a softmax, and another such product.
    Attention,
}

/// Who waits for whom, in the collectives that every loaded GPU has.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Waiting {
    pub matched_collectives: u64,
    pub gpus: Vec<GpuWaiting>,
    /// The longest wait of all.
    pub longest: Option<Evidence>,
    /// What the GPU that causes the most waiting does more than the others, from the first collective to the last.
    pub delay: Option<Delay>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct GpuWaiting {
    pub gpu: Id<Gpu>,
    pub times_last: u64,
    pub waited_ns: f64,
    pub caused_ns: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Delay {
    /// `None` where it is busy, and not idle.
    pub cause: Option<IdleCause>,
    pub excess_ns: f64,
    /// The place that most of that time went to.
    pub path: Option<Id<Path>>,
}

/// The memory of the GPU whose peak is highest.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct MemoryPeak {
    pub gpu: Option<Id<Gpu>>,
    pub at_ns: f64,
    /// Where the totals are not recorded, this and the curve are the growth since the start.
    pub bytes: f64,
    pub is_growth: bool,
    pub reserved_bytes: Option<f64>,
    /// The blocks that are live at the peak, by where they were allocated.
    pub holders: Vec<(Option<Id<Path>>, f64)>,
    /// A time, with the allocated and the reserved bytes then.
    pub curve: Vec<(f64, f64, Option<f64>)>,
}

impl Ledger {
    /// Whether it knows who launched any of its work.
    pub fn has_calls(&self) -> bool {
        self.work.iter().any(|entry| entry.origin.is_some())
    }

    /// Points it to the adopter's copies of the paths, origins, names and workloads that it uses.
    pub fn adopt(&mut self, adopter: &mut Adopter) {
        self.work.iter_mut().for_each(|it| it.origin = it.origin.map(|id| adopter.origin(id)));
        self.steps.iter_mut().for_each(|it| it.name = adopter.name(it.name));
        for it in &mut self.idle {
            (it.path, it.api) = (adopter.path(it.path), it.api.map(|id| adopter.name(id)));
        }
        for it in &mut self.workloads {
            (it.workload, it.origin) = (adopter.workload(it.workload), adopter.origin(it.origin));
        }
        self.chains.iter_mut().for_each(|it| it.origin = adopter.origin(it.origin));
        self.waiting.iter_mut().flat_map(|it| &mut it.delay).for_each(|it| it.path = adopter.path(it.path));
        self.memory.iter_mut().flat_map(|it| &mut it.holders).for_each(|it| it.0 = adopter.path(it.0));
    }

    /// Adds the ledger of other ranks, which `adopt` has been called on. Who waits for whom must then be worked
    /// out again, and `add_up_entries` should follow the last merge.
    pub(super) fn merge(&mut self, other: Self, moved: &super::run_summary::Renumbering) {
        let (gpu, kernel) =
            (|id: Id<Gpu>| moved.gpus[id.index()], |id: Id<Kernel>| moved.kernels[id.index()]);
        let evidence = |it: Evidence| Evidence { gpu: gpu(it.gpu), ..it };
        self.work.extend(other.work.into_iter().map(|it| WorkEntry {
            operator: it.operator.map(|id| moved.operators[id.index()]),
            kernel: kernel(it.kernel),
            ..it
        }));
        self.steps.extend(other.steps.into_iter().map(|it| StepEntry { gpu: it.gpu.map(gpu), ..it }));
        self.idle.extend(other.idle.into_iter().map(|it| IdleEntry { longest: evidence(it.longest), ..it }));
        let workload = |it: WorkloadEntry| WorkloadEntry {
            kernel: kernel(it.kernel),
            model: moved.models[it.model.index()],
            ..it
        };
        self.workloads.extend(other.workloads.into_iter().map(workload));
        self.collectives.extend(other.collectives);
        self.chains
            .extend(other.chains.into_iter().map(|it| ChainEntry { example: evidence(it.example), ..it }));
        self.steady.add(&other.steady, 1.0);
        self.waiting = None;
        let theirs = other.memory.map(|it| MemoryPeak { gpu: it.gpu.map(gpu), ..it });
        self.memory = self.memory.take().into_iter().chain(theirs).max_by(|a, b| a.bytes.total_cmp(&b.bytes));
    }

    /// Makes one of the entries that different ranks have for the same thing, and forgets what each knew of waiting.
    pub fn add_up_entries(&mut self) {
        let longer = |a: Evidence, b: Evidence| if b.length_ns() > a.length_ns() { b } else { a };
        add_up(
            &mut self.work,
            |it| (it.stretch, it.origin, it.operator, it.kernel),
            |sum, it| sum.tally += it.tally,
        );
        add_up(
            &mut self.idle,
            |it| {
                (it.stretch, it.cause, it.path, it.api, it.is_before_graph, it.is_in_optimizer, it.opens_step)
            },
            |sum, it| {
                sum.tally += it.tally;
                sum.longest = longer(sum.longest, it.longest);
            },
        );
        add_up(
            &mut self.workloads,
            |it| (it.stretch, it.workload, it.origin, it.kernel, it.model),
            |sum, it| sum.tally += it.tally,
        );
        add_up(
            &mut self.chains,
            |it| (it.kind, it.origin),
            |sum, it| {
                sum.kernels += it.kernels;
                sum.chains = sum.chains.saturating_add(it.chains);
                sum.spare_ns += it.spare_ns;
                sum.example = longer(sum.example, it.example);
            },
        );
        add_up(
            &mut self.collectives,
            |it| (it.stretch, it.collective),
            |sum, it| {
                sum.tally += it.tally;
                sum.exposed_ns += it.exposed_ns;
            },
        );
        for it in self.collectives.iter_mut().filter(|_| self.waiting.is_none()) {
            (it.matched_ns, it.waiting_ns, it.exposed_waiting_ns) = (0.0, 0.0, 0.0);
        }
    }

    /// Whether every id points to something, as it must in a stored profile that may have been edited.
    pub(super) fn is_sound(&self, profile: &Profile) -> bool {
        let host = &profile.host;
        let is_gpu = |id: Id<Gpu>| id.index() < profile.gpus.len();
        let is_kernel = |id: Id<Kernel>| id.index() < profile.kernels.len();
        let is_work = |it: &WorkEntry| {
            host.origins.has_any(it.origin) && profile.operators.has_any(it.operator) && is_kernel(it.kernel)
        };
        let is_workload = |it: &WorkloadEntry| {
            host.workloads.has(it.workload)
                && host.origins.has(it.origin)
                && is_kernel(it.kernel)
                && is_gpu(it.model)
        };
        let is_waiting = |it: &Waiting| {
            it.gpus.iter().map(|it| it.gpu).chain(it.longest.map(|it| it.gpu)).all(is_gpu)
                && host.paths.has_any(it.delay.and_then(|it| it.path))
        };
        self.work.iter().all(is_work)
            && self.steps.iter().all(|it| host.names.has(it.name) && it.gpu.is_none_or(is_gpu))
            && self
                .idle
                .iter()
                .all(|it| host.paths.has_any(it.path) && host.names.has_any(it.api) && is_gpu(it.longest.gpu))
            && self.workloads.iter().all(is_workload)
            && self.chains.iter().all(|it| host.origins.has(it.origin) && is_gpu(it.example.gpu))
            && self.waiting.iter().all(is_waiting)
            && self
                .memory
                .iter()
                .all(|it| it.gpu.is_none_or(is_gpu) && it.holders.iter().all(|it| host.paths.has_any(it.0)))
    }
}

fn add_up<T: Copy, K: Hash + Eq>(entries: &mut Vec<T>, key: impl Fn(&T) -> K, add: impl Fn(&mut T, T)) {
    let mut sums = IndexMap::new();
    for entry in entries.drain(..) {
        sums.entry(key(&entry)).and_modify(|sum| add(sum, entry)).or_insert(entry);
    }
    *entries = sums.into_values().collect();
}
