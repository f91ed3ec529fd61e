//! Tables with commas, semicolons or tabs, amid other output.

use std::mem;

use foldhash::HashMap;

use super::cells::Cells;
use super::lines::{Line, LineFormat, LineReader, lines_of, warn_cut_off, warn_of_open_row};
use super::number::{Notation, Number, integer, printed_fraction, printed_integer};
use crate::limits::{COLUMNS, QUOTED_LINES, RECORD_BYTES};
use crate::profile::{Profile, WarningCode};
use crate::text::counted;
use crate::{Error, ErrorCode, Result};

pub(in crate::import) const SEPARATORS: [u8; 3] = *b",;\t";
/// The decimal mark shows early, if at all.
const ROWS_OF_EVIDENCE: u64 = 1000;

/// What the rows of one format mean.
pub(in crate::import) trait TableFormat: Send {
    fn is_header(header: &Header) -> bool;
    /// Comes before any row, and again for each later header.
    fn header(&mut self, header: &Header) -> Result<()>;
    fn row(&mut self, row: &Row) -> Result<()>;
    /// For formats whose files hold other tables too. It sees every line, and the rows after such a line are not ours.
    fn is_end_of_table(&mut self, _line: &str) -> bool {
        false
    }
    /// Comes when a table is over, unless the file is too.
    fn end_table(&mut self) {}
    fn finish(self) -> Result<Profile>;
}

#[derive(Clone)]
pub(in crate::import) struct Header {
    titles: Vec<String>,
    by_key: HashMap<String, usize>,
}

impl Header {
    pub(super) fn new(cells: &Cells) -> Self {
        let mut titles: Vec<_> = cells.iter().map(str::to_owned).collect();
        while titles.len() > 1 && titles.pop_if(|title| title.is_empty()).is_some() {}
        let by_key = titles.iter().enumerate().rev().map(|(column, title)| (key(title), column)).collect();
        Self { titles, by_key }
    }

    pub fn titles(&self) -> &[String] {
        &self.titles
    }

    /// The first column with this title, whatever its case, spaces and underscores.
    pub fn column(&self, title: &str) -> Option<usize> {
        self.by_key.get(&key(title)).copied()
    }

    /// The column of the first of these titles that is there.
    pub fn any(&self, titles: &[&str]) -> Option<usize> {
        titles.iter().find_map(|title| self.column(title))
    }

    pub fn has_all(&self, titles: &[&str]) -> bool {
        titles.iter().all(|title| self.column(title).is_some())
    }
}

/// A title without its case, spaces and underscores.
pub(in crate::import) fn key(title: &str) -> String {
    title.chars().filter(|&c| c != '_' && !c.is_whitespace()).flat_map(char::to_lowercase).collect()
}

/// One record. A cell that is empty, or whose column is missing, reads as `None`.
pub(in crate::import) struct Row<'a> {
    pub(super) cells: &'a Cells,
    pub(super) header: &'a Header,
    /// `None` in a table that a tool printed, where the kind of a column tells what its marks mean.
    pub(super) notation: Option<Notation>,
    /// How many of its first cells are surely those of the last row that the format was given.
    pub repeated_cells: usize,
}

impl Row<'_> {
    pub fn text(&self, column: impl Into<Option<usize>>) -> Option<&str> {
        self.cells.get(column.into()?).filter(|cell| !cell.is_empty())
    }

    pub fn integer<T: TryFrom<i128>>(&self, column: impl Into<Option<usize>>) -> Option<T> {
        let text = self.text(column)?;
        if self.notation.is_some() { integer(text) } else { printed_integer(text) }
    }

    /// Fails where the value depends on a decimal mark that the rows so far leave open.
    pub fn number(&self, column: impl Into<Option<usize>>) -> Result<Option<f64>> {
        let column = column.into();
        let Some(notation) = self.notation else { return Ok(self.text(column).and_then(printed_fraction)) };
        let title =
            column.and_then(|column| self.header.titles.get(column)).map_or("A value", String::as_str);
        self.text(column).and_then(Number::parse).map(|number| notation.resolve(number, title)).transpose()
    }
}

/// Tries each separator on a line.
struct HeaderSearch([Cells; 3]);

impl HeaderSearch {
    fn new() -> Self {
        Self(SEPARATORS.map(Cells::new))
    }

    fn find(&mut self, line: &str, is_header: fn(&Header) -> bool) -> Option<(u8, Header)> {
        self.0.iter_mut().filter(|cells| line.contains(char::from(cells.separator))).find_map(|cells| {
            cells.split(line.trim_start_matches(' '));
            let header = (cells.len() <= COLUMNS.most).then(|| Header::new(cells)).filter(is_header)?;
            Some((cells.separator, header))
        })
    }
}

/// Whether a file's first bytes hold this format's header.
pub(in crate::import) fn has_header<F: TableFormat>(head: &[u8]) -> bool {
    let mut search = HeaderSearch::new();
    lines_of(head).any(|line| search.find(&line, F::is_header).is_some())
}

struct Table {
    header: Header,
    cells: Cells,
    /// Some formats leave out the last cells of a row.
    fewest_cells: usize,
    /// The width of another table amid this one's rows, such as Nsight Compute's list of NUMA nodes.
    side_table: Option<usize>,
}

pub(in crate::import) struct TableReader<F> {
    format: F,
    search: HeaderSearch,
    table: Option<Table>,
    has_had_header: bool,
    /// The lines of a record whose quotes are still open.
    open_record: String,
    /// Each of its lines with a quote has it split anew.
    quoted_lines: usize,
    notation: Notation,
    rows: u64,
    /// Whether the last record went to the format.
    was_row: bool,
    damaged_rows: u64,
    is_last_cell_empty: bool,
    is_cut_off: bool,
    may_be_cut_off: bool,
}

impl<F: TableFormat> TableReader<F> {
    pub fn reading(format: F) -> LineReader<Self> {
        LineReader::new(Self {
            format,
            search: HeaderSearch::new(),
            table: None,
            has_had_header: false,
            open_record: String::new(),
            quoted_lines: 0,
            notation: Notation::default(),
            rows: 0,
            was_row: false,
            damaged_rows: 0,
            is_last_cell_empty: false,
            is_cut_off: false,
            may_be_cut_off: false,
        })
    }

    /// Returns whether the line is a header.
    fn take_header(&mut self, line: &str) -> Result<bool> {
        let Some((separator, header)) = self.search.find(line, F::is_header) else { return Ok(false) };
        self.format.header(&header)?;
        let (fewest_cells, cells) = (header.titles.len(), Cells::new(separator));
        self.table = Some(Table { header, cells, fewest_cells, side_table: None });
        Ok(true)
    }

    fn take_record(&mut self, record: &str, is_ended: bool) -> Result<()> {
        let Some(Table { header, cells, fewest_cells, side_table }) = &mut self.table else { return Ok(()) };
        let is_closed = cells.split(record.trim_start_matches(' '));
        let repeated_cells = if mem::take(&mut self.was_row) { cells.repeated } else { 0 };
        let starts_like_a_row = record.starts_with(|c: char| c == '"' || c.is_ascii_digit());
        if !is_ended && (!is_closed || cells.len() < *fewest_cells) {
            self.is_cut_off = true;
        } else if is_closed && cells.iter().all(str::is_empty) {
            // Spreadsheets write blank rows as separators alone.
        } else if !is_closed && (2 * cells.len() >= *fewest_cells || (starts_like_a_row && cells.len() > 0)) {
            RECORD_BYTES.check(record.len())?;
            self.open_record = format!("{record}\n");
        } else if is_closed
            && (*side_table == Some(cells.len()) || (cells.len() < *fewest_cells && cells.are_titles()))
        {
            *side_table = Some(cells.len());
        } else if !is_closed || 2 * cells.len() <= *fewest_cells {
            // Most such lines are the program's own output.
            self.damaged_rows += u64::from(starts_like_a_row && cells.len() > 3);
        } else if (header.titles.len()..cells.len()).any(|column| cells.get(column) != Some("")) {
            self.damaged_rows += 1;
        } else {
            (*fewest_cells, *side_table) = (cells.len().min(*fewest_cells), None);
            let was_last_cell_empty =
                mem::replace(&mut self.is_last_cell_empty, record.ends_with(char::from(cells.separator)));
            self.may_be_cut_off =
                !(is_ended || record.ends_with('"') || (was_last_cell_empty && self.is_last_cell_empty));
            (self.rows, self.was_row) = (self.rows + 1, true);
            if self.rows <= ROWS_OF_EVIDENCE {
                let marked = cells.iter().filter(|cell| cell.contains(['.', ',']));
                marked.filter_map(Number::parse).for_each(|number| self.notation.observe(number));
            }
            let notation = if cells.separator == b',' { self.notation.or_point() } else { self.notation };
            self.format.row(&Row { cells, header, notation: Some(notation), repeated_cells })?;
        }
        Ok(())
    }
}

impl<F: TableFormat> LineFormat for TableReader<F> {
    fn line(&mut self, Line { text, is_ended }: Line) -> Result<()> {
        if !self.open_record.is_empty() {
            self.open_record.push_str(text);
            if !text.contains('"') {
                self.open_record.push('\n');
                return RECORD_BYTES.check(self.open_record.len());
            }
            self.quoted_lines += 1;
            QUOTED_LINES.check(self.quoted_lines)?;
            let record = mem::take(&mut self.open_record);
            return self.take_record(&record, is_ended);
        }
        self.quoted_lines = 0;
        if self.format.is_end_of_table(text) {
            // The same header again, as after a page break, goes on with the table.
            let header = self.search.find(text, F::is_header).map(|(_, header)| header.titles);
            if self.table.take().map(|table| table.header.titles) != header || header.is_none() {
                self.format.end_table();
            }
        }
        let may_be_header = self.table.as_ref().is_none_or(|table| {
            text.trim_start_matches(['"', ' ', '\u{feff}']).starts_with(table.header.titles[0].as_str())
        });
        if may_be_header && self.take_header(text)? {
            (self.is_cut_off, self.has_had_header) = (!is_ended, true);
            return Ok(());
        }
        if text.trim().is_empty() { Ok(()) } else { self.take_record(text, is_ended) }
    }

    fn finish(self) -> Result<Profile> {
        if !self.has_had_header {
            return Err(Error::new(ErrorCode::Malformed, "The table's header is cut off or damaged."));
        }
        let mut profile = self.format.finish()?;
        let rows = counted(self.damaged_rows, "row", "rows");
        let message = format!("Skipped {rows} whose cells do not fit the header.");
        profile.warnings.add(WarningCode::Damaged, message, self.damaged_rows);
        if self.is_cut_off || !self.open_record.is_empty() {
            warn_cut_off(&mut profile);
        } else if self.may_be_cut_off {
            warn_of_open_row(&mut profile);
        }
        Ok(profile)
    }
}
