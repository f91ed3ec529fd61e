//! The value of one row in one column, as a number to sort by and as text to read.

use super::Column;
use crate::analysis::comparison::change::{KernelDifference, Status};
use crate::analysis::groups::{Subject, Totals};
use crate::analysis::occupancy::{at_best_block_size, occupancy, recorded_instead, result_of};
use crate::analysis::statistics::Statistics;
use crate::analysis::tallies::{mean_of_configuration, mean_of_launches, pooled_gpus};
use crate::analysis::verdict::verdict;
use crate::device::Terminology;
use crate::present::Context;
use crate::present::comparison::status_text;
use crate::present::compiled::{spills_text, target_label};
use crate::present::gpu::{model_name, place};
use crate::profile::{Id, Shape, WeightedMean};
use crate::text::{bytes, duration, exact_percent, grouped, percent, signed, sizes, trimmed};

pub(super) struct Node<'a> {
    pub context: Context<'a>,
    pub totals: &'a Totals,
    pub subject: Subject,
    pub group: usize,
    /// Costliest first; never empty.
    pub configurations: Vec<usize>,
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
            // It stands beside this run's total, so it is scaled to as many steps.
            Column::Baseline => {
                let [base, new] = self.change()?.time.totals_ns;
                Some(
                    base?
                        * self
                            .statistics
                            .total()
                            .zip(new.filter(|&ns| ns > 0.0))
                            .map_or(1.0, |(all, part)| all / part),
                )
            }
            // By the time gained or lost, whichever it is.
            Column::Change => self.change()?.time.delta_ns.map(f64::abs),
            Column::ComputeThroughput | Column::MemoryThroughput => self.mean_metric(column.role()?),
            // None of a build's targets is the costliest, so its worst one counts.
            Column::Occupancy if self.context.profile.is_compiled_only() => {
                self.values(column).reduce(f64::min)
            }
            _ if self.context.profile.is_compiled_only() => self.values(column).reduce(f64::max),
            _ => self.values(column).next(),
        }
    }

    pub fn text(&self, column: Column, terms: &Terminology) -> Option<String> {
        let is_one_launch = matches!(self.subject, Subject::Launch(_)) && self.statistics.count == 1;
        match column {
            Column::Name => Some(self.name()),
            Column::Target => Some(self.target()),
            Column::Stack => self.stack(),
            Column::Spills => self.spills(),
            Column::Operator => self.operator(),
            Column::Count | Column::Mean if is_one_launch => None,
            Column::Share | Column::ComputeThroughput | Column::MemoryThroughput => {
                self.number(column).map(percent)
            }
            Column::Change => self.change().map(change_text),
            Column::Total | Column::Mean | Column::Baseline => self.number(column).map(duration),
            Column::Count => (self.statistics.count > 0).then(|| grouped(self.statistics.count)),
            Column::Spread => {
                self.number(column).map(|pct| format!("±{}%", trimmed(pct, usize::from(pct < 10.0))))
            }
            Column::Grid => self.sizes(|shape| shape.grid),
            Column::Block => self.sizes(|shape| shape.block),
            Column::Registers => self.registers(),
            Column::SharedMemory => self.shared_memory(),
            Column::Occupancy => self.occupancy(),
            Column::Limiter => self.limiter(terms),
        }
    }

    /// Only a whole kernel, over the whole run, is compared with the baseline.
    pub fn change(&self) -> Option<&KernelDifference> {
        let profile = self.context.profile;
        let is_whole =
            matches!(self.subject, Subject::Kernel(_)) && std::ptr::eq(self.totals, &*profile.groups.totals);
        self.context.baseline.filter(|_| is_whole)?.difference_of(profile, self.group)
    }

    fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.configurations.iter().map(|&id| &self.context.profile.configuration(id).shape)
    }

    /// The known values of the row's configurations, that of the costliest first.
    fn values(&self, column: Column) -> impl Iterator<Item = f64> {
        let profile = self.context.profile;
        self.configurations.iter().zip(self.shapes()).filter_map(move |(&id, shape)| match column {
            Column::Grid => shape.grid_size().map(|blocks| blocks as f64),
            Column::Block => shape.block_size().map(f64::from),
            Column::Spills => Some(shape.compiled?.spills()?.0.into()),
            Column::Stack => shape.compiled?.stack_bytes.map(f64::from),
            Column::Registers => shape.registers.map(f64::from),
            Column::SharedMemory => shape.shared_memory.at_least().map(f64::from),
            Column::Occupancy => recorded_instead(profile, id).map(|(pct, _)| pct).or_else(|| {
                let at_best = || Some(result_of(&at_best_block_size(profile, profile.configuration(id))?.1));
                Some(occupancy(profile, profile.configuration(id)).or_else(at_best)?.occupancy_pct)
            }),
            _ => None,
        })
    }

    /// `32`, or `32–64` where configurations differ. A unit that both ends share is written once.
    fn range(&self, column: Column, text: impl Fn(f64) -> String) -> Option<String> {
        let values: Vec<f64> = self.values(column).collect();
        let low = text(values.iter().copied().reduce(f64::min)?);
        let high = text(values.iter().copied().reduce(f64::max)?);
        let unit = high.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | ','));
        Some(if low == high { low } else { format!("{}–{high}", low.strip_suffix(unit).unwrap_or(&low)) })
    }

    fn sizes(&self, axes: impl Fn(&Shape) -> Option<[u32; 3]>) -> Option<String> {
        let distinct: foldhash::HashSet<_> = self.shapes().filter_map(axes).collect();
        Some(if distinct.len() > 1 {
            format!("{} sizes", distinct.len())
        } else {
            sizes(*distinct.iter().next()?)
        })
    }

    /// Those of the configuration that spills most. That none does is said only if it is known of all.
    fn spills(&self) -> Option<String> {
        let all: Vec<_> = self.shapes().filter_map(|shape| Some(shape.compiled?.spills())).collect();
        let most = all.iter().flatten().copied().max_by_key(|&(count, _)| count)?;
        let is_alike = all.iter().all(|&spills| spills == Some(most));
        match most.0 {
            0 if all.contains(&None) => None,
            1.. if !is_alike => Some(format!("≤ {}", spills_text(most))),
            _ => Some(spills_text(most)),
        }
    }

    fn registers(&self) -> Option<String> {
        let text = self.range(Column::Registers, |count| trimmed(count, 0))?;
        let agprs = match self.configurations[..] {
            [_] => self.shapes().find(|shape| shape.target.is_some()).and_then(|shape| shape.accum_registers),
            _ => None,
        };
        Some(agprs.filter(|&count| count > 0).map_or(text.clone(), |count| format!("{text} + {count} AGPRs")))
    }

    fn stack(&self) -> Option<String> {
        let text = self.range(Column::Stack, |count| bytes(count as u32))?;
        let is_open = |shape: &Shape| shape.compiled.is_some_and(|it| it.has_dynamic_stack);
        Some(if self.shapes().any(is_open) { format!("≥ {text}") } else { text })
    }

    fn limiter(&self, terms: &Terminology) -> Option<String> {
        let label = |&id: &usize| verdict(self.context.profile, id).label(terms);
        let first = label(&self.configurations[0]);
        let differs = self.context.profile.is_compiled_only()
            && self.configurations[1..].iter().any(|id| label(id) != first);
        if differs { Some("varies".into()) } else { first }
    }

    fn target(&self) -> String {
        let profile = self.context.profile;
        let configurations = self.configurations.iter().map(|&id| profile.configuration(id));
        let models: foldhash::HashSet<_> = configurations.map(|configuration| configuration.model).collect();
        match (self.configurations.as_slice(), models.len()) {
            (&[id], _) => target_label(profile, profile.configuration(id)),
            (all, count) if all.len() == count => format!("{count} targets"),
            (all, _) => format!("{} variants", all.len()),
        }
    }

    fn shared_memory(&self) -> Option<String> {
        let text = self.range(Column::SharedMemory, |count| bytes(count as u32))?;
        let is_static_zero =
            self.context.profile.is_compiled_only() && self.number(Column::SharedMemory) == Some(0.0);
        if self.shapes().all(|shape| shape.shared_memory.total().is_some()) {
            return Some(text);
        }
        // "At least 0" would say nothing of a launch, but of a build it says that there is no static part.
        (is_static_zero || self.values(Column::SharedMemory).any(|count| count > 0.0))
            .then(|| format!("≥ {text}"))
    }

    fn occupancy(&self) -> Option<String> {
        let profile = self.context.profile;
        let is_bound = |&id: &usize| {
            let configuration = profile.configuration(id);
            recorded_instead(profile, id).is_none()
                && occupancy(profile, configuration)
                    .map_or(configuration.shape.compiled.is_some(), |it| it.is_upper_bound)
        };
        let text = self.range(Column::Occupancy, percent)?;
        Some(if self.configurations.iter().any(is_bound) { format!("≤ {text}") } else { text })
    }

    fn name(&self) -> String {
        let (profile, groups) = (self.context.profile, &self.context.profile.groups);
        let siblings = &groups.all[self.group].configurations;
        let (name, gpu) = match self.subject {
            Subject::Kernel(id) => return groups.all[id].short_name.whole(),
            // The column of targets tells them apart.
            Subject::Configuration(_) if profile.is_compiled_only() => {
                return groups.all[self.group].short_name.whole();
            }
            Subject::Configuration(id) => {
                let has_models = profile.gpus.iter().any(|gpu| !gpu.is_same_model(&profile.gpus[0]));
                let number = siblings.partition_point(|&sibling| sibling <= id);
                (
                    format!("Configuration {number}"),
                    has_models.then(|| model_name(profile.model_of(profile.configuration(id)))),
                )
            }
            Subject::Launch(index) => {
                let start = groups
                    .start_ns(profile, index)
                    .map(|ns| format!(" at {} ms", trimmed((ns - self.context.zero_ns) / 1e6, 3)));
                let is_pooled = pooled_gpus(profile, self.configurations[0]).is_some();
                let gpu = (profile.gpus.len() > 1 && !is_pooled).then(|| place(profile.gpu_of(index)));
                (format!("Launch #{index}{}", start.unwrap_or_default()), gpu)
            }
        };
        gpu.map_or(name.clone(), |gpu| format!("{name} · {gpu}"))
    }

    fn operator(&self) -> Option<String> {
        let (first, others) = self.operators.split_first()?;
        let name = &self.context.profile.operators[*first];
        Some(if others.is_empty() { name.clone() } else { format!("{name} and {} more", others.len()) })
    }

    fn mean_metric(&self, role: &str) -> Option<f64> {
        let Context { profile, registry, .. } = self.context;
        if let Subject::Launch(index) = self.subject {
            return mean_of_launches(profile, registry, role, [index]).value();
        }
        let mut mean = WeightedMean::default();
        self.configurations
            .iter()
            .for_each(|&id| mean.merge(mean_of_configuration(profile, registry, role, self.totals, id)));
        mean.value()
    }
}

fn change_text(KernelDifference { time, kernels, .. }: &KernelDifference) -> String {
    match time.status {
        Status::Unchanged | Status::Untimed | Status::New => status_text(time.status).into(),
        Status::Uncertain => "too noisy".into(),
        _ => {
            let change = time.delta_pct().map_or("–".into(), |pct| signed(pct, exact_percent));
            if kernels[1].len() > 1 { format!("{change} pooled") } else { change }
        }
    }
}
