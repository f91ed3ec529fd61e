//! The text report. One file may hold a timeline, a summary, kernel properties and metrics, all of the same launches.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::common::{PROVENANCE, unnamed_gpu, warn_if_empty};
use super::label::{self, Backend, unquoted};
use super::metrics::{self, Instance};
use super::tiles::{Tiles, joined};
use crate::Result;
use crate::import::reader::{Format, Source};
use crate::import::text::{Line, LineFormat, LineReader, Notation, Number, integer, lines_of, warn_cut_off};
use crate::limits::{COLUMNS, DEVICES, LAUNCHES, NAME_BYTES};
use crate::profile::{
    Aggregate, Id, Interner, Launch, MetricValue, Profile, Shape, SharedMemory, WarningCode,
};
use crate::text::counted;

pub(in crate::import) const FORMAT: Format =
    Format::bytes(Report::recognises, |source| Box::new(LineReader::new(Report::new(source))))
        .printed()
        .written_by("unitrace");

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Summary,
    Properties,
    Metrics,
    Other,
}

struct Table {
    content: Content,
    separator: char,
    /// Those after `Kernel`.
    titles: Vec<String>,
}

impl Table {
    fn of(line: &str) -> Option<Self> {
        let rest = line.trim().trim_start_matches('"').strip_prefix("Kernel")?.trim_start_matches(['"', ' ']);
        let separator = rest.chars().next().filter(|c| matches!(c, ',' | ';' | '\t'))?;
        let titles = rest[1..].trim_end_matches(separator).split(separator).take(COLUMNS.most);
        let titles: Vec<_> = titles.map(|title| unquoted(title).to_owned()).collect();
        let has = |title: &str| titles.iter().any(|known| known == title);
        let content = if has("Calls") && has("Time (ns)") {
            Content::Summary
        } else if has("SLM Per Work Group") {
            Content::Properties
        } else if has("GpuTime[ns]") {
            Content::Metrics
        } else if has("Calls") || has("IP[Address]") {
            Content::Other
        } else {
            return None;
        };
        Some(Self { content, separator, titles })
    }

    /// The label and the cells, split from the right as names hold separators.
    fn split<'a>(&self, line: &'a str) -> Option<(&'a str, Vec<&'a str>)> {
        let (mut rest, mut cells) = (line.trim().trim_end_matches(self.separator), Vec::new());
        // The oldest table of properties has only spaces between its values.
        let is_end = |c: char| c == self.separator || (c == ' ' && self.content == Content::Properties);
        for _ in &self.titles {
            let (before, cell) = rest.rsplit_once(is_end)?;
            cells.push(unquoted(cell));
            rest = if self.content == Content::Properties { before.trim_end_matches(is_end) } else { before };
        }
        cells.reverse();
        Some((unquoted(rest), cells)).filter(|(label, _)| !label.is_empty())
    }
}

/// One line of the timeline, or one row of the summary.
struct Record {
    label: Id<String>,
    device: Option<usize>,
    backend: Option<Backend>,
    start_ns: Option<i64>,
    duration_ns: Option<i64>,
    aggregate_of: Option<Aggregate>,
}

struct Report {
    profile: Profile,
    table: Option<Table>,
    /// Of the current part of the summary.
    backend: Option<Backend>,
    notation: Notation,
    labels: Interner<String>,
    /// By handle, with the backend that their commands give away.
    devices: IndexMap<String, Option<Backend>>,
    timeline: Vec<Record>,
    summary: Vec<Record>,
    /// `None` where two kernels of one label differ.
    properties: HashMap<Id<String>, Option<Shape>>,
    instances: Vec<Instance>,
    /// The index and the tile of each instance that has an id.
    by_instance_id: HashMap<(Id<String>, String), (usize, Option<String>)>,
    timeline_tiles: Tiles<Id<String>>,
    summary_tiles: Tiles<Id<String>>,
    other_tiles: u64,
    damaged_rows: u64,
    is_cut_off: bool,
}

/// The device's handle, the label and the times.
fn timeline_parts(line: &str) -> Option<(&str, &str, &str)> {
    let (front, times) = line.rsplit_once(" [ns] ")?;
    if let Some((_, rest)) = front.split_once("Device Timeline (") {
        // onetrace names the queue, and ends the label in an id.
        let label = rest.split_once("): ")?.1;
        let is_id = |id: &str| id.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        let plain =
            label.strip_suffix('>').and_then(|label| label.rsplit_once('<')).filter(|(_, id)| is_id(id));
        return Some(("", plain.map_or(label, |(label, _)| label), times));
    }
    let (handle, label) = front.split_once("Thread ")?.1.split_once(" Device ")?.1.split_once(" : ")?;
    Some((handle, label, times))
}

impl Report {
    pub fn recognises(head: &[u8]) -> bool {
        lines_of(head).any(|line| {
            line.contains("=== Device Timing Summary ===")
                || timeline_parts(&line).is_some()
                || Table::of(&line).is_some_and(|table| table.content != Content::Other)
        })
    }

    pub fn new(source: &Source) -> Self {
        Self {
            profile: Profile::new(PROVENANCE, source.catalogue.clone()),
            table: None,
            backend: None,
            notation: Notation::default(),
            labels: Interner::default(),
            devices: IndexMap::new(),
            timeline: Vec::new(),
            summary: Vec::new(),
            properties: HashMap::default(),
            instances: Vec::new(),
            by_instance_id: HashMap::default(),
            timeline_tiles: Tiles::default(),
            summary_tiles: Tiles::default(),
            other_tiles: 0,
            damaged_rows: 0,
            is_cut_off: false,
        }
    }

    fn take_command(&mut self, (handle, label, times): (&str, &str, &str)) -> Option<()> {
        let time = |mark| integer::<i64>(times.split_once(mark)?.0.split_whitespace().next_back()?);
        let (start, end) = (time("(start)")?, time("(end)")?);
        let entry = self.devices.entry(handle.to_owned());
        let device = Some(entry.index());
        // Only the Level Zero side prints handles in decimal.
        let backend = entry.or_insert(handle.parse::<u64>().is_ok().then_some(Backend::LevelZero));
        let (tile, label) = label::split_tile(label);
        if let Some(shown) = Backend::of_command(label) {
            *backend = Some(shown);
            return Some(());
        }
        let (label, duration_ns) = (self.labels.intern(label), end.checked_sub(start).filter(|&ns| ns >= 0));
        let timeline = &mut self.timeline;
        let whole = |part: &Record| joined((part.start_ns?, part.duration_ns?), (start, duration_ns?));
        let earlier = self
            .timeline_tiles
            .earlier_part(label, tile, timeline.len(), |at| whole(&timeline[at]).is_some());
        match earlier.and_then(|at| Some((at, whole(&timeline[at])?))) {
            Some((at, (start, duration))) => {
                (timeline[at].start_ns, timeline[at].duration_ns) = (Some(start), Some(duration))
            }
            None => timeline.push(Record {
                label,
                device,
                backend: None,
                start_ns: Some(start),
                duration_ns,
                aggregate_of: None,
            }),
        }
        Some(())
    }

    fn take_row(&mut self, table: &Table, line: &str) -> Option<()> {
        let (label, cells) = table.split(line)?;
        let (tile, label) = label::split_tile(label);
        if Backend::of_command(label).is_some() {
            return Some(());
        }
        let cell = |title: &str| Some(cells[table.titles.iter().position(|known| known == title)?]);
        let count = |title| integer::<u32>(cell(title)?);
        let id = self.labels.intern(label);
        match table.content {
            Content::Summary => {
                let ns = |title| Some(integer::<u64>(cell(title)?)? as f64);
                let aggregate = Aggregate {
                    count: count("Calls").filter(|&calls| calls > 0)?,
                    total_duration_ns: Some(ns("Time (ns)")?),
                    min_duration_ns: ns("Min (ns)"),
                    max_duration_ns: ns("Max (ns)"),
                    std_dev_duration_ns: None,
                };
                let summary = &mut self.summary;
                let has_as_many =
                    |at: usize| summary[at].aggregate_of.map(|it| it.count) == Some(aggregate.count);
                let earlier = self.summary_tiles.earlier_part(id, tile, summary.len(), has_as_many);
                let record = Record {
                    label: id,
                    device: None,
                    backend: self.backend,
                    start_ns: None,
                    duration_ns: aggregate.mean_duration_ns(),
                    aggregate_of: Some(aggregate),
                };
                // The tiles run side by side, so the slowest sets the time.
                match earlier {
                    Some(at) if summary[at].duration_ns < record.duration_ns => summary[at] = record,
                    Some(_) => {}
                    None => summary.push(record),
                }
            }
            Content::Properties => {
                let shape = Some(Shape {
                    registers: count("Register File Size Per Thread").filter(|&registers| registers > 0),
                    shared_memory: SharedMemory::Total(count("SLM Per Work Group")?),
                    warp_size: count("SIMD").filter(|&width| width > 1),
                    scratch_bytes: count("Private Memory Per Thread"),
                    spill_bytes: count("Spill Memory Per Thread"),
                    ..Shape::default()
                });
                let known = self.properties.entry(id).or_insert_with(|| shape.clone());
                known.take_if(|known| Some(&*known) != shape.as_ref());
            }
            Content::Metrics => {
                let instance = self.instance(table, label, &cells)?;
                let tile = cell("SubDeviceId").map(str::to_owned);
                let first = cell("GlobalInstanceId").map(|instance_id| {
                    let entry = self.by_instance_id.entry((id, instance_id.to_owned()));
                    &*entry.or_insert((self.instances.len(), tile.clone()))
                });
                match first.filter(|(index, _)| *index < self.instances.len()) {
                    Some((index, first_tile)) if *first_tile == tile => {
                        self.instances[*index].add_sample(&instance)
                    }
                    Some(_) => self.other_tiles += 1,
                    None => self.instances.push(instance),
                }
            }
            Content::Other => {}
        }
        Some(())
    }

    fn instance(&mut self, table: &Table, label: &str, cells: &[&str]) -> Option<Instance> {
        let numbers: Vec<_> = cells.iter().map(|cell| Number::parse(cell)).collect();
        numbers.iter().flatten().for_each(|&number| self.notation.observe(number));
        let notation = if table.separator == ',' { self.notation.or_point() } else { self.notation };
        // Only metrics have a unit.
        let metrics = table.titles.iter().zip(numbers).filter(|(title, _)| title.ends_with(']'));
        let values = metrics
            .filter_map(|(title, number)| Some((title.clone(), notation.resolve(number?, title).ok()?)));
        Some(Instance { label: label.to_owned(), values: values.collect() })
            .filter(|it| it.duration_ns().is_some())
    }

    /// The most detailed list of the launches.
    fn take_records(&mut self) -> Vec<Record> {
        if !self.timeline.is_empty() {
            let by_label: HashMap<_, _> = self.summary.iter().map(|row| (row.label, row.backend)).collect();
            for record in &mut self.timeline {
                let by_device = record.device.and_then(|device| self.devices[device]);
                record.backend = by_label.get(&record.label).copied().flatten().or(by_device);
            }
            return std::mem::take(&mut self.timeline);
        }
        if !self.summary.is_empty() {
            return std::mem::take(&mut self.summary);
        }
        let record = |instance: &Instance| Record {
            label: self.labels.intern(instance.label.as_str()),
            device: None,
            backend: None,
            start_ns: None,
            duration_ns: instance.duration_ns(),
            aggregate_of: None,
        };
        self.instances.iter().map(record).collect()
    }

    fn add_launch(&mut self, record: &Record) -> Result<usize> {
        let (name, mut shape) = label::parse(&self.labels[record.label], record.backend);
        NAME_BYTES.check(name.len())?;
        if let Some(Some(properties)) = self.properties.get(&record.label) {
            shape = shape.completed_by(properties);
        }
        let profile = &mut self.profile;
        let gpu = profile.add_gpu(unnamed_gpu(record.device.map(|device| device as u32)));
        let kernel_id = profile.kernels.intern(name);
        let unfinished = profile.new_launch(kernel_id, gpu, shape);
        profile.launches.push(Launch {
            start_ns: record.start_ns,
            duration_ns: record.duration_ns,
            aggregate_of: record.aggregate_of,
            ..unfinished
        })
    }
}

impl LineFormat for Report {
    fn line(&mut self, Line { text, is_ended }: Line) -> Result<()> {
        let text = text.replace('\u{a0}', " ");
        let line = text.trim();
        let is_read = if let Some(parts) = timeline_parts(line) {
            self.take_command(parts).is_some()
        } else if line.trim_start_matches('"').starts_with("==") {
            self.table = None;
            if line.contains(" Backend") {
                self.backend = Some(if line.contains("CL ") { Backend::OpenCl } else { Backend::LevelZero });
            }
            true
        } else if let Some(table) = Table::of(line) {
            self.table = Some(table);
            is_ended
        } else if let Some(table) = self.table.take() {
            let is_whole = is_ended || ends_whole(&table, line);
            let is_row = table.content != Content::Other && line.matches(table.separator).count() > 1;
            let is_read = (is_whole && self.take_row(&table, line).is_some()) || (is_ended && !is_row);
            self.table = Some(table);
            is_read || !line.contains(char::is_alphanumeric)
        } else {
            is_ended || !line.starts_with("Thread ")
        };
        self.damaged_rows += u64::from(!is_read && is_ended);
        self.is_cut_off = !is_read && !is_ended;
        DEVICES.check(self.devices.len())?;
        LAUNCHES.check(
            self.timeline.len().max(self.summary.len()).max(self.instances.len()).max(self.labels.len()),
        )
    }

    fn finish(mut self) -> Result<Profile> {
        let is_in_order = !self.timeline.is_empty() || self.summary.is_empty();
        let mut by_label: IndexMap<_, (Vec<_>, Vec<_>)> = IndexMap::new();
        for record in self.take_records() {
            by_label.entry(record.label).or_default().0.push((self.add_launch(&record)?, record.duration_ns));
        }
        for instance in &self.instances {
            if let Some((_, instances)) =
                self.labels.find(instance.label.as_str()).and_then(|id| by_label.get_mut(&id))
            {
                instances.push(instance);
            }
        }
        let mut profile = self.profile;
        for (records, instances) in by_label.into_values() {
            for (launch, instance) in metrics::assign(records, instances, is_in_order) {
                instance
                    .values
                    .iter()
                    .for_each(|(id, &value)| profile.metrics.set(launch, id, &MetricValue::Number(value)));
                profile.metrics.check()?;
            }
        }
        let message =
            format!("Skipped {} that could not be read.", counted(self.damaged_rows, "row", "rows"));
        profile.warnings.add(WarningCode::Damaged, message, self.damaged_rows);
        let message = "Kernels ran on several tiles. Their metrics are those of the first tile alone.";
        profile.warnings.add(WarningCode::Unused, message, self.other_tiles);
        if self.is_cut_off {
            warn_cut_off(&mut profile);
        }
        warn_if_empty(&mut profile);
        Ok(profile)
    }
}

/// Whether a last line without a line end shows that its last value is whole.
fn ends_whole(table: &Table, line: &str) -> bool {
    let Some((_, cells)) = table.split(line) else { return false };
    let numbers: Vec<_> = cells.iter().map(|cell| integer::<u64>(cell)).collect();
    match (table.content, numbers.as_slice()) {
        (Content::Summary, [.., Some(mean), Some(_), Some(max)]) => max >= mean,
        (Content::Properties, [.., Some(last)]) => *last == 0 || (*last >= 32 && last % 32 == 0),
        _ => line.ends_with(table.separator),
    }
}
