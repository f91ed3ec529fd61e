//! The call tree, which is also the flame graph, and the way from a kernel back to its callers.

use serde::{Deserialize, Serialize};

use super::breakdown::{KernelShare, kernel_shares, recorded_ns};
use super::names::{BEFORE_RECORDING, FROM_GRAPH, WITHOUT_CALL};
use crate::Result;
use crate::analysis::run::call_tree::{self, Frame, NodeKind, frames_of};
use crate::analysis::run::ledger::sums;
use crate::analysis::{IndexedProfile, heaviest_first, within};
use crate::profile::{Ledger, Origin, Phase, Stretch, Tally};
use crate::text::{duration, percent};

/// What to show of the call tree.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TreeOptions {
    /// The kinds of frame to keep, such as only modules. Kernels and groups always stay. Default: all.
    pub kinds: Option<Vec<NodeKind>>,
    /// Leaves out nodes with a smaller share of the kernel time. Default: 0.
    pub least_share_pct: Option<f64>,
}

/// One node of the call tree.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TreeNode {
    /// It is the same for the same scope and `kinds`.
    pub id: usize,
    /// The id of the node above it.
    pub parent: Option<usize>,
    /// How many nodes are above it.
    pub depth: usize,
    /// What it stands for.
    pub kind: NodeKind,
    /// Its name. A kernel has its short name.
    pub name: String,
    /// For a kernel, its id as in `kernels()`.
    pub kernel: Option<usize>,
    /// The launches under it.
    pub launch_count: u64,
    /// Their time.
    pub total_duration_ns: f64,
    /// The part of that time that is backward work.
    pub backward_duration_ns: f64,
    /// Of the kernel time that was launched while recording; `null` for what was launched before.
    pub share_pct: Option<f64>,
    /// Its time and share in words.
    pub text: String,
    /// Its left and right edge in a flame graph, from 0 to 1.
    pub span: [f64; 2],
}

/// One call path that launches a kernel.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Caller {
    /// Outermost first. For backward work, the forward code that caused it comes before `(backward)`.
    pub frames: Vec<CallerFrame>,
    /// `null` where the launch call is not recorded.
    pub phase: Option<Phase>,
    /// The launches from there.
    pub launch_count: u64,
    /// Their time.
    pub total_duration_ns: f64,
    /// That time, and its share of the kernel's, in words.
    pub text: String,
}

/// One step of a call path.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CallerFrame {
    /// What it stands for.
    pub kind: NodeKind,
    /// Its name.
    pub name: String,
}

fn frame_of(profile: &IndexedProfile, frame: Frame) -> CallerFrame {
    let name = match frame {
        Frame::Named(_, name) => profile.host.names[name].clone(),
        Frame::Kernel(id) => profile.groups.all[id].short_name.whole(),
        Frame::Backward => "(backward)".into(),
        Frame::Graph => FROM_GRAPH.into(),
        Frame::BeforeRecording => BEFORE_RECORDING.into(),
        Frame::WithoutCall => WITHOUT_CALL.into(),
    };
    CallerFrame { kind: frame.kind(), name }
}

pub(in crate::present) fn caller_frames(profile: &IndexedProfile, origin: &Origin) -> Vec<CallerFrame> {
    frames_of(profile, origin).into_iter().map(|frame| frame_of(profile, frame)).collect()
}

/// Each node is followed by those under it, the costliest first.
pub(crate) fn call_tree(profile: &IndexedProfile, ledger: &Ledger, options: &TreeOptions) -> Vec<TreeNode> {
    let nodes = call_tree::call_tree(profile, &ledger.work, options.kinds.as_deref());
    let (recorded_ns, all_ns) =
        (recorded_ns(ledger).max(1.0), ledger.work.iter().map(|it| it.tally.ns).sum::<f64>().max(1.0));
    let least_ns = options.least_share_pct.unwrap_or(0.0) / 100.0 * recorded_ns;
    let mut children = vec![Vec::new(); nodes.len() + 1];
    let weight =
        |&id: &usize| if nodes[id].frame == Frame::BeforeRecording { -1.0 } else { nodes[id].kernels.ns };
    for id in heaviest_first((0..nodes.len()).filter(|&id| nodes[id].kernels.ns >= least_ns), weight) {
        children[nodes[id].parent.unwrap_or(nodes.len())].push(id);
    }
    // Each level that is open: its nodes still to come, the left edge of the next, and whether it was recorded.
    let (mut rows, mut levels) = (Vec::new(), vec![(children[nodes.len()].iter(), 0.0, true)]);
    while let Some((siblings, left, is_recorded)) = levels.last_mut() {
        let Some(&id) = siblings.next() else {
            levels.pop();
            continue;
        };
        let (node, ns) = (&nodes[id], nodes[id].kernels.ns);
        let (span, is_recorded) =
            ([*left, *left + ns / all_ns], *is_recorded && node.frame != Frame::BeforeRecording);
        *left = span[1];
        let (share_pct, CallerFrame { kind, name }) =
            (is_recorded.then(|| 100.0 * ns / recorded_ns), frame_of(profile, node.frame));
        rows.push(TreeNode {
            id,
            parent: node.parent,
            depth: levels.len() - 1,
            kind,
            name,
            kernel: if let Frame::Kernel(id) = node.frame { Some(id) } else { None },
            launch_count: node.kernels.count,
            total_duration_ns: ns,
            backward_duration_ns: node.backward_ns,
            share_pct,
            text: share_pct.map_or(duration(ns), |pct| format!("{} · {}", duration(ns), percent(pct))),
            span,
        });
        levels.push((children[id].iter(), span[0], is_recorded));
    }
    rows
}

pub(crate) fn kernels_of_node(
    profile: &IndexedProfile,
    ledger: &Ledger,
    options: &TreeOptions,
    node: usize,
) -> Result<Vec<KernelShare>> {
    let nodes = call_tree::call_tree(profile, &ledger.work, options.kinds.as_deref());
    let mut is_under = vec![false; nodes.len()];
    for id in within("node", node, nodes.len())?..nodes.len() {
        is_under[id] = id == node || nodes[id].parent.is_some_and(|parent| is_under[parent]);
    }
    let leaves = nodes.iter().zip(is_under).filter_map(|(node, is_under)| match node.frame {
        Frame::Kernel(id) if is_under => Some((id, node.kernels)),
        _ => None,
    });
    Ok(kernel_shares(profile, leaves))
}

/// Most time first. It is empty for a profile without launch calls.
pub(crate) fn callers(profile: &IndexedProfile, ledger: &Ledger, kernel: usize) -> Result<Vec<Caller>> {
    within("kernel", kernel, profile.groups.all.len())?;
    let entries =
        ledger.work.iter().filter(|entry| profile.groups.group_of_kernel(entry.kernel) == Some(kernel));
    let paths = sums(entries.filter_map(|entry| {
        let origin = entry.origin.map(|id| &profile.host.origins[id]);
        let frames = match (origin, entry.stretch) {
            (Some(origin), _) => frames_of(profile, origin),
            (None, Stretch::BeforeRecording) => vec![Frame::BeforeRecording],
            (None, Stretch::WithoutCall) => vec![Frame::WithoutCall],
            (None, _) => return None,
        };
        Some(((frames, origin.map(|origin| origin.phase)), entry.tally))
    }));
    let whole_ns = paths.values().map(|tally| tally.ns).sum::<f64>().max(1.0);
    let caller = |((frames, phase), Tally { count, ns }): ((Vec<Frame>, _), Tally)| Caller {
        frames: frames.into_iter().map(|frame| frame_of(profile, frame)).collect(),
        phase,
        launch_count: count,
        total_duration_ns: ns,
        text: format!("{} · {}", duration(ns), percent(100.0 * ns / whole_ns)),
    };
    Ok(heaviest_first(paths, |(_, tally)| tally.ns).into_iter().map(caller).collect())
}
