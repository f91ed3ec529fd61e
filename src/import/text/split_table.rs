//! Serves a `TableFormat` with cells that another reader has split, from columns of text or from JSON.

use super::cells::Cells;
use super::lines::{warn_cut_off, warn_of_open_row};
use super::number::Notation;
use super::table::{Header, Row, TableFormat};
use crate::Result;
use crate::limits::COLUMNS;
use crate::profile::{Profile, WarningCode};
use crate::text::counted;

/// The cells of a line in which they are two or more spaces apart. The last of `most` takes the rest of the line.
pub(in crate::import) fn split_at_gaps(line: &str, most: usize) -> Vec<&str> {
    let (mut cells, mut rest) = (Vec::new(), line.trim());
    let is_gap = |pair: &[u8]| matches!(pair, [b' ', b' ' | b'\t'] | [b'\t', _]);
    while let Some(at) = rest.as_bytes().windows(2).position(is_gap).filter(|_| cells.len() + 1 < most) {
        cells.push(&rest[..at]);
        rest = rest[at..].trim_start();
    }
    cells.push(rest);
    cells
}

fn header_of(titles: &[impl AsRef<str>], cells: &mut Cells) -> Option<Header> {
    (1..=COLUMNS.most).contains(&titles.len()).then(|| {
        cells.fill(titles);
        Header::new(cells)
    })
}

pub(in crate::import) fn is_header_of<F: TableFormat>(titles: &[impl AsRef<str>]) -> bool {
    header_of(titles, &mut Cells::new(b',')).is_some_and(|header| F::is_header(&header))
}

pub(in crate::import) struct SplitTable<F> {
    pub format: F,
    /// `None` outside the format's own tables.
    header: Option<Header>,
    cells: Cells,
    notation: Option<Notation>,
    pub damaged_rows: u64,
    pub is_cut_off: bool,
    is_last_row_open: bool,
}

impl<F: TableFormat> SplitTable<F> {
    /// For numbers as a tool prints them for people, in any locale.
    pub fn printed(format: F) -> Self {
        Self {
            format,
            header: None,
            cells: Cells::new(b','),
            notation: None,
            damaged_rows: 0,
            is_cut_off: false,
            is_last_row_open: false,
        }
    }

    /// For numbers with a decimal point.
    pub fn plain(format: F) -> Self {
        Self { notation: Some(Notation::default().or_point()), ..Self::printed(format) }
    }

    /// How many columns the current table has, if it is one of the format's.
    pub fn width(&self) -> Option<usize> {
        self.header.as_ref().map(|header| header.titles().len())
    }

    pub fn end_table(&mut self) {
        self.header = None;
        self.format.end_table();
    }

    /// Begins a table, whose rows are skipped unless it is one of the format's.
    pub fn header(&mut self, titles: &[impl AsRef<str>]) -> Result<()> {
        self.end_table();
        self.header = header_of(titles, &mut self.cells).filter(F::is_header);
        self.header.as_ref().map_or(Ok(()), |header| self.format.header(header))
    }

    /// `is_ended` is false for a last line without a line end.
    pub fn row(&mut self, cells: &[impl AsRef<str>], is_ended: bool) -> Result<()> {
        self.is_last_row_open = !is_ended;
        let Some(header) = &self.header else { return Ok(()) };
        self.cells.fill(cells);
        self.format.row(&Row { cells: &self.cells, header, notation: self.notation, repeated_cells: 0 })
    }

    pub fn finish(self) -> Result<Profile> {
        let mut profile = self.format.finish()?;
        let message = format!(
            "Skipped {} whose cells do not fit the header.",
            counted(self.damaged_rows, "row", "rows")
        );
        profile.warnings.add(WarningCode::Damaged, message, self.damaged_rows);
        if self.is_cut_off {
            warn_cut_off(&mut profile);
        } else if self.is_last_row_open {
            warn_of_open_row(&mut profile);
        }
        Ok(profile)
    }
}
