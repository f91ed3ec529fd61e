//! The value of one row in one column, as a number to sort by and as text to read.

use super::Column;
use crate::analysis::groups::Totals;
use crate::analysis::statistics::Statistics;
use crate::analysis::{Analysis, KernelChange, Status, Subject};
use crate::device::Terminology;
use crate::profile::{Id, Setup};
use crate::text::{bytes, duration, exact_percent, grouped, percent, signed, sizes, trimmed};

pub(super) struct Node<'a> {
    pub analysis: &'a Analysis,
    pub totals: &'a Totals,
    pub subject: Subject,
    pub group: usize,
    /// Costliest first; never empty.
    pub setups: Vec<usize>,
    pub statistics: Statistics,
    pub operators: &'a [Id<String>],
}

impl Node<'_> {
    /// Where configurations differ, that of the costliest.
    pub fn number(&self, column: Column) -> Option<f64> {
        match column {
            Column::Share => self.statistics.share_pct(&self.totals.whole),
            Column::Total => self.statistics.total(),
            Column::Count => Some(self.statistics.count as f64),
            Column::Mean => self.statistics.mean(),
            Column::Spread => self.statistics.spread_pct(),
            Column::Baseline => self.change()?.time.base_duration_ns,
            // By the time gained or lost, whichever it is.
            Column::Change => self.change()?.time.delta_ns.map(f64::abs),
            Column::ComputeThroughput | Column::MemoryThroughput => self.mean_metric(column.role()?),
            _ => self.setups().find_map(|setup| self.of_setup(column, setup)),
        }
    }

    pub fn text(&self, column: Column, terms: &Terminology) -> Option<String> {
        let costliest = self.setups().next()?;
        let is_one_launch = matches!(self.subject, Subject::Launch(_)) && self.statistics.count == 1;
        match column {
            Column::Name => Some(self.name()),
            Column::Spills => costliest.shape.compiled.and_then(|compiled| {
                match (compiled.spill_store_bytes, compiled.spilled_vgprs) {
                    (Some(stored), _) => Some(bytes(stored)),
                    (_, vgprs) => Some(crate::text::counted(vgprs?, "VGPR", "VGPRs")),
                }
            }),
            Column::Operator => self.operator(),
            Column::Count | Column::Mean if is_one_launch => None,
            Column::Share | Column::ComputeThroughput | Column::MemoryThroughput => {
                self.number(column).map(percent)
            }
            Column::Change => self.change().map(|KernelChange { time, new_kernels, .. }| match time.status {
                Status::Unchanged | Status::Untimed | Status::New => time.status_text.into(),
                Status::Uncertain => "too noisy".into(),
                _ => {
                    let change = time.delta_pct.map_or("–".into(), |pct| signed(pct, exact_percent));
                    if new_kernels.len() > 1 { format!("{change} pooled") } else { change }
                }
            }),
            Column::Total | Column::Mean | Column::Baseline => self.number(column).map(duration),
            Column::Count => (self.statistics.count > 0).then(|| grouped(self.statistics.count)),
            Column::Spread => {
                self.number(column).map(|pct| format!("±{}%", trimmed(pct, usize::from(pct < 10.0))))
            }
            Column::Grid => self.sizes(|setup| setup.shape.grid),
            Column::Block => self.sizes(|setup| setup.shape.block),
            Column::Registers => self.range(column, |count| trimmed(count, 0)),
            Column::SharedMemory => {
                let is_partial = self.setups().any(|setup| setup.shape.shared_memory.total().is_none());
                let is_silent = is_partial
                    && self.setups().all(|setup| self.of_setup(column, setup).unwrap_or(0.0) == 0.0);
                let text = self.range(column, |count| bytes(count as u32)).filter(|_| !is_silent)?;
                Some(if is_partial { format!("≥ {text}") } else { text })
            }
            Column::Occupancy => {
                let is_bound = self
                    .setups()
                    .filter(|setup| self.analysis.recorded_instead(setup).is_none())
                    .any(|setup| {
                        self.analysis
                            .occupancy(setup)
                            .map_or(setup.shape.compiled.is_some(), |o| o.is_upper_bound)
                    });
                self.range(column, percent).map(|text| if is_bound { format!("≤ {text}") } else { text })
            }
            Column::Limiter => self.analysis.verdict(costliest, terms).label(terms),
        }
    }

    /// Of a whole kernel, over the whole run.
    pub fn change(&self) -> Option<&KernelChange> {
        let is_whole = matches!(self.subject, Subject::Kernel(_))
            && std::ptr::eq(self.totals, &*self.analysis.groups.totals);
        self.analysis.change_of(self.group).filter(|_| is_whole)
    }

    fn setups(&self) -> impl Iterator<Item = &Setup> {
        self.setups.iter().map(|&id| &self.analysis.profile.setups[Id::new(id)])
    }

    fn of_setup(&self, column: Column, setup: &Setup) -> Option<f64> {
        match column {
            Column::Grid => setup.shape.grid_size().map(|blocks| blocks as f64),
            Column::Block => setup.shape.block_size().map(f64::from),
            Column::Spills => setup
                .shape
                .compiled
                .and_then(|each| each.spill_store_bytes.or(each.spilled_vgprs))
                .map(f64::from),
            Column::Registers => setup.shape.registers.map(f64::from),
            Column::SharedMemory => setup.shape.shared_memory.at_least().map(f64::from),
            Column::Occupancy => {
                if let Some((pct, _)) = self.analysis.recorded_instead(setup) {
                    return Some(pct);
                }
                let calculator = self
                    .analysis
                    .calculator(setup)
                    .or_else(|| Some(self.analysis.at_best_block_size(setup)?.1))?;
                Some(calculator.occupancy(Terminology::of_vendor(calculator.vendor())).occupancy_pct)
            }
            _ => None,
        }
    }

    /// `32`, or `32–64` where configurations differ; a unit that both ends share is written once.
    fn range(&self, column: Column, text: impl Fn(f64) -> String) -> Option<String> {
        let values: Vec<f64> = self.setups().filter_map(|setup| self.of_setup(column, setup)).collect();
        let low = text(values.iter().copied().reduce(f64::min)?);
        let high = text(values.iter().copied().reduce(f64::max)?);
        let unit = high.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | ','));
        Some(if low == high { low } else { format!("{}–{high}", low.strip_suffix(unit).unwrap_or(&low)) })
    }

    fn sizes(&self, axes: impl Fn(&Setup) -> Option<[u32; 3]>) -> Option<String> {
        let distinct: foldhash::HashSet<_> = self.setups().filter_map(axes).collect();
        Some(if distinct.len() > 1 {
            format!("{} sizes", distinct.len())
        } else {
            sizes(*distinct.iter().next()?)
        })
    }

    fn name(&self) -> String {
        let Analysis { profile, groups, .. } = self.analysis;
        match self.subject {
            Subject::Kernel(id) => groups.all[id].short_name.whole(),
            Subject::Configuration(id) => {
                let number = groups.all[self.group].setups.partition_point(|&setup| setup <= id);
                let place =
                    (profile.gpus.len() > 1).then(|| profile.gpu_of(&profile.setups[Id::new(id)]).place());
                format!(
                    "Configuration {number}{}",
                    place.map(|place| format!(" · {place}")).unwrap_or_default()
                )
            }
            Subject::Launch(index) => match groups.start_ns(profile, index) {
                Some(ns) => format!("Launch #{index} at {} ms", trimmed(ns / 1e6, 3)),
                None => format!("Launch #{index}"),
            },
        }
    }

    fn operator(&self) -> Option<String> {
        let (first, others) = self.operators.split_first()?;
        let name = &self.analysis.profile.operators[*first];
        Some(if others.is_empty() { name.clone() } else { format!("{name} and {} more", others.len()) })
    }

    /// Weighted by time, as a share of a peak rate is.
    fn mean_metric(&self, role: &str) -> Option<f64> {
        let Analysis { profile, registry, .. } = self.analysis;
        let launches: Vec<usize> = match self.subject {
            Subject::Launch(index) => vec![index],
            _ => self
                .setups
                .iter()
                .flat_map(|&id| &self.totals.launches_of_setup[id])
                .map(|&i| i as usize)
                .collect(),
        };
        let (mut sum, mut weights) = (0.0, 0.0);
        for launch in launches {
            if let Some(value) =
                registry.well_known_metric_ids(role).find_map(|id| profile.metrics.number(launch, id))
            {
                let weight = Statistics::of_launch(&profile.launches, launch).total().unwrap_or(1.0).max(1.0);
                (sum, weights) = (sum + value * weight, weights + weight);
            }
        }
        (weights > 0.0).then(|| sum / weights)
    }
}
