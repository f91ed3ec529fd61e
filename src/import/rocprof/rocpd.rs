//! rocprofv3's SQLite database. The table with the command line and the environment is never queried.

use foldhash::HashMap;

use super::agents::Agent;
use super::dispatches::{Dispatch, Dispatches, Times, grid_in_groups};
use super::rocpd_host::{read_copies, read_regions, work_ids};
use crate::Result;
use crate::import::host::HostEvents;
use crate::import::reader::{Detail, Format, Source};
use crate::import::rocprof::provenance;
use crate::import::sql::ColumnKind::{Integer, Real, Text};
use crate::import::sql::{Database, Pages, Rows, Tables, quoted};
use crate::limits::DEVICES;
use crate::profile::{HostRecorder, Profile, RegisterCount, Shape, SharedMemory};

pub(in crate::import) const FORMAT: Format = Format::database(recognises, |database, tables, source| {
    Box::pin(async move { read(&database, &tables, &source).await })
})
.written_by("rocprof");

// Ids count within one process, which `guid` names; a merged database holds several.
const AGENTS: &str =
    "SELECT absolute_index, name, product_name, extdata FROM rocpd_info_agent WHERE type = 'GPU'";
const PROCESSES: &str = "SELECT DISTINCT guid FROM rocpd_kernel_dispatch ORDER BY guid";
const DISPATCH_COLUMNS: &str = "K.guid, COALESCE(NULLIF(S.display_name, ''), S.kernel_name, 'kernel ' || K.kernel_id), \
    K.dispatch_id, A.absolute_index, K.stream_id, K.start, K.\"end\", K.grid_size_x, K.grid_size_y, K.grid_size_z, \
    K.workgroup_size_x, K.workgroup_size_y, K.workgroup_size_z, K.group_segment_size, K.private_segment_size, \
    S.arch_vgpr_count, S.accum_vgpr_count, S.sgpr_count, K.event_id";
const DISPATCHES: &str = "rocpd_kernel_dispatch K \
    LEFT JOIN rocpd_info_kernel_symbol S ON S.id = K.kernel_id AND S.guid = K.guid \
    LEFT JOIN rocpd_info_agent A ON A.id = K.agent_id AND A.guid = K.guid";
const STACK_ID: &str = "(SELECT stack_id FROM rocpd_event E WHERE E.id = K.event_id AND E.guid = K.guid)";
const COUNTERS: &str = "SELECT E.guid, E.event_id, P.name, SUM(E.value) FROM rocpd_pmc_event E \
    JOIN rocpd_info_pmc P ON P.id = E.pmc_id AND P.guid = E.guid GROUP BY E.guid, E.event_id, P.name";

fn recognises(tables: &Tables) -> bool {
    tables.has("rocpd_kernel_dispatch")
}

async fn read(database: &Database, tables: &Tables, source: &Source) -> Result<Profile> {
    let catalogue = &source.catalogue;
    let mut dispatches = Dispatches::new(provenance::ROCPD, catalogue.clone());
    let agents = database.query(AGENTS, &[Integer, Text, Text, Text]).await?;
    let listed = &mut dispatches.profile.part.listed_gpus;
    for row in 0..agents.len() {
        let text = |column| agents.text(row, column).map(str::to_owned);
        let details = agents
            .text(row, 3)
            .and_then(|json| serde_json::from_slice(json.as_bytes()).ok())
            .unwrap_or_default();
        let agent = Agent {
            logical_node_id: agents.integer(row, 0),
            name: text(1),
            product_name: text(2),
            ..details
        };
        listed.extend(agent.gpu(catalogue).filter(|gpu| !listed.contains(gpu)));
        DEVICES.check(listed.len())?;
    }

    let guids = database.query(PROCESSES, &[Text]).await?;
    let (mut processes, mut by_event) = (HashMap::default(), HashMap::default());
    let (mut host, mut launch_ids, mut copies) = (HostEvents::default(), Vec::new(), Vec::new());
    let stack_id = if tables.has("rocpd_event") { STACK_ID } else { "NULL" };
    for process in 0..guids.len() {
        let guid = guids.text(process, 0);
        processes.insert(guid, process);
        let guid = guid.map_or("NULL".into(), quoted);
        let (columns, condition) = (format!("{DISPATCH_COLUMNS}, {stack_id}"), format!("K.guid IS {guid}"));
        let kinds = [[Text; 2].as_slice(), &[Integer; 18]].concat();
        let mut pages = Pages::new(&columns, &kinds, DISPATCHES, &condition, "K.id");
        while let Some(rows) = pages.next(database).await? {
            add_dispatches(&mut dispatches, &rows, process, &mut by_event)?;
            launch_ids.extend((0..rows.len()).map(|row| work_ids(process, rows.integer(row, 19))));
        }
        read_copies(database, tables, (process, &guid), &dispatches, &mut copies).await?;
        if source.detail == Detail::Everything {
            read_regions(database, tables, (process, &guid), &mut host).await?;
        }
    }

    if tables.has("rocpd_pmc_event") && tables.has("rocpd_info_pmc") {
        let counters = database.query(COUNTERS, &[Text, Integer, Text, Real]).await?;
        for row in 0..counters.len() {
            let launch = counters
                .integer(row, 1)
                .and_then(|event| by_event.get(&(*processes.get(&counters.text(row, 0))?, event)));
            if let (Some(&launch), Some(name), Some(value)) =
                (launch, counters.text(row, 2), counters.real(row, 3))
            {
                dispatches.count(launch, name, value)?;
            }
        }
    }
    let mut profile = dispatches.finish();
    let (transfers, transfer_ids): (Vec<_>, Vec<_>) = copies.into_iter().unzip();
    // The table is there even if copies were not traced.
    if !transfers.is_empty() {
        profile.set_transfers(transfers);
    }
    profile.provenance.host_recorder = Some(HostRecorder::Rocprof);
    profile.provenance.is_host_unread = source.detail == Detail::Kernels;
    host.link(&mut profile, &launch_ids, &transfer_ids);
    Ok(profile)
}

/// `by_event` takes each launch under its process and its event, by which counters refer to it.
fn add_dispatches(
    dispatches: &mut Dispatches,
    rows: &Rows,
    process: usize,
    by_event: &mut HashMap<(usize, i64), usize>,
) -> Result<()> {
    for row in 0..rows.len() {
        let count = |column| rows.integer::<u32>(row, column);
        let axes = |x| Some([rows.integer(row, x)?, rows.integer(row, x + 1)?, rows.integer(row, x + 2)?]);
        let (grid, block) = grid_in_groups(axes(7), axes(10));
        let launch = dispatches.add(Dispatch {
            name: rows.text(row, 1).unwrap_or("kernel"),
            id: rows.integer(row, 2),
            process: None,
            gpu: count(3),
            stream: count(4),
            times: Times::between(rows.integer(row, 5), rows.integer(row, 6)),
            shape: Shape {
                grid,
                block,
                shared_memory: count(13).map_or(SharedMemory::Unknown, SharedMemory::Total),
                scratch_bytes: count(14),
                registers: count(15),
                accum_registers: count(16),
                scalar_registers: count(17),
                register_count: RegisterCount::Allocated,
                ..Shape::default()
            },
        })?;
        by_event.extend(rows.integer::<i64>(row, 18).map(|event| ((process, event), launch)));
    }
    Ok(())
}
