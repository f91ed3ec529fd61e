//! The one model that every format is read into.

mod activity;
mod borrowing;
mod compiler_log;
mod gpu;
mod interner;
mod kernel;
mod launches;
mod metrics;
mod occupancy_record;
mod part;
mod registers;
mod saved;
mod setup;
mod signature;
mod static_estimate;
mod transfer;
mod warning;

use std::sync::Arc;

pub use activity::{Activity, Gaps};
pub use borrowing::{Attachment, Borrowed};
pub use gpu::DeviceOrigin;
pub(crate) use gpu::{Gpu, Specifications};
pub(crate) use interner::{Id, Interner};
pub(crate) use kernel::{Kernel, Kernels};
pub use launches::Aggregate;
pub(crate) use launches::{Launch, Launches};
pub(crate) use metrics::Metrics;
pub use metrics::{CounterQuality, MetricValue};
pub use occupancy_record::OccupancyRecord;
use part::Part;
pub(crate) use registers::RegisterCount;
pub(crate) use saved::Saved;
pub use setup::Compiled;
pub(crate) use setup::{Setup, Shape, SharedMemory};
pub(crate) use signature::Signature;
pub use static_estimate::{Remark, StaticEstimate};
pub(crate) use transfer::{Transfer, TransferKind};
pub(crate) use warning::Warnings;
pub use warning::{Warning, WarningCode};

use crate::device::{Catalogue, Vendor};
use crate::{Error, ErrorCode, Result};

/// The kernels of one run and their launches. `import::Importer` makes one; `analysis::Analysis` reads it.
#[derive(Clone, Debug)]
pub struct Profile {
    pub(crate) format: &'static str,
    pub(crate) catalogue: Arc<Catalogue>,
    /// Only those that ran kernels.
    pub(crate) gpus: Vec<Gpu>,
    pub(crate) kernels: Kernels,
    pub(crate) setups: Interner<Setup>,
    pub(crate) operators: Interner<String>,
    pub(crate) launches: Launches,
    /// `None` where the format has none, so that they would pass for idle time.
    pub(crate) transfers: Option<Vec<Transfer>>,
    pub(crate) metrics: Metrics,
    /// By launch; may end early.
    pub(crate) counter_qualities: Vec<Option<CounterQuality>>,
    /// By launch, the slice of the host's timeline; empty without a host.
    pub(crate) slice_ids: Vec<Option<u32>>,
    /// By launch; empty until a profile is attached.
    pub(crate) borrowed: Vec<Option<Borrowed>>,
    pub(crate) occupancy_records: Vec<OccupancyRecord>,
    pub(crate) saved: Option<Saved>,
    /// Of the only kernel.
    pub(crate) static_estimate: Option<StaticEstimate>,
    pub(crate) part: Part,
    pub(crate) warnings: Warnings,
}

impl Profile {
    pub(crate) fn new(format: &'static str, catalogue: Arc<Catalogue>) -> Self {
        Self {
            format,
            catalogue,
            gpus: Vec::new(),
            kernels: Kernels::default(),
            setups: Interner::default(),
            operators: Interner::default(),
            launches: Launches::default(),
            transfers: None,
            metrics: Metrics::default(),
            counter_qualities: Vec::new(),
            slice_ids: Vec::new(),
            borrowed: Vec::new(),
            occupancy_records: Vec::new(),
            saved: None,
            static_estimate: None,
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

    pub(crate) fn setup_of(&self, launch: usize) -> &Setup {
        &self.setups[self.launches.setups[launch]]
    }

    pub(crate) fn gpu_of(&self, setup: &Setup) -> &Gpu {
        &self.gpus[setup.gpu.index()]
    }

    pub(crate) fn vendor(&self) -> Option<Vendor> {
        self.gpus.iter().find_map(|gpu| gpu.vendor)
    }

    /// The tool that recorded it, whichever of its formats this is.
    pub(crate) fn tool(&self) -> &str {
        match self.saved.as_ref().map_or(self.format, |saved| &saved.format) {
            "rocpd-sqlite" => "rocprofv3",
            format => format.split('-').next().unwrap_or(format),
        }
    }

    /// Whether the profiler ran kernels one at a time to count, so that the gaps between them are its own.
    pub(crate) fn is_serialised(&self) -> bool {
        let has_own_counters = self.metrics.launches() > 0 && self.borrowed.is_empty();
        let tool = self.tool();
        tool == "ncu" || (has_own_counters && (tool.starts_with("rocprof") || tool == "unitrace"))
    }

    /// Adds the launches of another file, such as another rank's, after ours.
    pub(crate) fn append(&mut self, other: Profile) -> Result<()> {
        self.append_some(other, |_| true)
    }

    pub(crate) fn append_some(&mut self, other: Profile, is_wanted: impl Fn(usize) -> bool) -> Result<()> {
        let operators: Vec<_> = other.operators.iter().map(|name| self.operators.intern(name)).collect();
        // A setup without launches, as in a compiler's log, is kept.
        let mut is_needed = vec![other.launches.len() == 0; other.setups.len()];
        let wanted: Vec<_> = (0..other.launches.len()).filter(|&index| is_wanted(index)).collect();
        wanted.iter().for_each(|&index| is_needed[other.launches.setups[index].index()] = true);
        let mut setups = Vec::new();
        for (setup, is_needed) in other.setups.iter().zip(is_needed) {
            setups.push(is_needed.then(|| {
                let kernel = self.kernels.intern(&other.kernels[setup.kernel].raw_name);
                let gpu = self.add_gpu(other.gpu_of(setup).clone());
                self.setups.intern(&Setup { kernel, gpu, ..setup.clone() })
            }));
        }
        let mut records = other.occupancy_records.into_iter().peekable();
        for index in wanted {
            let launch = other.launches.get(index);
            let Some(setup) = setups[launch.setup.index()] else { continue };
            let operator = launch.operator.map(|id| operators[id.index()]);
            let added = self.launches.push(Launch { setup, operator, ..launch })?;
            for (id, value) in other.metrics.of(index) {
                self.metrics.set(added, id, &value);
            }
            if let Some(&quality) = other.counter_qualities.get(index) {
                self.counter_qualities.resize(added, None);
                self.counter_qualities.push(quality);
            }
            while let Some(record) = records.next_if(|record| record.launch <= index) {
                self.occupancy_records
                    .extend((record.launch == index).then_some(OccupancyRecord { launch: added, ..record }));
            }
        }
        self.take_transfers(other.transfers, &other.gpus);
        self.warnings.append(other.warnings);
        Ok(())
    }

    /// A GPU whose transfers we have already keeps ours, as the other file would only repeat them.
    fn take_transfers(&mut self, theirs: Option<Vec<Transfer>>, their_gpus: &[Gpu]) {
        let Some(theirs) = theirs else { return };
        let ours = self.transfers.get_or_insert_default();
        let open_place = |gpu: &Gpu| {
            let id = Id::new(self.gpus.iter().position(|known| known == gpu)?);
            ours.iter().all(|transfer| transfer.gpu != id).then_some(id)
        };
        let places: Vec<_> = their_gpus.iter().map(open_place).collect();
        ours.extend(
            theirs.into_iter().filter_map(|it| Some(Transfer { gpu: places[it.gpu.index()]?, ..it })),
        );
    }

    /// Changes the setup of each launch. Setups that no launch has any more are gone.
    pub(crate) fn revise_setups(&mut self, mut revise: impl FnMut(usize, &mut Setup)) {
        if self.launches.len() == 0 {
            return;
        }
        let old = std::mem::take(&mut self.setups);
        for (launch, id) in self.launches.setups.iter_mut().enumerate() {
            let mut setup = old[*id].clone();
            revise(launch, &mut setup);
            *id = self.setups.intern(&setup);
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
        if open.is_empty() && has_gpus {
            let message = format!("The profile names its own GPU, so {name:?} was not used.");
            self.warnings.add(WarningCode::DeviceIgnored, message, 1);
        }
        open.iter_mut().for_each(|gpu| gpu.choose(architecture, product));
        Ok(())
    }
}
