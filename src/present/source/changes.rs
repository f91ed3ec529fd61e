//! Two launches line by line. The table has no source text, so that it can go into any export.

use super::{SourceMeasure, place};
use crate::analysis::comparison::lines::LinePairs;
use crate::analysis::source::Cost;
use crate::analysis::{IndexedProfile, heaviest_first};
use crate::present::text_table::{TableBuilder, TextTable};
use crate::profile::Figures;
use crate::text::{duration, prefixed, signed};

const EDITED: &str = "(lines that differ)";
const UNCHANGED: &str = "(lines within noise)";
/// Sampling alone moves a line's time by up to this many standard errors.
const NOISE: f64 = 3.0;
const COUNTS: [SourceMeasure; 4] = [
    SourceMeasure::InstructionsExecuted,
    SourceMeasure::ExcessiveSectors,
    SourceMeasure::ExcessiveSharedWavefronts,
    SourceMeasure::LocalSectors,
];

struct TimedLines<'a> {
    pairs: LinePairs<'a>,
    durations_ns: [Option<f64>; 2],
}

impl TimedLines<'_> {
    /// Samples are taken at a rate that Nsight chooses for each launch, so only their shares compare.
    fn time(&self, side: usize, figures: &[Figures; 2]) -> Option<f64> {
        Some(self.durations_ns[side]? * self.pairs.sides[side].share(Cost::Samples, &figures[side])?)
    }

    fn change(&self, figures: &[Figures; 2]) -> Option<f64> {
        Some(self.time(1, figures)? - self.time(0, figures)?)
    }

    fn noise(&self, figures: &[Figures; 2]) -> Option<f64> {
        let variance = |side: usize| {
            let (time, samples) = (self.time(side, figures)?, self.pairs.sides[side].total.samples);
            Some(time * (self.durations_ns[side]? - time) / samples as f64)
        };
        Some(NOISE * (variance(0)? + variance(1)?).sqrt())
    }

    /// Such as "16.3 M → 0". `None` where the two read the same.
    fn count_change(&self, measure: SourceMeasure, figures: &[Figures; 2]) -> Option<String> {
        let [base, new] = [0, 1].map(|side| {
            let count = measure.cost().of(&figures[side], self.pairs.sides[side].listing)?;
            Some(prefixed(count as f64).trim_end().to_owned())
        });
        base.zip(new).filter(|(base, new)| base != new).map(|(base, new)| format!("{base} → {new}"))
    }

    fn has_changed(&self, figures: &[Figures; 2]) -> bool {
        self.change(figures).map(f64::abs) > self.noise(figures)
            || COUNTS.into_iter().any(|measure| self.count_change(measure, figures).is_some())
    }

    fn weight(&self, figures: &[Figures; 2]) -> f64 {
        self.change(figures).map_or(figures[0].executed.abs_diff(figures[1].executed) as f64, f64::abs)
    }

    /// The lines that changed, with the largest change first, and then one row for all others.
    fn rows(&self) -> Vec<(String, [Figures; 2])> {
        let LinePairs { sides, same, others } = &self.pairs;
        let (mut changed, mut unchanged) = (Vec::new(), <[Figures; 2]>::default());
        for (&line, figures) in same {
            if self.has_changed(figures) {
                changed.push((place(&sides[1], line), figures.clone()));
            } else {
                unchanged.iter_mut().zip(figures).for_each(|(sum, side)| *sum += side);
            }
        }
        changed.extend((!same.is_empty()).then(|| (EDITED.to_owned(), others.clone())));
        let mut rows = heaviest_first(changed, |(_, figures)| self.weight(figures));
        rows.push((UNCHANGED.to_owned(), unchanged));
        rows.retain(|(_, figures)| figures.iter().any(|side| side.samples > 0 || side.executed > 0));
        rows
    }
}

/// Each side is a launch and how long it took. `None` unless both have figures by line.
pub(in crate::present) fn line_changes(
    sides: [(&IndexedProfile, usize, Option<f64>); 2],
) -> Option<TextTable> {
    let lines = TimedLines {
        pairs: LinePairs::of(sides.map(|(profile, launch, _)| (profile, launch)))?,
        durations_ns: sides.map(|(.., ns)| ns),
    };
    let rows = lines.rows();
    let mut table = TableBuilder::new("Line by line", &rows, |row| lines.weight(&row.1))
        .text("line", "Line", |row| row.0.clone())
        .number("deltaNs", "Change", |ns| signed(ns, duration), |row| lines.change(&row.1))
        .number("baseNs", "Base", duration, |row| lines.time(0, &row.1))
        .number("newNs", "New", duration, |row| lines.time(1, &row.1));
    for measure in COUNTS {
        let (key, label) = measure.names();
        table = table.figures(key, label, |row| lines.count_change(measure, &row.1));
    }
    let note = if rows.is_empty() {
        "No line is compared, as nothing shows that the two have the same source. If both reports embed it \
         (`ncu --import-source yes`), the lines that did not change are compared."
    } else {
        "A line’s time is its share of the samples, times the launch’s duration. A line is listed, under its new \
         number, if its counts differ or its time moved by more than sampling explains."
    };
    Some(table.notes([Some(note)]))
}
