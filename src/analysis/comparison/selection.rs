//! One side of a comparison: some launches of one profile.

use std::sync::Arc;

use serde::Deserialize;

use super::basis::Part;
use crate::analysis::configuration_facts::ConfigurationFacts;
use crate::analysis::distribution::of_launches;
use crate::analysis::groups::{Subject, Totals};
use crate::analysis::statistics::Statistics;
use crate::analysis::usual::Durations;
use crate::analysis::{IndexedProfile, heaviest_first, within};

use crate::text::listed;
use crate::{Error, Result};

const NAMES_IN_A_MESSAGE: usize = 5;

/// The index of a launch, or a kernel's name or a part of it that no other has.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged, expecting = "expected a kernel's name or a launch's index")]
pub enum KernelChoice {
    /// The index of a launch.
    Launch(usize),
    /// A kernel's name, or a part of it.
    Name(String),
}

#[derive(Clone)]
pub(crate) struct Selection<'a> {
    pub profile: &'a IndexedProfile,
    /// Costliest first; empty only for a kernel that this side lacks.
    pub configurations: Vec<usize>,
    /// Set where it is one launch alone.
    pub launch: Option<usize>,
    /// Set where only some launches of each configuration count.
    pub part: Option<Arc<Part>>,
}

impl<'a> Selection<'a> {
    pub fn of_kernels(profile: &'a IndexedProfile, kernels: &[usize]) -> Self {
        let configurations =
            kernels.iter().flat_map(|&id| profile.groups.all[id].configurations.iter().copied());
        Self::of_configurations(profile, configurations.collect())
    }

    pub fn of_configurations(profile: &'a IndexedProfile, configurations: Vec<usize>) -> Self {
        Self { profile, configurations: Vec::new(), launch: None, part: None }
            .with_configurations(configurations)
    }

    /// Other configurations, in the same part of the same run.
    pub fn with_configurations(&self, configurations: Vec<usize>) -> Self {
        let configurations =
            heaviest_first(configurations, |&id| self.statistics_of(id).total().unwrap_or(0.0));
        Self { profile: self.profile, configurations, launch: None, part: self.part.clone() }
    }

    fn statistics_of(&self, id: usize) -> Statistics {
        self.part.as_ref().map_or(self.profile.groups.totals.by_configuration[id], |part| {
            part.by_configuration[id].statistics
        })
    }

    pub fn durations_of(&self, id: usize) -> Durations {
        self.part
            .as_ref()
            .map_or_else(|| Durations::of_all(self.profile, id), |part| part.by_configuration[id])
    }

    /// What its totals are divided by, to give those of one step on one GPU.
    pub fn divisor(&self) -> f64 {
        self.part.as_ref().map_or(1.0, |part| part.divisor)
    }

    pub fn of_subject(profile: &'a IndexedProfile, subject: Subject) -> Self {
        match subject {
            Subject::Kernel(id) => Self::of_kernels(profile, &[id]),
            Subject::Configuration(id) => Self::of_configurations(profile, vec![id]),
            Subject::Launch(index) => Self {
                profile,
                configurations: vec![profile.launches.configurations[index].index()],
                launch: Some(index),
                part: None,
            },
        }
    }

    /// Without a choice, the only kernel.
    pub fn chosen(profile: &'a IndexedProfile, field: &str, choice: Option<&KernelChoice>) -> Result<Self> {
        let subject = match choice {
            Some(&KernelChoice::Launch(index)) => {
                Subject::Launch(within(field, index, profile.launches.len())?)
            }
            Some(KernelChoice::Name(name)) => Subject::Kernel(find_kernel(profile, field, name)?),
            None => Subject::Kernel(find_kernel(profile, field, "")?),
        };
        Ok(Self::of_subject(profile, subject))
    }

    pub fn statistics(&self) -> Statistics {
        if let Some(index) = self.launch {
            return Statistics::of_launch(&self.profile.launches, index);
        }
        Statistics::sum(self.configurations.iter().map(|&id| self.statistics_of(id)))
    }

    /// The statistics of those of its launches that `totals` counts, and the facts of the median one in the costliest
    /// configuration. `None` for a single launch, and where `totals` has none of them.
    pub fn narrowed(&self, totals: &Totals) -> Option<(Statistics, ConfigurationFacts<'a>)> {
        let time = |id: &usize| totals.by_configuration[*id].total().unwrap_or(0.0);
        let present = self
            .configurations
            .iter()
            .copied()
            .filter(|&id| self.launch.is_none() && totals.by_configuration[id].count > 0);
        let present = heaviest_first(present, time);
        let median =
            of_launches(&self.profile.launches, &totals.launches_of_configuration[*present.first()?])
                .median_launch?;
        let statistics = Statistics::sum(present.iter().map(|&id| totals.by_configuration[id]));
        Some((statistics, ConfigurationFacts::of(self.profile, present[0], Some(median))))
    }

    pub fn name(&self) -> &'a str {
        let profile = self.profile;
        &profile.kernels[profile.configuration(self.configurations[0]).kernel].name
    }

    pub fn short_name(&self) -> String {
        self.profile.short_name(self.configurations[0])
    }

    /// Of the one launch, or else of the median launch of the costliest configuration.
    pub fn facts(&self) -> ConfigurationFacts<'a> {
        ConfigurationFacts::of(self.profile, self.configurations[0], self.launch)
    }
}

pub(crate) fn find_kernel(profile: &IndexedProfile, field: &str, wanted: &str) -> Result<usize> {
    let (groups, part) = (&profile.groups.all, wanted.to_lowercase());
    let names = |id: usize| {
        let kernel = &profile.kernels[groups[id].kernel];
        [kernel.name.clone(), kernel.raw_name.clone(), groups[id].short_name.whole()]
    };
    if let Some(id) = (0..groups.len()).find(|&id| names(id).iter().any(|name| name == wanted)) {
        return Ok(id);
    }
    let fitting: Vec<_> = (0..groups.len())
        .filter(|&id| names(id).iter().any(|name| name.to_lowercase().contains(&part)))
        .collect();
    let (found, candidates) = match fitting.len() {
        1 => return Ok(fitting[0]),
        0 => (format!("no kernel called {wanted:?}"), (0..groups.len()).collect()),
        count if wanted.is_empty() => (format!("{count} kernels and no choice"), fitting),
        count => (format!("{count} kernels with {wanted:?} in their name"), fitting),
    };
    let examples = candidates.iter().take(NAMES_IN_A_MESSAGE).map(|&id| groups[id].short_name.whole());
    let examples = listed(examples, "or");
    Err(Error::invalid(
        field,
        found,
        if examples.is_empty() {
            "a profile with kernels".into()
        } else {
            format!("one, such as {examples}")
        },
    ))
}
