//! rocprofv3's own JSON: for each process, its agents, kernel symbols, dispatches and counters.

use std::mem;

use foldhash::HashMap;
use serde::Deserialize;

use super::agents::Agent;
use super::dispatches::{Dispatch, Dispatches, Times, grid_in_groups};
use super::json_records::{Records, Scanner};
use crate::Result;
use crate::import::reader::{Format, Reader, Source};
use crate::import::rocprof::provenance;
use crate::import::text::warn_cut_off;
use crate::import::trace_json;
use crate::limits::{DEVICES, LAUNCHES};
use crate::profile::{Profile, RegisterCount, Shape, SharedMemory};

pub(in crate::import) const FORMAT: Format =
    Format::bytes(Results::recognises, |source| Box::new(Results::new(source))).written_by("rocprof");

/// The root object and its list of processes.
const DEPTH_AROUND_PROCESS: usize = 2;

#[derive(Clone, Copy, Deserialize)]
struct Handle {
    handle: u64,
}

#[derive(Deserialize)]
struct Identified {
    id: Handle,
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Symbol {
    kernel_id: u64,
    kernel_name: String,
    formatted_kernel_name: String,
    arch_vgpr_count: Option<u32>,
    accum_vgpr_count: Option<u32>,
    sgpr_count: Option<u32>,
}

#[derive(Clone, Copy, Deserialize)]
struct Axes {
    x: u64,
    y: u64,
    z: u64,
}

#[derive(Deserialize)]
struct DispatchInfo {
    agent_id: Option<Handle>,
    queue_id: Option<Handle>,
    kernel_id: u64,
    dispatch_id: Option<u64>,
    private_segment_size: Option<u32>,
    group_segment_size: Option<u32>,
    workgroup_size: Option<Axes>,
    grid_size: Option<Axes>,
}

#[derive(Deserialize)]
struct DispatchRecord {
    start_timestamp: Option<i64>,
    end_timestamp: Option<i64>,
    stream_id: Option<Handle>,
    dispatch_info: DispatchInfo,
}

#[derive(Deserialize)]
struct Sample {
    counter_id: Handle,
    value: f64,
}

#[derive(Deserialize)]
struct Collection {
    dispatch_data: DispatchRecord,
    records: Vec<Sample>,
}

/// Records refer to each other by handle, in any order, so they are joined when their process ends.
#[derive(Default)]
struct Process {
    gpus: HashMap<u64, Option<u32>>,
    symbols: HashMap<u64, Symbol>,
    counter_names: HashMap<u64, String>,
    traced: Vec<DispatchRecord>,
    counted: Vec<Collection>,
}

impl Process {
    fn dispatch<'a>(&'a self, number: u64, record: &DispatchRecord, unnamed: &'a mut String) -> Dispatch<'a> {
        let info = &record.dispatch_info;
        let symbol = self.symbols.get(&info.kernel_id);
        let mut names =
            symbol.iter().flat_map(|&symbol| [&symbol.formatted_kernel_name, &symbol.kernel_name]);
        let sizes = |axes: Option<Axes>| axes.map(|Axes { x, y, z }| [x, y, z]);
        let (grid, block) = grid_in_groups(sizes(info.grid_size), sizes(info.workgroup_size));
        Dispatch {
            name: names.find(|name| !name.is_empty()).unwrap_or_else(|| {
                *unnamed = format!("kernel {}", info.kernel_id);
                unnamed
            }),
            id: info.dispatch_id,
            process: Some(number),
            gpu: info.agent_id.and_then(|id| *self.gpus.get(&id.handle)?),
            stream: record.stream_id.or(info.queue_id).and_then(|id| id.handle.try_into().ok()),
            times: match (record.start_timestamp, record.end_timestamp) {
                (None, None) => Times::Absent,
                (start, end) => Times::between(start, end),
            },
            shape: Shape {
                grid,
                block,
                registers: symbol.and_then(|symbol| symbol.arch_vgpr_count),
                accum_registers: symbol.and_then(|symbol| symbol.accum_vgpr_count),
                scalar_registers: symbol.and_then(|symbol| symbol.sgpr_count),
                register_count: RegisterCount::Allocated,
                shared_memory: info.group_segment_size.map_or(SharedMemory::Unknown, SharedMemory::Total),
                scratch_bytes: info.private_segment_size,
                ..Shape::default()
            },
        }
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Agent,
    Symbol,
    Counter,
    Dispatch,
    Collection,
}

struct Run {
    dispatches: Dispatches,
    process: Process,
    processes: u64,
}

impl Run {
    fn take(&mut self, kind: Kind, json: &[u8]) -> serde_json::Result<()> {
        let (process, profile) = (&mut self.process, &mut self.dispatches.profile);
        match kind {
            Kind::Agent => {
                let Identified { id, .. } = serde_json::from_slice(json)?;
                let mut agent: Agent = serde_json::from_slice(json)?;
                let node = *agent.logical_node_id.get_or_insert(process.gpus.len() as u32);
                process.gpus.insert(id.handle, Some(node));
                let listed = &mut profile.part.listed_gpus;
                listed.extend(agent.gpu(&profile.catalogue).filter(|gpu| !listed.contains(gpu)));
            }
            Kind::Symbol => {
                let symbol: Symbol = serde_json::from_slice(json)?;
                process.symbols.insert(symbol.kernel_id, symbol);
            }
            Kind::Counter => {
                let Identified { id, name } = serde_json::from_slice(json)?;
                process.counter_names.insert(id.handle, name);
            }
            Kind::Dispatch => process.traced.push(serde_json::from_slice(json)?),
            Kind::Collection => process.counted.push(serde_json::from_slice(json)?),
        }
        Ok(())
    }

    fn end_process(&mut self) -> Result<()> {
        let (process, mut unnamed) = (mem::take(&mut self.process), String::new());
        self.processes += 1;
        for record in &process.traced {
            self.dispatches.find_or_add(process.dispatch(self.processes, record, &mut unnamed))?;
        }
        for Collection { dispatch_data, records } in &process.counted {
            let launch =
                self.dispatches.find_or_add(process.dispatch(self.processes, dispatch_data, &mut unnamed))?;
            for sample in records {
                match process.counter_names.get(&sample.counter_id.handle) {
                    Some(name) => self.dispatches.count(launch, name, sample.value)?,
                    None => self.dispatches.unreadable += 1,
                }
            }
        }
        Ok(())
    }
}

impl Records for Run {
    type Kind = Kind;

    fn kind(path: &[Vec<u8>]) -> Option<Kind> {
        match path.get(DEPTH_AROUND_PROCESS + 1..)? {
            [list, _] if list == b"agents" => Some(Kind::Agent),
            [list, _] if list == b"kernel_symbols" => Some(Kind::Symbol),
            [list, _] if list == b"counters" => Some(Kind::Counter),
            [group, list, _] if group == b"buffer_records" && list == b"kernel_dispatch" => {
                Some(Kind::Dispatch)
            }
            [group, list, _] if group == b"callback_records" && list == b"counter_collection" => {
                Some(Kind::Collection)
            }
            _ => None,
        }
    }

    fn record(&mut self, kind: Kind, json: &[u8]) -> Result<()> {
        self.dispatches.unreadable += u64::from(self.take(kind, json).is_err());
        DEVICES.check(self.dispatches.profile.part.listed_gpus.len())?;
        LAUNCHES.check(self.process.traced.len().max(self.process.counted.len()))
    }

    fn close(&mut self, depth: usize) -> Result<()> {
        if depth == DEPTH_AROUND_PROCESS { self.end_process() } else { Ok(()) }
    }
}

struct Results {
    scanner: Scanner<Run>,
    run: Run,
}

impl Results {
    pub fn recognises(head: &[u8]) -> bool {
        trace_json::has_mark(head, &["\"rocprofiler-sdk-tool\""])
    }

    pub fn new(source: &Source) -> Self {
        let dispatches = Dispatches::new(provenance::V3_JSON, source.catalogue.clone());
        Self { scanner: Scanner::new(), run: Run { dispatches, process: Process::default(), processes: 0 } }
    }
}

impl Reader for Results {
    fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        self.scanner.feed(bytes, &mut self.run)
    }

    fn finish(mut self: Box<Self>) -> Result<Profile> {
        self.run.end_process()?;
        let mut profile = self.run.dispatches.finish();
        if self.scanner.is_cut_off() {
            warn_cut_off(&mut profile);
        }
        Ok(profile)
    }
}
