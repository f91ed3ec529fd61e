//! The host's side of an export: the calls of CUDA's runtime and driver, and NVTX ranges.

use crate::Result;
use crate::import::cupti::correlation_in;
use crate::import::host::HostEvents;
use crate::import::sql::ColumnKind::{Integer, Text};
use crate::import::sql::{Columns, Database, Pages, Rows, Tables};
use crate::profile::Thread;

const CALLS: &str = "CUPTI_ACTIVITY_KIND_RUNTIME";
const RANGES: &str = "NVTX_EVENTS";

pub(super) async fn read(database: &Database, tables: &Tables) -> Result<HostEvents> {
    let mut host = HostEvents::default();
    if tables.has(CALLS) {
        let columns = Columns::of(database, CALLS).await?;
        let [figures, name] =
            ["globalTid start end correlationId", "nameId"].map(|names| columns.or_null(names));
        let selected = format!("{figures}, (SELECT value FROM StringIds WHERE id = {name})");
        let mut pages = Pages::of_table(&selected, &[Integer, Integer, Integer, Integer, Text], CALLS);
        while let Some(rows) = pages.next(database).await? {
            for row in 0..rows.len() {
                let name = rows.text(row, 4).map(without_version).unwrap_or_default();
                let Some(api) = host.wants_calls_of(name.as_bytes()) else { continue };
                let Some((process, thread, time_ns)) = placed(&mut host, &rows, row)? else { continue };
                host.add_call(api, correlation_in(Some(process), rows.integer(row, 3)), thread, time_ns)?;
            }
        }
    }
    if tables.has(RANGES) {
        let columns = Columns::of(database, RANGES).await?;
        let [figures, text, id] =
            ["globalTid start end", "text", "textId"].map(|names| columns.or_null(names));
        let selected = format!("{figures}, coalesce({text}, (SELECT value FROM StringIds WHERE id = {id}))");
        let mut pages = Pages::of_table(&selected, &[Integer, Integer, Integer, Text], RANGES);
        while let Some(rows) = pages.next(database).await? {
            for row in 0..rows.len() {
                // Marks and the names of threads have no end.
                if let (Some((_, thread, time_ns)), Some(name)) =
                    (placed(&mut host, &rows, row)?, rows.text(row, 3))
                {
                    host.add_range(name, thread, time_ns)?;
                }
            }
        }
    }
    Ok(host)
}

/// The process, the thread and the times of a row. A global id has the process in its second 24 bits.
fn placed(
    host: &mut HostEvents,
    rows: &Rows,
    row: usize,
) -> Result<Option<(u32, Thread, std::ops::Range<i64>)>> {
    let [Some(id), Some(start), Some(end)] = [0, 1, 2].map(|column| rows.integer::<i64>(row, column)) else {
        return Ok(None);
    };
    let process = (id >> 24) as u32 & 0xFF_FFFF;
    Ok(Some((process, host.thread(&process.to_le_bytes(), &id.to_le_bytes())?, start..end)))
}

/// `cudaLaunchKernel_v7000` is `cudaLaunchKernel`.
fn without_version(name: &str) -> &str {
    name.split_once("_v").map_or(name, |(name, _)| name)
}
