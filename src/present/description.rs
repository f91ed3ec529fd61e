//! A row of the kernel table in words: one sentence, a list of facts, and notes on what the profile lacks.

use super::Fact;
use super::compiled::target_label;
use super::corrections::occupancy_with_notes;
use super::foreign::trueno;
use super::gpu::{model_name, place};
use crate::analysis::IndexedProfile;
use crate::analysis::bound::{Bound, bottleneck};
use crate::analysis::configuration_facts::ConfigurationFacts;
use crate::analysis::groups::{Subject, Totals};
use crate::analysis::statistics::Statistics;
use crate::analysis::tallies::{GpuShare, pooled_gpus, split_by_gpu};
use crate::analysis::verdict::{Verdict, verdict};
use crate::device::{Terminology, Vendor};
use crate::occupancy::MissingInput;
use crate::profile::Configuration;
use crate::text::{capitalised, duration, grouped, listed, percent, sizes};

pub(super) struct Described<'a> {
    pub profile: &'a IndexedProfile,
    pub subject: Subject,
    /// Of all launches of the row.
    pub statistics: Statistics,
    /// Of the part of the run that the user has chosen, if any.
    pub part: Option<&'a Totals>,
    /// Of the configuration that is shown, which for a kernel is its costliest.
    pub shown: &'a ConfigurationFacts<'a>,
    pub terms: &'a Terminology,
}

impl Described<'_> {
    pub fn sentence(&self) -> String {
        let Self { profile, subject, statistics, part, shown, terms } = *self;
        if trueno::estimate(profile).is_some() {
            return trueno::KERNEL_SENTENCE.into();
        }
        // Counters show what did limit it, and occupancy only what might have.
        let mut clause = match (verdict(profile, shown.id), bottleneck(shown)) {
            (Verdict::Full, None) => match shown.signals.achieved_occupancy {
                Some(achieved) => terms.render(&format!(
                    "it has room to fill every {{warp}} slot, and achieves an occupancy of {}",
                    percent(100.0 * achieved)
                )),
                None => Verdict::Full.clause(terms),
            },
            (verdict @ (Verdict::Communication | Verdict::Impossible(_)), _) | (verdict, None) => {
                verdict.clause(terms)
            }
            (verdict @ Verdict::SmallGrid(..), Some(it)) if it.bound == Bound::TooLittleWork => {
                verdict.clause(terms)
            }
            (_, Some(bottleneck)) => terms.render(&bottleneck.clause(shown)),
        };
        let has_others =
            matches!(subject, Subject::Kernel(id) if profile.groups.all[id].configurations.len() > 1);
        if has_others && profile.is_compiled_only() {
            clause.insert_str(0, &format!("on {}, ", target_label(profile, profile.configuration(shown.id))));
        } else if has_others && shown.calculator.is_some() {
            clause.insert_str(0, "in its costliest configuration ");
        }
        match (
            subject,
            statistics.mean(),
            statistics.share_pct(&part.unwrap_or(&profile.groups.totals).whole),
        ) {
            (Subject::Launch(_), Some(ns), _) => format!("This launch takes {}; {clause}.", duration(ns)),
            (_, _, Some(share)) if part.is_some() => {
                format!("Takes {} of the kernel time in the chosen part; {clause}.", percent(share))
            }
            (_, _, Some(share)) => format!("Takes {} of all kernel time; {clause}.", percent(share)),
            _ => format!("{}.", capitalised(&clause)),
        }
    }

    pub fn facts(&self) -> Vec<Fact> {
        let Self { profile, subject, statistics, part, shown, terms } = *self;
        if let Some(estimate) = trueno::estimate(profile) {
            return trueno::facts(estimate, terms);
        }
        let operators = part.unwrap_or(&profile.groups.totals).operators_of(profile, subject);
        let operators: Vec<_> = operators.iter().take(4).map(|&id| profile.operators[id].as_str()).collect();
        let launches = statistics.range().filter(|_| statistics.count > 1).map(|(min, max)| {
            format!("{}, from {} to {}", grouped(statistics.count), duration(min), duration(max))
        });
        let shape = shown.shape.grid.zip(shown.shape.block).map(|(grid, block)| {
            terms.render(&format!("{} {{block.plural}} of {} {{thread.plural}}", sizes(grid), sizes(block)))
        });
        let launch = shown.launch.map(|index| {
            let stream = profile.launches.streams[index].map(|stream| format!(", stream {stream}"));
            let role =
                if subject == Subject::Launch(index) || statistics.count == 1 { "" } else { " (the median)" };
            format!("#{index}{role}{}", stream.unwrap_or_default())
        });
        let facts = [
            ("Operator", Some(operators.join(", ")).filter(|list| !list.is_empty())),
            ("Launches", launches),
            (&terms.grid.title, shape),
            ("Launch", launch),
            (&terms.gpu.title, Some(self.gpus())),
        ];
        facts.into_iter().filter_map(|(label, text)| Some(Fact::new(label, text?))).collect()
    }

    /// The GPU that ran it. Of several, it names those that spent the least and the most time in it.
    fn gpus(&self) -> String {
        let (profile, id) = (self.profile, self.shown.id);
        let totals = self.part.unwrap_or(&profile.groups.totals);
        if profile.is_compiled_only() {
            return target_label(profile, profile.configuration(id));
        }
        let model = profile.model_of(profile.configuration(id));
        let configurations = match self.subject {
            Subject::Kernel(kernel) => profile.groups.all[kernel].configurations.as_slice(),
            _ => &[id],
        };
        let of_model = configurations
            .iter()
            .filter(|&&other| profile.configuration(other).model == profile.configuration(id).model);
        // Only a comparison of several GPUs needs their times.
        let launches_to_ask = if profile.gpus.len() == 1 { 1 } else { usize::MAX };
        let mut shares = match self.subject {
            Subject::Launch(index) => split_by_gpu(&profile.launches, [index as u32]),
            _ => split_by_gpu(
                &profile.launches,
                of_model.flat_map(|&id| &totals.launches_of_configuration[id]).copied().take(launches_to_ask),
            ),
        };
        shares.sort_by(|a, b| {
            a.statistics.total().unwrap_or(0.0).total_cmp(&b.statistics.total().unwrap_or(0.0))
        });
        let time = |it: &GpuShare| {
            Some(format!("{} on {}", duration(it.statistics.total()?), place(&profile.gpus[it.gpu])))
        };
        let name = model_name(model);
        if let Some(count) = pooled_gpus(profile, id) {
            return format!("{count} × {name}");
        }
        match shares.as_slice() {
            [only] if profile.gpus[only.gpu].index.is_some() => {
                format!("{name}, {}", place(&profile.gpus[only.gpu]))
            }
            [least, .., most] => {
                let range =
                    time(least).zip(time(most)).map(|(least, most)| format!(": from {least} to {most}"));
                format!("{} × {name}{}", shares.len(), range.unwrap_or_default())
            }
            _ => name,
        }
    }
}

pub(super) fn notes(
    profile: &IndexedProfile,
    configuration: &Configuration,
    launch: Option<usize>,
    terms: &Terminology,
) -> Vec<String> {
    let occupancy = occupancy_with_notes(profile, configuration);
    let lacks_registers =
        occupancy.as_ref().is_some_and(|o| o.missing.contains(&MissingInput::RegistersPerThread));
    let has_counters = launch.is_some_and(|index| profile.metrics.of(index).next().is_some());
    let (resource_tool, counter_tool) = match profile.model_of(configuration).vendor {
        Some(Vendor::Amd) => ("rocprofv3 --kernel-trace", "rocprof-compute profile"),
        Some(Vendor::Intel) => ("unitrace -d -v", "unitrace --metric-query"),
        Some(Vendor::Nvidia) | None => ("nsys profile", "ncu --set full"),
    };
    let mut notes = occupancy.map(|occupancy| occupancy.notes).unwrap_or_default();
    if launch.is_none() && configuration.shape.compiled.is_some() {
        let shape = &configuration.shape;
        let unknown = [
            (shape.block.is_none(), "the {block} size"),
            (shape.shared_memory.total().is_none(), "dynamic {sharedMem}"),
        ];
        let unknown =
            listed(unknown.into_iter().filter_map(|(is_unknown, what)| is_unknown.then_some(what)), "and");
        notes.extend((!unknown.is_empty()).then(|| {
            terms.render(&format!(
                "Only a launch tells {unknown}. Attach this file to a trace for the true occupancy."
            ))
        }));
        if shape.compiled.is_some_and(|it| it.spills().is_none() && it.stack_bytes > Some(0)) {
            notes.push("Its stack may hold spills or arrays. A cubin tells which from CUDA 13.2 on, and `-Xptxas -v` always does.".into());
        }
        return notes;
    }
    notes.extend(launch.and_then(|index| borrowing_note(profile, index)).map(|note| terms.render(&note)));
    if lacks_registers || configuration.shape.block.is_none() {
        notes.push(terms.render(&format!(
            "A recording with `{resource_tool}` has {{block}} sizes and {{register.plural}}."
        )));
    }
    let quality = launch.and_then(|index| profile.launches.counter_qualities.get(index)).unwrap_or_default();
    if quality.is_sampled {
        notes.push("Counters are weighted by time from periodic samples, so they blend in what ran just before and after.".into());
    }
    if quality.is_shared {
        notes.push(terms.render("Counters are shared: another kernel ran on this {gpu} at the same time."));
    }
    if !has_counters {
        notes.push(format!(
            "Throughput and achieved occupancy need hardware counters, which `{counter_tool}` records."
        ));
    }
    notes
}

fn borrowing_note(profile: &IndexedProfile, launch: usize) -> Option<String> {
    let borrowed = profile.launches.borrowed.get(launch)?;
    let parts = [
        (borrowed.counters, "counters"),
        (borrowed.registers, "{register.plural}"),
        (borrowed.shared_memory, "{sharedMem}"),
    ];
    let parts: Vec<_> =
        parts.into_iter().filter_map(|(is_borrowed, part)| is_borrowed.then_some(part)).collect();
    let matched_by = if borrowed.is_by_name_alone { "name alone" } else { "name and launch shape" };
    let took = borrowed.duration_ns.map(|ns| format!(" It took {} there.", duration(ns))).unwrap_or_default();
    if !borrowed.counters && profile.configuration_of(launch).shape.compiled.is_some() {
        let parts = listed(parts.into_iter().chain(["spills"]), "and");
        return Some(format!("Borrowed from the compiler’s output, matched by name: {parts}."));
    }
    (!parts.is_empty()).then(|| {
        format!(
            "Borrowed from launch #{} of another file, matched by {matched_by}: {}.{took}",
            borrowed.record,
            listed(parts, "and")
        )
    })
}
