//! ONNX Runtime's profile: a bare list of trace events in whole microseconds, whose arguments are all strings.

use super::commands::Command;
use super::nvidia::axes;
use super::reader::{Format, Source};
use super::trace_json::{self, Dialect, Event, TraceReader, microseconds_as_ns, text, unsigned};
use super::unread::RECORDING_WITH_NSYS;
use crate::device::Vendor;
use crate::limits::{LAUNCHES, NAME_BYTES};
use crate::profile::{
    Execution, Gpu, Id, Launch, Profile, Provenance, Shape, Transfer, TransferKind, WarningCode,
};
use crate::text::counted;
use crate::{Error, ErrorCode, Result};

pub(super) const FORMAT: Format =
    Format::bytes(recognises, |source| Box::new(TraceReader::new(source, Trace::new(source))))
        .written_by("ONNX Runtime");

const SIZE_KEYS: [&[u8]; 6] = [b"grid_x", b"grid_y", b"grid_z", b"block_x", b"block_y", b"block_z"];
/// Rounding to whole microseconds changes a shorter duration by a tenth or more.
const SHORT_NS: i64 = 10_000;

fn recognises(head: &[u8]) -> bool {
    let has = |marks: &[&str]| trace_json::has_mark(head, marks);
    head.trim_ascii_start().starts_with(b"[")
        && has(&["\"Session\"", "\"Node\"", "\"Kernel\""])
        && has(&["\"session_initialization\"", "\"model_loading_", "\"op_name\""])
}

struct Trace {
    profile: Profile,
    vendor: Option<Vendor>,
    events: u64,
    unreadable_kernels: u64,
}

impl Trace {
    fn new(source: &Source) -> Self {
        let provenance = Provenance::new("onnxruntime", "onnxruntime", Execution::Normal);
        Self {
            profile: Profile::new(provenance, source.catalogue.clone()),
            vendor: None,
            events: 0,
            unreadable_kernels: 0,
        }
    }

    fn note_provider(&mut self, node: &Event) {
        self.vendor = self.vendor.or_else(|| match node.args().find(|(key, _)| key == b"provider")?.1 {
            b"CUDAExecutionProvider" | b"TensorrtExecutionProvider" => Some(Vendor::Nvidia),
            b"ROCMExecutionProvider" | b"MIGraphXExecutionProvider" => Some(Vendor::Amd),
            _ => None,
        });
    }

    fn add_kernel(&mut self, event: &Event) -> Result<()> {
        NAME_BYTES.check(event.name.len())?;
        let (mut fields, mut sizes, mut stream, mut operator) = (event.args(), [None; 6], None, None);
        let mut has_no_grid = false;
        for (key, value) in &mut fields {
            match (key, SIZE_KEYS.iter().position(|known| *known == key)) {
                (_, Some(axis)) => {
                    (sizes[axis], has_no_grid) = (unsigned(value), has_no_grid || value == b"-1")
                }
                (b"stream", _) => stream = unsigned(value),
                (b"op_name", _) if (1..=NAME_BYTES.most).contains(&value.len()) => {
                    operator = Some(text(value))
                }
                _ => {}
            }
        }
        let times = microseconds_as_ns(event.start).zip(microseconds_as_ns(event.duration));
        let Some((start_ns, duration_ns)) =
            times.filter(|&(_, ns)| ns >= 0 && !event.name.is_empty() && fields.is_closed())
        else {
            self.unreadable_kernels += 1;
            return Ok(());
        };
        // The file does not tell GPUs apart.
        let (profile, gpu) = (&mut self.profile, Id::new(0));
        let [gx, gy, gz, bx, by, bz] = sizes;
        match Command::named(event.name).filter(|_| gx.is_none()).or(has_no_grid.then_some(Command::Transfer))
        {
            Some(Command::Marker) => Ok(()),
            Some(Command::Transfer) => {
                profile.transfers.push(Transfer::new(gpu, TransferKind::Direct, start_ns, duration_ns));
                LAUNCHES.check(profile.transfers.len())
            }
            None => {
                let shape = Shape { grid: axes([gx, gy, gz]), block: axes([bx, by, bz]), ..Shape::default() };
                let kernel = profile.kernels.intern(&text(event.name));
                let launch = Launch {
                    start_ns: Some(start_ns),
                    duration_ns: Some(duration_ns),
                    stream,
                    operator: operator.map(|name| profile.operators.intern(name.as_ref())),
                    ..profile.new_launch(kernel, gpu, shape)
                };
                profile.launches.push(launch).map(drop)
            }
        }
    }
}

impl Dialect for Trace {
    fn event(&mut self, bytes: &[u8]) -> Result<()> {
        let event = Event::parse(bytes, |category| matches!(category, b"Node" | b"Kernel"));
        self.events += 1;
        match event.category {
            b"Node" => self.note_provider(&event),
            b"Kernel" => self.add_kernel(&event)?,
            _ => {}
        }
        Ok(())
    }

    fn property(&mut self, _key: &[u8], _value: &[u8]) {}

    fn is_trace(&self) -> bool {
        self.events > 0
    }

    fn finish(self) -> Result<Profile> {
        let mut profile = self.profile;
        if profile.launches.len() == 0 {
            let message = format!(
                "This ONNX Runtime profile has no GPU kernels. Only builds with --enable_cuda_profiling record them, \
                 and the times of its operators are the host's. {RECORDING_WITH_NSYS}"
            );
            return Err(Error::new(ErrorCode::NotAProfile, message));
        }
        profile.add_gpu(Gpu { vendor: self.vendor, ..Gpu::default() });
        profile.provenance.has_copies = true;
        let skipped = counted(self.unreadable_kernels, "kernel event", "kernel events");
        let message = format!("Skipped {skipped} with a damaged name, duration or arguments.");
        profile.warnings.add(WarningCode::Damaged, message, self.unreadable_kernels);
        let short =
            profile.launches.durations_ns.iter().flatten().filter(|&&ns| ns < SHORT_NS).count() as u64;
        let message = format!(
            "ONNX Runtime writes whole microseconds, so the time of {} under 10 µs is rough.",
            counted(short, "launch", "launches")
        );
        profile.warnings.add(WarningCode::Rounded, message, short);
        Ok(profile)
    }
}
