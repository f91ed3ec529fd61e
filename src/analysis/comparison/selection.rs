//! One side of a comparison: some launches of one profile.

use serde::Deserialize;

use crate::analysis::findings::Case;
use crate::analysis::launch::within;
use crate::analysis::statistics::Statistics;
use crate::analysis::{Analysis, Subject};
use crate::device::Terminology;
use crate::profile::{Id, Signature};
use crate::sort::descending;
use crate::text::listed;
use crate::{Error, Result};

const NAMES_IN_A_MESSAGE: usize = 5;

/// The index of a launch, or a kernel's name or a part of it that no other has.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged, expecting = "expected a kernel's name or a launch's index")]
pub enum KernelChoice {
    Launch(usize),
    Name(String),
}

#[derive(Clone)]
pub(super) struct Selection<'a> {
    pub analysis: &'a Analysis,
    /// Costliest first; empty only for a kernel that this side lacks.
    pub setups: Vec<usize>,
    /// Set where it is one launch alone.
    pub launch: Option<usize>,
}

impl<'a> Selection<'a> {
    pub fn of_kernels(analysis: &'a Analysis, kernels: &[usize]) -> Self {
        let setups = kernels.iter().flat_map(|&id| analysis.groups.all[id].setups.iter().copied());
        Self::of_setups(analysis, setups.collect())
    }

    pub fn of_setups(analysis: &'a Analysis, setups: Vec<usize>) -> Self {
        let setups = descending(setups, |&id| analysis.groups.totals.by_setup[id].total().unwrap_or(0.0));
        Self { analysis, setups, launch: None }
    }

    pub fn of_subject(analysis: &'a Analysis, subject: Subject) -> Self {
        match subject {
            Subject::Kernel(id) => Self::of_kernels(analysis, &[id]),
            Subject::Configuration(id) => Self::of_setups(analysis, vec![id]),
            Subject::Launch(index) => Self {
                analysis,
                setups: vec![analysis.profile.launches.setups[index].index()],
                launch: Some(index),
            },
        }
    }

    /// Without a choice, the only kernel.
    pub fn chosen(analysis: &'a Analysis, field: &str, choice: Option<&KernelChoice>) -> Result<Self> {
        let subject = match choice {
            Some(&KernelChoice::Launch(index)) => {
                Subject::Launch(within(field, index, analysis.profile.launches.len())?)
            }
            Some(KernelChoice::Name(name)) => Subject::Kernel(find_kernel(analysis, field, name)?),
            None => Subject::Kernel(find_kernel(analysis, field, "")?),
        };
        Ok(Self::of_subject(analysis, subject))
    }

    pub fn statistics(&self) -> Statistics {
        let Analysis { profile, groups, .. } = self.analysis;
        match self.launch {
            Some(index) => Statistics::of_launch(&profile.launches, index),
            None => Statistics::sum(self.setups.iter().map(|&id| &groups.totals.by_setup[id])),
        }
    }

    pub fn name(&self) -> &'a str {
        let profile = &self.analysis.profile;
        &profile.kernels[profile.setups[Id::new(self.setups[0])].kernel].name
    }

    pub fn short_name(&self) -> String {
        self.analysis.short_name(self.setups[0])
    }

    /// Both short names, with their template arguments where only those tell them apart.
    pub fn names_beside(&self, other: &Self) -> [String; 2] {
        const MOST_ARGUMENTS: usize = 6;
        let names = [self, other].map(Self::short_name);
        let arguments = [self, other].map(|side| Signature::of(side.name()).arguments.unwrap_or_default());
        if names[0] != names[1] || arguments.iter().any(Vec::is_empty) {
            return names;
        }
        [0, 1].map(|side| {
            let differs =
                |(at, word): &(usize, &String)| arguments[1 - side].get(*at) != Some(word) && *word != ",";
            let words = arguments[side].iter().enumerate().filter(differs).take(MOST_ARGUMENTS);
            let words: Vec<_> = words.map(|(_, word)| word.as_str()).collect();
            if words.is_empty() {
                names[side].clone()
            } else {
                format!("{}<{}>", names[side], words.join(", "))
            }
        })
    }

    /// The typical launch of the costliest configuration.
    pub fn case(&self, terms: &'a Terminology) -> Case<'a> {
        let launch = self.launch.or_else(|| self.analysis.median_launch(self.setups[0]));
        Case::new(self.analysis, self.setups[0], launch, terms)
    }
}

pub(super) fn find_kernel(analysis: &Analysis, field: &str, wanted: &str) -> Result<usize> {
    let (groups, part) = (&analysis.groups.all, wanted.to_lowercase());
    let names = |id: usize| {
        let kernel = &analysis.profile.kernels[groups[id].kernel];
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
