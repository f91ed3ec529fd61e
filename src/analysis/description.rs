//! A kernel in words: one sentence, a list of facts, and notes on what the profile lacks.

use super::statistics::Statistics;
use super::summary::model_of;
use super::{Analysis, Fact, Subject};
use crate::device::{Terminology, Vendor};
use crate::occupancy::MissingInput;
use crate::profile::{Id, Setup};
use crate::text::{capitalised, duration, grouped, percent, sizes};

impl Analysis {
    pub(super) fn sentence(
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

    pub(super) fn facts(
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
            let guess = |pct: Option<f32>| pct.map_or("unknown".into(), |pct| percent(pct.into()));
            return vec![
                Fact::new(terms.render("Virtual {register.plural}"), grouped(estimate.registers)),
                Fact::new("Instructions in the text", grouped(estimate.instructions)),
                Fact::new("Its guess at occupancy", guess(estimate.occupancy_pct)),
                Fact::new("Its guess at coalescing", guess(estimate.coalescing_pct)),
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

    pub(super) fn notes(&self, setup: &Setup, launch: Option<usize>, terms: &Terminology) -> Vec<String> {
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
