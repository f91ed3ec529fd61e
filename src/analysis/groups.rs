//! The tree of kernels, their launch configurations and their launches, with totals at each level.

use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::short_names::{ShortName, shorten};
use super::statistics::Statistics;
use crate::profile::{Id, Kernel, Profile};

/// One row of the kernel table. A launch's id is its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", content = "id", rename_all = "camelCase")]
pub enum Subject {
    Kernel(usize),
    Configuration(usize),
    Launch(usize),
}

/// The kernels of one readable name.
pub(super) struct Group {
    pub kernel: Id<Kernel>,
    pub short_name: ShortName,
    pub setups: Vec<usize>,
}

pub(super) struct Groups {
    pub all: Vec<Group>,
    pub group_of_setup: Vec<usize>,
    /// Times are shown from the first launch on.
    pub origin_ns: i64,
    pub totals: Arc<Totals>,
}

/// Totals of the launches in one time range.
#[derive(Default)]
pub(super) struct Totals {
    pub whole: Statistics,
    pub by_group: Vec<Statistics>,
    pub by_setup: Vec<Statistics>,
    pub launches_of_setup: Vec<Vec<u32>>,
    /// Costliest first.
    pub operators_of_group: Vec<Vec<Id<String>>>,
    pub operators_of_setup: Vec<Vec<Id<String>>>,
}

impl Groups {
    pub fn of(profile: &Profile) -> Self {
        let mut by_name: IndexMap<&str, (Id<Kernel>, Vec<usize>)> = IndexMap::new();
        let mut group_of_setup = Vec::new();
        for (index, setup) in profile.setups.iter().enumerate() {
            let entry = by_name.entry(&profile.kernels[setup.kernel].name);
            group_of_setup.push(entry.index());
            entry.or_insert((setup.kernel, Vec::new())).1.push(index);
        }
        let short_names = shorten(&by_name.keys().copied().collect::<Vec<_>>());
        let all = by_name.into_values().zip(short_names);
        let mut groups = Self {
            all: all.map(|((kernel, setups), short_name)| Group { kernel, short_name, setups }).collect(),
            group_of_setup,
            origin_ns: profile.launches.starts_ns.iter().flatten().min().copied().unwrap_or(0),
            totals: Arc::default(),
        };
        groups.totals = Arc::new(groups.add_up(profile, None));
        groups
    }

    /// Launches that overlap the range count whole.
    pub fn totals_in(&self, profile: &Profile, range_ns: Option<[f64; 2]>) -> Arc<Totals> {
        if range_ns.is_none() { self.totals.clone() } else { Arc::new(self.add_up(profile, range_ns)) }
    }

    #[inline(always)]
    pub fn start_ns(&self, profile: &Profile, launch: usize) -> Option<f64> {
        Some(profile.launches.starts_ns.as_slice()[launch]?.saturating_sub(self.origin_ns) as f64)
    }

    #[inline(always)]
    fn overlaps(&self, profile: &Profile, launch: usize, [from, to]: [f64; 2]) -> bool {
        let Some(start) = self.start_ns(profile, launch) else { return false };
        let end = start + profile.launches.durations_ns.as_slice()[launch].unwrap_or(0) as f64;
        start < to && (end > from || start >= from)
    }

    fn add_up(&self, profile: &Profile, range_ns: Option<[f64; 2]>) -> Totals {
        let (launches, setups) = (&profile.launches, self.group_of_setup.len());
        let mut totals = Totals {
            by_group: vec![Statistics::default(); self.all.len()],
            by_setup: vec![Statistics::default(); setups],
            launches_of_setup: vec![Vec::new(); setups],
            ..Totals::default()
        };
        let mut setup_operators = OperatorTimes::default();
        // A configuration mostly has one operator, so its time is hashed in only when that changes.
        let mut streaks: Vec<Option<(Id<String>, f64)>> = vec![None; setups];
        let mut end_streak = |setup, streak: Option<_>| {
            if let Some((operator, ns)) = streak {
                *setup_operators.entry((setup, operator)).or_default() += ns;
            }
        };
        for index in 0..launches.len() {
            if matches!(range_ns, Some(range) if !self.overlaps(profile, index, range)) {
                continue;
            }
            let (setup, statistics) =
                (launches.setups[index].index(), Statistics::of_launch(launches, index));
            totals.by_setup[setup].add(&statistics);
            totals.launches_of_setup[setup].push(index as u32);
            let Some(operator) = launches.operators[index] else { continue };
            let ns = statistics.total().unwrap_or(0.0);
            match &mut streaks[setup] {
                Some((last, total)) if *last == operator => *total += ns,
                streak => end_streak(setup, streak.replace((operator, ns))),
            }
        }
        streaks.into_iter().enumerate().for_each(|(setup, streak)| end_streak(setup, streak));
        for (statistics, &group) in totals.by_setup.iter().zip(&self.group_of_setup) {
            totals.by_group[group].add(statistics);
            totals.whole.add(statistics);
        }
        let mut group_operators = OperatorTimes::default();
        for (&(setup, operator), ns) in &setup_operators {
            *group_operators.entry((self.group_of_setup[setup], operator)).or_default() += ns;
        }
        totals.operators_of_setup = costliest_first(setup_operators, setups);
        totals.operators_of_group = costliest_first(group_operators, self.all.len());
        if let Some(saved) = &profile.saved {
            totals.operators_of_group = self
                .all
                .iter()
                .map(|group| saved.operators_of_kernel[group.kernel.index()].clone())
                .collect();
        }
        totals
    }
}

type OperatorTimes = HashMap<(usize, Id<String>), f64>;

fn costliest_first(times: OperatorTimes, owners: usize) -> Vec<Vec<Id<String>>> {
    let mut times: Vec<_> = times.into_iter().collect();
    crate::sort::by(&mut times, |((_, a), a_ns), ((_, b), b_ns)| {
        b_ns.total_cmp(a_ns).then(a.index().cmp(&b.index()))
    });
    let mut lists = vec![Vec::new(); owners];
    times.into_iter().for_each(|((owner, operator), _)| lists[owner].push(operator));
    lists
}

impl Totals {
    /// A group's configurations, costliest first. One that was never launched, as in a compiler's log, stays.
    pub fn setups_of(&self, group: &Group) -> Vec<usize> {
        let is_shown = |&setup: &usize| self.by_setup[setup].count > 0 || self.whole.count == 0;
        let setups = group.setups.iter().copied().filter(is_shown).collect();
        crate::sort::descending(setups, |&setup| self.by_setup[setup].total().unwrap_or(0.0))
    }
}
