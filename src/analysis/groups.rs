//! The tree of kernels, their launch configurations and their launches, with totals at each level.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::heaviest_first;
use super::latest::Latest;
use super::run::focus::Focus;
use super::short_names::{ShortName, shorten};
use super::statistics::Statistics;
use crate::profile::{Digest, Id, Kernel, Profile};

/// One row of the kernel table. A launch's id is its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", content = "id", rename_all = "camelCase")]
pub enum Subject {
    /// All launches of one name.
    Kernel(usize),
    /// The launches of a kernel with one shape on one model of GPU.
    Configuration(usize),
    /// One launch.
    Launch(usize),
}

/// The kernels of one readable name.
pub(crate) struct Group {
    pub kernel: Id<Kernel>,
    pub short_name: ShortName,
    pub configurations: Vec<usize>,
}

pub(crate) struct Groups {
    pub all: Vec<Group>,
    pub group_of_configuration: Vec<usize>,
    /// Times are shown from the first launch on.
    pub origin_ns: i64,
    pub totals: Arc<Totals>,
    totals_in_part: Latest<Totals>,
    groups_of_kernels: Vec<Option<usize>>,
    /// For a saved report, the positions of each configuration's digests.
    digests_of_configuration: Vec<Vec<usize>>,
}

/// Totals of the launches in one part of the run.
#[derive(Default)]
pub(crate) struct Totals {
    pub whole: Statistics,
    pub by_group: Vec<Statistics>,
    pub by_configuration: Vec<Statistics>,
    pub launches_of_configuration: Vec<Vec<u32>>,
    /// Costliest first.
    pub operators_of_group: Vec<Vec<Id<String>>>,
    pub operators_of_configuration: Vec<Vec<Id<String>>>,
    /// By configuration, with the time that each operator spent in it.
    pub operator_times: Vec<Vec<(Id<String>, f64)>>,
}

impl Groups {
    pub fn of(profile: &Profile) -> Self {
        let mut by_name: IndexMap<&str, (Id<Kernel>, Vec<usize>)> = IndexMap::new();
        let mut group_of_configuration = Vec::new();
        for (index, configuration) in profile.configurations.iter().enumerate() {
            let entry = by_name.entry(&profile.kernels[configuration.kernel].name);
            group_of_configuration.push(entry.index());
            entry.or_insert((configuration.kernel, Vec::new())).1.push(index);
        }
        let groups_of_kernels =
            profile.kernels.iter().map(|kernel| by_name.get_index_of(kernel.name.as_str())).collect();
        let short_names = shorten(&by_name.keys().copied().collect::<Vec<_>>());
        let all = by_name.into_values().zip(short_names);
        let mut groups = Self {
            all: all
                .map(|((kernel, configurations), short_name)| Group { kernel, short_name, configurations })
                .collect(),
            group_of_configuration,
            origin_ns: profile.launches.starts_ns.iter().flatten().min().copied().unwrap_or(0),
            totals: Arc::default(),
            totals_in_part: Latest::default(),
            groups_of_kernels,
            digests_of_configuration: vec![Vec::new(); profile.configurations.len()],
        };
        for (at, digest) in profile.summary.iter().flat_map(|summary| &summary.digests).enumerate() {
            groups.digests_of_configuration[profile.launches.configurations[digest.launch].index()].push(at);
        }
        groups.totals = Arc::new(groups.add_up(profile, &Focus::default()));
        groups
    }

    /// What a saved report has kept of a configuration's launches. Any other profile has the launches themselves.
    pub fn digests<'a>(
        &self,
        profile: &'a Profile,
        configuration: usize,
    ) -> impl Iterator<Item = &'a Digest> {
        self.digests_of_configuration[configuration]
            .iter()
            .filter_map(|&at| profile.summary.as_ref()?.digests.get(at))
    }

    pub fn totals_in(&self, profile: &Profile, focus: &Focus) -> Arc<Totals> {
        if focus.is_everything() {
            self.totals.clone()
        } else {
            self.totals_in_part.get_or(focus, || self.add_up(profile, focus))
        }
    }

    /// `None` for a kernel without a configuration, as in an edited report.
    pub fn group_of_kernel(&self, kernel: Id<Kernel>) -> Option<usize> {
        self.groups_of_kernels[kernel.index()]
    }

    pub fn start_ns(&self, profile: &Profile, launch: usize) -> Option<f64> {
        Some(profile.launches.starts_ns[launch]?.saturating_sub(self.origin_ns) as f64)
    }

    fn add_up(&self, profile: &Profile, focus: &Focus) -> Totals {
        let (launches, configurations) = (&profile.launches, self.group_of_configuration.len());
        let mut totals = Totals {
            by_group: vec![Statistics::default(); self.all.len()],
            by_configuration: vec![Statistics::default(); configurations],
            launches_of_configuration: vec![Vec::new(); configurations],
            ..Totals::default()
        };
        let mut operators = vec![OperatorTimes::default(); configurations];
        for index in 0..launches.len() {
            if !focus.has_launch(profile, self.origin_ns, index) {
                continue;
            }
            let (id, statistics) =
                (launches.configurations[index].index(), Statistics::of_launch(launches, index));
            totals.by_configuration[id].add(&statistics);
            totals.launches_of_configuration[id].push(index as u32);
            if let Some(operator) = launches.operators[index] {
                *operators[id].entry(operator).or_default() += statistics.total().unwrap_or(0.0);
            }
        }
        let mut operators_of_group = vec![OperatorTimes::default(); self.all.len()];
        for (id, &group) in self.group_of_configuration.iter().enumerate() {
            totals.by_group[group].add(&totals.by_configuration[id]);
            totals.whole.add(&totals.by_configuration[id]);
            for &(operator, ns) in self.digests(profile, id).flat_map(|digest| &digest.operators) {
                *operators[id].entry(operator).or_default() += ns;
            }
            for (&operator, ns) in &operators[id] {
                *operators_of_group[group].entry(operator).or_default() += ns;
            }
        }
        totals.operator_times = operators.into_iter().map(costliest_first).collect();
        let names = |times: &[(Id<String>, f64)]| times.iter().map(|&(operator, _)| operator).collect();
        totals.operators_of_configuration = totals.operator_times.iter().map(|times| names(times)).collect();
        totals.operators_of_group =
            operators_of_group.into_iter().map(|times| names(&costliest_first(times))).collect();
        self.add_untimed_operators(profile, &mut totals);
        totals
    }

    fn add_untimed_operators(&self, profile: &Profile, totals: &mut Totals) {
        let Some(summary) = profile.summary.as_ref().filter(|it| !it.operators_of_kernels.is_empty()) else {
            return;
        };

        for (kernel, operators) in &summary.operators_of_kernels {
            let Some(group) = self.group_of_kernel(*kernel) else { continue };
            let all: IndexSet<_> =
                totals.operators_of_group[group].iter().chain(operators).copied().collect();
            totals.operators_of_group[group] = all.into_iter().collect();
        }
    }
}

type OperatorTimes = FxHashMap<Id<String>, f64>;

fn costliest_first(times: OperatorTimes) -> Vec<(Id<String>, f64)> {
    let mut times: Vec<_> = times.into_iter().collect();
    times.sort_by(|(a, a_ns), (b, b_ns)| b_ns.total_cmp(a_ns).then(a.index().cmp(&b.index())));
    times
}

impl Totals {
    /// The operators that launched the kernels of a row, costliest first.
    pub fn operators_of<'a>(&'a self, profile: &'a Profile, subject: Subject) -> &'a [Id<String>] {
        match subject {
            Subject::Kernel(id) => &self.operators_of_group[id],
            Subject::Configuration(id) => &self.operators_of_configuration[id],
            Subject::Launch(index) => profile.launches.operators[index].as_slice(),
        }
    }

    pub fn statistics_of(&self, profile: &Profile, subject: Subject) -> Statistics {
        match subject {
            Subject::Kernel(id) => self.by_group[id],
            Subject::Configuration(id) => self.by_configuration[id],
            Subject::Launch(index) => Statistics::of_launch(&profile.launches, index),
        }
    }

    /// A group's configurations, costliest first. One that was never launched, as in a compiler's log, stays.
    pub fn configurations_of(&self, group: &Group) -> Vec<usize> {
        let is_shown =
            |&configuration: &usize| self.by_configuration[configuration].count > 0 || self.whole.count == 0;
        let configurations = group.configurations.iter().copied().filter(is_shown);
        heaviest_first(configurations, |&configuration| {
            self.by_configuration[configuration].total().unwrap_or(0.0)
        })
    }
}
