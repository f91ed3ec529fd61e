//! The kernel table as pages of rows ready to draw.

mod cells;
mod order;

use std::sync::Arc;

use foldhash::HashSet;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::groups::Totals;
use super::{Analysis, KernelQuery, Status, Subject};
use crate::Result;
use crate::device::Terminology;
pub(super) use order::Order;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Column {
    Name,
    Operator,
    Share,
    Total,
    Count,
    Mean,
    Spread,
    Grid,
    Block,
    Registers,
    SharedMemory,
    Spills,
    Occupancy,
    Limiter,
    ComputeThroughput,
    MemoryThroughput,
    Baseline,
    Change,
}

impl Column {
    const ALL: [(Self, &str, &str); 18] = [
        (Self::Name, "Kernel", "Shortened; the details have the full name"),
        (Self::Operator, "Operator", "The operator that launched it"),
        (Self::Share, "Share", "Its part of the time of all kernels"),
        (Self::Total, "Total", "The time of all its launches"),
        (Self::Baseline, "Baseline", "The time of all its launches in the baseline"),
        (
            Self::Change,
            "Change",
            "Of its total time against the baseline, pooled over variants that cannot be told apart",
        ),
        (Self::Count, "Count", "The number of launches"),
        (Self::Mean, "Mean", "The mean time of a launch"),
        (Self::Spread, "Spread", "The standard deviation, relative to the mean"),
        (Self::Grid, "{grid.title}", "{block.pluralTitle} in the {grid}"),
        (Self::Block, "{block.title}", "{thread.pluralTitle} in a {block}"),
        (Self::Registers, "{register.pluralTitle}", "{register.pluralTitle} per {thread}"),
        (Self::SharedMemory, "{sharedMem.title}", "Static and dynamic {sharedMem} per {block}"),
        (Self::Spills, "Spills", "What the compiler moved from {register.plural} to memory, per {thread}"),
        (Self::Occupancy, "Occupancy", "The theoretical share of {warp} slots in use"),
        (Self::Limiter, "Limiter", "What keeps occupancy from being higher"),
        (Self::ComputeThroughput, "Compute", "Compute throughput, as a share of the peak"),
        (Self::MemoryThroughput, "Memory", "Memory throughput, as a share of the peak"),
    ];

    fn is_text(self) -> bool {
        matches!(self, Self::Name | Self::Operator | Self::Limiter)
    }

    /// The well-known metric that the column shows.
    fn role(self) -> Option<&'static str> {
        match self {
            Self::ComputeThroughput => Some("compute_throughput"),
            Self::MemoryThroughput => Some("memory_throughput"),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TableQuery {
    /// Its `offset` and `limit` count rows of any level.
    pub rows: Option<KernelQuery>,
    pub expanded: Option<Vec<Subject>>,
    /// A row whose position is wanted.
    pub locate: Option<Subject>,
    pub terminology: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TablePage {
    pub columns: Vec<ColumnHeader>,
    pub sort_by: Column,
    pub ascending: bool,
    /// On all pages together.
    pub row_count: usize,
    pub offset: usize,
    pub rows: Vec<TableRow>,
    pub located: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ColumnHeader {
    pub id: Column,
    pub label: String,
    pub description: String,
    pub is_text: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TableRow {
    pub subject: Subject,
    pub depth: u8,
    pub parent: Option<Subject>,
    /// `null` for a row with nothing under it.
    pub is_expanded: Option<bool>,
    pub full_name: String,
    /// The end of the name cell, which tells it from its namesakes and should never be cut.
    pub name_tail: String,
    /// The share relative to the costliest kernel's, from 0 to 1.
    pub bar_fraction: f64,
    /// Against the baseline.
    pub status: Option<Status>,
    /// A column with an unknown value is absent.
    pub cells: IndexMap<Column, String>,
}

/// The order of all rows for one query, kept so that scrolling costs only the rows in sight.
pub(super) struct Layout {
    query: KernelQuery,
    expanded: HashSet<Subject>,
    totals: Arc<Totals>,
    rows: Vec<(Subject, u8)>,
}

impl Analysis {
    pub fn table(&mut self, query: &TableQuery) -> Result<TablePage> {
        let rows = query.rows.clone().unwrap_or_default();
        let (offset, limit) = (rows.offset.unwrap_or(0), rows.limit.unwrap_or(usize::MAX));
        let unpaged = KernelQuery { offset: None, limit: None, ..rows };
        let expanded = query.expanded.iter().flatten().copied().collect();
        let layout = match self.table.take() {
            Some(layout) if layout.query == unpaged && layout.expanded == expanded => layout,
            _ => self.lay_out(unpaged, expanded),
        };
        let terms = self.terms(query.terminology.as_deref())?.1;
        let order = Order::new(self, &layout.totals, &layout.query);
        let columns = self.columns(terms);
        let costliest =
            layout.totals.by_group.iter().filter_map(|statistics| statistics.total()).fold(1.0, f64::max);
        let row = |&(subject, depth): &(Subject, u8)| {
            let node = order.node(subject);
            let group = &self.groups.all[node.group];
            TableRow {
                subject,
                depth,
                parent: [
                    None,
                    Some(Subject::Kernel(node.group)),
                    Some(Subject::Configuration(node.setups[0])),
                ][usize::from(depth)],
                is_expanded: (!matches!(subject, Subject::Launch(_))
                    && (node.statistics.count > 0 || node.setups.len() > 1))
                    .then(|| layout.expanded.contains(&subject)),
                full_name: self.profile.kernels[group.kernel].name.clone(),
                name_tail: if depth == 0 { group.short_name.tail.clone() } else { String::new() },
                bar_fraction: node.statistics.total().unwrap_or(0.0) / costliest,
                status: node.change().map(|change| change.time.status),
                cells: columns
                    .iter()
                    .filter_map(|column| Some((column.id, node.text(column.id, terms)?)))
                    .collect(),
            }
        };
        let page = TablePage {
            rows: layout.rows.iter().skip(offset).take(limit).map(row).collect(),
            columns,
            sort_by: order.column,
            ascending: order.ascending,
            row_count: layout.rows.len(),
            offset,
            located: query
                .locate
                .and_then(|wanted| layout.rows.iter().position(|&(subject, _)| subject == wanted)),
        };
        self.table = Some(layout);
        Ok(page)
    }

    /// A column appears only in a profile that has its kind of data.
    fn columns(&self, terms: &Terminology) -> Vec<ColumnHeader> {
        let is_recorded =
            |role| self.registry.well_known_metric_id(role, |id| self.profile.metrics.has(id)).is_some();
        let shown = Column::ALL.into_iter().filter(|(id, ..)| id.role().is_none_or(is_recorded));
        let has_compiled = self.profile.setups.iter().any(|setup| setup.shape.compiled.is_some());
        let shown = shown.filter(|(id, ..)| match id {
            Column::Spills => has_compiled,
            Column::Baseline | Column::Change => self.baseline.is_some(),
            Column::Operator => self.profile.operators.len() > 0,
            Column::Share
            | Column::Total
            | Column::Count
            | Column::Mean
            | Column::Spread
            | Column::Grid
            | Column::Block => self.profile.launches.len() > 0,
            _ => true,
        });
        let header = |(id, label, description): (Column, _, _)| ColumnHeader {
            id,
            label: terms.render(label),
            description: terms.render(description),
            is_text: id.is_text(),
        };
        shown.map(header).collect()
    }

    fn lay_out(&self, query: KernelQuery, expanded: HashSet<Subject>) -> Layout {
        let totals = self.groups.totals_in(&self.profile, query.range_ns);
        let order = Order::new(self, &totals, &query);
        let mut rows = Vec::new();
        for kernel in order.kernels(&query) {
            rows.push((Subject::Kernel(kernel), 0));
            if !expanded.contains(&Subject::Kernel(kernel)) {
                continue;
            }
            let setups = order.configurations(kernel);
            // A lone configuration would only repeat its kernel's row.
            let has_level = setups.len() > 1;
            for setup in setups {
                rows.extend(has_level.then_some((Subject::Configuration(setup), 1)));
                if !has_level || expanded.contains(&Subject::Configuration(setup)) {
                    rows.extend(
                        order.launches(setup).map(|index| (Subject::Launch(index), 1 + u8::from(has_level))),
                    );
                }
            }
        }
        Layout { query, expanded, totals: totals.clone(), rows }
    }
}
