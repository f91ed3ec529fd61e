use std::borrow::Cow;

use crate::analysis::Analysis;
use crate::analysis::kind::Kind;
use crate::analysis::signals::Signals;
use crate::analysis::statistics::Statistics;
use crate::device::{Terminology, Vendor};
use crate::occupancy::{Calculator, Occupancy, OccupancyConfig};
use crate::profile::{Id, Setup};

/// From this load on, a unit is as busy as it gets.
pub(super) const NEAR_PEAK: f64 = 0.8;
/// With every unit below this, the kernel mostly waits.
pub(super) const UNDERUSED: f64 = 0.6;
/// Starting and draining any kernel takes a good part of this, whatever its sizes.
const BRIEF_NS: f64 = 10e3;
/// Above this, other kernels fill what one leaves empty.
const OVERLAPPING: f64 = 1.25;

/// All that a rule may know of one launch configuration.
pub(in crate::analysis) struct Case<'a> {
    pub setup_id: usize,
    pub setup: &'a Setup,
    pub name: &'a str,
    /// The launch whose counters are read, and how long it took while they were counted.
    pub launch: Option<usize>,
    pub counted_ns: Option<f64>,
    pub statistics: Statistics,
    pub kind: Kind,
    pub vendor: Option<Vendor>,
    pub calculator: Option<Calculator>,
    /// May be an upper bound, which `exact_occupancy` never is.
    pub occupancy: Option<Occupancy>,
    pub signals: Signals,
    pub terms: Cow<'a, Terminology>,
    pub is_persistent: bool,
    pub runs_alone: bool,
    config: Option<OccupancyConfig>,
    units: Option<u32>,
}

impl<'a> Case<'a> {
    pub fn new(
        analysis: &'a Analysis,
        setup_id: usize,
        launch: Option<usize>,
        terms: &'a Terminology,
    ) -> Self {
        let setup = &analysis.profile.setups[Id::new(setup_id)];
        let (gpu, calculator) = (analysis.profile.gpu_of(setup), analysis.calculator(setup));
        let activity = analysis.activities().iter().find(|activity| activity.device == setup.gpu.index());
        Self {
            setup_id,
            setup,
            name: &analysis.profile.kernels[setup.kernel].name,
            launch,
            counted_ns: launch.and_then(|index| {
                let borrowed = analysis.borrowed(index).and_then(|borrowed| borrowed.duration_ns);
                borrowed.or(analysis.profile.launches.durations_ns[index].map(|ns| ns as f64))
            }),
            config: setup.shape.occupancy_config(gpu),
            statistics: analysis.groups.totals.by_setup[setup_id],
            kind: analysis.kind(setup),
            vendor: calculator.as_ref().map(Calculator::vendor).or(gpu.vendor),
            occupancy: analysis.occupancy(setup),
            calculator,
            signals: analysis.signals(launch),
            terms: analysis.terms_for(setup, terms),
            is_persistent: analysis.is_persistent(setup),
            runs_alone: activity.is_none_or(|activity| activity.concurrency < OVERLAPPING),
            units: gpu.units,
        }
    }

    pub fn exact_occupancy(&self) -> Option<&Occupancy> {
        self.occupancy.as_ref().filter(|occupancy| !occupancy.is_upper_bound && occupancy.active_blocks > 0)
    }

    /// The tool's own where it recorded one, from 0 to 1.
    pub fn theoretical_occupancy(&self) -> Option<f64> {
        self.signals.theoretical_occupancy.or(self.exact_occupancy().map(|it| it.occupancy_pct / 100.0))
    }

    /// As corrected for occupancy, with AMD's accumulators.
    pub fn registers(&self) -> Option<u32> {
        let shape = &self.setup.shape;
        let corrected =
            self.config.as_ref().map(|it| (it.registers_per_thread.known(), it.accum_registers.known()));
        let (vector, accum) = corrected.unwrap_or((shape.registers, shape.accum_registers));
        Some(vector?.saturating_add(accum.unwrap_or(0)))
    }

    pub fn spilled_bytes(&self) -> Option<u32> {
        const REGISTER_BYTES: u32 = 4;
        let (shape, compiled) = (&self.setup.shape, self.setup.shape.compiled.unwrap_or_default());
        let registers = compiled.spilled_vgprs.map(|count| count.saturating_mul(REGISTER_BYTES));
        compiled.spill_store_bytes.or(registers).or(shape.spill_bytes).or(shape.scratch_bytes)
    }

    /// Blocks in the grid, and the multiprocessors that they can go to.
    pub fn blocks_and_units(&self) -> Option<(u64, u32)> {
        let fit = self.occupancy.as_ref().and_then(|occupancy| occupancy.grid);
        fit.map(|fit| (fit.blocks, fit.units)).or(self
            .setup
            .shape
            .grid_size()
            .zip(self.units.filter(|&units| units > 0)))
    }

    /// How many times the grid fills the GPU.
    pub fn waves(&self) -> Option<f64> {
        Some(self.exact_occupancy()?.grid?.waves)
    }

    pub fn is_brief(&self) -> bool {
        self.statistics.mean().is_some_and(|ns| ns < BRIEF_NS)
    }

    pub fn is_near_peak(&self) -> bool {
        self.signals.compute >= Some(NEAR_PEAK) || self.signals.memory >= Some(NEAR_PEAK)
    }

    /// A sentence to follow the evidence of a flaw that only shows in waiting.
    pub fn peak_caveat(&self) -> &'static str {
        if self.is_near_peak() {
            " The kernel is near a peak already, so this matters less than what loads that unit."
        } else {
            ""
        }
    }

    /// A tuned kernel is judged by what it achieves, not by how.
    pub fn is_doing_well_by_design(&self) -> bool {
        self.kind == Kind::Tuned && self.signals.busiest().is_none_or(|load| load >= UNDERUSED)
    }

    /// The most time that issuing more often could save; `None` where issue slots are not short.
    pub fn headroom(&self) -> Option<f64> {
        let issue = self.signals.issue.filter(|&issue| issue < UNDERUSED)?;
        Some((1.0 - issue).min(1.0 - self.signals.busiest()?).max(0.0))
    }

    /// The section with NVIDIA's figures, or the one with those derived for other vendors.
    pub fn section(&self, nvidia: &'static str, derived: &'static str) -> &'static str {
        if matches!(self.vendor, Some(Vendor::Amd | Vendor::Intel)) { derived } else { nvidia }
    }
}
