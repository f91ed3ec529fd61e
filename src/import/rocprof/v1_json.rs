//! The Chrome JSON of rocprof, whose arguments are the columns of its CSV, as strings.

use foldhash::HashMap;

use super::agents::RocmInfo;
use super::columns::{Field, TITLES, dispatch};
use super::dispatches::{Dispatches, Times};
use crate::Result;
use crate::import::reader::{Format, Source};
use crate::import::rocprof::provenance;
use crate::import::trace_json::{
    self, Dialect, Event, Fields, TraceReader, microseconds_as_ns, text, unsigned,
};
use crate::limits::DEVICES;
use crate::profile::Profile;

pub(in crate::import) const FORMAT: Format =
    Format::bytes(Trace::recognises, |source| Box::new(TraceReader::new(source, Trace::new(source))))
        .written_by("rocprof");

/// What a HIP trace shows on a GPU's track besides kernels.
#[rustfmt::skip]
const COMMANDS: [&str; 8] = [
    "CopyHostToDevice", "CopyDeviceToHost", "CopyDeviceToDevice", "CopyHostToHost", "FillBuffer", "Marker",
    "InternalMarker", "<barrier packet>",
];

struct Trace {
    dispatches: Dispatches,
    /// By the process that stands for each.
    gpus: HashMap<u64, u32>,
    agents: RocmInfo,
}

impl Trace {
    pub fn recognises(head: &[u8]) -> bool {
        trace_json::has_mark(head, &["\"BeginNs\"", "\"GPU Barriers", "\"CPU HIP API\"", "\"CPU HSA API\""])
    }

    pub fn new(source: &Source) -> Self {
        let dispatches = Dispatches::new(provenance::V1_JSON, source.catalogue.clone());
        Self { dispatches, gpus: HashMap::default(), agents: RocmInfo::default() }
    }

    fn add(&mut self, event: &Event) -> Result<()> {
        let mut fields = event.args();
        let arguments: Vec<_> = (&mut fields).map(|(key, value)| (key, text(value))).collect();
        let titled =
            |title: &&str| arguments.iter().find(|(key, _)| key.eq_ignore_ascii_case(title.as_bytes()));
        let cell = |field: Field| Some(&*TITLES[field as usize].iter().find_map(titled)?.1);
        let gpu = unsigned(event.process).and_then(|process| self.gpus.get(&process)).copied();
        let label = text(event.name);
        let name = cell(Field::Name).unwrap_or(&label);
        if cell(Field::Name).is_none() && (gpu.is_none() || COMMANDS.contains(&name)) {
            return Ok(());
        }
        if name.is_empty() || (event.has_args() && !fields.is_closed()) {
            self.dispatches.unreadable += 1;
            return Ok(());
        }
        let mut dispatch = dispatch(name, cell);
        dispatch.gpu = dispatch.gpu.or(gpu);
        if let (Times::Absent, [Some(start_ns), Some(duration_ns @ 0..)]) =
            (dispatch.times, [event.start, event.duration].map(microseconds_as_ns))
        {
            dispatch.times = Times::Known { start_ns, duration_ns };
        }
        self.dispatches.add(dispatch).map(drop)
    }
}

impl Dialect for Trace {
    fn event(&mut self, bytes: &[u8]) -> Result<()> {
        let event = Event::parse(bytes, |_| true);
        match event.phase {
            b"X" => self.add(&event),
            b"M" if event.name == b"process_name" => {
                let name = event.args().find(|(key, _)| key == b"name");
                let gpu = name.and_then(|(_, name)| unsigned::<u32>(name.strip_prefix(b"GPU")?));
                self.gpus.extend(unsigned::<u64>(event.process).zip(gpu));
                DEVICES.check(self.gpus.len())
            }
            _ => Ok(()),
        }
    }

    fn property(&mut self, key: &[u8], value: &[u8]) {
        for (path, value) in Fields::new(value).filter(|_| key == b"otherData") {
            if let Some((number, key)) =
                text(path).strip_prefix("Agent").and_then(|path| path.split_once('.'))
                && let Ok(number) = number.parse()
            {
                self.agents.take(number, key, &text(value));
            }
        }
    }

    fn is_trace(&self) -> bool {
        !self.gpus.is_empty() || self.dispatches.profile.launches.len() > 0
    }

    fn finish(mut self) -> Result<Profile> {
        self.agents.list_in(&mut self.dispatches.profile)?;
        Ok(self.dispatches.finish())
    }
}
