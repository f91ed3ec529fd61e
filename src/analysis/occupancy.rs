//! The occupancy of a profile's configurations: ours, and the one that the vendor's tool recorded.

use super::IndexedProfile;
use crate::device::Terminology;
use crate::occupancy::{Calculator, CurvePoint, Input, Limiter, Occupancy, OccupancyConfig};
use crate::profile::{Configuration, Profile, Shape};

/// The id under which every importer files a recorded theoretical occupancy.
pub(crate) const THEORETICAL_OCCUPANCY: &str = "sm__maximum_warps_per_active_cycle_pct";

/// `None` without an architecture or a block size, and for recorded values that make no sense.
pub(crate) fn calculator(profile: &Profile, configuration: &Configuration) -> Option<Calculator> {
    let gpu = profile.model_of(configuration);
    Calculator::on(gpu.architecture.clone()?, &configuration.shape.occupancy_config(gpu)?).ok()
}

pub(crate) fn occupancy(profile: &Profile, configuration: &Configuration) -> Option<Occupancy> {
    calculator(profile, configuration).as_ref().map(result_of)
}

pub(crate) fn result_of(calculator: &Calculator) -> Occupancy {
    calculator.occupancy(Terminology::of_vendor(calculator.vendor()))
}

/// A kernel from a compiler's log has no block size, so it is shown at the best one. It is given no dynamic shared
/// memory, which only a launch can tell.
pub(crate) fn at_best_block_size(
    profile: &Profile,
    configuration: &Configuration,
) -> Option<(OccupancyConfig, Calculator)> {
    let (gpu, shape) = (profile.model_of(configuration), &configuration.shape);
    shape.compiled.filter(|_| shape.block.is_none())?;
    let at = |size: u32| {
        let mut config = Shape { block: Some([size, 1, 1]), ..shape.clone() }.occupancy_config(gpu)?;
        config.dynamic_shared_memory_bytes = Input::Absent;
        let calculator = Calculator::on(gpu.architecture.clone()?, &config).ok()?;
        Some((config, calculator))
    };
    at(at(1)?.1.best_block_size().0.max(1))
}

/// For a kernel from a compiler's log.
pub(crate) fn by_block_size(profile: &Profile, configuration: &Configuration) -> Option<Vec<CurvePoint>> {
    let calculator = at_best_block_size(profile, configuration)?.1;
    Some(calculator.advice(Terminology::of_vendor(calculator.vendor())).curves.into_iter().next()?.points)
}

/// The tool's own occupancy and limiters, where the profile lacks what we would compute them from.
pub(crate) fn recorded_instead(profile: &IndexedProfile, id: usize) -> Option<(f64, Vec<Limiter>)> {
    const LIMITS: [(Limiter, &str); 5] = [
        (Limiter::Registers, "registers"),
        (Limiter::SharedMemory, "shared_mem"),
        (Limiter::Warps, "warps"),
        (Limiter::Blocks, "blocks"),
        (Limiter::Barriers, "barriers"),
    ];
    let launch = *profile.groups.totals.launches_of_configuration[id].first()? as usize;
    let number = |id: &str| profile.metrics.number(launch, id);
    let is_needed = || occupancy(profile, profile.configuration(id)).is_none_or(|ours| ours.is_upper_bound);
    let pct = number(THEORETICAL_OCCUPANCY).filter(|_| is_needed())?;
    let limit = |(limiter, id): (Limiter, &str)| {
        let blocks = number(&format!("launch__occupancy_limit_{id}"))
            .or_else(|| number(&format!("occupancy_limit_{id}")));
        Some((limiter, blocks?))
    };
    let limits: Vec<_> = LIMITS.into_iter().filter_map(limit).filter(|_| pct < 100.0).collect();
    let lowest = limits.iter().map(|&(_, blocks)| blocks).reduce(f64::min);
    Some((
        pct,
        limits
            .into_iter()
            .filter(|&(_, blocks)| Some(blocks) == lowest)
            .map(|(limiter, _)| limiter)
            .collect(),
    ))
}
