//! Which lines of a kernel cost its time: as plain data, as the Source view draws it, and against another launch.

mod changes;
mod data;
mod instructions;
mod measures;
mod notes;
mod page;

use serde::Serialize;

pub(super) use changes::line_changes;
pub use data::{
    KernelSource, LineFigures, OpcodeCount, SourceInstruction, SourceLine, SourcePlace, SourceText,
};
pub(crate) use instructions::InstructionList;
pub use measures::SourceMeasure;
pub(super) use notes::HOW_TO_RECORD;
pub(crate) use page::{SourceChoice, SourcePage};

use super::text_table::{TableBuilder, TextTable};
use crate::analysis::IndexedProfile;
use crate::analysis::source::{Cost, Credit, Line, Lines};
use crate::device::Terminology;
use crate::profile::{Figures, file_name};
use crate::text::{counted, share};

/// The line that causes most of some cost.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CostlyLine {
    /// The path that the compiler saw.
    pub file: String,
    /// It counts from 1.
    pub line: u32,
    /// The file's name and the line, such as `gemm.cu:41`.
    pub place: String,
    /// Its share of the launch's cost, from 0 to 100.
    pub share_pct: f64,
    /// The measure of the Source view that shows the cost.
    pub measure: SourceMeasure,
    /// The share alone, such as "82%".
    pub share_text: String,
    /// The share in words, such as "82% of the excess sectors".
    pub text: String,
}

/// The lines of one launch, with what is needed to word them.
pub(crate) struct Annotated<'a> {
    profile: &'a IndexedProfile,
    lines: Lines<'a>,
    terms: &'a Terminology,
}

impl<'a> Annotated<'a> {
    /// `None` if the launch has no figures for single instructions.
    pub fn of(
        profile: &'a IndexedProfile,
        launch: usize,
        credit: Credit,
        terms: &'a Terminology,
    ) -> Option<Self> {
        let listing = profile.inspections.code.get(&launch)?.listing();
        Some(Self { profile, lines: Lines::of(listing, credit), terms })
    }

    /// Its text says so if the line does not stand out.
    pub fn culprit(&self, cost: Cost) -> Option<CostlyLine> {
        let (line, part) = self.lines.culprit(cost)?;
        let mut culprit = self.costly(line, cost, part);
        let part_of = |figures: &Figures| self.lines.share(cost, figures);
        let equals = self.lines.by_line.values().filter(|figures| part_of(figures) == Some(part)).count() - 1;
        if let Some(unplaced) = part_of(&self.lines.unplaced()).filter(|&it| it > part) {
            culprit.text += &format!(", and code without a line has {}", share(unplaced));
        } else if equals > 0 {
            culprit.text += &format!(", as {}", counted(equals as u64, "other line has", "other lines have"));
        }
        Some(culprit)
    }

    /// The few lines that have most of `cost`.
    fn costliest(&self, cost: Cost) -> Vec<CostlyLine> {
        const SHOWN: usize = 5;
        let costly = |(line, figures)| {
            Some(self.costly(line, cost, self.lines.share(cost, figures).filter(|&it| it > 0.0)?))
        };
        self.lines.ranked(cost).into_iter().take(SHOWN).filter_map(costly).collect()
    }

    pub fn hottest(&self) -> Vec<CostlyLine> {
        self.costliest(self.lines.main_cost())
    }

    fn costly(&self, line: Line, cost: Cost, part: f64) -> CostlyLine {
        CostlyLine {
            file: self.path(line.0).to_owned(),
            line: line.1,
            place: place(&self.lines, line),
            share_pct: 100.0 * part,
            measure: SourceMeasure::showing(cost),
            share_text: share(part),
            text: format!("{} of the {}", share(part), measures::noun(cost)),
        }
    }

    fn path(&self, file: usize) -> &'a str {
        &self.lines.listing.files[file].path
    }

    fn text(&self, file: usize) -> Option<&'a str> {
        self.profile.inspections.text_of(self.lines.listing, file).map(|(text, _)| &**text)
    }

    /// Every line with a cost, the hottest first, and with its code. Without lines, it has the instructions.
    pub fn table(&self) -> TextTable {
        let mut rows = self.lines.ranked(self.lines.main_cost());
        if rows.is_empty() {
            return self.instruction_table();
        }
        rows.retain(|(_, figures)| self.has_cost(figures));
        let files = 0..self.lines.listing.files.len();
        let texts: Vec<Vec<_>> =
            files.map(|file| self.text(file).unwrap_or_default().lines().collect()).collect();
        let code = |&((file, line), _): &(Line, &Figures)| {
            texts[file]
                .get((line as usize).wrapping_sub(1))
                .map(|code| code.trim().replace('\t', " "))
                .unwrap_or_default()
        };
        let table = TableBuilder::new("Source lines", &rows, |row| {
            self.lines.amount(self.lines.main_cost(), row.1) as f64
        })
        .text("line", "Line", |row| place(&self.lines, row.0));
        self.with_figures(table, |row| row.1)
            .text("code", "Code", code)
            .notes(self.notes(self.lines.main_cost()).into_iter().map(Some))
    }
}

fn place(lines: &Lines, (file, line): Line) -> String {
    format!("{}:{line}", file_name(&lines.listing.files[file].path))
}
