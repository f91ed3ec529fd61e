//! GPU time by call path. Backward kernels hang under the forward code that caused them.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::ledger::Sums;
use crate::analysis::IndexedProfile;
use crate::profile::{FrameKind, Id, Origin, Path, Phase, Stretch, Tally, WorkEntry};

/// What a node of the call tree stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum NodeKind {
    /// A range that the program named.
    Annotation,
    /// The class of an `nn.Module`.
    Module,
    /// A Python function that is not a library's.
    Function,
    /// An operator of the framework.
    Operator,
    /// A kernel. These are the leaves.
    Kernel,
    /// A heading in round brackets, such as `(backward)`.
    Group,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Frame {
    Named(NodeKind, Id<String>),
    /// By its id in the kernel table.
    Kernel(usize),
    Backward,
    Graph,
    BeforeRecording,
    WithoutCall,
}

impl Frame {
    pub fn kind(self) -> NodeKind {
        match self {
            Self::Named(kind, _) => kind,
            Self::Kernel(_) => NodeKind::Kernel,
            _ => NodeKind::Group,
        }
    }
}

/// The frames that lead to a launch, outermost first. Library functions are left out.
pub(crate) fn frames_of(profile: &IndexedProfile, origin: &Origin) -> Vec<Frame> {
    let places = profile.places();
    let frames = |path: Option<Id<Path>>| {
        let frame = |path: &Path| match path.kind {
            FrameKind::Annotation => Some(Frame::Named(NodeKind::Annotation, path.name)),
            FrameKind::Module => Some(Frame::Named(NodeKind::Module, path.name)),
            FrameKind::Function => {
                places.is_users_function(path.name).then_some(Frame::Named(NodeKind::Function, path.name))
            }
            FrameKind::Operator => Some(Frame::Named(NodeKind::Operator, path.name)),
        };
        let mut frames: Vec<_> = profile.host.frames(path).filter_map(frame).collect();
        frames.reverse();
        frames.dedup();
        frames
    };
    let (mut own, place) = (frames(origin.path), places.of_path(origin.path));
    // The engine's wrapper only repeats the name of the node inside it.
    own.retain(|frame| !matches!(frame, Frame::Named(_, name) if profile.host.names[*name].starts_with("autograd::engine::")));
    let mut all = Vec::new();
    if origin.phase == Phase::Backward {
        // A checkpoint runs its modules again, and then has a place of its own.
        let forward = frames(origin.forward.filter(|_| place.module.is_none()));
        all.extend(
            forward.into_iter().filter(|frame| frame.kind() != NodeKind::Operator).chain([Frame::Backward]),
        );
    }
    all.extend(own.into_iter().chain(origin.is_graph.then_some(Frame::Graph)));
    all
}

pub(crate) struct Node {
    pub parent: Option<usize>,
    pub frame: Frame,
    pub kernels: Tally,
    pub backward_ns: f64,
}

/// A node comes after its parent. With `kinds`, frames of other kinds are skipped.
pub(crate) fn call_tree(
    profile: &IndexedProfile,
    work: &[WorkEntry],
    kinds: Option<&[NodeKind]>,
) -> Vec<Node> {
    let mut nodes = Sums::<(Option<usize>, Frame), (Tally, f64)>::default();
    let mut child = |parent, frame: Frame| {
        if matches!(frame, Frame::Named(kind, _) if kinds.is_some_and(|kinds| !kinds.contains(&kind))) {
            return parent;
        }
        let entry = nodes.entry((parent, frame));
        let index = entry.index();
        entry.or_default();
        Some(index)
    };
    let (mut ends, mut leaves) = (FxHashMap::default(), Vec::new());
    for entry in work {
        let caller = match (entry.origin, entry.stretch) {
            (Some(id), _) => *ends.entry(id).or_insert_with(|| {
                frames_of(profile, &profile.host.origins[id]).into_iter().fold(None, &mut child)
            }),
            (None, Stretch::BeforeRecording) => child(None, Frame::BeforeRecording),
            (None, Stretch::WithoutCall) => child(None, Frame::WithoutCall),
            (None, _) => None,
        };
        let kernel = profile.groups.group_of_kernel(entry.kernel);
        leaves.extend(kernel.and_then(|id| child(caller, Frame::Kernel(id))).map(|leaf| (leaf, entry)));
    }
    let mut nodes: Vec<_> = nodes
        .into_keys()
        .map(|(parent, frame)| Node { parent, frame, kernels: Tally::default(), backward_ns: 0.0 })
        .collect();
    for (leaf, entry) in leaves {
        let is_backward = entry.origin.is_some_and(|id| profile.host.origins[id].phase == Phase::Backward);
        nodes[leaf].kernels += entry.tally;
        nodes[leaf].backward_ns += if is_backward { entry.tally.ns } else { 0.0 };
    }
    for at in (0..nodes.len()).rev() {
        if let Node { parent: Some(parent), kernels, backward_ns, .. } = nodes[at] {
            nodes[parent].kernels += kernels;
            nodes[parent].backward_ns += backward_ns;
        }
    }
    nodes
}
