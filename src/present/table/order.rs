//! Filters and sorts the rows of each level.

use super::Column;
use super::cells::Node;
use crate::analysis::groups::{Subject, Totals};
use crate::analysis::heaviest_first;
use crate::limits::LAUNCHES;
use crate::present::{Context, KernelQuery};

pub(in crate::present) struct Order<'a> {
    context: Context<'a>,
    totals: &'a Totals,
    pub(super) column: Column,
    pub(super) ascending: bool,
}

impl<'a> Order<'a> {
    pub fn new(context: Context<'a>, totals: &'a Totals, query: &KernelQuery) -> Self {
        let column = query.sort_by.unwrap_or(Column::Total);
        Self { context, totals, column, ascending: query.ascending.unwrap_or(column.is_text()) }
    }

    pub(super) fn node(&self, subject: Subject) -> Node<'a> {
        let Self { context, totals, .. } = *self;
        let (profile, groups) = (context.profile, &context.profile.groups);
        let configurations = match subject {
            Subject::Kernel(id) => totals.configurations_of(&groups.all[id]),
            Subject::Configuration(id) => vec![id],
            Subject::Launch(index) => vec![profile.launches.configurations[index].index()],
        };
        let (statistics, operators) =
            (totals.statistics_of(profile, subject), totals.operators_of(profile, subject));
        Node {
            context,
            totals,
            subject,
            group: groups.group_of_configuration[configurations[0]],
            configurations,
            statistics,
            operators,
        }
    }

    pub fn kernels(&self, query: &KernelQuery) -> Vec<usize> {
        let (profile, groups) = (self.context.profile, &self.context.profile.groups);
        let filter = query.filter.as_deref().unwrap_or_default().to_lowercase();
        let is_match = |id: usize| {
            let operators =
                self.totals.operators_of_group[id].iter().map(|&id| profile.operators[id].as_str());
            let (name, short_name) =
                (&profile.kernels[groups.all[id].kernel].name, groups.all[id].short_name.whole());
            let text =
                operators.chain([name.as_str(), &short_name]).collect::<Vec<_>>().join("\n").to_lowercase();
            filter.split_whitespace().all(|word| text.contains(word))
        };
        let is_shown = |&id: &usize| {
            (self.totals.by_group[id].count > 0 || profile.launches.len() == 0)
                && (filter.is_empty() || is_match(id))
        };
        self.sorted((0..groups.all.len()).filter(is_shown).collect(), Subject::Kernel)
    }

    pub(super) fn configurations(&self, kernel: usize) -> Vec<usize> {
        self.sorted(
            self.totals.configurations_of(&self.context.profile.groups.all[kernel]),
            Subject::Configuration,
        )
    }

    /// In file order for any column in which they cannot differ.
    pub(super) fn launches(&self, configuration: usize) -> impl Iterator<Item = usize> + use<> {
        let launches: Vec<usize> = self.totals.launches_of_configuration[configuration]
            .iter()
            .map(|&index| index as usize)
            .collect();
        match self.column {
            Column::Share | Column::Total | Column::Mean => self.by_duration(launches),
            column if column.role().is_some() => self.sorted(launches, Subject::Launch),
            _ => launches,
        }
        .into_iter()
    }

    fn sorted(&self, mut ids: Vec<usize>, subject: fn(usize) -> Subject) -> Vec<usize> {
        if !self.column.is_text() {
            return self.by_number(ids, |id| self.node(subject(id)).number(self.column));
        }
        let terms = Context::in_vendor_terms(self.context.profile, self.context.registry, None).terms;
        let text = |id| self.node(subject(id)).text(self.column, terms).map(|text| text.to_lowercase());
        let mut keyed: Vec<_> = ids.iter().map(|&id| (text(id), id)).collect();
        keyed.sort_by(|a, b| a.0.cmp(&b.0));
        let unknown = keyed.partition_point(|(text, _)| text.is_none());
        ids = keyed.into_iter().map(|(_, id)| id).collect();
        if self.ascending {
            ids.rotate_left(unknown)
        } else {
            ids.reverse()
        }
        ids
    }

    /// As `by_number`, but twice as fast for a million launches, since a duration and an index share one integer.
    fn by_duration(&self, launches: Vec<usize>) -> Vec<usize> {
        const INDEX_BITS: u32 = LAUNCHES.most.ilog2() + 1;
        const UNKNOWN: u64 = u64::MAX >> INDEX_BITS;
        let durations = &self.context.profile.launches.durations_ns;
        let key = |&index: &usize| {
            let ns = durations[index].map(|ns| u64::try_from(ns).ok().filter(|&ns| ns < UNKNOWN));
            let place =
                ns.map_or(Some(UNKNOWN), |ns| Some(if self.ascending { ns? } else { UNKNOWN - 1 - ns? }));
            Some(place? << INDEX_BITS | index as u64)
        };
        // A launch of over 18 minutes does not fit.
        let Some(mut keys) = launches.iter().map(key).collect::<Option<Vec<_>>>() else {
            return self.by_number(launches, |index| durations[index].map(|ns| ns as f64));
        };
        keys.sort_unstable();
        keys.into_iter().map(|key| (key % (1 << INDEX_BITS)) as usize).collect()
    }

    /// Unknown values come last in both directions, and ties keep their order.
    fn by_number(&self, ids: Vec<usize>, number: impl Fn(usize) -> Option<f64>) -> Vec<usize> {
        let sign = if self.ascending { -1.0 } else { 1.0 };
        heaviest_first(ids, |&id| number(id).map_or(f64::NEG_INFINITY, |number| sign * number))
    }
}
