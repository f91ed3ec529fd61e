//! What `ncu` prints to a terminal: a line for each launch, then tables whose dashed rules mark their columns.

use std::sync::Arc;

use foldhash::HashSet;

use super::labels;
use super::printed::Printed;
use crate::Result;
use crate::device::Catalogue;
use crate::import::reader::Format;
use crate::import::text::{Line, LineFormat, LineReader, lines_of, warn_cut_off};
use crate::profile::Profile;

pub(in crate::import) const FORMAT: Format =
    Format::bytes(Text::recognises, |source| Box::new(LineReader::new(Text::new(source.catalogue.clone()))))
        .printed()
        .written_by("Nsight Compute");

const SECTION: &str = "Section: ";
const TITLES: [&str; 2] = ["Metric Name", "Metric Unit"];

/// The facts on a launch's line, under the titles that the CSV gives them. Names hold commas, so it is read from the right.
fn launch_line(line: &str) -> Option<Vec<(&str, &str)>> {
    let (mut rest, mut facts) = (line, Vec::new());
    while let Some((before, (title, value))) =
        rest.rsplit_once(", ").and_then(|(before, last)| Some((before, last.rsplit_once(' ')?)))
    {
        let is_number = |text: &str| text.chars().all(|c| c.is_ascii_digit() || ".,".contains(c));
        let is_date = title.len() == "2020-Mar-20".len() && title.contains('-') && value.contains(':');
        if value == "invocations" {
            facts.push(("Invocations", title));
        } else if is_number(value) && title.starts_with(char::is_uppercase) {
            facts.push((title, value));
        } else if !is_date {
            break;
        }
        rest = before;
    }
    if let Some((before, block)) = rest.rsplit_once(")x(")
        && let Some((name, grid)) = before.rsplit_once(" (")
    {
        facts.extend([("Grid Size", grid), ("Block Size", block)]);
        rest = name;
    }
    let has = |wanted: &str| facts.iter().any(|(title, _)| *title == wanted);
    let is_launch = (has("Context") && has("Stream")) || (has("Invocations") && has("Grid Size"));
    facts.push(("Kernel Name", rest));
    is_launch.then_some(facts)
}

/// Where each column ends, for a rule over a label, a unit and one or three values.
fn rule(line: &str) -> Option<Vec<usize>> {
    if !line.starts_with("---") || !line.bytes().all(|byte| byte == b'-' || byte == b' ') {
        return None;
    }
    let ends: Vec<_> = line.match_indices("- ").map(|(at, _)| at + 1).chain([line.len()]).collect();
    matches!(ends.len(), 3 | 5).then_some(ends)
}

/// The cells of a row. Values end where the rule does, so a line of another width is no row, or is cut off.
fn cells(line: &str, is_ended: bool, ends: &[usize]) -> Option<Vec<String>> {
    let (chars, width): (Vec<_>, _) = (line.chars().collect(), *ends.last()?);
    // A summary's raw page aligns its values left.
    let fits = (chars.len()..=line.len()).contains(&width) || (is_ended && line.contains("__"));
    if !fits || ends[..2].iter().any(|&end| chars.get(end) != Some(&' ')) {
        return None;
    }
    let cell = |from: usize, to: usize| String::from_iter(chars.iter().take(to).skip(from)).trim().to_owned();
    let rest = cell(ends[1], chars.len());
    let values: Vec<_> = match ends.len() {
        3 => vec![rest],
        _ if line.is_ascii() => ends[1..].windows(2).map(|span| cell(span[0], span[1])).collect(),
        // Padding counts bytes, so separators of thousands such as the narrow space shift the columns.
        _ => rest.split_ascii_whitespace().map(str::to_owned).collect(),
    };
    Some([cell(0, ends[0]), cell(ends[0], ends[1])].into_iter().chain(values).collect())
}

struct Table {
    ends: Vec<usize>,
    /// Held back, as a long label or value goes on in the next line.
    last_row: Option<Vec<String>>,
}

impl Table {
    fn continue_row(&mut self, text: &str) {
        let (Some([label, .., value]), [label_end, .., value_start, end]) =
            (self.last_row.as_deref_mut(), self.ends.as_slice())
        else {
            return;
        };
        let line = text.trim();
        if text.len() - text.trim_start().len() > *value_start {
            let is_broken_word = value.len() == end - value_start - 1 && !value.contains(' ');
            value.extend([if is_broken_word { "" } else { " " }, line]);
        } else if label.len() == *label_end && !line.contains(' ') {
            label.push_str(line);
        }
    }
}

struct Text {
    printed: Printed,
    launch: Option<usize>,
    /// Whether the launch has a line of its own, which pasted fragments lack.
    is_named: bool,
    section: String,
    sections_of_launch: HashSet<String>,
    table: Option<Table>,
    /// A summary per GPU names the GPU once, above its launches.
    device_line: String,
    /// The advice at the end of a section may have tables of its own.
    is_in_advice: bool,
    ends_inside_a_line: bool,
}

impl Text {
    pub fn recognises(head: &[u8]) -> bool {
        let mut is_announced = false;
        lines_of(head).any(|line| {
            let line = line.trim();
            is_announced |= line.starts_with(SECTION) || launch_line(line).is_some();
            is_announced && rule(line).is_some()
        })
    }

    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        Self {
            printed: Printed::new("ncu-text", catalogue),
            launch: None,
            is_named: false,
            section: String::new(),
            sections_of_launch: HashSet::default(),
            table: None,
            device_line: String::new(),
            is_in_advice: false,
            ends_inside_a_line: false,
        }
    }

    fn begin_launch(&mut self, facts: &[(&str, &str)]) -> Result<()> {
        let launch = self.printed.begin_launch()?;
        let device = self.device_line.split(", ").filter_map(|fact| fact.split_once(' '));
        device
            .chain(facts.iter().copied())
            .for_each(|(title, text)| self.printed.describe(launch, title, text));
        self.is_in_advice = false;
        (self.launch, self.is_named) = (Some(launch), !facts.is_empty());
        self.section.clear();
        self.sections_of_launch.clear();
        Ok(())
    }

    fn begin_section(&mut self, title: &str) -> Result<()> {
        if self.launch.is_none() || (!self.is_named && self.sections_of_launch.contains(title)) {
            self.begin_launch(&[])?;
        }
        self.sections_of_launch.insert(title.to_owned());
        title.clone_into(&mut self.section);
        self.is_in_advice = false;
        Ok(())
    }

    /// Returns whether the table had a row.
    fn close_table(&mut self) -> Result<bool> {
        let row = self.table.take().and_then(|table| table.last_row);
        row.as_deref().map_or(Ok(false), |row| self.put(row).map(|()| true))
    }

    fn put(&mut self, row: &[String]) -> Result<()> {
        let (Some(launch), [label, unit, range @ .., value]) = (self.launch, row) else { return Ok(()) };
        let id = labels::id(&self.section, label, unit);
        if let [minimum, maximum] = range {
            self.printed.set_range(launch, &id, unit, [minimum, maximum]);
        }
        self.printed.set(launch, &id, unit, value)
    }

    /// Whether a last line is whole although it has no line end: a row, a closing rule or a sentence.
    fn can_end_with(&self, line: &str) -> bool {
        match &self.table {
            Some(table) => {
                rule(line).as_ref() == Some(&table.ends) || cells(line, false, &table.ends).is_some()
            }
            None => line.ends_with('.'),
        }
    }

    fn table_line(&mut self, Line { text, is_ended }: Line) -> Result<()> {
        let Some(table) = &mut self.table else { return Ok(()) };
        match cells(text.trim(), is_ended, &table.ends) {
            Some(row) if row[0] == TITLES[0] => {}
            Some(row) => return table.last_row.replace(row).map_or(Ok(()), |row| self.put(&row)),
            None if is_ended => table.continue_row(text),
            None => {}
        }
        Ok(())
    }
}

impl LineFormat for Text {
    fn line(&mut self, whole: Line) -> Result<()> {
        let line = whole.text.trim();
        self.ends_inside_a_line = !whole.is_ended && !self.can_end_with(line);
        if let Some(ends) = rule(line) {
            // A rule above or below the titles opens the rows; one below rows closes them.
            if !self.close_table()? && self.launch.is_some() && !self.is_in_advice {
                self.table = Some(Table { ends, last_row: None });
            }
        } else if let Some(title) = line.strip_prefix(SECTION) {
            self.close_table()?;
            self.begin_section(title)?;
        } else if let Some(facts) = launch_line(line).filter(|_| whole.is_ended) {
            self.close_table()?;
            self.begin_launch(&facts)?;
        } else if line.starts_with("Device ") && line.contains(", CC ") {
            line.clone_into(&mut self.device_line);
        } else if line.starts_with(TITLES[0]) && !line.contains(TITLES[1]) && whole.is_ended {
            self.close_table()?;
            self.is_in_advice = true;
        } else {
            self.table_line(whole)?;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Profile> {
        // A raw page, which has no sections, has no closing rule either.
        let is_in_table = self.table.is_some() && !self.section.is_empty();
        self.close_table()?;
        let is_cut_off = is_in_table || self.ends_inside_a_line || self.printed.ends_without_values();
        let mut profile = self.printed.finish()?;
        if is_cut_off {
            warn_cut_off(&mut profile);
        }
        Ok(profile)
    }
}
