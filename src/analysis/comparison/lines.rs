//! Two launches line by line, as far as their source is the same.

use std::collections::BTreeMap;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::analysis::IndexedProfile;
use crate::analysis::source::{Credit, Line, Lines};
use crate::profile::{Figures, Listing};

/// A diff takes time by the square of what differs, so longer files must be equal to be compared.
const LONGEST_DIFFED: usize = 5_000;

pub(crate) struct LinePairs<'a> {
    /// The base's lines, and the new ones.
    pub sides: [Lines<'a>; 2],
    /// By the new side's line. A line that one side has no code for has zeros there.
    pub same: BTreeMap<Line, [Figures; 2]>,
    /// Of the lines that were edited, or of which that cannot be told.
    pub others: [Figures; 2],
}

/// For a line of the base's file, its number in the new one.
enum Numbering {
    Same,
    Moved(BTreeMap<u32, u32>),
}

impl Numbering {
    fn between(base: &str, new: &str) -> Option<Self> {
        let [base, new] = [base, new].map(|text| text.lines().map(str::trim).collect::<Vec<_>>());
        if base == new {
            return Some(Self::Same);
        } else if base.len().max(new.len()) > LONGEST_DIFFED {
            return None;
        }
        let kept = capture_diff_slices(Algorithm::Patience, &base, &new).into_iter();
        let kept = kept
            .filter(|op| matches!(op, DiffOp::Equal { .. }))
            .flat_map(|op| op.old_range().zip(op.new_range()));
        Some(Self::Moved(kept.map(|(from, to)| (from as u32 + 1, to as u32 + 1)).collect()))
    }

    fn of(&self, line: u32) -> Option<u32> {
        match self {
            Self::Same => Some(line),
            Self::Moved(lines) => lines.get(&line).copied(),
        }
    }

    fn leads_to(&self, line: u32) -> bool {
        match self {
            Self::Same => true,
            Self::Moved(lines) => lines.values().any(|&new| new == line),
        }
    }
}

/// Whether each instruction comes from the same line, which two versions of a source would hardly give.
fn is_one_build([base, new]: [&Listing; 2]) -> bool {
    let places = |listing: &Listing| listing.instructions.iter().map(|it| it.place).collect::<Vec<_>>();
    base.places == new.places && places(base) == places(new)
}

impl<'a> LinePairs<'a> {
    /// `None` unless both launches have figures by line.
    pub fn of(launches: [(&'a IndexedProfile, usize); 2]) -> Option<Self> {
        let [base, new] = launches.map(|(profile, launch)| profile.inspections.code.get(&launch));
        let listings @ [base, new] = [base?.listing(), new?.listing()];
        let sides = listings.map(|listing| Lines::of(listing, Credit::Own));
        if sides.iter().any(|side| side.by_line.is_empty()) {
            return None;
        }
        let is_one_program = std::ptr::eq(launches[0].0, launches[1].0) || is_one_build(listings);
        let new_paths: Vec<_> = new.files.iter().map(|file| file.path.as_str()).collect();
        let counterpart = |file: usize| {
            let files = [file, base.counterpart(file, &new_paths)?];
            let texts = [0, 1].map(|side| launches[side].0.inspections.text_of(listings[side], files[side]));
            let numbering = match (texts, [0, 1].map(|side| listings[side].files[files[side]].stamp)) {
                ([Some((base, _)), Some((new, _))], _) => Numbering::between(base, new)?,
                (_, [Some(base), Some(new)]) if base == new => Numbering::Same,
                _ => is_one_program.then_some(Numbering::Same)?,
            };
            Some((files[1], numbering))
        };
        let files: Vec<_> = (0..base.files.len()).map(counterpart).collect();
        let (mut same, mut others) = (BTreeMap::<Line, [Figures; 2]>::new(), <[Figures; 2]>::default());
        for (&(file, line), figures) in &sides[0].by_line {
            match files[file].as_ref().and_then(|(file, numbering)| Some((*file, numbering.of(line)?))) {
                Some(line) => same.entry(line).or_default()[0] += figures,
                None => others[0] += figures,
            }
        }
        for (&(file, line), figures) in &sides[1].by_line {
            match files.iter().flatten().any(|(new, numbering)| *new == file && numbering.leads_to(line)) {
                true => same.entry((file, line)).or_default()[1] += figures,
                false => others[1] += figures,
            }
        }
        Some(Self { sides, same, others })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_keeps_its_partner_when_others_are_added_or_edited() {
        let numbering = Numbering::between("a\r\nb\r\nc\r\n", "new\na\nedited\n  c\n").unwrap();
        assert_eq!([1, 2, 3].map(|line| numbering.of(line)), [Some(2), None, Some(4)]);
        assert_eq!([1, 2, 3, 4].map(|line| numbering.leads_to(line)), [false, true, false, true]);
    }
}
