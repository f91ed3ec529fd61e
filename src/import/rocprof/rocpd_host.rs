//! The host's side of a rocpd database: HIP's calls, ROCTx ranges, and the copies that the calls start.

use serde::Deserialize;

use super::dispatches::Dispatches;
use crate::Result;
use crate::import::host::{HostEvents, WorkIds};
use crate::import::sql::ColumnKind::{Integer, Text};
use crate::import::sql::{Database, Pages, Tables};
use crate::limits::LAUNCHES;
use crate::profile::{Transfer, TransferKind};

const REGION_COLUMNS: &str = "R.tid, R.start, R.\"end\", E.stack_id, C.string GLOB 'MARKER*', S.string, \
    CASE WHEN C.string GLOB 'MARKER*' THEN E.extdata END";
const REGIONS: &str = "rocpd_region R JOIN rocpd_event E ON E.id = R.event_id AND E.guid = R.guid \
    JOIN rocpd_string C ON C.id = E.category_id AND C.guid = R.guid \
    JOIN rocpd_string S ON S.id = R.name_id AND S.guid = R.guid";
const COPY_COLUMNS: &str = "CASE WHEN D.type = 'GPU' THEN D.absolute_index ELSE S.absolute_index END, \
    M.start, M.\"end\", M.stream_id, E.stack_id";
const COPIES: &str = "rocpd_memory_copy M LEFT JOIN rocpd_event E ON E.id = M.event_id AND E.guid = M.guid \
    LEFT JOIN rocpd_info_agent D ON D.id = M.dst_agent_id AND D.guid = M.guid \
    LEFT JOIN rocpd_info_agent S ON S.id = M.src_agent_id AND S.guid = M.guid";

/// Some versions name a range after the function that began it, and keep the program's text here.
#[derive(Deserialize)]
struct RangeText {
    message: String,
}

/// A call and the work that it starts have the same `stack_id`, which counts within one process.
pub(super) fn work_ids(process: usize, stack_id: Option<u64>) -> WorkIds {
    let correlation = stack_id.filter(|&id| id != 0).map(|id| id ^ ((process as u64) << 48));
    WorkIds { correlation, ..WorkIds::default() }
}

/// `guid` is the process's id, as SQL.
pub(super) async fn read_regions(
    database: &Database,
    tables: &Tables,
    (process, guid): (usize, &str),
    host: &mut HostEvents,
) -> Result<()> {
    if !["rocpd_region", "rocpd_event", "rocpd_string"].iter().all(|table| tables.has(table)) {
        return Ok(());
    }
    let condition =
        format!("R.guid IS {guid} AND (C.string GLOB 'HIP_RUNTIME_API*' OR C.string GLOB 'MARKER*')");
    let kinds = [Integer, Integer, Integer, Integer, Integer, Text, Text];
    let mut pages = Pages::new(REGION_COLUMNS, &kinds, REGIONS, &condition, "R.id");
    while let Some(rows) = pages.next(database).await? {
        for row in 0..rows.len() {
            let [Some(id), Some(start), Some(end)] = [0, 1, 2].map(|column| rows.integer::<i64>(row, column))
            else {
                continue;
            };
            let (thread, name) =
                (host.thread(&process.to_le_bytes(), &id.to_le_bytes())?, rows.text(row, 5).unwrap_or(""));
            if rows.integer(row, 4) == Some(1) {
                let text = rows.text(row, 6).and_then(|json| serde_json::from_str::<RangeText>(json).ok());
                host.add_range(text.as_ref().map_or(name, |text| &text.message), thread, start..end)?;
            } else if let Some(api) = host.wants_calls_of(name.as_bytes()) {
                host.add_call(api, work_ids(process, rows.integer(row, 3)).correlation, thread, start..end)?;
            }
        }
    }
    Ok(())
}

/// Adds the copies of one process, to and from GPUs that ran kernels.
pub(super) async fn read_copies(
    database: &Database,
    tables: &Tables,
    (process, guid): (usize, &str),
    dispatches: &Dispatches,
    copies: &mut Vec<(Transfer, WorkIds)>,
) -> Result<()> {
    if !tables.has("rocpd_memory_copy") || !tables.has("rocpd_event") {
        return Ok(());
    }
    let mut pages = Pages::new(COPY_COLUMNS, &[Integer; 5], COPIES, &format!("M.guid IS {guid}"), "M.id");
    while let Some(rows) = pages.next(database).await? {
        copies.extend((0..rows.len()).filter_map(|row| {
            let (gpu, start_ns) = (dispatches.gpu_numbered(rows.integer(row, 0))?, rows.integer(row, 1)?);
            let duration_ns = rows.integer::<i64>(row, 2)?.checked_sub(start_ns)?;
            let copy = Transfer::new(gpu, TransferKind::Direct, start_ns, duration_ns);
            Some((Transfer { stream: rows.integer(row, 3), ..copy }, work_ids(process, rows.integer(row, 4))))
        }));
        LAUNCHES.check(copies.len())?;
    }
    Ok(())
}
