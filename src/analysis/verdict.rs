//! What holds a launch configuration's occupancy down, in a few words and in a sentence.

use super::Analysis;
use super::kind::is_communication;
use super::readings::THEORETICAL_OCCUPANCY;
use crate::device::Terminology;
use crate::occupancy::{GridFit, Limiter, Occupancy};
use crate::profile::Setup;
use crate::text::{counted, grouped, listed, percent};

/// A grid that fills less of the GPU than this matters more than any limit per multiprocessor.
const SMALL_GRID_WAVES: f64 = 0.8;

pub(super) enum Verdict {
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

impl Analysis {
    /// The tool's own occupancy and limiters, where the profile lacks what we would compute them from.
    pub(super) fn recorded_instead(&self, setup: &Setup) -> Option<(f64, Vec<Limiter>)> {
        let launch =
            *self.groups.totals.launches_of_setup[self.profile.setups.find(setup)?.index()].first()? as usize;
        let number = |id: &str| self.profile.metrics.number(launch, id);
        let pct = number(THEORETICAL_OCCUPANCY)
            .filter(|_| self.occupancy(setup).is_none_or(|ours| ours.is_upper_bound))?;
        let limit = |(limiter, id): (Limiter, &str)| {
            Some((
                limiter,
                number(&format!("launch__occupancy_limit_{id}"))
                    .or_else(|| number(&format!("occupancy_limit_{id}")))?,
            ))
        };
        let ids = [
            (Limiter::Registers, "registers"),
            (Limiter::SharedMemory, "shared_mem"),
            (Limiter::Warps, "warps"),
            (Limiter::Blocks, "blocks"),
            (Limiter::Barriers, "barriers"),
        ];
        let limits: Vec<_> = ids.into_iter().filter_map(limit).filter(|_| pct < 100.0).collect();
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

    pub(super) fn verdict(&self, setup: &Setup, terms: &Terminology) -> Verdict {
        if let Some((config, calculator)) = self.at_best_block_size(setup) {
            return Verdict::NotLaunched(calculator.occupancy(terms), config.block_size.unwrap_or(0));
        }
        if is_communication(&self.profile.kernels[setup.kernel].name) {
            return Verdict::Communication;
        }
        if let Some((pct, limiters)) = self.recorded_instead(setup) {
            return Verdict::Recorded(pct, limiters);
        }
        let Some(occupancy) = self.calculator(setup).map(|calculator| calculator.occupancy(terms)) else {
            return match (setup.shape.block, &self.profile.gpu_of(setup).architecture) {
                (None, _) if setup.shape.compiled.is_none() => Verdict::UnknownSize,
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
}

impl Verdict {
    pub fn label(&self, terms: &Terminology) -> Option<String> {
        Some(match self {
            Self::UnknownGpu | Self::UnknownSize | Self::Implausible => return None,
            Self::NotLaunched(_, size) => format!("best at {size} {}", terms.thread.plural),
            Self::Recorded(_, limiters) if limiters.is_empty() => "as recorded".into(),
            Self::Recorded(_, limiters) => {
                limiters.iter().map(|limiter| limiter.label(terms)).collect::<Vec<_>>().join(", ")
            }
            Self::Communication => "communication".into(),
            Self::Impossible(_) => "cannot launch".into(),
            Self::SmallGrid(_, grid) => {
                format!("{} reaches {}", terms.grid.name, percent(grid.reachable_occupancy_pct))
            }
            Self::UpperBound(occupancy) => format!("{} unknown", occupancy.missing.first()?.label(terms)),
            Self::Full => "no limit".into(),
            Self::Limited(occupancy) => {
                occupancy.limiters.iter().map(|limiter| limiter.label(terms)).collect::<Vec<_>>().join(", ")
            }
        })
    }

    /// Goes on from "Takes 12% of all kernel time; ".
    pub fn clause(&self, terms: &Terminology) -> String {
        let Terminology { block, sm, warp, .. } = terms;
        let blocks = |count: u64| counted(count, &block.name, &block.plural);
        match self {
            Self::UnknownGpu => terms.render("choose the {gpu} to see its occupancy"),
            Self::Communication => terms.render("by its name it communicates, so its time includes waiting for other {gpu.plural}, and occupancy says little"),
            Self::Recorded(pct, limiters) => {
                let cause = (!limiters.is_empty()).then(|| listed(limiters.iter().map(|limiter| limiter.label(terms)), "and"));
                let cause = cause.map(|cause| format!(", limited by {cause}")).unwrap_or_default();
                format!("the profiler recorded an occupancy of {}{cause}", percent(*pct))
            }
            Self::UnknownSize => {
                terms.render("its {block} size was not recorded, so its occupancy is unknown")
            }
            Self::Implausible => terms
                .render("its recorded resources make no sense on this {gpu}, so its occupancy is unknown"),
            Self::NotLaunched(occupancy, size) => format!(
                "it can reach {} occupancy, with {size} {} per {} and no dynamic {}",
                percent(occupancy.occupancy_pct),
                terms.thread.plural,
                block.name,
                terms.shared_mem.name,
            ),
            Self::Impossible(occupancy) => {
                format!(
                    "it could not launch on {}, so either the {} or the record is wrong",
                    occupancy.arch, terms.gpu.name
                )
            }
            Self::SmallGrid(occupancy, grid) => format!(
                "its {} of {} is too small for {} {}, and reaches {} occupancy{}",
                terms.grid.name,
                blocks(grid.blocks),
                grouped(grid.units),
                sm.for_count(grid.units),
                percent(grid.reachable_occupancy_pct),
                if occupancy.is_upper_bound {
                    String::new()
                } else {
                    format!(" of a possible {}", percent(occupancy.occupancy_pct))
                },
            ),
            Self::UpperBound(occupancy) if occupancy.active_warps == occupancy.max_warps => format!(
                "its occupancy is unknown, as the profile lacks its {}",
                listed(occupancy.missing.iter().map(|input| input.label(terms)), "and"),
            ),
            Self::UpperBound(occupancy) => format!(
                "its occupancy is at most {}, and may be lower, as the profile lacks its {}",
                percent(occupancy.occupancy_pct),
                listed(occupancy.missing.iter().map(|input| input.label(terms)), "and"),
            ),
            Self::Full => format!("it can fill every {} slot, so occupancy is not what limits it", warp.name),
            Self::Limited(occupancy) => format!(
                "it is limited by {} to {} per {}, an occupancy of {}",
                listed(occupancy.limiters.iter().map(|limiter| limiter.label(terms)), "and"),
                blocks(occupancy.active_blocks.into()),
                sm.name,
                percent(occupancy.occupancy_pct),
            ),
        }
    }
}
