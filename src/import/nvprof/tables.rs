//! What nvprof's summary and GPU trace mean, and their CSV form, which has a row of units under the header.

use super::warnings::with_warnings;
use crate::Result;
use crate::import::cuda_tables::{Kind, Tables, Units};
use crate::import::reader::{Format, Source};
use crate::import::text::{Header, Row, TableFormat, TableReader, has_header};
use crate::profile::{Execution, Profile, Provenance};
use crate::{Error, ErrorCode};

pub(in crate::import) const CSV: Format = Format::bytes(has_header::<Output>, |source| {
    Box::new(TableReader::reading(Output::new("nvprof-csv", source, false)))
})
.printed()
.written_by("nvprof");

/// What nvprof itself says in a line that starts with `==1234==`.
pub(super) fn own_words(line: &str) -> Option<&str> {
    let (process, words) = line.trim_start_matches([' ', '"']).strip_prefix("==")?.split_once("==")?;
    process
        .trim_matches('=')
        .bytes()
        .all(|byte| byte.is_ascii_digit())
        .then(|| words.trim_start_matches('=').trim())
}

fn kind_of(header: &Header) -> Option<Kind> {
    if header.has_all(&["Time(%)", "Time", "Calls", "Name"]) {
        return Some(Kind::Summary);
    }
    (header.has_all(&["Start", "Duration", "Name"]) && header.any(&["Grid X", "Grid Size"]).is_some())
        .then_some(Kind::Trace)
}

pub(super) struct Output {
    tables: Tables,
    has_units_in_cells: bool,
    /// A header that waits for its row of units.
    waiting: Option<Header>,
    type_column: Option<usize>,
    /// Under other headings than "Profiling result", tables of the same layout hold API calls or repeat kernels.
    is_under_result: bool,
    /// `Type` is given only for the first row of a group.
    is_on_gpu: bool,
}

impl Output {
    pub fn new(format: &'static str, source: &Source, has_units_in_cells: bool) -> Self {
        let tables =
            Tables::new(Provenance::new(format, "nvprof", Execution::Normal), source.catalogue.clone());
        Self {
            tables,
            has_units_in_cells,
            waiting: None,
            type_column: None,
            is_under_result: true,
            is_on_gpu: true,
        }
    }

    fn begin(&mut self, header: &Header, units: &Units) -> Result<()> {
        kind_of(header).map_or(Ok(()), |kind| self.tables.begin(kind, header, units))
    }
}

impl TableFormat for Output {
    fn is_header(header: &Header) -> bool {
        kind_of(header).is_some()
    }

    fn header(&mut self, header: &Header) -> Result<()> {
        (self.type_column, self.is_on_gpu) = (header.column("Type"), true);
        if self.is_under_result && self.has_units_in_cells {
            return self.begin(header, &Units::AfterValues);
        }
        self.waiting = self.is_under_result.then(|| header.clone());
        Ok(())
    }

    fn row(&mut self, row: &Row) -> Result<()> {
        if let Some(header) = self.waiting.take() {
            if row.text(header.column("Name")).is_some() {
                // The header was only repeated.
                if self.tables.is_open() {
                    return self.row(row);
                }
                let message = "This table from nvprof lacks the row of units under its header, so its times are unknown.";
                return Err(Error::new(ErrorCode::Malformed, message));
            }
            let units =
                (0..header.titles().len()).map(|column| row.text(column).unwrap_or_default().to_owned());
            return self.begin(&header, &Units::OwnRow(units.collect()));
        }
        if let Some(group) = row.text(self.type_column) {
            self.is_on_gpu = group.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("gpu"));
        }
        if self.is_on_gpu { self.tables.row(row) } else { Ok(()) }
    }

    fn is_end_of_table(&mut self, line: &str) -> bool {
        let heading =
            own_words(line).map(|words| words.trim_end_matches([',', ';', '"', '\t']).to_lowercase());
        let Some(heading) = heading.filter(|words| words.ends_with(':')) else { return false };
        self.is_under_result = heading == "profiling result:";
        true
    }

    fn end_table(&mut self) {
        self.waiting = None;
        self.tables.end();
    }

    fn finish(self) -> Result<Profile> {
        self.tables.finish().map(with_warnings)
    }
}
