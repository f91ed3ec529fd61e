//! Two kernels or launches, side by side.

use super::causes::{Cause, Explanation, explain};
use super::selection::Selection;
use super::shift::{Change, Shift, like_configurations};
use crate::analysis::configuration_facts::ConfigurationFacts;

pub(crate) struct PairDifference<'a> {
    pub sides: [Selection<'a>; 2],
    pub shift: Shift,
    /// The like launches that contribute most to the shift, and the facts about them.
    pub leading: [Selection<'a>; 2],
    pub facts: [ConfigurationFacts<'a>; 2],
    /// The likeliest first.
    pub causes: Vec<Cause>,
    pub other_changes: Vec<Cause>,
}

impl<'a> PairDifference<'a> {
    pub fn between(sides: [Selection<'a>; 2]) -> Self {
        let sides = [0, 1].map(|side| facing(&sides[side], &sides[1 - side]));
        let Change { shift, leading } = Change::between(&sides[0], &sides[1]);
        let facts = leading.each_ref().map(Selection::facts);
        let Explanation { causes, other_changes } = explain(facts.each_ref(), shift.direction());
        Self { causes, other_changes, sides, shift, leading, facts }
    }
}

/// A mean over many sizes is no measure for one launch. So a group that faces one keeps only the launches of that size
/// or, if it has none, those of its costliest configuration.
fn facing<'a>(group: &Selection<'a>, other: &Selection) -> Selection<'a> {
    if group.launch.is_some() || other.launch.is_none() {
        return group.clone();
    }
    let mut by_size = like_configurations(group, other);
    let has_size = by_size.len() > 1;
    let [mut kept, _] = by_size.swap_remove(0);
    if !has_size {
        kept.truncate(1);
    }
    group.with_configurations(kept)
}
