//! What the host did around the GPU's work. A trace has a hundred spans for each kernel, so only what a launch, a
//! wait or an allocation points to is kept, as one interned call path each.

use serde::{Deserialize, Serialize};

use super::{Collective, Id, Interner, MemoryTrack, Workload};

/// The host's side of a run. It is empty for a profile that records only the GPU.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Host {
    pub names: Interner<String>,
    /// A path comes after its parent.
    pub paths: Interner<Path>,
    pub origins: Interner<Origin>,
    pub workloads: Interner<Workload>,
    pub collectives: Interner<Collective>,
    pub steps: Vec<Step>,
    pub calls: Vec<Call>,
    pub waits: Vec<Wait>,
    /// In order of thread and time.
    pub samples: Vec<Sample>,
    pub memory: Vec<MemoryTrack>,
    /// For each thread, the thread that stands for its whole recording. The profiler's own overhead is on that one.
    pub recording_of_thread: Vec<Thread>,
    /// Calls of operators are numbered, to tell one call with two kernels from two calls.
    pub invocation_count: u32,
}

pub(crate) type Thread = u32;

/// The last frame of a call path, which is the spans that were running on a thread at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(
    from = "(Option<Id<Path>>, FrameKind, Id<String>)",
    into = "(Option<Id<Path>>, FrameKind, Id<String>)"
)]
pub(crate) struct Path {
    pub parent: Option<Id<Path>>,
    pub kind: FrameKind,
    pub name: Id<String>,
}

impl From<(Option<Id<Path>>, FrameKind, Id<String>)> for Path {
    fn from((parent, kind, name): (Option<Id<Path>>, FrameKind, Id<String>)) -> Self {
        Self { parent, kind, name }
    }
}

impl From<Path> for (Option<Id<Path>>, FrameKind, Id<String>) {
    fn from(Path { parent, kind, name }: Path) -> Self {
        (parent, kind, name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum FrameKind {
    /// A range that the program named: `record_function`, NVTX or ROCTx.
    Annotation,
    /// The class of an `nn.Module`.
    Module,
    /// A Python function, as `path.py(line): name`.
    Function,
    Operator,
}

/// A part of a training step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Phase {
    /// Everything that is neither of the others, so all of an inference run.
    Forward,
    /// Inside a node of the autograd engine, with any recomputation of checkpoints.
    Backward,
    /// Inside an optimizer's `step` or `zero_grad`.
    Optimizer,
}

/// Where in the program a launch call was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Origin {
    pub path: Option<Id<Path>>,
    /// For backward work, the path of the forward operator that caused it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forward: Option<Id<Path>>,
    pub phase: Phase,
    /// The name of the runtime's function, such as `cudaLaunchKernel`.
    pub api: Id<String>,
    /// The call launched a whole graph, whose kernels have no operators or shapes of their own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_graph: bool,
}

/// A call that put work on a GPU.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Call {
    pub origin: Id<Origin>,
    pub thread: Thread,
    pub start_ns: i64,
    pub end_ns: i64,
    pub step: Option<Id<Step>>,
    /// The number of the operator's call that it belongs to, and the work of that call.
    pub invocation: Option<(u32, Id<Workload>)>,
}

/// One step of one process, on the host's clock.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Step {
    /// The steps of different ranks that belong together have the same name.
    pub name: Id<String>,
    pub start_ns: i64,
    pub end_ns: i64,
    /// The profiler marked no steps, so this is one of the program's outermost annotations.
    pub is_annotation: bool,
}

/// A stretch in which a thread did something that is known to keep it from launching.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Wait {
    pub kind: WaitKind,
    pub thread: Thread,
    pub start_ns: i64,
    pub end_ns: i64,
    pub path: Option<Id<Path>>,
    /// The name of the runtime's function, or of the span.
    pub api: Id<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum WaitKind {
    DataLoader,
    Allocation,
    /// The profiler's own work, and loading kernels on their first use.
    Overhead,
    /// A call that returns only when the GPU has caught up.
    Blocking,
}

/// What a thread was running at one moment of a long gap on its GPU.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Sample {
    pub thread: Thread,
    pub at_ns: i64,
    pub path: Option<Id<Path>>,
}

/// A host needs up to about this long to issue one launch. A longer delay has another cause.
pub(crate) const SHORT_GAP_NS: i64 = 100_000;

impl Host {
    pub fn call(&self, id: Id<Call>) -> &Call {
        &self.calls[id.index()]
    }

    /// The frames of a path, from the innermost outwards.
    pub fn frames(&self, path: Option<Id<Path>>) -> impl Iterator<Item = &Path> {
        std::iter::successors(path.map(|id| &self.paths[id]), |frame| frame.parent.map(|id| &self.paths[id]))
    }

    /// Whether every id points to something, as it must in a stored profile that may have been edited.
    pub(super) fn is_sound(&self) -> bool {
        let is_path = |id: Option<Id<Path>>| self.paths.has_any(id);
        let is_thread = |thread: Thread| (thread as usize) < self.recording_of_thread.len();
        let follows_parent =
            |(at, path): (usize, &Path)| path.parent.is_none_or(|parent| parent.index() < at);
        let is_call = |call: &Call| {
            self.origins.has(call.origin)
                && is_thread(call.thread)
                && call.step.is_none_or(|step| step.index() < self.steps.len())
                && self.workloads.has_any(call.invocation.map(|(_, workload)| workload))
        };
        self.paths.iter().enumerate().all(follows_parent)
            && self.paths.iter().all(|path| self.names.has(path.name))
            && self.origins.iter().all(|it| is_path(it.path) && is_path(it.forward) && self.names.has(it.api))
            && self.steps.iter().all(|step| self.names.has(step.name))
            && self.calls.iter().all(is_call)
            && self.waits.iter().all(|wait| is_path(wait.path) && self.names.has(wait.api))
            && self.samples.iter().all(|sample| is_path(sample.path))
            && self.memory.iter().flat_map(|track| &track.events).all(|event| is_path(event.path))
    }
}
