//! What the views show of a large trace while the rest of it is still being worked out.

use serde::Serialize;

use super::summary::headline;
use super::table::Order;
use super::text_table::{TableBuilder, TextTable};
use super::{Context, KernelQuery};
use crate::text::{counted, duration, grouped, percent};

const MOST_ROWS: usize = 12;

/// The costliest kernels, with only those figures that nothing read or chosen later can change.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Preview {
    headline: String,
    table: TextTable,
}

impl Preview {
    pub fn of(context: Context) -> Self {
        let (groups, query) = (&context.profile.groups, KernelQuery::default());
        let kernels = Order::new(context, &groups.totals, &query).kernels(&query);
        let (shown, others) = kernels.split_at(kernels.len().min(MOST_ROWS));
        let statistics = |&id: &usize| groups.totals.by_group[id];
        let more = counted(others.len() as u64, "more kernel", "more kernels");
        let table = TableBuilder::new("Costliest kernels", shown, |id| statistics(id).total().unwrap_or(0.0))
            .text("name", "Kernel", |&id| groups.all[id].short_name.whole())
            .number("sharePct", "Share", percent, |id| statistics(id).share_pct(&groups.totals.whole))
            .number("totalDurationNs", "Total", duration, |id| statistics(id).total())
            .figures("count", "Count", |id| Some(grouped(statistics(id).count)))
            .notes([(!others.is_empty()).then(|| format!("The Kernels tab will list {more}."))]);
        Self { headline: headline(context.profile), table }
    }
}
