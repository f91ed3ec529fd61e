//! What `nsys stats` and `nsys profile --stats=true` print, as text, CSV or JSON. Of their many tables, we read the
//! summaries of kernels and the GPU trace.

use super::warnings::with_warnings;
use crate::Result;
use crate::import::cuda_tables::{Kind, Tables, Units};
use crate::import::reader::{Format, Source};
use crate::import::text::{
    Header, JsonRows, Row, RuledReader, TableFormat, TableReader, has_header, has_ruled_header, key,
};
use crate::profile::{Execution, Profile, Provenance};

pub(in crate::import) const CSV: Format = Format::bytes(has_header::<Stats>, |source| {
    Box::new(TableReader::reading(Stats::new("nsys-csv", source)))
})
.printed()
.written_by("Nsight Systems");

pub(in crate::import) const TEXT: Format = Format::bytes(has_ruled_header::<Stats>, |source| {
    Box::new(RuledReader::reading(Stats::new("nsys-text", source)))
})
.printed();

pub(in crate::import) const JSON: Format =
    Format::bytes(is_json, |source| Box::new(JsonRows::reading(Stats::new("nsys-json", source))));

/// Without their units. A table with any other column sums up something else, such as NVTX ranges or MPI calls.
#[rustfmt::skip]
const SUMMARY_TITLES: [&str; 16] = [
    "time", "totaltime", "instances", "avg", "average", "med", "min", "minimum", "max", "maximum", "stddev", "name",
    "gridxyz", "blockxyz", "category", "operation",
];

fn is_json(head: &[u8]) -> bool {
    let has = |start: &str| memchr::memmem::find(head, start.as_bytes()).is_some();
    let has_key = |key: &str| has(&format!("\"{key}\":"));
    has_key("GrdX") || ((has_key("Instances") || has_key("Num Calls")) && has("\"Total Time"))
}

fn kind_of(header: &Header) -> Option<Kind> {
    if header.has_all(&["GrdX", "BlkX", "Name"]) {
        return Some(Kind::Trace);
    }
    let stem = |title: &String| key(title.split('(').next().unwrap_or_default());
    let name = header
        .column("Name")
        .or(header.column("Operation").filter(|_| header.column("Category").is_some()))?;
    let is_summary = header.column("Instances").is_some()
        && header.titles()[..name]
            .iter()
            .map(stem)
            .all(|title| title.is_empty() || SUMMARY_TITLES.contains(&title.as_str()));
    is_summary.then_some(Kind::Summary)
}

struct Stats(Tables);

impl Stats {
    fn new(format: &'static str, source: &Source) -> Self {
        Self(Tables::new(Provenance::new(format, "nsys", Execution::Normal), source.catalogue.clone()))
    }
}

impl TableFormat for Stats {
    fn is_header(header: &Header) -> bool {
        kind_of(header).is_some()
    }

    fn header(&mut self, header: &Header) -> Result<()> {
        kind_of(header).map_or(Ok(()), |kind| self.0.begin(kind, header, &Units::InTitles))
    }

    fn row(&mut self, row: &Row) -> Result<()> {
        self.0.row(row)
    }

    /// A line of progress, or the header of any table, which has a unit in it.
    fn is_end_of_table(&mut self, line: &str) -> bool {
        const UNITS: [&str; 7] = ["(%)", "(ns)", "(us)", "(ms)", "(sec)", "(MB)", "(B)"];
        let line = line.trim_start_matches(['"', ' ']);
        line.starts_with(char::is_alphabetic)
            && (line.starts_with("Processing [") || UNITS.iter().any(|unit| line.contains(unit)))
    }

    fn end_table(&mut self) {
        self.0.end();
    }

    fn finish(self) -> Result<Profile> {
        self.0.finish().map(with_warnings)
    }
}
