//! The Chrome JSON. It has times and shapes; registers and SLM are only in the text report.

use foldhash::HashMap;

use super::common::{PROVENANCE, unnamed_gpu, warn_if_empty};
use super::label::{self, Backend};
use super::tiles::{Tiles, joined};
use crate::Result;
use crate::import::reader::{Format, Source};
use crate::import::trace_json::{self, Dialect, Event, TraceReader, microseconds_as_ns, text};
use crate::limits::{DEVICES, LAUNCHES, NAME_BYTES};
use crate::profile::{Gpu, Id, Interner, Launch, Profile, WarningCode};
use crate::text::counted;

pub(in crate::import) const FORMAT: Format =
    Format::bytes(Trace::recognises, |source| Box::new(TraceReader::new(source, Trace::new(source))))
        .written_by("unitrace");

/// onetrace can also show the time that a command waited, as events of their own.
const WAITS: [&str; 3] = [" (Appended)", " (Queued)", " (Submitted)"];

/// A process and a thread.
type Track = (Vec<u8>, Vec<u8>);

struct KernelEvent {
    label: Id<String>,
    track: Id<Track>,
    start_ns: Option<i64>,
    duration_ns: i64,
}

struct Trace {
    profile: Profile,
    labels: Interner<String>,
    tracks: Interner<Track>,
    backends: HashMap<Id<Track>, Backend>,
    process_names: HashMap<Vec<u8>, String>,
    /// onetrace, whose events have no category.
    is_uncategorised: bool,
    kernels: Vec<KernelEvent>,
    /// By label and id.
    tiles: Tiles<(Id<String>, Vec<u8>)>,
    unreadable: u64,
}

/// `zeKernelCreate`, `clFinish`.
fn is_api_call(name: &str) -> bool {
    let is_camel_case =
        |rest: &str| rest.starts_with(char::is_uppercase) && rest.chars().all(char::is_alphanumeric);
    ["ze", "zet", "zes", "cl"].iter().any(|prefix| name.strip_prefix(prefix).is_some_and(is_camel_case))
}

impl Trace {
    pub fn recognises(head: &[u8]) -> bool {
        let marks = ["\"gpu_op\"", "HOST<", "DEVICE<", "\"name\":\"start_time\"", "\"name\": \"start_time\""];
        trace_json::has_mark(head, &marks)
    }

    pub fn new(source: &Source) -> Self {
        Self {
            profile: Profile::new(PROVENANCE, source.catalogue.clone()),
            labels: Interner::default(),
            tracks: Interner::default(),
            backends: HashMap::default(),
            process_names: HashMap::default(),
            is_uncategorised: false,
            kernels: Vec::new(),
            tiles: Tiles::default(),
            unreadable: 0,
        }
    }

    fn track(&mut self, event: &Event) -> Id<Track> {
        self.tracks.intern(&(event.process.to_vec(), event.thread.to_vec()))
    }

    fn add_metadata(&mut self, event: &Event) {
        let name =
            event.args().find(|(key, _)| key == b"name").map(|(_, name)| text(name)).unwrap_or_default();
        let has = |word| name.split(|c: char| !c.is_alphanumeric()).any(|found| found == word);
        match event.name {
            b"start_time" => self.is_uncategorised = true,
            b"process_name" if name.contains("DEVICE<") => {
                self.process_names.insert(event.process.to_vec(), name.into_owned());
            }
            b"thread_name" if has("L0") || has("CL") => {
                let track = self.track(event);
                self.backends.insert(track, if has("L0") { Backend::LevelZero } else { Backend::OpenCl });
            }
            _ => {}
        }
    }

    fn add_command(&mut self, event: &Event) -> Result<()> {
        NAME_BYTES.check(event.name.len())?;
        let (name, track) = (text(event.name), self.track(event));
        let (tile, label) = label::split_tile(name.trim_end_matches(" (Executed)"));
        if let Some(backend) = Backend::of_command(label) {
            self.backends.entry(track).or_insert(backend);
            return Ok(());
        }
        if event.category.is_empty() && (is_api_call(label) || WAITS.iter().any(|wait| label.ends_with(wait)))
        {
            return Ok(());
        }
        let Some(duration_ns) = microseconds_as_ns(event.duration).filter(|&ns| ns >= 0 && !label.is_empty())
        else {
            self.unreadable += 1;
            return Ok(());
        };
        let (label, start_ns) = (self.labels.intern(label), microseconds_as_ns(event.start));
        let id = tile.and_then(|_| event.args().find(|(key, _)| key == b"id")).map(|(_, id)| id.to_vec());
        let kernels = &mut self.kernels;
        let whole = |part: &KernelEvent| joined((part.start_ns?, part.duration_ns), (start_ns?, duration_ns));
        let key = (label, id.unwrap_or_default());
        let earlier = self.tiles.earlier_part(key, tile, kernels.len(), |at| whole(&kernels[at]).is_some());
        match earlier.and_then(|at| Some((at, whole(&kernels[at])?))) {
            Some((at, (start, duration))) => {
                (kernels[at].start_ns, kernels[at].duration_ns) = (Some(start), duration)
            }
            None => kernels.push(KernelEvent { label, track, start_ns, duration_ns }),
        }
        Ok(())
    }

    /// From `RANK 1 DEVICE<host>[name] 0:29:0.0`.
    fn gpu(&self, process: &[u8], index: usize) -> Gpu {
        let title = self.process_names.get(process).map_or("", String::as_str);
        let name = title.split_once('[').and_then(|(_, rest)| Some(rest.rsplit_once(']')?.0));
        let catalogue = &self.profile.catalogue;
        let product = name.and_then(|name| catalogue.product(name));
        // No count of Xe-cores: a process may stand for a whole card or for one of its tiles.
        Gpu {
            rank: title.strip_prefix("RANK ").and_then(|rest| rest.split(' ').next()?.parse().ok()),
            name: name.map(str::to_owned),
            architecture: product.and_then(|product| catalogue.architecture(&product.arch).ok()).cloned(),
            ..unnamed_gpu(Some(index as u32))
        }
    }
}

impl Dialect for Trace {
    fn event(&mut self, bytes: &[u8]) -> Result<()> {
        let event = Event::parse(bytes, |category| category != b"cpu_op");
        match (event.phase, event.category) {
            (b"M", _) => self.add_metadata(&event),
            (b"X", b"gpu_op") => self.add_command(&event)?,
            (b"X", b"") if self.is_uncategorised => self.add_command(&event)?,
            _ => {}
        }
        LAUNCHES.check(self.kernels.len().max(self.tracks.len()))
    }

    fn property(&mut self, _: &[u8], _: &[u8]) {}

    fn is_trace(&self) -> bool {
        self.tracks.len() > 0
    }

    fn finish(mut self) -> Result<Profile> {
        let mut gpus: HashMap<&[u8], Id<Gpu>> = HashMap::default();
        for kernel in &self.kernels {
            let process = self.tracks[kernel.track].0.as_slice();
            if !gpus.contains_key(process) {
                DEVICES.check(gpus.len() + 1)?;
                let gpu = self.gpu(process, gpus.len());
                gpus.insert(process, self.profile.add_gpu(gpu));
            }
            let (name, shape) =
                label::parse(&self.labels[kernel.label], self.backends.get(&kernel.track).copied());
            let kernel_id = self.profile.kernels.intern(name);
            let gpu = gpus[process];
            let unfinished = self.profile.new_launch(kernel_id, gpu, shape);
            self.profile.launches.push(Launch {
                start_ns: kernel.start_ns,
                duration_ns: Some(kernel.duration_ns),
                ..unfinished
            })?;
        }
        let events = counted(self.unreadable, "kernel event", "kernel events");
        let message = format!("Skipped {events} with a damaged name or duration.");
        self.profile.warnings.add(WarningCode::Damaged, message, self.unreadable);
        warn_if_empty(&mut self.profile);
        Ok(self.profile)
    }
}
