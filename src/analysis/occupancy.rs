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

/// A compiled kernel at a block size. Where its dynamic shared memory is unknown, it is given none.
pub(crate) fn at_block_size(
    profile: &Profile,
    configuration: &Configuration,
    size: u32,
) -> Option<(OccupancyConfig, Calculator)> {
    let gpu = profile.model_of(configuration);
    let shape = Shape { block: Some([size, 1, 1]), ..configuration.shape.clone() };
    let mut config = shape.occupancy_config(gpu)?;
    config.dynamic_shared_memory_bytes = shape.shared_memory.parts().1.map_or(Input::Absent, Input::Known);
    let calculator = Calculator::on(gpu.architecture.clone()?, &config).ok()?;
    Some((config, calculator))
}

/// Most compiled kernels state no block size, so they are shown at the best one that their launch bounds allow.
pub(crate) fn at_best_block_size(
    profile: &Profile,
    configuration: &Configuration,
) -> Option<(OccupancyConfig, Calculator)> {
    let points = by_block_size(profile, configuration)?.into_iter().filter(|point| point.active_blocks > 0);
    let best = points.max_by_key(|point| point.active_warps);
    at_block_size(profile, configuration, best.map_or(1, |point| point.value))
}

/// For a compiled kernel, up to its launch bound.
pub(crate) fn by_block_size(profile: &Profile, configuration: &Configuration) -> Option<Vec<CurvePoint>> {
    let most = open_bound(configuration)?;
    Some(at_block_size(profile, configuration, 1)?.1.by_block_size(most).collect())
}

/// The largest block of a compiled kernel whose block size is left to the launch.
fn open_bound(Configuration { shape, .. }: &Configuration) -> Option<u32> {
    Some(shape.compiled.filter(|_| shape.block.is_none())?.max_block_size.unwrap_or(u32::MAX))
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
