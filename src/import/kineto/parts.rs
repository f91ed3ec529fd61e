//! What one thread has read of a PyTorch trace, and how it is added to all that came before it.

use serde::{Deserialize, Serialize};

use super::merged::{Label, Ranks};
use super::{KernelEvent, LaunchCall, Trace, TransferEvent, paddle};
use crate::device::{Catalogue, Vendor};
use crate::import::host::HostEvents;
use crate::import::reader::{Detail, Joiner, Reader};
use crate::import::trace_json::{RawTexts, Seam, TraceReader};
use crate::limits::LAUNCHES;
use crate::profile::Profile;
use crate::{Error, Result};

/// Reads one of the parts that [`plan_parts`](crate::import::Importer::plan_parts) names, and packs it for
/// [`join_part`](crate::import::Importer::join_part). `None` means that the part has to be fed as it is.
pub fn read_part(bytes: &[u8], detail: Detail) -> Option<Vec<u8>> {
    let mut trace = Trace::new(Catalogue::builtin(), detail);
    let seam = Seam::read(bytes, &mut trace)?;
    rmp_serde::to_vec(&(seam, Events::of(trace)?)).ok()
}

pub(super) struct PartsReader(pub TraceReader<Trace>);

impl Reader for PartsReader {
    fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.feed(bytes)
    }

    fn finish(self: Box<Self>) -> Result<Profile> {
        Box::new(self.0).finish()
    }

    fn preview(&mut self) -> Option<Profile> {
        self.0.ended_dialect()?.preview()
    }

    fn joiner(&mut self) -> Option<&mut dyn Joiner> {
        Some(self)
    }
}

impl Joiner for PartsReader {
    fn join(&mut self, packed: &[u8]) -> Result<usize> {
        let (seam, events): (Seam, Events) = rmp_serde::from_slice(packed).map_err(not_packed)?;
        self.0.join(&seam, |trace| events.append_to(trace))
    }
}

fn not_packed<E>(_: E) -> Error {
    Error::invalid("packed", "other bytes", "what read_part returned")
}

/// The fields of a `Trace` that events add to.
#[derive(Serialize, Deserialize)]
struct Events {
    vendor: Option<Vendor>,
    is_paddle: bool,
    ranks: Ranks,
    id_scopes: Vec<(Label, u64)>,
    xpu_launches: Vec<(u64, usize)>,
    names: RawTexts,
    /// As JSON. A shape leaves out its empty fields, so it needs their names, which the packed form lacks.
    shapes: String,
    kernels: Vec<KernelEvent>,
    transfers: Vec<TransferEvent>,
    calls: Vec<(u64, LaunchCall)>,
    host: Option<HostEvents>,
    has_operators: bool,
    events: u64,
    unreadable_kernels: u64,
}

impl Events {
    /// `None` for kernels with counters, which are too rare in large traces to be worth joining.
    fn of(trace: Trace) -> Option<Self> {
        // Every field is named, so that a new one cannot be forgotten here.
        let Trace {
            profile,
            machine,
            ranks,
            id_scopes,
            xpu_counters,
            names,
            tails: _,
            shape_of_tail: _,
            shapes,
            kernels,
            transfers,
            calls,
            host,
            has_operators,
            events,
            ranges,
            unreadable_kernels,
            is_cut_off: _,
        } = trace;
        let events = Self {
            vendor: machine.vendor,
            is_paddle: profile.provenance == paddle::PROVENANCE,
            ranks,
            id_scopes: id_scopes.into_iter().collect(),
            xpu_launches: xpu_counters.into_launches()?,
            shapes: serde_json::to_string(&shapes).ok()?,
            names,
            kernels,
            transfers,
            calls,
            host,
            has_operators,
            events,
            unreadable_kernels,
        };
        (ranges == 0).then_some(events)
    }

    fn append_to(self, trace: &mut Trace) -> Result<()> {
        trace.machine.vendor = match self.vendor {
            // Events only suggest NVIDIA, where they prove the others.
            None | Some(Vendor::Nvidia) => trace.machine.vendor.or(self.vendor),
            proven => proven,
        };
        if self.is_paddle {
            trace.profile.provenance = paddle::PROVENANCE;
        }
        trace.has_operators |= self.has_operators;
        trace.events += self.events;
        trace.unreadable_kernels += self.unreadable_kernels;

        let shapes = serde_json::from_slice(self.shapes.as_bytes()).map_err(not_packed)?;
        let label = trace.ranks.absorb(self.ranks)?;
        let (name, shape) = (trace.names.absorb(self.names), trace.shapes.absorb(shapes));
        let collective =
            trace.host.as_mut().zip(self.host).map(|(host, later)| host.append(later)).transpose()?;
        let device = |(index, of_rank): super::Device| (index, of_rank.map(&label));
        trace.id_scopes.extend(self.id_scopes.into_iter().map(|(of_rank, scope)| (label(of_rank), scope)));

        LAUNCHES.check(trace.kernels.len() + self.kernels.len())?;
        LAUNCHES.check(trace.transfers.len() + self.transfers.len())?;
        LAUNCHES.check(trace.calls.len() + self.calls.len())?;
        for (kernel_id, launch) in self.xpu_launches {
            trace.xpu_counters.note_launch(kernel_id, trace.kernels.len() + launch);
        }
        for kernel in self.kernels {
            trace.push_kernel(KernelEvent {
                name: name(kernel.name),
                shape: shape(kernel.shape),
                device: device(kernel.device),
                collective: kernel.collective.zip(collective.as_ref()).map(|(id, ours)| ours(id)),
                ..kernel
            });
        }
        for transfer in self.transfers {
            trace.transfers.push(TransferEvent { device: device(transfer.device), ..transfer });
        }
        for (correlation, call) in self.calls {
            trace.calls.push((correlation, LaunchCall { shape: call.shape.map(&shape), ..call }));
        }
        Ok(())
    }
}
