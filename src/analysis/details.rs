//! Everything that the detail pane shows for one kernel, configuration or launch.

use serde::{Deserialize, Serialize};

use super::findings::Case;
use super::launch::within;
use super::readings::false_zero_reason;
use super::statistics::Statistics;
use super::summary::model_of;
use super::{Analysis, Fact, Finding, KernelComparison, OccupancyView, Roofline, Subject};
use crate::Result;
use crate::device::{Terminology, Vendor};
use crate::occupancy::MissingInput;
use crate::profile::{Id, Setup};
use crate::section::{Renderer, SectionView};
use crate::text::{capitalised, duration, grouped, percent, sizes};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SectionOptions {
    /// An id such as `hip`. Default: that of the GPU's vendor.
    pub terminology: Option<String>,
    /// Scales units for reading. Default: true.
    pub humanize: Option<bool>,
    /// The index of a launch to show differences from.
    pub baseline: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Details {
    pub subject: Subject,
    /// The rows that must be open for it to show in the table.
    pub ancestors: Vec<Subject>,
    /// The launch that the sections show: for a group, the median of its costliest configuration.
    pub launch: Option<usize>,
    pub name: String,
    pub short_name: String,
    pub sentence: String,
    pub facts: Vec<Fact>,
    pub occupancy: Option<OccupancyView>,
    /// Caveats, and what would supply the values that are missing.
    pub notes: Vec<String>,
    pub sections: Vec<SectionView>,
    pub findings: Vec<Finding>,
    pub roofline: Option<Roofline>,
    /// Against the pinned launch, or else against the baseline profile's kernel.
    pub comparison: Option<KernelComparison>,
}

impl Analysis {
    pub fn sections(&self, launch: usize, options: &SectionOptions) -> Result<Vec<SectionView>> {
        let setup = self.profile.setup_of(within("launch", launch, self.profile.launches.len())?);
        let baseline = self.pinned(options)?.map(|index| (self, index));
        self.render_sections(setup, Some(launch), baseline, options)
    }

    fn pinned(&self, options: &SectionOptions) -> Result<Option<usize>> {
        options.baseline.map(|index| within("baseline", index, self.profile.launches.len())).transpose()
    }

    fn render_sections(
        &self,
        setup: &Setup,
        launch: Option<usize>,
        baseline: Option<(&Analysis, usize)>,
        options: &SectionOptions,
    ) -> Result<Vec<SectionView>> {
        let (terminology_id, terms) = self.terms(options.terminology.as_deref())?;
        let terms = &self.terms_for(setup, terms);
        let baseline =
            baseline.map(|(other, index)| other.readings(other.profile.setup_of(index), Some(index), terms));
        let readings = &self.readings(setup, launch, terms);
        let humanize = options.humanize != Some(false);
        Ok(Renderer { terminology_id, terms, humanize, readings, baseline: baseline.as_ref() }
            .sections(&self.registry))
    }

    pub fn details(&self, subject: Subject, options: &SectionOptions) -> Result<Details> {
        let (profile, totals) = (&self.profile, &self.groups.totals);
        let (setup_id, statistics) = match subject {
            Subject::Kernel(id) => {
                let group = &self.groups.all[within("kernel", id, self.groups.all.len())?];
                (totals.setups_of(group).first().copied().unwrap_or(group.setups[0]), totals.by_group[id])
            }
            Subject::Configuration(id) => {
                (id, totals.by_setup[within("configuration", id, profile.setups.len())?])
            }
            Subject::Launch(index) => {
                within("launch", index, profile.launches.len())?;
                (profile.launches.setups[index].index(), Statistics::of_launch(&profile.launches, index))
            }
        };
        let launch =
            if let Subject::Launch(index) = subject { Some(index) } else { self.median_launch(setup_id) };
        let (setup, group_id) = (&profile.setups[Id::new(setup_id)], self.groups.group_of_setup[setup_id]);
        let terms = &self.terms_for(setup, self.terms(options.terminology.as_deref())?.1);
        let path = [Subject::Kernel(group_id), Subject::Configuration(setup_id)];
        let case = Case::new(self, setup_id, launch, terms);
        let comparison = self.comparison_for(subject, self.pinned(options)?, terms);
        // The comparison may be of another configuration than the one shown.
        let like = if launch.is_some() { Subject::Configuration(setup_id) } else { subject };
        let baseline = self
            .comparison_for(like, options.baseline, terms)
            .and_then(|(other, it)| Some((other, it.base.launch?)));
        Ok(Details {
            findings: self.findings_of(&case),
            roofline: Roofline::of(&case.signals, terms),
            comparison: comparison.map(|(_, comparison)| comparison),
            subject,
            ancestors: path.into_iter().take_while(|&ancestor| ancestor != subject).collect(),
            launch,
            name: profile.kernels[setup.kernel].name.clone(),
            short_name: self.groups.all[group_id].short_name.whole(),
            sentence: self.sentence(subject, &statistics, setup, terms),
            facts: self.facts(subject, &statistics, setup_id, launch, terms),
            occupancy: self.occupancy_view(setup, terms),
            notes: self.notes(setup, launch, terms),
            sections: self.render_sections(setup, launch, baseline, options)?,
        })
    }

    pub(super) fn median_launch(&self, setup: usize) -> Option<usize> {
        let launches = self.groups.totals.launches_of_setup[setup].as_slice();
        let middle = launches.len().checked_sub(1)? / 2;
        let durations = self.profile.launches.durations_ns.as_slice();
        let ranks =
            launches.iter().map(|&index| durations[index as usize].map_or(0, |ns| ns.max(0) as u64 + 1));
        Some(launches[crate::sort::positions(ranks.collect())[middle] as usize] as usize)
    }

    fn sentence(
        &self,
        subject: Subject,
        statistics: &Statistics,
        setup: &Setup,
        terms: &Terminology,
    ) -> String {
        if self.profile.static_estimate.is_some() {
            return "trueno-explain read these figures off the kernel’s code, which was neither compiled nor run.".into();
        }
        let mut clause = self.verdict(setup, terms).clause(terms);
        if matches!(subject, Subject::Kernel(id) if self.groups.all[id].setups.len() > 1)
            && self.calculator(setup).is_some()
        {
            clause.insert_str(0, "in its costliest configuration ");
        }
        match (subject, statistics.mean(), statistics.share_pct(&self.groups.totals.whole)) {
            (Subject::Launch(_), Some(ns), _) => format!("This launch takes {}; {clause}.", duration(ns)),
            (_, _, Some(share)) => format!("Takes {} of all kernel time; {clause}.", percent(share)),
            _ => format!("{}.", capitalised(&clause)),
        }
    }

    fn facts(
        &self,
        subject: Subject,
        statistics: &Statistics,
        setup_id: usize,
        launch: Option<usize>,
        terms: &Terminology,
    ) -> Vec<Fact> {
        let (profile, totals) = (&self.profile, &self.groups.totals);
        let setup = &profile.setups[Id::new(setup_id)];
        if let Some(estimate) = &profile.static_estimate {
            return vec![
                Fact::new(terms.render("Virtual {register.plural}"), grouped(estimate.registers)),
                Fact::new("Instructions in the text", grouped(estimate.instructions)),
                Fact::new("Its guess at occupancy", percent(estimate.occupancy_pct.into())),
                Fact::new("Its guess at coalescing", percent(estimate.coalescing_pct.into())),
            ];
        }
        let gpu = profile.gpu_of(setup);
        let operators = match subject {
            Subject::Kernel(id) => &totals.operators_of_group[id],
            Subject::Configuration(id) => &totals.operators_of_setup[id],
            Subject::Launch(index) => profile.launches.operators[index].as_slice(),
        };
        let operators: Vec<_> = operators.iter().take(4).map(|&id| profile.operators[id].as_str()).collect();
        let timing = statistics.timing(&totals.whole);
        let range = timing.min_duration_ns.zip(timing.max_duration_ns).filter(|_| statistics.count > 1);
        let shape = setup.shape.grid.zip(setup.shape.block).map(|(grid, block)| {
            format!("{} {} of {} {}", sizes(grid), terms.block.plural, sizes(block), terms.thread.plural)
        });
        let shown = launch.map(|index| {
            let stream = profile.launches.streams[index].map(|stream| format!(", stream {stream}"));
            let role =
                if subject == Subject::Launch(index) || statistics.count == 1 { "" } else { " (the median)" };
            format!("#{index}{role}{}", stream.unwrap_or_default())
        });
        let facts = [
            ("Operator", Some(operators.join(", ")).filter(|list| !list.is_empty())),
            (
                "Launches",
                range.map(|(min, max)| {
                    format!("{}, from {} to {}", grouped(statistics.count), duration(min), duration(max))
                }),
            ),
            (&terms.grid.title, shape),
            ("Launch", shown),
            (
                &terms.gpu.title,
                Some(
                    gpu.index
                        .map_or_else(|| model_of(gpu), |_| format!("{}, {}", model_of(gpu), gpu.place())),
                ),
            ),
        ];
        facts.into_iter().filter_map(|(label, text)| Some(Fact::new(label, text?))).collect()
    }

    fn occupancy_view(&self, setup: &Setup, terms: &Terminology) -> Option<OccupancyView> {
        if let Some((config, calculator)) = self.at_best_block_size(setup) {
            let best = Fact::new(terms.render("Best {block} size"), config.block_size?.to_string());
            let mut view = OccupancyView::new(&calculator, config, terms);
            view.figures.insert(0, best);
            return Some(view);
        }
        let config = setup.shape.occupancy_config(self.profile.gpu_of(setup))?;
        let mut view = OccupancyView::new(&self.calculator(setup)?, config, terms);
        let estimate = setup.shape.framework_estimate_pct;
        view.figures.extend(estimate.map(|pct| Fact::new("PyTorch’s estimate", format!("{pct}%"))));
        view.explanation = view.explanation.or_else(|| false_zero_reason(&setup.shape, terms));
        Some(view)
    }

    fn notes(&self, setup: &Setup, launch: Option<usize>, terms: &Terminology) -> Vec<String> {
        let occupancy = self.occupancy(setup);
        let lacks_registers =
            occupancy.as_ref().is_some_and(|o| o.missing.contains(&MissingInput::RegistersPerThread));
        let has_counters = launch.is_some_and(|index| self.profile.metrics.of(index).next().is_some());
        let (resource_tool, counter_tool) = match self.profile.gpu_of(setup).vendor {
            Some(Vendor::Amd) => ("rocprofv3 --kernel-trace", "rocprof-compute profile"),
            Some(Vendor::Intel) => ("unitrace -d -v", "unitrace --metric-query"),
            Some(Vendor::Nvidia) | None => ("nsys profile", "ncu --set full"),
        };
        let mut notes = occupancy.map(|occupancy| occupancy.notes).unwrap_or_default();
        if launch.is_none() && setup.shape.compiled.is_some() {
            notes.push(terms.render("A compiler knows neither the {block} size nor dynamic {sharedMem}. Attach this log to a trace to get both."));
            return notes;
        }
        notes.extend(launch.and_then(|index| self.borrowing_note(index)).map(|note| terms.render(&note)));
        if lacks_registers || setup.shape.block.is_none() {
            notes.push(terms.render(&format!(
                "A recording with `{resource_tool}` has {{block}} sizes and {{register.plural}}."
            )));
        }
        let quality =
            launch.and_then(|index| *self.profile.counter_qualities.get(index)?).unwrap_or_default();
        if quality.is_sampled {
            notes.push("Counters are weighted by time from periodic samples, so they blend in what ran just before and after.".into());
        }
        if quality.is_shared {
            notes.push(
                terms.render("Counters are shared: another kernel ran on this {gpu} at the same time."),
            );
        }
        if !has_counters {
            notes.push(format!(
                "Throughput and achieved occupancy need hardware counters, which `{counter_tool}` records."
            ));
        }
        notes
    }
}
