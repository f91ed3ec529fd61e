//! Two kernels or launches, side by side.

use super::causes::{Cause, Explanation, explain};
use super::selection::Selection;
use super::shift::{Change, Shift};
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
        let Change { shift, leading } = Change::between(&sides[0], &sides[1]);
        let facts = leading.each_ref().map(Selection::facts);
        let Explanation { causes, other_changes } = explain(facts.each_ref(), shift.direction());
        Self { causes, other_changes, sides, shift, leading, facts }
    }
}
