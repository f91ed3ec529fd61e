//! The new run's flame graph, with how the time of each call path changed.

use foldhash::HashMap;
use indexmap::IndexMap;
use serde::Serialize;

use super::code::without_line;
use crate::analysis::IndexedProfile;
use crate::analysis::comparison::baseline::Baseline;
use crate::analysis::comparison::basis::Sides;
use crate::present::run::{NodeKind, TreeNode, TreeOptions, call_tree};
use crate::text::{duration, exact_percent, signed};

/// Runs of one program differ by this much through clocks and temperature.
const FLOOR: f64 = 0.03;
const LEAST_SHARE_PCT: f64 = 0.02;

/// A node of the new run's call tree. Its `text` says how its time changed, on the comparison's basis.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ChangedNode {
    #[serde(flatten)]
    node: TreeNode,
    /// The change relative to the longer of the two times: 1 for a new call path, -0.5 for one that takes half as
    /// long, and 0 within 3%.
    change: f64,
}

/// What a node is known by in both runs, among those under one parent.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Frame(NodeKind, String),
    /// The id of the new run's kernel, or the first of those that were matched together. `None` if it is gone.
    Kernel(Option<usize>),
}

/// It is empty unless both runs recorded who launched their kernels.
pub(crate) fn changed_tree(baseline: &Baseline, new: &IndexedProfile) -> Vec<ChangedNode> {
    let sides = Sides::of([&baseline.profile, new], None);
    let ledgers = [0, 1].map(|side| sides.ledger(side));
    if !ledgers.iter().all(|ledger| ledger.has_calls()) {
        return Vec::new();
    }
    let trees = |kinds: Option<Vec<NodeKind>>| {
        let options = TreeOptions { kinds, least_share_pct: None };
        [0, 1].map(|side| call_tree(sides.profiles[side], &ledgers[side], &options))
    };
    // If only one run has Python stacks, for example, they would make every path look new.
    let whole = trees(None);
    let mut kinds = vec![NodeKind::Annotation, NodeKind::Module, NodeKind::Function, NodeKind::Operator];
    kinds.retain(|&kind| whole.iter().all(|tree| tree.iter().any(|node| node.kind == kind)));
    let [base_tree, new_tree] = trees(Some(kinds));

    let mut matched = [HashMap::default(), HashMap::default()];
    for difference in (0..new.groups.all.len()).filter_map(|id| baseline.difference_of(new, id)) {
        for (matched, ids) in matched.iter_mut().zip(&difference.kernels) {
            matched.extend(ids.iter().map(|&id| (id, difference.kernels[1][0])));
        }
    }
    let mut times: IndexMap<(Option<usize>, Identity), [f64; 2]> = IndexMap::new();
    let [_, paths] = [(0, &base_tree), (1, &new_tree)].map(|(side, tree)| {
        let mut paths = HashMap::default();
        for node in tree {
            let identity = match node.kernel {
                Some(id) => Identity::Kernel(matched[side].get(&id).copied()),
                None => Identity::Frame(node.kind, without_line(&node.name)),
            };
            let entry = times.entry((node.parent.map(|parent| paths[&parent]), identity));
            paths.insert(node.id, entry.index());
            entry.or_default()[side] += node.total_duration_ns / sides.parts[side].divisor;
        }
        paths
    });
    let drawn = new_tree.into_iter().filter(|node| node.share_pct.is_none_or(|pct| pct >= LEAST_SHARE_PCT));
    drawn.map(|node| ChangedNode::of(times[paths[&node.id]], node)).collect()
}

impl ChangedNode {
    fn of([base, new]: [f64; 2], node: TreeNode) -> Self {
        let text = if base > 0.0 {
            let pct = signed(100.0 * (new - base) / base, exact_percent);
            format!("{} → {} ({pct})", duration(base), duration(new))
        } else {
            format!("{}, not in the baseline", duration(new))
        };
        let is_moved = (new - base).abs() > FLOOR * base.min(new);
        Self {
            node: TreeNode { text, ..node },
            change: if is_moved { (new - base) / base.max(new) } else { 0.0 },
        }
    }
}
