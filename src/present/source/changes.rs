//! Two launches line by line. The table has no source text, so that it can go into any export.

use super::{SourceMeasure, place};
use crate::analysis::comparison::lines::LinePairs;
use crate::analysis::source::Cost;
use crate::analysis::{IndexedProfile, heaviest_first};
use crate::present::run::{TableBuilder, TextTable};
use crate::profile::Figures;
use crate::text::{duration, prefixed, signed};

const EDITED: &str = "(lines that differ)";

/// Each side is a launch and how long it took. `None` unless both have figures by line.
pub(in crate::present) fn line_changes(
    sides: [(&IndexedProfile, usize, Option<f64>); 2],
) -> Option<TextTable> {
    let pairs = LinePairs::of(sides.map(|(profile, launch, _)| (profile, launch)))?;
    let amounts = |cost: Cost, figures: &[Figures; 2]| {
        [0, 1].map(|side| cost.of(&figures[side], pairs.sides[side].listing))
    };
    // Samples are taken at a rate that Nsight chooses for each launch, so only their shares compare.
    let time = |side: usize, figures: &[Figures; 2]| {
        Some(sides[side].2? * pairs.sides[side].share(Cost::Samples, &figures[side])?)
    };
    let change = |figures: &[Figures; 2]| Some(time(1, figures)? - time(0, figures)?);
    let same = pairs.same.iter().map(|(&line, figures)| (place(&pairs.sides[1], line), figures));
    let rows = same.chain((!pairs.same.is_empty()).then(|| (EDITED.to_owned(), &pairs.others)));
    let rows = rows.filter(|(_, figures)| figures.iter().any(|side| side.samples > 0 || side.executed > 0));
    let weight = |(_, figures): &(String, &[Figures; 2])| {
        change(figures).map_or(figures[0].executed.abs_diff(figures[1].executed) as f64, f64::abs)
    };
    let rows = heaviest_first(rows, weight);
    let mut table = TableBuilder::new("Line by line", &rows, weight)
        .text("line", "Line", |row| row.0.clone())
        .number("deltaNs", "Change", |ns| signed(ns, duration), |row| change(row.1))
        .number("baseNs", "Base", duration, |row| time(0, row.1))
        .number("newNs", "New", duration, |row| time(1, row.1));
    for measure in [
        SourceMeasure::InstructionsExecuted,
        SourceMeasure::ExcessiveSectors,
        SourceMeasure::ExcessiveSharedWavefronts,
        SourceMeasure::LocalSectors,
    ] {
        let (key, label) = measure.names();
        table = table.figures(key, label, |row| match amounts(measure.cost(), row.1) {
            [Some(base), Some(new)] if base != new => {
                Some([base, new].map(|it| prefixed(it as f64).trim_end().to_owned()).join(" → "))
            }
            _ => None,
        });
    }
    let note = if pairs.same.is_empty() {
        "No line is compared, as nothing shows that the two have the same source. If both reports embed it \
         (`ncu --import-source yes`), the lines that did not change are compared."
    } else {
        "A line’s time is its share of the samples, times the launch’s duration. Lines have their new numbers, \
         and counts are shown where they differ."
    };
    Some(table.notes([Some(note)]))
}
