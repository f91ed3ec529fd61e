//! nvprof's tables as text. No cell is blank but the summary's `Type`, and every time has its unit behind it.

use super::tables::{Output, own_words};
use crate::Result;
use crate::import::reader::Format;
use crate::import::text::{
    Line, LineFormat, LineReader, SplitTable, TableFormat, is_header_of, lines_of, split_at_gaps,
};
use crate::limits::COLUMNS;
use crate::profile::Profile;

pub(in crate::import) const FORMAT: Format = Format::bytes(recognises, |source| {
    let table = SplitTable::printed(Output::new("nvprof-text", source, true));
    Box::new(LineReader::new(Text { table, is_summary: false, has_type: false }))
})
.printed();

/// The titles in a line that is the header of any of nvprof's tables of times.
fn titles(line: &str) -> Option<Vec<&str>> {
    let words: Vec<_> = line.split_whitespace().take(COLUMNS.most).collect();
    match words.as_slice() {
        // These are single words, so they are found even where pasting has closed the gaps.
        ["Type", "Time(%)", ..] | ["Time(%)", ..] => Some(words),
        ["Start", "Duration", ..] => Some(split_at_gaps(line, COLUMNS.most)),
        _ => None,
    }
}

fn recognises(head: &[u8]) -> bool {
    let is_header = |line: &str| titles(line).is_some_and(|titles| is_header_of::<Output>(&titles));
    // Without kernels there is no table.
    let is_result = |line: &str| own_words(line).is_some_and(|words| words == "Profiling result:");
    let has = |test: &dyn Fn(&str) -> bool| lines_of(head).any(|line| test(&line));
    has(&is_header)
        || (has(&is_result)
            && has(&|line| line.trim() == "No kernels were profiled." || line.contains("Metric Name")))
}

struct Text {
    table: SplitTable<Output>,
    is_summary: bool,
    has_type: bool,
}

/// `GPU activities:   70.00%  1.40000s  200  7.0000ms  6.9000ms  7.2000ms  relax(float*, int)`.
fn summary_cells(line: &str, has_type: bool, width: usize) -> Option<Vec<&str>> {
    let share = line.split_whitespace().take(4).find(|word| word.ends_with('%'))?;
    let (group, mut rest) = line.split_at(line.find(share)?);
    let mut cells = Vec::from_iter(has_type.then_some(group));
    if !(group.trim().is_empty() || (has_type && group.trim_end().ends_with(':'))) {
        return None;
    }
    while cells.len() + 1 < width {
        let (cell, after) = rest.trim_start().split_once(char::is_whitespace)?;
        cells.push(cell);
        rest = after;
    }
    cells.push(rest);
    Some(cells)
}

/// Whether the line starts with a time, as `200.10ms` is one.
fn starts_with_time(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    first.starts_with(|c: char| c.is_ascii_digit()) && first.ends_with('s')
}

impl LineFormat for Text {
    fn line(&mut self, Line { text, is_ended }: Line) -> Result<()> {
        if self.table.format.is_end_of_table(text) {
            self.table.end_table();
        } else if let Some(titles) = titles(text) {
            (self.is_summary, self.has_type) = (titles[0] != "Start", titles[0] == "Type");
            self.table.header(&titles)?;
            self.table.is_cut_off = !is_ended;
        } else if let Some(width) = self.table.width() {
            let (is_row, cells) = if self.is_summary {
                let starts_with_share =
                    text.split_whitespace().next().is_some_and(|word| word.ends_with('%'));
                let cells = summary_cells(text, self.has_type, width);
                (starts_with_share || cells.is_some(), cells)
            } else {
                (
                    starts_with_time(text),
                    Some(split_at_gaps(text, width)).filter(|cells| cells.len() == width),
                )
            };
            match cells.filter(|_| is_row) {
                Some(cells) => self.table.row(&cells, is_ended)?,
                None if !is_ended => self.table.is_cut_off = is_row,
                None => self.table.damaged_rows += u64::from(is_row),
            }
        }
        Ok(())
    }

    fn finish(self) -> Result<Profile> {
        self.table.finish()
    }
}
