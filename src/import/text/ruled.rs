//! Tables for a terminal, amid other output: a header, a rule of dashes that marks the columns, and rows that each
//! start with a number.

use super::lines::{Line, LineFormat, LineReader, lines_of};
use super::split_table::{SplitTable, is_header_of, split_at_gaps};
use super::table::TableFormat;
use crate::Result;
use crate::limits::COLUMNS;
use crate::profile::Profile;

/// Where each column starts, in characters. The first starts at 0 whatever the indentation.
fn rule(line: &str) -> Option<Vec<usize>> {
    let is_rule = line.trim_start().starts_with("--")
        && line.trim_end().bytes().all(|byte| matches!(byte, b'-' | b' '));
    let starts = is_rule.then(|| line.match_indices("- ").map(|(at, _)| at + 1).take(COLUMNS.most))?;
    let last = line.trim_end().len();
    Some([0].into_iter().chain(starts.filter(|&start| start < last)).collect())
        .filter(|starts: &Vec<_>| starts.len() > 2)
}

/// By the gaps if no cell is blank, which also suits a line whose indentation was lost. Otherwise by the rule.
fn cells<'a>(line: &'a str, starts: &[usize]) -> Option<Vec<&'a str>> {
    let by_gaps = split_at_gaps(line, starts.len() + 1);
    if by_gaps.len() == starts.len() {
        return Some(by_gaps);
    }
    let (mut cells, mut rest) = (Vec::new(), line);
    for pair in starts.windows(2) {
        let (end, _) = rest.char_indices().nth(pair[1] - pair[0]).filter(|&(_, gap)| gap == ' ')?;
        cells.push(rest[..end].trim());
        rest = &rest[end..];
    }
    cells.push(rest.trim());
    Some(cells)
}

/// Whether a file's first bytes hold this format's header, above a rule.
pub(in crate::import) fn has_ruled_header<F: TableFormat>(head: &[u8]) -> bool {
    let mut above = Default::default();
    lines_of(head).filter(|line| !line.trim().is_empty()).any(|line| {
        let header = std::mem::replace(&mut above, line);
        rule(&above)
            .and_then(|starts| cells(&header, &starts))
            .is_some_and(|titles| is_header_of::<F>(&titles))
    })
}

pub(in crate::import) struct RuledReader<F> {
    table: SplitTable<F>,
    starts: Vec<usize>,
    /// The last line that was not blank, which is a header if a rule follows.
    above: String,
    /// A blank line ends a table, so after one a line that does not fit is no damage.
    has_had_blank: bool,
}

impl<F: TableFormat> RuledReader<F> {
    pub fn reading(format: F) -> LineReader<Self> {
        LineReader::new(Self {
            table: SplitTable::printed(format),
            starts: Vec::new(),
            above: String::new(),
            has_had_blank: false,
        })
    }
}

impl<F: TableFormat> LineFormat for RuledReader<F> {
    fn line(&mut self, Line { text, is_ended }: Line) -> Result<()> {
        if text.trim().is_empty() {
            self.has_had_blank = true;
            return Ok(());
        }
        if let Some(starts) = rule(text) {
            self.table.header(&cells(&self.above, &starts).unwrap_or_default())?;
            (self.starts, self.has_had_blank) = (starts, false);
            self.table.is_cut_off = !is_ended;
        } else if self.table.width().is_some() && text.trim_start().starts_with(|c: char| c.is_ascii_digit())
        {
            let is_number = |cell: &str| !cell.contains(char::is_alphabetic);
            let row = cells(text, &self.starts)
                .filter(|row| row[..2].iter().all(|cell| is_number(cell) && !cell.is_empty()));
            match row.filter(|row| row.last().is_some_and(|name| !name.is_empty())) {
                Some(row) => self.table.row(&row, is_ended)?,
                None if !is_ended => self.table.is_cut_off = true,
                None => self.table.damaged_rows += u64::from(!self.has_had_blank),
            }
        }
        text.clone_into(&mut self.above);
        Ok(())
    }

    fn finish(self) -> Result<Profile> {
        self.table.finish()
    }
}
