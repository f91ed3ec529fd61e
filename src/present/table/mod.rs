//! The kernel table as pages of rows ready to draw.

mod cells;
mod columns;
mod order;

use std::sync::Arc;

use foldhash::HashSet;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Context, KernelQuery};
use crate::analysis::comparison::change::Status;
use crate::analysis::groups::{Subject, Totals};
pub use columns::{Column, ColumnHeader};
pub(super) use order::Order;

/// Which page of the kernel table to give.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TableQuery {
    /// Its `offset` and `limit` count rows of any level.
    pub rows: Option<KernelQuery>,
    /// The rows that are open.
    pub expanded: Option<Vec<Subject>>,
    /// A row whose position is wanted.
    pub locate: Option<Subject>,
    /// An id such as `hip`. Default: that of the GPU's vendor.
    pub terminology: Option<String>,
    /// Where a hosting viewer's timeline starts, on the clock of `launch.startNs`. Launches are dated from there.
    pub zero_ns: Option<f64>,
}

/// Some rows of the kernel table, ready to draw.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TablePage {
    /// The columns that this profile has data for.
    pub columns: Vec<ColumnHeader>,
    /// The column that the rows are sorted by.
    pub sort_by: Column,
    /// Whether the smallest comes first.
    pub ascending: bool,
    /// On all pages together.
    pub row_count: usize,
    /// The position of the first of `rows`.
    pub offset: usize,
    /// The rows of this page.
    pub rows: Vec<TableRow>,
    /// The position of the row that `locate` asked for.
    pub located: Option<usize>,
}

/// One row of the kernel table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TableRow {
    /// The kernel, configuration or launch that it shows.
    pub subject: Subject,
    /// How many rows it lies under.
    pub depth: u8,
    /// The row that it lies under.
    pub parent: Option<Subject>,
    /// `null` for a row with nothing under it.
    pub is_expanded: Option<bool>,
    /// The kernel's whole readable name.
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
pub(crate) struct Layout {
    query: KernelQuery,
    expanded: HashSet<Subject>,
    totals: Arc<Totals>,
    rows: Vec<(Subject, u8)>,
}

/// `kept` is the layout of the last page. It is used again if the query orders the rows the same way.
pub(crate) fn page(context: Context, query: &TableQuery, kept: &mut Option<Layout>) -> TablePage {
    let context = Context { zero_ns: query.zero_ns.unwrap_or(0.0), ..context };
    let Context { profile, terms, .. } = context;
    let rows = query.rows.clone().unwrap_or_default();
    let (offset, limit) = (rows.offset.unwrap_or(0), rows.limit.unwrap_or(usize::MAX));
    let unpaged = KernelQuery { offset: None, limit: None, ..rows };
    let expanded = query.expanded.iter().flatten().copied().collect();
    let layout = match kept.take() {
        Some(layout) if layout.query == unpaged && layout.expanded == expanded => layout,
        _ => lay_out(context, unpaged, expanded),
    };
    let layout = &*kept.insert(layout);
    let order = Order::new(context, &layout.totals, &layout.query);
    let columns = columns::columns(context);
    let costliest =
        layout.totals.by_group.iter().filter_map(|statistics| statistics.total()).fold(1.0, f64::max);
    let row = |&(subject, depth): &(Subject, u8)| {
        let node = order.node(subject);
        let group = &profile.groups.all[node.group];
        TableRow {
            subject,
            depth,
            parent: [
                None,
                Some(Subject::Kernel(node.group)),
                Some(Subject::Configuration(node.configurations[0])),
            ][usize::from(depth)],
            is_expanded: (!matches!(subject, Subject::Launch(_))
                && (node.statistics.count > 0 || node.configurations.len() > 1))
                .then(|| layout.expanded.contains(&subject)),
            full_name: profile.kernels[group.kernel].name.clone(),
            name_tail: if depth == 0 { group.short_name.tail.clone() } else { String::new() },
            bar_fraction: node.statistics.total().unwrap_or(0.0) / costliest,
            status: node.change().map(|change| change.time.status),
            cells: columns
                .iter()
                .filter_map(|column| Some((column.id, node.text(column.id, terms)?)))
                .collect(),
        }
    };
    TablePage {
        rows: layout.rows.iter().skip(offset).take(limit).map(row).collect(),
        columns,
        sort_by: order.column,
        ascending: order.ascending,
        row_count: layout.rows.len(),
        offset,
        located: query
            .locate
            .and_then(|wanted| layout.rows.iter().position(|&(subject, _)| subject == wanted)),
    }
}

fn lay_out(context: Context, query: KernelQuery, expanded: HashSet<Subject>) -> Layout {
    let totals = query.totals(context.profile);
    let order = Order::new(context, &totals, &query);
    let mut rows = Vec::new();
    for kernel in order.kernels(&query) {
        rows.push((Subject::Kernel(kernel), 0));
        if !expanded.contains(&Subject::Kernel(kernel)) {
            continue;
        }
        let configurations = order.configurations(kernel);
        // A lone configuration would only repeat its kernel's row.
        let has_level = configurations.len() > 1;
        for configuration in configurations {
            rows.extend(has_level.then_some((Subject::Configuration(configuration), 1)));
            if !has_level || expanded.contains(&Subject::Configuration(configuration)) {
                rows.extend(
                    order
                        .launches(configuration)
                        .map(|index| (Subject::Launch(index), 1 + u8::from(has_level))),
                );
            }
        }
    }
    Layout { query, expanded, totals: totals.clone(), rows }
}
