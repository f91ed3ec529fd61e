//! The one model that every format is read into.

mod activity;
mod adoption;
mod arrivals;
mod borrowing;
mod category;
mod code;
mod collective;
mod compiled;
mod compiled_resources;
mod configuration;
mod foreign;
mod gpu;
mod host;
mod interner;
mod joining;
mod kernel;
mod launches;
mod ledger;
mod memory;
mod metrics;
mod part;
mod provenance;
mod registers;
mod run_summary;
mod signature;
mod source_text;
mod sparse;
mod stored;
mod workload;

mod transfer;
mod warning;

use std::sync::Arc;

pub use activity::{Activity, Gaps};
pub(crate) use adoption::Adopter;
pub(crate) use arrivals::{Arrival, GpuArrivals, IdleBefore};
pub use borrowing::{Attachment, Borrowed};
pub use category::Category;
pub(crate) use category::is_communication;
pub(crate) use code::{
    Access, Code, Figures, Inspections, Instruction, Listing, ListingCaveat, Measured, Place, RecordedAdvice,
    SourceFile, is_toolkit_path, normal_path,
};
pub(crate) use collective::Collective;
pub use collective::CollectiveKind;
pub use compiled::Compiled;
pub(crate) use compiled::{SpillUnit, Target};
pub(crate) use configuration::{Configuration, Shape, SharedMemory};
pub(crate) use foreign::Foreign;
pub use foreign::{OccupancyRecord, Remark, StaticEstimate};
pub use gpu::GpuOrigin;
/// The first release's name for [`GpuOrigin`].
pub use gpu::GpuOrigin as DeviceOrigin;
pub(crate) use gpu::{Gpu, Specifications};
pub use host::Phase;
pub(crate) use host::{
    Call, FrameKind, Host, Origin, Path, SHORT_GAP_NS, Sample, Step, Thread, Wait, WaitKind,
};
pub(crate) use interner::{Id, Interner};
pub(crate) use kernel::{Kernel, Kernels};
pub use launches::Aggregate;
pub(crate) use launches::{Launch, Launches};
pub use ledger::IdleCause;
pub(crate) use ledger::{
    ChainEntry, ChainKind, CollectiveEntry, Delay, Evidence, GpuWaiting, IdleEntry, Ledger, MemoryPeak,
    StepEntry, Stretch, TimeSplit, Waiting, WorkEntry, WorkloadEntry,
};
pub(crate) use memory::{MemoryEvent, MemoryTrack};
pub(crate) use metrics::Metrics;
pub use metrics::{CounterQuality, MetricValue};
use part::Part;
pub(crate) use provenance::{Execution, HostRecorder, Provenance};
pub(crate) use registers::{RegisterCorrection, RegisterCount};
pub(crate) use run_summary::{Digest, RunSummary, Tally, UsualLaunches, WeightedMean};
pub(crate) use signature::Signature;
pub(crate) use source_text::{TextOrigin, file_name};
pub(crate) use sparse::Sparse;
pub(crate) use stored::{STORED_VERSION, StoredGpu, StoredProfile};
pub(crate) use workload::Workload;

pub(crate) use transfer::{Transfer, TransferKind};
pub(crate) use warning::Warnings;
pub use warning::{Warning, WarningCode};

use crate::device::{Catalogue, Vendor};
use crate::{Error, ErrorCode, Result};

/// The kernels of one run and their launches. `import::Importer` makes one; `engine::Session` answers questions about it.
#[derive(Clone, Debug)]
pub struct Profile {
    pub(crate) provenance: Provenance,
    pub(crate) catalogue: Arc<Catalogue>,
    /// Only those that ran kernels.
    pub(crate) gpus: Vec<Gpu>,
    pub(crate) kernels: Kernels,
    pub(crate) configurations: Interner<Configuration>,
    pub(crate) operators: Interner<String>,
    pub(crate) launches: Launches,
    pub(crate) transfers: Vec<Transfer>,
    pub(crate) metrics: Metrics,
    pub(crate) inspections: Inspections,
    pub(crate) host: Host,
    /// Set where the launches are totals from a saved report.
    pub(crate) summary: Option<RunSummary>,
    pub(crate) foreign: Foreign,
    pub(crate) part: Part,
    pub(crate) warnings: Warnings,
}

impl Profile {
    pub(crate) fn new(provenance: Provenance, catalogue: Arc<Catalogue>) -> Self {
        Self {
            provenance,
            catalogue,
            gpus: Vec::new(),
            kernels: Kernels::default(),
            configurations: Interner::default(),
            operators: Interner::default(),
            launches: Launches::default(),
            transfers: Vec::new(),
            metrics: Metrics::default(),
            inspections: Inspections::default(),
            host: Host::default(),
            summary: None,
            foreign: Foreign::default(),
            part: Part::default(),
            warnings: Warnings::default(),
        }
    }

    pub(crate) fn add_gpu(&mut self, gpu: Gpu) -> Id<Gpu> {
        let known = self.gpus.iter().position(|other| *other == gpu);
        Id::new(known.unwrap_or_else(|| {
            self.gpus.push(gpu);
            self.gpus.len() - 1
        }))
    }

    pub(crate) fn configuration_of(&self, launch: usize) -> &Configuration {
        &self.configurations[self.launches.configurations[launch]]
    }

    /// The GPU that ran a launch.
    pub(crate) fn gpu_of(&self, launch: usize) -> &Gpu {
        &self.gpus[self.launches.gpus[launch].index()]
    }

    /// A GPU of the model that a configuration is for. Its rank and number say nothing about the configuration.
    pub(crate) fn model_of(&self, configuration: &Configuration) -> &Gpu {
        &self.gpus[configuration.model.index()]
    }

    pub(crate) fn vendor(&self) -> Option<Vendor> {
        self.gpus.iter().find_map(|gpu| gpu.vendor)
    }

    /// PyTorch does not write kernels in order of time, so a file that is cut off or damaged may lack any of them.
    pub(crate) fn may_lack_kernels(&self) -> bool {
        self.warnings.has_damage()
    }

    /// How many of the job's ranks are open and how many it has, if any are missing.
    pub(crate) fn missing_ranks(&self) -> Option<(u32, u32)> {
        let open = self.gpus.iter().filter_map(|gpu| gpu.rank).collect::<foldhash::HashSet<_>>().len() as u32;
        Some((open, self.provenance.world_size?)).filter(|&(open, size)| open > 0 && open < size)
    }

    /// A launch of which nothing else is known yet, for an importer to complete and push.
    pub(crate) fn new_launch(&mut self, kernel: Id<Kernel>, gpu: Id<Gpu>, shape: Shape) -> Launch {
        // A file may describe its GPUs last, so each is its own model until `share_configurations`.
        Launch::of(self.configurations.intern(&Configuration { kernel, model: gpu, shape }), gpu)
    }

    /// Also records that the source has copies, even if this run made none.
    pub(crate) fn set_transfers(&mut self, transfers: Vec<Transfer>) {
        (self.transfers, self.provenance.has_copies) = (transfers, true);
    }

    /// Whether the profiler ran kernels one at a time, so that the gaps between them are its own.
    pub(crate) fn is_serialised(&self) -> bool {
        match self.provenance.execution {
            Execution::Serialised => true,
            Execution::SerialisedToCount => (0..self.metrics.launches()).any(|launch| {
                let is_borrowed =
                    self.launches.borrowed.get(launch).is_some_and(|borrowed| borrowed.counters);
                !is_borrowed && self.metrics.of(launch).next().is_some()
            }),
            Execution::Normal | Execution::CompiledOnly | Execution::NotCompiled => false,
        }
    }

    pub(crate) fn first_of_model(&self, gpu: Id<Gpu>) -> Id<Gpu> {
        let wanted = &self.gpus[gpu.index()];
        self.gpus.iter().position(|other| other.is_same_model(wanted)).map_or(gpu, Id::new)
    }

    /// Makes all GPUs of one model share their configurations. Call it whenever what is known of a GPU has changed.
    pub(crate) fn share_configurations(&mut self) {
        let models: Vec<_> = (0..self.gpus.len()).map(|gpu| self.first_of_model(Id::new(gpu))).collect();
        let model_of = |launch: usize| models[self.launches.gpus[launch].index()];
        if (0..self.launches.len()).any(|launch| self.configuration_of(launch).model != model_of(launch)) {
            let wanted: Vec<_> = (0..self.launches.len()).map(model_of).collect();
            self.revise_configurations(|launch, configuration| configuration.model = wanted[launch]);
        }
    }

    /// Changes the configuration of each launch. Configurations that no launch has any more are gone.
    pub(crate) fn revise_configurations(&mut self, mut revise: impl FnMut(usize, &mut Configuration)) {
        if self.launches.len() == 0 {
            return;
        }
        let old = std::mem::take(&mut self.configurations);
        for (launch, id) in self.launches.configurations.iter_mut().enumerate() {
            let mut configuration = old[*id].clone();
            revise(launch, &mut configuration);
            *id = self.configurations.intern(&configuration);
        }
    }

    /// Says which GPU ran the kernels. What the profile itself records of its GPUs stays.
    pub fn set_device(&mut self, name: &str) -> Result<()> {
        let (architecture, product) = self.catalogue.resolve(name)?;
        let has_gpus = !self.gpus.is_empty();
        let mut open: Vec<_> = self.gpus.iter_mut().filter(|gpu| gpu.can_be_chosen()).collect();
        if let Some(recorded) = open.iter().filter_map(|gpu| gpu.vendor).find(|&v| v != architecture.vendor())
        {
            let message =
                format!("device: found {name:?}, expected an {recorded} GPU, as the profile is from one");
            return Err(Error::new(ErrorCode::UnknownDevice, message));
        }
        if open.is_empty() && has_gpus && !self.part.is_for_chosen_gpu {
            let message = format!("The profile names its own GPU, so {name:?} was not used.");
            self.warnings.add(WarningCode::DeviceIgnored, message, 1);
        }
        open.iter_mut().for_each(|gpu| gpu.choose(architecture, product));
        self.share_configurations();
        Ok(())
    }
}
