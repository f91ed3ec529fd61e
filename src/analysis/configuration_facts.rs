use super::IndexedProfile;
use super::kind::{Kind, is_persistent, kind};
use super::occupancy::{calculator, result_of};
use super::signals::{Signals, Stall, signals};
use super::statistics::Statistics;
use crate::device::{Terminology, Vendor};
use crate::occupancy::{Calculator, Cliff, CliffKind, Occupancy, OccupancyConfig};
use crate::profile::Shape;

/// From this load on, a unit is as busy as it gets.
pub(crate) const NEAR_PEAK: f64 = 0.8;
/// With every unit below this, the kernel mostly waits.
pub(crate) const UNDERUSED: f64 = 0.6;
/// Starting and draining any kernel takes a good part of this, whatever its sizes.
const BRIEF_NS: f64 = 10e3;
/// Above this, other kernels fill what one leaves empty.
const OVERLAPPING: f64 = 1.25;

/// All that is known of one configuration, in terms that every vendor shares. Rules and comparisons read nothing else.
pub(crate) struct ConfigurationFacts<'a> {
    pub id: usize,
    pub shape: &'a Shape,
    pub name: &'a str,
    /// The launch whose counters are read, and how long it took while they were counted.
    pub launch: Option<usize>,
    pub counted_ns: Option<f64>,
    /// Of all launches of the configuration.
    pub statistics: Statistics,
    pub kind: Kind,
    pub vendor: Option<Vendor>,
    pub calculator: Option<Calculator>,
    /// May be an upper bound, which `exact_occupancy` never is.
    pub occupancy: Option<Occupancy>,
    pub signals: Signals,
    pub is_persistent: bool,
    pub runs_alone: bool,
    config: Option<OccupancyConfig>,
    units: Option<u32>,
}

impl<'a> ConfigurationFacts<'a> {
    /// With the counters of `launch`, or else of the median launch.
    pub fn of(profile: &'a IndexedProfile, id: usize, launch: Option<usize>) -> Self {
        let (configuration, distribution) = (profile.configuration(id), profile.distribution(id));
        let (gpu, calculator) = (profile.model_of(configuration), calculator(profile, configuration));

        let launch = launch.or(distribution.median_launch);
        let activity =
            profile.activities().iter().find(|activity| activity.device == configuration.model.index());
        Self {
            id,
            shape: &configuration.shape,
            name: &profile.kernels[configuration.kernel].name,
            launch,
            counted_ns: launch.and_then(|index| profile.counted_ns(index)),
            config: configuration.shape.occupancy_config(gpu),
            statistics: profile.groups.totals.by_configuration[id],
            kind: kind(profile, configuration),
            vendor: calculator.as_ref().map(Calculator::vendor).or(gpu.vendor),
            occupancy: calculator.as_ref().map(result_of),
            calculator,
            signals: launch.map(|index| signals(profile, index)).unwrap_or_default(),
            is_persistent: is_persistent(profile, configuration),
            runs_alone: activity.is_none_or(|activity| activity.concurrency < OVERLAPPING),
            units: gpu.units,
        }
    }

    /// The smallest cut in a resource that makes room for another block.
    pub fn nearest_gain(&self, terms: &Terminology) -> Option<Cliff> {
        self.calculator.as_ref()?.advice(terms).cliffs.into_iter().find(|cliff| cliff.kind == CliffKind::Gain)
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
        let shape = self.shape;
        let corrected =
            self.config.as_ref().map(|it| (it.registers_per_thread.known(), it.accum_registers.known()));
        let (vector, accum) = corrected.unwrap_or((shape.registers, shape.accum_registers));
        Some(vector?.saturating_add(accum.unwrap_or(0)))
    }

    pub fn spilled_bytes(&self) -> Option<u32> {
        const REGISTER_BYTES: u32 = 4;
        let (shape, compiled) = (self.shape, self.shape.compiled.unwrap_or_default());
        let registers = compiled.spilled_vgprs.map(|count| count.saturating_mul(REGISTER_BYTES));
        compiled.spill_store_bytes.or(registers).or(shape.spill_bytes).or(shape.scratch_bytes)
    }

    /// Blocks in the grid, and the multiprocessors that they can go to.
    pub fn blocks_and_units(&self) -> Option<(u64, u32)> {
        let fit = self.occupancy.as_ref().and_then(|occupancy| occupancy.grid);
        fit.map(|fit| (fit.blocks, fit.units))
            .or(self.shape.grid_size().zip(self.units.filter(|&units| units > 0)))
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

    /// With its share of a warp's time.
    pub fn main_stall(&self) -> Option<(Stall, f64)> {
        self.signals.stalls.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The most time that issuing more often could save; `None` where issue slots are not short.
    pub fn headroom(&self) -> Option<f64> {
        let issue = self.signals.issue.filter(|&issue| issue < UNDERUSED)?;
        Some((1.0 - issue).min(1.0 - self.signals.busiest()?).max(0.0))
    }
}
