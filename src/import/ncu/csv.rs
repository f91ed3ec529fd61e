//! CSV from `ncu --csv` and from the GUI.

use std::sync::Arc;

use foldhash::HashMap;

use super::labels;
use super::printed::Printed;
use crate::Result;
use crate::device::Catalogue;
use crate::import::reader::Format;
use crate::import::text::{Header, Row, TableFormat, TableReader, has_header};
use crate::profile::Profile;

pub(in crate::import) const FORMAT: Format = Format::bytes(has_header::<Csv>, |source| {
    Box::new(TableReader::reading(Csv::new(source.catalogue.clone())))
})
.printed()
.written_by("Nsight Compute");

enum Layout {
    /// A row for each metric of each launch: details and summary pages.
    Long(LongColumns),
    /// A row for each launch, after a row of units unless the titles hold them: raw pages.
    Wide { identity: [Option<usize>; 2], units: HashMap<usize, String> },
    /// A column for each launch, from this one on.
    Transposed { first_launch: usize },
}

struct LongColumns {
    /// Those that tell one launch from another.
    identity: Vec<usize>,
    section: Option<usize>,
    label: Option<usize>,
    unit: Option<usize>,
    value: Option<usize>,
    range: [Option<usize>; 2],
    launches: HashMap<String, usize>,
}

struct Csv {
    printed: Printed,
    titles: Vec<String>,
    layout: Layout,
}

const NAME_TITLES: [&str; 3] = ["Kernel Name", "Demangled Name", "Function Name"];

impl Csv {
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        let layout = Layout::Wide { identity: [None; 2], units: HashMap::default() };
        Self { printed: Printed::new("ncu-csv", catalogue), titles: Vec::new(), layout }
    }
}

fn is_transposed(header: &Header) -> bool {
    let is_id = |title: &String| title.parse::<u64>().is_ok();
    matches!(header.titles(), [first, ids @ ..] if first == "ID" && !ids.is_empty() && ids.iter().all(is_id))
}

/// The GUI puts the unit in brackets after the name.
fn name_and_unit(title: &str) -> (&str, &str) {
    title.strip_suffix(']').and_then(|title| title.rsplit_once(" [")).unwrap_or((title, ""))
}

/// One cell of a table in which a title names either a metric or a fact about the launch.
fn put(printed: &mut Printed, launch: usize, title: &str, unit: Option<&str>, text: &str) -> Result<()> {
    let (name, own_unit) = name_and_unit(title);
    match labels::known_id("", name) {
        Some(id) => printed.set(launch, id, unit.unwrap_or(own_unit), text)?,
        None => printed.describe(launch, name, text),
    }
    Ok(())
}

impl LongColumns {
    fn of(header: &Header) -> Self {
        let identity: &[_] = match header.column("ID") {
            Some(_) => &["ID", "Process ID"],
            None => &["Process ID", "Host Name", "Kernel Name", "Block Size", "Grid Size", "Device"],
        };
        Self {
            identity: identity.iter().filter_map(|title| header.column(title)).collect(),
            section: header.column("Section Name"),
            label: header.column("Metric Name"),
            unit: header.column("Metric Unit"),
            value: header.any(&["Metric Value", "Average"]),
            range: ["Minimum", "Maximum"].map(|title| header.column(title)),
            launches: HashMap::default(),
        }
    }

    fn read(&mut self, row: &Row, titles: &[String], printed: &mut Printed) -> Result<()> {
        let cell = |column| row.text(column).unwrap_or_default();
        // The rows of rules have no metric.
        let (Some(label), Some(text)) = (row.text(self.label), row.text(self.value)) else { return Ok(()) };
        let key = self.identity.iter().map(|&column| cell(Some(column))).collect::<Vec<_>>().join("\n");
        let launch = match self.launches.get(&key) {
            Some(&launch) => launch,
            None => {
                let launch = printed.begin_launch()?;
                let facts =
                    titles.iter().enumerate().filter_map(|(column, title)| Some((title, row.text(column)?)));
                facts.for_each(|(title, text)| printed.describe(launch, title, text));
                self.launches.insert(key, launch);
                launch
            }
        };
        let unit = cell(self.unit);
        let id = labels::id(cell(self.section), label, unit);
        printed.set_range(launch, &id, unit, self.range.map(cell));
        printed.set(launch, &id, unit, text)
    }
}

impl TableFormat for Csv {
    fn is_header(header: &Header) -> bool {
        let has_metrics = || {
            let is_metric = |title: &String| title.contains("__") || title.starts_with("Duration [");
            header.column("ID").is_some() && header.titles().iter().any(is_metric)
        };
        let is_long = header.has_all(&["Metric Name", "Metric Unit"]);
        is_transposed(header) || (header.any(&NAME_TITLES).is_some() && (is_long || has_metrics()))
    }

    fn header(&mut self, header: &Header) -> Result<()> {
        self.titles = header.titles().to_vec();
        self.layout = if is_transposed(header) {
            let first_launch = self.printed.begin_launch()?;
            self.titles[2..].iter().try_for_each(|_| self.printed.begin_launch().map(drop))?;
            Layout::Transposed { first_launch }
        } else if header.column("Metric Name").is_some() {
            Layout::Long(LongColumns::of(header))
        } else {
            Layout::Wide {
                identity: [header.column("ID"), header.any(&NAME_TITLES)],
                units: HashMap::default(),
            }
        };
        Ok(())
    }

    fn row(&mut self, row: &Row) -> Result<()> {
        let Self { printed, titles, layout } = self;
        let mut cells = (0..titles.len()).filter_map(|column| Some((column, row.text(column)?)));
        match layout {
            Layout::Long(columns) => columns.read(row, titles, printed),
            Layout::Wide { identity, units } if identity.iter().all(|&column| row.text(column).is_none()) => {
                units.extend(cells.map(|(column, unit)| (column, unit.to_owned())));
                Ok(())
            }
            Layout::Wide { units, .. } => {
                let launch = printed.begin_launch()?;
                let unit = |column: usize| units.get(&column).map(String::as_str);
                cells.try_for_each(|(column, text)| put(printed, launch, &titles[column], unit(column), text))
            }
            Layout::Transposed { first_launch } => {
                let Some((0, title)) = cells.next() else { return Ok(()) };
                cells.try_for_each(|(column, text)| {
                    put(printed, *first_launch + column - 1, title, None, text)
                })
            }
        }
    }

    fn finish(self) -> Result<Profile> {
        self.printed.finish()
    }
}
