//! `ncu --page source --csv`, with `--print-source sass` or `cuda,sass`: a table for each function, or each file of one.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::instructions::{MOST_COLUMNS, is_stall};
use super::record::{Builder, Record};
use crate::device::Catalogue;
use crate::import::reader::Format;
use crate::import::text::{
    Cells, Line, LineFormat, LineReader, SEPARATORS, integer, key, lines_of, warn_cut_off,
};
use crate::limits::{INSTRUCTIONS, LINE_FILES, LINE_ROWS, NCU_INSTRUCTION_VALUES, RECORD_BYTES};
use crate::profile::{
    Access, Code, Instruction, Interner, Listing, ListingCaveat, Measured, Place, Profile, SourceFile,
    WarningCode, is_toolkit_path, normal_path,
};
use crate::text::counted;
use crate::{Error, ErrorCode, Result};

pub(in crate::import) const FORMAT: Format = Format::bytes(
    |head| lines_of(head).any(|line| Layout::of(&line).is_some()),
    |source| Box::new(LineReader::new(SourcePage::new(source.catalogue.clone()))),
)
.written_by("Nsight Compute");

const MISSING_TEXT: &str = "<Unable to open source file>";
/// What a row takes in memory, in values of a report.
const VALUES_PER_ROW: usize = 16;

/// The page's short names for the reasons of a stall, and the names that a report has for them.
#[rustfmt::skip]
const STALL_NAMES: [(&str, &str); 10] = [
    ("long_sb", "long_scoreboard"), ("short_sb", "short_scoreboard"), ("lg", "lg_throttle"), ("mio", "mio_throttle"),
    ("tex", "tex_throttle"), ("math", "math_pipe_throttle"), ("imc", "imc_miss"), ("no_inst", "no_instructions"),
    ("dispatch", "dispatch_stall"), ("sleep", "sleeping"),
];

/// The columns of one table.
struct Layout {
    separator: u8,
    /// As `key` gives them.
    titles: Vec<String>,
    /// How many cells a row of quoted cells has, with the empty ones that a spreadsheet adds at its end.
    width: usize,
    /// The instruction's text follows it.
    address: Option<usize>,
    stalls: Vec<(usize, String)>,
}

impl Layout {
    fn of(line: &str) -> Option<Self> {
        let start = key(line.trim_start_matches(['"', ' ']).get(..7)?);
        let separators = SEPARATORS.into_iter().filter(|_| start == "address" || start == "lineno");
        let (separator, cells) = separators
            .map(|it| (it, split(line, it)))
            .find(|(_, cells)| cells.get(1).is_some_and(|title| key(title) == "source"))?;
        let stall = |(column, title): (usize, &String)| {
            let short = title
                .to_lowercase()
                .replace(' ', "_")
                .strip_prefix("stall_")
                .filter(|it| !it.contains('('))?
                .to_owned();
            let name =
                STALL_NAMES.iter().find(|(it, _)| *it == short).map_or(short, |(_, name)| (*name).into());
            is_stall(&name).then_some((column, name))
        };
        let titles: Vec<_> = cells.iter().map(|title| key(title)).collect();
        let titled = titles.iter().rposition(|title| !title.is_empty())? + 1;
        Some(Self {
            separator,
            width: if line.trim_end().ends_with('"') { titles.len() } else { titled },
            address: titles.iter().position(|title| title == "address"),
            stalls: cells.iter().enumerate().filter_map(stall).collect(),
            titles: titles[..titled].to_vec(),
        })
    }

    fn column(&self, titles: &[&str]) -> Option<usize> {
        titles.iter().find_map(|wanted| self.titles.iter().position(|title| title == wanted))
    }

    /// `None` if the row goes on in the next line, as it does where the source text has a carriage return.
    fn cells(&self, row: &str) -> Option<Vec<String>> {
        // Nsight quotes every cell, and does not escape the quotes of source text. So cells are counted from the right.
        let between = format!("\"{}\"", char::from(self.separator));
        let mut cells: Vec<String> = match row.strip_prefix('"').filter(|rest| rest.contains(&between)) {
            Some(rest) => rest.trim_end().strip_suffix('"')?.split(&between).map(str::to_owned).collect(),
            None => return Some(split(row, self.separator)),
        };
        let text_end = 2 + cells.len().checked_sub(self.width)?;
        let text = cells[1..text_end].join(&between);
        cells.splice(1..text_end, [text]);
        Some(cells)
    }
}

fn split(line: &str, separator: u8) -> Vec<String> {
    let mut cells = Cells::new(separator);
    cells.split(line);
    cells.iter().map(str::to_owned).collect()
}

/// The function of one launch, as far as it has been read.
#[derive(Default)]
struct Function {
    name: String,
    /// Each path, with the lines whose text is known.
    files: Vec<(String, BTreeMap<u32, String>)>,
    /// Each instruction with the lines that it is listed under, as a position in `files` and a number.
    instructions: BTreeMap<u64, (Instruction, Vec<(usize, u32)>)>,
    stall_reasons: Interner<String>,
    measured: Measured,
}

struct SourcePage {
    builder: Builder,
    layout: Option<Layout>,
    function: Option<Function>,
    /// From the row that comes before the function's name.
    path: Option<String>,
    line: Option<u32>,
    open_row: String,
    rows: usize,
    damaged_rows: u64,
    rows_with_bad_counts: u64,
    is_cut_off: bool,
}

impl SourcePage {
    fn new(catalogue: Arc<Catalogue>) -> Self {
        Self {
            builder: Builder::new("ncu-source-csv", catalogue),
            layout: None,
            function: None,
            path: None,
            line: None,
            open_row: String::new(),
            rows: 0,
            damaged_rows: 0,
            rows_with_bad_counts: 0,
            is_cut_off: false,
        }
    }

    /// The page has no launch ids, so another name, or a file for the second time, starts the next launch.
    fn begin_table(&mut self, name: String) -> Result<()> {
        let path = self.path.take();
        let goes_on = |function: &Function| {
            let is_new = |path: &String| function.files.iter().all(|(known, _)| known != path);
            function.name == name && path.as_ref().is_some_and(is_new)
        };
        if !self.function.as_ref().is_some_and(goes_on) {
            self.end_launch()?;
        }
        let function = self.function.get_or_insert_with(|| Function { name, ..Function::default() });
        function.files.extend(path.map(|path| (path, BTreeMap::new())));
        (self.layout, self.line) = (None, None);
        LINE_FILES.check(function.files.len())
    }

    fn end_launch(&mut self) -> Result<()> {
        let Some(function) = self.function.take().filter(|it| !it.instructions.is_empty()) else {
            return Ok(());
        };
        let launch = self.builder.profile.launches.len();
        self.builder.add(Record {
            name: Some(function.name.clone()).filter(|it| !it.is_empty()),
            ..Record::default()
        })?;
        self.builder.profile.inspections.code.insert(launch, Code::new(|| function.listing()));
        Ok(())
    }

    fn row(&mut self, cells: &[String]) -> Result<()> {
        let Some(layout) = &self.layout else { return Ok(()) };
        let function = self.function.get_or_insert_default();
        let file = function.files.len().checked_sub(1);
        let text = |column: Option<usize>| cells.get(column?).map(|cell| cell.trim());
        let address =
            text(layout.address).and_then(|it| u64::from_str_radix(it.strip_prefix("0x")?, 16).ok());
        let Some(address) = address else {
            match text(Some(0)).and_then(integer).zip(file).zip(cells.get(1)) {
                Some(((line, file), text)) => {
                    self.line = Some(line);
                    function.files[file].1.extend((text != MISSING_TEXT).then(|| (line, text.clone())));
                }
                None => {
                    self.damaged_rows += u64::from(
                        cells.len() >= layout.titles.len()
                            && text(layout.address).is_some_and(|it| !["...", "-", ""].contains(&it)),
                    )
                }
            }
            return Ok(());
        };
        let named = |titles: &[&str]| text(layout.column(titles));
        let is_damaged = Cell::new(false);
        let count_in = |cell: Option<&str>| {
            let cell = cell.filter(|it| it.contains(|c: char| c.is_ascii_digit()))?;
            let count = integer::<u64>(cell);
            is_damaged.set(is_damaged.get() || count.is_none());
            count
        };
        let count = |titles: &[&str]| count_in(named(titles));
        let (samples, executed) = (
            count(&[
                "#samples",
                "warpstallsampling(allsamples)",
                "warpstallsampling(allcycles)",
                "samplingdata(all)",
            ]),
            count(&["instructionsexecuted"]),
        );
        function.measured = Measured {
            samples: samples.is_some(),
            executions: executed.is_some(),
            memory: executed.is_some(),
        };
        let (instruction, lines) = function.instructions.entry(address).or_default();
        lines.extend(file.zip(self.line));
        instruction.assembly = text(layout.address.map(|column| column + 1)).map(str::to_owned);
        let [space, direction] =
            ["addressspace", "accessoperation"].map(|it| named(&[it]).unwrap_or_default().to_lowercase());
        instruction.access = Access {
            global: space.contains("global"),
            local: space.contains("local"),
            shared: space.contains("shared"),
            loads: direction.contains("load") || direction.contains("atom"),
            stores: direction.contains("store") || direction.contains("atom"),
            bits: named(&["accesssize"]).and_then(integer),
        };
        let figures = &mut instruction.figures;
        (figures.samples, figures.executed) = (samples.unwrap_or(0), executed.unwrap_or(0));
        figures.threads_executed = count(&["predicated-onthreadinstructionsexecuted"]).unwrap_or(0);
        figures.excessive_sectors = count(&["l2theoreticalsectorsglobalexcessive"]).unwrap_or(0);
        figures.excessive_wavefronts = count(&["l1wavefrontssharedexcessive"]).unwrap_or(0);
        figures.local_sectors = count(&["l2theoreticalsectorslocal"]).unwrap_or(0);
        for (column, name) in &layout.stalls {
            let samples = count_in(text(Some(*column))).filter(|&samples| samples > 0);
            if let Some(samples) = samples.filter(|_| function.stall_reasons.len() < MOST_COLUMNS) {
                figures.set_stalled(function.stall_reasons.intern(name).index(), samples);
            }
        }
        self.rows += 1;
        self.rows_with_bad_counts += u64::from(is_damaged.get());
        NCU_INSTRUCTION_VALUES.check(self.rows * VALUES_PER_ROW)?;
        INSTRUCTIONS.check(function.instructions.len())
    }
}

impl Function {
    fn listing(self) -> Listing {
        let mut places = Interner::default();
        let start = self.instructions.keys().next().copied().unwrap_or(0);
        let is_whole = self.files.is_empty();
        let placed = |(address, (instruction, mut lines)): (u64, (Instruction, Vec<(usize, u32)>))| {
            // An inlined instruction may be listed under its callers too, and the toolkit's line is then the inner one.
            lines.sort_by_cached_key(|&(file, _)| is_toolkit_path(&self.files[file].0));
            let place = lines
                .into_iter()
                .fold(None, |caller, (file, line)| Some(places.intern(&Place { file, line, caller })));
            Instruction { offset: address - start, place, ..instruction }
        };
        let instructions = self.instructions.into_iter().map(placed).collect();
        let file = |(path, lines): &(String, BTreeMap<u32, String>)| {
            let last = lines.keys().next_back().filter(|&&last| last as usize <= LINE_ROWS.most);
            let line = |number| lines.get(&number).map_or("", String::as_str);
            let text = last.map(|&last| (1..=last).map(line).collect::<Vec<_>>().join("\n").into());
            SourceFile { path: path.clone(), text, stamp: None }
        };
        Listing {
            files: self.files.iter().map(file).collect(),
            places: places.iter().copied().collect(),
            functions: vec![self.name],
            instructions,
            is_whole,
            stall_reasons: self.stall_reasons.iter().cloned().collect(),
            measured: self.measured,
            caveat: (!is_whole).then_some(ListingCaveat::Exported),
            ..Listing::default()
        }
    }
}

/// The value of a row such as `"Function Name","f(int)"`, with its title as `key` gives it.
fn titled(line: &str) -> Option<(String, String)> {
    let separator = line.bytes().take(20).find(|byte| SEPARATORS.contains(byte))?;
    let title = key(line.split(char::from(separator)).next()?.trim_matches('"'));
    let is_known = ["filepath", "filename", "functionname", "kernelname"].contains(&title.as_str());
    is_known.then(|| (title, split(line, separator).into_iter().nth(1).unwrap_or_default()))
}

impl LineFormat for SourcePage {
    fn line(&mut self, Line { text, is_ended }: Line) -> Result<()> {
        if let Some((title, value)) = titled(text) {
            self.damaged_rows += u64::from(!std::mem::take(&mut self.open_row).is_empty());
            if title.starts_with("file") {
                self.path = Some(normal_path(&value));
                return Ok(());
            }
            return self.begin_table(value);
        } else if let Some(layout) = Layout::of(text) {
            self.layout = Some(layout);
            return Ok(());
        }
        let Some(layout) = self.layout.as_ref().filter(|_| !text.trim().is_empty()) else { return Ok(()) };
        // The rest of a broken row starts with the quote that ends its text.
        let goes_on = text.as_bytes().starts_with(&[b'"', layout.separator]) || !text.starts_with('"');
        if !self.open_row.is_empty() && !goes_on {
            (self.open_row, self.damaged_rows) = (String::new(), self.damaged_rows + 1);
        }
        self.open_row += text;
        RECORD_BYTES.check(self.open_row.len())?;
        let cells = layout.cells(&self.open_row);
        self.is_cut_off = cells.as_ref().is_none_or(|cells| !is_ended && cells.len() < layout.titles.len());
        let Some(cells) = cells.filter(|_| !self.is_cut_off) else { return Ok(()) };
        self.open_row.clear();
        self.row(&cells)
    }

    fn finish(mut self) -> Result<Profile> {
        self.end_launch()?;
        if self.builder.profile.launches.len() == 0 {
            let message = "This source page has no instructions, and so no figures. \
                Export it again with --print-source cuda,sass, or open the report itself.";
            return Err(Error::new(ErrorCode::Malformed, message));
        }
        let mut profile = self.builder.finish();
        profile.warnings.remove(WarningCode::NoDuration);
        let message = "A source page has no durations, launch sizes or metrics. Open it together with its report to get those.";
        profile.warnings.add(WarningCode::NoDuration, message, 1);
        let message = format!(
            "Skipped {} whose cells do not fit the header.",
            counted(self.damaged_rows, "row", "rows")
        );
        profile.warnings.add(WarningCode::Damaged, message, self.damaged_rows);
        let message = format!(
            "{} a count that is no whole number, as when a spreadsheet has rounded it to 1.68E+07. Such counts were left out, \
             so the shares are wrong. Open the file as Nsight Compute wrote it.",
            counted(self.rows_with_bad_counts, "row has", "rows have")
        );
        profile.warnings.add(WarningCode::Damaged, message, self.rows_with_bad_counts);
        if self.is_cut_off {
            warn_cut_off(&mut profile);
        }
        Ok(profile)
    }
}
