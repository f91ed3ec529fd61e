//! What holds a configuration's occupancy down.

use super::IndexedProfile;
use super::occupancy::{at_best_block_size, occupancy, recorded_instead, result_of};
use crate::occupancy::{GridFit, Limiter, Occupancy};
use crate::profile::Category;

/// A grid that fills less of the GPU than this matters more than any limit per multiprocessor.
const SMALL_GRID_WAVES: f64 = 0.8;

pub(crate) enum Verdict {
    UnknownGpu,
    UnknownSize,
    /// Such kernels take few multiprocessors on purpose.
    Communication,
    /// By the vendor's tool, where we have no figure or only a bound.
    Recorded(f64, Vec<Limiter>),
    /// The recorded values are ones that the architecture does not accept.
    Implausible,
    /// From a compiler's log: at the best block size.
    NotLaunched(Occupancy, u32),
    Impossible(Occupancy),
    SmallGrid(Occupancy, GridFit),
    UpperBound(Occupancy),
    Full,
    Limited(Occupancy),
}

pub(crate) fn verdict(profile: &IndexedProfile, id: usize) -> Verdict {
    let configuration = profile.configuration(id);
    if let Some((config, calculator)) = at_best_block_size(profile, configuration) {
        return Verdict::NotLaunched(result_of(&calculator), config.block_size.unwrap_or(0));
    }
    if profile.kernels[configuration.kernel].category == Category::Communication {
        return Verdict::Communication;
    }
    if let Some((pct, limiters)) = recorded_instead(profile, id) {
        return Verdict::Recorded(pct, limiters);
    }
    let Some(occupancy) = occupancy(profile, configuration) else {
        return match (configuration.shape.block, &profile.model_of(configuration).architecture) {
            (None, _) if configuration.shape.compiled.is_none() => Verdict::UnknownSize,
            (_, None) => Verdict::UnknownGpu,
            _ => Verdict::Implausible,
        };
    };
    // With unknown inputs, only one block per multiprocessor is sure to fit.
    let waves = |grid: &GridFit| {
        if occupancy.is_upper_bound { grid.blocks as f64 / f64::from(grid.units) } else { grid.waves }
    };
    match occupancy.grid.filter(|grid| waves(grid) < SMALL_GRID_WAVES) {
        _ if occupancy.active_blocks == 0 => Verdict::Impossible(occupancy),
        Some(grid) => Verdict::SmallGrid(occupancy, grid),
        None if occupancy.is_upper_bound => Verdict::UpperBound(occupancy),
        None if occupancy.active_warps == occupancy.max_warps => Verdict::Full,
        None => Verdict::Limited(occupancy),
    }
}
