use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;

use super::limits::Capacity;
use super::resources::{Resources, warp_sizes};
use super::{
    Axis, Cliff, CompilerLimits, Curve, Limiter, Limits, MissingInput, OccupancyConfig, amd, intel, nvidia,
};
use crate::device::{Architecture, Catalogue, Hardware, Terminology, Vendor};
use crate::text::grouped;
use crate::{Error, Failure};

/// What is resident on one multiprocessor (SM, CU, WGP or Xe-core) when the grid is large enough.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Occupancy {
    /// The architecture that the figures are for.
    pub arch: String,
    /// The blocks that are resident at once.
    pub active_blocks: u32,
    /// The warps of those blocks.
    pub active_warps: u32,
    /// The multiprocessor's warp slots.
    pub max_warps: u32,
    /// The active warps as a percentage of the warp slots.
    pub occupancy_pct: f64,
    /// The blocks that each resource alone would allow.
    pub limits: Limits,
    /// Every resource tied for the lowest limit.
    pub limiters: Vec<Limiter>,
    /// Why the kernel cannot launch.
    pub impossible: Option<String>,
    /// AMD: the figure that the compiler prints.
    pub waves_per_simd: Option<u32>,
    /// AMD: what each resource contributes to the compiler's figure.
    pub waves_per_simd_limits: Option<CompilerLimits>,
    /// Needs a grid size and the device's number of units.
    pub grid: Option<GridFit>,
    /// Needs a cluster size, and the device's number of units or a recorded count.
    pub clusters: Option<ClusterFit>,
    /// The true occupancy may be lower, because the inputs in `missing` are unknown.
    pub is_upper_bound: bool,
    /// The unknown inputs that could lower the result.
    pub missing: Vec<MissingInput>,
    /// Caveats about the architecture or the inputs.
    pub notes: Vec<String>,
}

/// How a grid fills a device.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct GridFit {
    /// The blocks in the grid.
    pub blocks: u64,
    /// The multiprocessors that the figures count: WGPs where those hold the work-groups.
    pub units: u32,
    /// How many times the grid fills the whole device.
    pub waves: f64,
    /// The occupancy that this grid can reach, as a mean over all multiprocessors.
    pub reachable_occupancy_pct: f64,
}

/// How many clusters of blocks the whole device holds at once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ClusterFit {
    /// The clusters that are resident at once.
    pub active_clusters: u32,
    /// It is unless it was recorded: a cluster must fit within one GPC, and their sizes differ from chip to chip.
    pub is_upper_bound: bool,
}

/// What to change, and what it would bring.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Advice {
    /// The largest size with the most resident threads; 0 if none can launch.
    pub best_block_size: u32,
    /// The resident blocks at that size.
    pub best_active_blocks: u32,
    /// The most dynamic shared memory that leaves room for 1 block, for 2, and so on.
    pub available_dynamic_shared_memory_bytes: Vec<u32>,
    /// Empty for an upper bound, where any step could be false.
    pub cliffs: Vec<Cliff>,
    /// Occupancy as each input varies and the others stay.
    pub curves: Vec<Curve>,
    /// Whether an input is unknown, so that the true figures may be lower.
    pub is_upper_bound: bool,
}

/// One checked kernel on one architecture.
#[derive(Clone, Debug)]
pub struct Calculator {
    pub(super) architecture: Arc<Architecture>,
    pub(super) kernel: Resources,
    pub(super) missing: Vec<MissingInput>,
    grid_size: Option<u64>,
    units: Option<u32>,
    recorded_clusters: Option<u32>,
}

impl Calculator {
    /// Finds the config's architecture or device in `catalogue`, and checks the config against it.
    pub fn new(catalogue: &Catalogue, config: &OccupancyConfig) -> Result<Self, Error> {
        Ok(Self::checked(catalogue, config)?)
    }

    /// As `new`, but a failure names the input at fault in a field of its own.
    pub(crate) fn checked(catalogue: &Catalogue, config: &OccupancyConfig) -> Result<Self, Failure> {
        let device = config.device.as_deref().map(|name| catalogue.resolve(name)).transpose()?;
        let stated = config.arch.as_deref().map(|name| catalogue.architecture(name)).transpose()?;
        let architecture = match (stated, device) {
            (Some(stated), Some((found, _))) if stated != found => {
                return Err(Failure::invalid(
                    "arch",
                    &stated.name,
                    format!("{}, as the device has", found.name),
                ));
            }
            (Some(architecture), _) | (None, Some((architecture, _))) => architecture,
            (None, None) => {
                return Err(Failure::invalid(
                    "arch",
                    "nothing",
                    "a name such as sm_90, gfx942 or xe-hpc, or a device",
                ));
            }
        };
        let mut calculator = Self::on(architecture.clone(), config)?;
        calculator.units =
            calculator.units.or(device.and_then(|(_, product)| Some(product?.units_per_device())));
        Ok(calculator)
    }

    /// For a caller that has the architecture at hand; the config's own names are not read.
    pub(crate) fn on(architecture: Arc<Architecture>, config: &OccupancyConfig) -> Result<Self, Failure> {
        let (units, recorded_clusters) = (config.units, config.active_clusters);
        let counts = [
            ("gridSize", config.grid_size),
            ("units", units.map(u64::from)),
            ("activeClusters", recorded_clusters.map(u64::from)),
        ];
        for (field, count) in counts {
            if count == Some(0) {
                return Err(Failure::invalid(field, 0, "a whole number from 1"));
            }
        }
        let (kernel, missing) = Resources::check(config, &architecture)?;
        let mut calculator =
            Self { architecture, kernel, missing, grid_size: config.grid_size, units, recorded_clusters };
        if calculator.is_warp_size_open() {
            calculator.kernel = calculator.at_best_warp_size(kernel);
        }
        Ok(calculator)
    }

    pub(crate) fn warp_size(&self) -> Option<u32> {
        (!self.is_warp_size_open()).then_some(self.kernel.warp_size)
    }

    pub(super) fn is_warp_size_open(&self) -> bool {
        self.missing.contains(&MissingInput::WarpSize)
    }

    pub(super) fn at_best_warp_size(&self, kernel: Resources) -> Resources {
        let candidates = warp_sizes(&self.architecture.hardware).into_iter();
        let candidates = candidates.map(|warp_size| Resources { warp_size, ..kernel });
        candidates.max_by_key(|kernel| self.active_warps(kernel)).unwrap_or(kernel)
    }

    /// The maker of the GPU.
    pub fn vendor(&self) -> Vendor {
        self.architecture.vendor()
    }

    /// The given words, with the right one for the unit that this calculator counts in.
    pub fn terms<'a>(&self, terms: &'a Terminology) -> Cow<'a, Terminology> {
        if self.counts_wgps() { Cow::Owned(terms.per_wgp()) } else { Cow::Borrowed(terms) }
    }

    /// The limits alone, with no allocation: the call for sweeps.
    pub fn limits(&self) -> Limits {
        self.limits_of(&self.kernel)
    }

    /// What is resident on one multiprocessor, and what stops more. Any text in the result uses `terms`.
    pub fn occupancy(&self, terms: &Terminology) -> Occupancy {
        let limits = self.limits();
        let active_blocks = limits.active_blocks();
        let limiters = limits.limiters();
        let compiler = match &self.architecture.hardware {
            Hardware::Amd(hardware) => amd::compiler_limits(&amd::unit(hardware, &self.kernel), &self.kernel),
            _ => None,
        };
        Occupancy {
            arch: self.architecture.name.clone(),
            active_blocks,
            active_warps: active_blocks * self.kernel.warps_per_block(),
            max_warps: self.max_warps(),
            occupancy_pct: self.occupancy_pct(&self.kernel),
            impossible: (active_blocks == 0).then(|| self.why_impossible(&limiters, &self.terms(terms))),
            limits,
            limiters,
            waves_per_simd: compiler.map(|limits| limits.waves_per_simd()),
            waves_per_simd_limits: compiler,
            grid: self.grid_fit(active_blocks),
            clusters: self.cluster_fit(active_blocks),
            is_upper_bound: !self.missing.is_empty(),
            missing: self.missing.clone(),
            notes: self.architecture.note.iter().cloned().chain(self.register_note()).collect(),
        }
    }

    /// What would change the occupancy. Any text in the result uses `terms`.
    pub fn advice(&self, terms: &Terminology) -> Advice {
        // The driver picks its pool to suit the other resources, so holding it fixed would hide the real fix.
        let free = self.with(Resources { configured_pool_bytes: None, ..self.kernel });
        let terms = self.terms(terms);
        let (best_block_size, best_active_blocks) = free.best_block_size();
        Advice {
            best_block_size,
            best_active_blocks,
            available_dynamic_shared_memory_bytes: free.available_dynamic_bytes(),
            cliffs: if self.missing.is_empty() { free.cliffs(&terms) } else { Vec::new() },
            curves: free.axes().map(|axis| free.curve(axis, &terms)).collect(),
            is_upper_bound: !self.missing.is_empty(),
        }
    }

    pub(super) fn with(&self, kernel: Resources) -> Self {
        Self { kernel, ..self.clone() }
    }

    #[inline(always)]
    pub(super) fn limits_of(&self, kernel: &Resources) -> Limits {
        match &self.architecture.hardware {
            Hardware::Nvidia(sm) => nvidia::limits(sm, kernel),
            Hardware::Amd(hardware) => amd::limits(&amd::unit(hardware, kernel), kernel),
            Hardware::Intel(core) => intel::limits(core, kernel),
        }
    }

    pub(super) fn capacity(&self) -> Capacity {
        match &self.architecture.hardware {
            Hardware::Nvidia(sm) => nvidia::capacity(sm),
            Hardware::Amd(hardware) => amd::capacity(hardware),
            Hardware::Intel(core) => intel::capacity(core),
        }
    }

    pub(super) fn max_warps(&self) -> u32 {
        match &self.architecture.hardware {
            Hardware::Nvidia(sm) => sm.max_warps,
            Hardware::Amd(hardware) => amd::wave_slots(&amd::unit(hardware, &self.kernel)),
            Hardware::Intel(core) => intel::thread_slots(core),
        }
    }

    pub(super) fn active_blocks(&self, kernel: &Resources) -> u32 {
        self.limits_of(kernel).active_blocks()
    }

    fn active_warps(&self, kernel: &Resources) -> u32 {
        self.active_blocks(kernel) * kernel.warps_per_block()
    }

    pub(super) fn occupancy_pct(&self, kernel: &Resources) -> f64 {
        100.0 * f64::from(self.active_warps(kernel)) / f64::from(self.max_warps())
    }

    fn counts_wgps(&self) -> bool {
        self.architecture.has_wgp() && !self.kernel.cu_mode
    }

    fn register_note(&self) -> Option<String> {
        let is_past = self.vendor() == Vendor::Nvidia && self.kernel.registers == nvidia::MAX_REGISTERS + 1;
        is_past.then(|| "No kernel can have more than 255 registers.".into())
    }

    fn cluster_fit(&self, active_blocks: u32) -> Option<ClusterFit> {
        let size = Some(self.kernel.cluster_size).filter(|&size| size > 1)?;
        let bound = self.units.map(|units| units.saturating_mul(active_blocks) / size);
        let active_clusters = self.recorded_clusters.or(bound)?;
        Some(ClusterFit { active_clusters, is_upper_bound: self.recorded_clusters.is_none() })
    }

    fn grid_fit(&self, active_blocks: u32) -> Option<GridFit> {
        let blocks = self.grid_size.filter(|_| active_blocks > 0)?;
        let units = self.units?.div_ceil(if self.counts_wgps() { 2 } else { 1 });
        let slots = f64::from(units) * f64::from(active_blocks);
        let in_clusters =
            |fit: ClusterFit| f64::from(fit.active_clusters) * f64::from(self.kernel.cluster_size);
        let resident = self.cluster_fit(active_blocks).map_or(slots, in_clusters);
        let waves = (resident > 0.0).then(|| blocks as f64 / resident)?;
        let reachable_occupancy_pct =
            self.occupancy_pct(&self.kernel) * (resident.min(blocks as f64) / slots).min(1.0);
        Some(GridFit { blocks, units, waves, reachable_occupancy_pct })
    }

    fn best_block_size(&self) -> (u32, u32) {
        self.block_sizes()
            .map(|size| (size, self.active_blocks(&Axis::BlockSize.set(self.kernel, size))))
            .filter(|&(_, blocks)| blocks > 0)
            .max_by_key(|&(size, blocks)| size * blocks)
            .unwrap_or_default()
    }

    fn available_dynamic_bytes(&self) -> Vec<u32> {
        let fixed = Resources { dynamic_bytes: 0, ..self.kernel };
        let available = |blocks| match &self.architecture.hardware {
            Hardware::Nvidia(sm) => nvidia::available_dynamic_bytes(sm, &fixed, blocks),
            _ => {
                self.most_allowing(Axis::SharedMemory, blocks).unwrap_or(0).saturating_sub(fixed.static_bytes)
            }
        };
        (1..=self.active_blocks(&fixed)).map(available).collect()
    }

    fn why_impossible(&self, limiters: &[Limiter], terms: &Terminology) -> String {
        let (kernel, most, arch) = (&self.kernel, self.capacity(), &self.architecture.name);
        let size = grouped(kernel.block_size);
        let reason = |limiter: &Limiter| match limiter {
            Limiter::Warps if kernel.block_size > most.block_size => {
                format!(
                    "A {{block}} has {size} {{thread.plural}}; {arch} allows {}.",
                    grouped(most.block_size)
                )
            }
            Limiter::SharedMemory => format!(
                "A {{block}} needs {} bytes of {{sharedMem}}; {arch} allows {}.",
                grouped(kernel.shared_bytes()),
                grouped(most.shared_bytes)
            ),
            Limiter::Registers if kernel.registers > most.registers => format!(
                "A {{thread}} uses {} {{register.plural}}; {arch} allows {}.",
                kernel.registers, most.registers
            ),
            Limiter::Registers => format!(
                "A {{block}} of {size} {{thread.plural}} with {} {{register.plural}}{} each does not fit in the register file of one {{sm}}.",
                kernel.registers,
                if kernel.accum_registers > 0 {
                    format!(" and {} AGPRs", kernel.accum_registers)
                } else {
                    String::new()
                },
            ),
            other => format!(
                "One {{sm}} has too few {} for a {{block}} of {size} {{thread.plural}}.",
                other.label(terms)
            ),
        };
        terms.render(&limiters.iter().map(reason).collect::<Vec<_>>().join(" "))
    }
}
