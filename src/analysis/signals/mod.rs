//! A launch's counters in terms that all vendors share. Rules, plots and comparisons read nothing else.

mod amd;
mod intel;
mod machine;
mod nvidia;
mod nvidia_machine;

use std::cell::RefCell;

use indexmap::IndexMap;

pub use machine::MemoryUnit;
pub(crate) use machine::{Link, Machine, Work, WorkUnit};

use super::IndexedProfile;
use super::occupancy::THEORETICAL_OCCUPANCY;
use crate::device::Vendor;
use crate::profile::{MetricValue, Profile};

/// Gives the metric of an id.
type Metric<'a> = &'a dyn Fn(&str) -> Option<f64>;

/// Shares run from 0 to 1, and what was not measured is `None` or empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Signals {
    /// Of the peak of the busiest compute unit.
    pub compute: Option<f64>,
    pub memory: Option<f64>,
    /// The vendor's counters have no memory peak, so compute has to speak alone.
    pub lacks_memory_peak: bool,
    pub busiest_level: Option<Level>,
    pub dram: Option<f64>,
    /// Of the cycles in which a scheduler could issue.
    pub issue: Option<f64>,
    pub theoretical_occupancy: Option<f64>,
    pub achieved_occupancy: Option<f64>,
    /// Of a warp's time.
    pub stalls: Vec<(Stall, f64)>,
    /// Of the global sectors fetched, those that perfect coalescing would fetch too.
    pub coalescing: Option<f64>,
    /// Of the sectors that the multiprocessors ask L2 for, at most this share is for those accesses. Bulk copies make the rest.
    pub global_share_of_l2: Option<f64>,
    pub l2_active: Option<f64>,
    pub l2_hits: Option<f64>,
    pub conflicts: Vec<Conflicts>,
    /// Active threads per instruction, and the width of a warp.
    pub lanes: Option<(f64, f64)>,
    /// Of L1's sectors, those of thread-private memory.
    pub private_traffic: Option<f64>,
    pub fp64_pipe: Option<f64>,
    pub tensor_pipe: Option<f64>,
    pub arithmetic: Vec<(Arithmetic, Rate)>,
    /// Bytes to and from device memory.
    pub traffic: Option<Rate>,
    /// Executed, counting once per warp.
    pub instructions: Option<f64>,
    pub clock_hz: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Level {
    Shared,
    L1,
    L2,
    Dram,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stall {
    GlobalMemory,
    SharedMemory,
    GlobalQueue,
    SharedQueue,
    Texture,
    Barrier,
    Fence,
    MathPipe,
    Dependency,
    Instructions,
    Constants,
    Branch,
    Drain,
    Sleep,
    /// The counter does not say on what.
    Waiting,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Accesses {
    Loads,
    Stores,
    All,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Conflicts {
    pub accesses: Accesses,
    /// Of the cycles spent on those accesses.
    pub share: f64,
    /// Of the peak of the unit that serves them.
    pub unit_load: Option<f64>,
    /// Of all cycles, those spent on these accesses.
    pub busy: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Arithmetic {
    Fp32,
    Fp64,
    /// All precisions together.
    Vector,
}

/// Per second.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rate {
    pub achieved: f64,
    pub peak: f64,
}

impl Stall {
    /// From Nsight's name for the reason, which its samples spell `no_instructions` and its counters `no_instruction`.
    pub fn of_reason(name: &str) -> Option<Self> {
        nvidia::STALLS
            .iter()
            .find(|(known, _)| name.strip_suffix('s').unwrap_or(name) == *known)
            .map(|&(_, stall)| stall)
    }
}

impl Rate {
    fn new(achieved: Option<f64>, peak: Option<f64>) -> Option<Self> {
        Some(Self { achieved: achieved?, peak: peak.filter(|&peak| peak > 0.0)? })
    }

    pub fn share(self) -> f64 {
        self.achieved / self.peak
    }
}

fn ratio(part: Option<f64>, whole: Option<f64>) -> Option<f64> {
    Some(part? / whole.filter(|&whole| whole > 0.0)?)
}

/// The level whose load is the memory throughput, which is that of the busiest.
fn level_at(memory: Option<f64>, levels: &[(Level, Option<f64>)]) -> Option<Level> {
    /// The two are counted in different passes.
    const JITTER: f64 = 0.01;
    let memory = memory?;
    levels.iter().find(|(_, load)| load.is_some_and(|load| load > memory - JITTER)).map(|it| it.0)
}

impl Signals {
    pub fn flops(&self, of: Arithmetic) -> Option<Rate> {
        self.arithmetic.iter().find(|(kind, _)| *kind == of).map(|&(_, rate)| rate)
    }

    /// The load of the busiest unit of all.
    pub fn busiest(&self) -> Option<f64> {
        Some(self.compute?.max(self.memory.or(self.lacks_memory_peak.then_some(0.0))?))
    }

    /// Of the accesses that suffer most.
    pub fn conflict_share(&self) -> Option<f64> {
        self.conflicts.iter().map(|conflicts| conflicts.share).reduce(f64::max)
    }

    /// Such a kernel gives its warps different jobs and large tiles, so few resident warps and idle lanes are no flaw.
    pub fn feeds_tensor_units(&self) -> bool {
        self.tensor_pipe >= Some(0.3)
    }

    pub fn uses_tensor_units(&self) -> bool {
        self.tensor_pipe > Some(0.01)
    }
}

pub(crate) fn signals(profile: &Profile, launch: usize) -> Signals {
    signals_through(profile, launch, &|id| profile.metrics.number(launch, id))
}

pub(crate) fn machine(profile: &IndexedProfile, launch: usize) -> Machine {
    machine_through(profile, launch, &|id| profile.metrics.number(launch, id))
}

/// The metrics that the signals and the machine of a launch are made from.
pub(crate) fn sources(profile: &IndexedProfile, launch: usize) -> IndexMap<String, MetricValue> {
    let sources = RefCell::new(IndexMap::new());
    let noting = |id: &str| {
        let value = profile.metrics.number(launch, id)?;
        sources.borrow_mut().insert(id.to_owned(), MetricValue::Number(value));
        Some(value)
    };
    signals_through(profile, launch, &noting);
    machine_through(profile, launch, &noting);
    sources.into_inner()
}

fn vendor(profile: &Profile, launch: usize) -> Vendor {
    let gpu = profile.gpu_of(launch);
    gpu.architecture
        .as_ref()
        .map(|architecture| architecture.vendor())
        .or(gpu.vendor)
        .unwrap_or(Vendor::Nvidia)
}

fn machine_through(profile: &IndexedProfile, launch: usize, metric: Metric) -> Machine {
    let measured = |id: &str| metric(id).filter(|&value| value >= 0.0);
    let nonzero: Vec<_> = profile
        .metrics
        .of(launch)
        .filter_map(|(id, value)| (value.number() > Some(0.0)).then_some(id))
        .collect();
    let seconds = profile.counted_ns(launch).map(|ns| ns / 1e9);
    match vendor(profile, launch) {
        _ if nonzero.is_empty() => Machine::default(),
        Vendor::Nvidia => nvidia_machine::machine(&measured, &nonzero, seconds),
        // A saved report has the rates, but not the duration that they were derived with.
        Vendor::Amd => amd::machine(&measured, &nonzero, seconds.filter(|_| profile.summary.is_none())),
        Vendor::Intel => Machine::default(),
    }
}

fn signals_through(profile: &Profile, launch: usize, metric: Metric) -> Signals {
    if profile.metrics.of(launch).next().is_none() {
        return Signals::default();
    }
    let measured = |id: &str| metric(id).filter(|&value| value >= 0.0);
    let signals = match vendor(profile, launch) {
        Vendor::Amd => amd::signals(&measured),
        Vendor::Intel => intel::signals(&measured),
        Vendor::Nvidia => nvidia::signals(&measured),
    };
    Signals { theoretical_occupancy: measured(THEORETICAL_OCCUPANCY).map(|pct| pct / 100.0), ..signals }
}
