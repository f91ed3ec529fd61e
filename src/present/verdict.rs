//! What holds a configuration's occupancy down, in a few words and in a sentence.

use crate::analysis::verdict::Verdict;
use crate::device::Terminology;
use crate::text::{counted, grouped, listed, percent};

impl Verdict {
    pub(super) fn label(&self, terms: &Terminology) -> Option<String> {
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
    pub(super) fn clause(&self, terms: &Terminology) -> String {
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
                "its {} of {} is too small to fill {} {}, and reaches {} occupancy{}",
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
                "it is limited by {} to an occupancy of at most {}, which may be lower, as the profile lacks its {}",
                listed(occupancy.limiters.iter().map(|limiter| limiter.label(terms)), "and"),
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
