//! The database of rocmProfileData (`.rpd`). Despite the names of its tables, it is not rocprofv3's.

use std::sync::Arc;

use foldhash::HashMap;

use super::dispatches::{Dispatch, Dispatches, Times, grid_in_groups};
use crate::Result;
use crate::device::Catalogue;
use crate::import::commands::Command;
use crate::import::nvidia::axes;
use crate::import::reader::Format;
use crate::import::sql::ColumnKind::{Integer, Text};
use crate::import::sql::{Columns, Database, Pages, Tables};
use crate::limits::LAUNCHES;
use crate::profile::{
    Execution, Id, Interner, Profile, Provenance, Shape, SharedMemory, Transfer, TransferKind, WarningCode,
};

pub(in crate::import) const FORMAT: Format = Format::database(recognises, |database, tables, source| {
    Box::pin(async move { read(&database, &tables, source.catalogue.clone()).await })
})
.written_by("rocmProfileData");

fn recognises(tables: &Tables) -> bool {
    tables.has("rocpd_op") && tables.has("rocpd_string")
}

/// The shape of each operation whose launch call was recorded, by the operation's id.
#[derive(Default)]
struct Shapes {
    distinct: Interner<Shape>,
    by_operation: HashMap<i64, Id<Shape>>,
}

async fn shapes(database: &Database, tables: &Tables) -> Result<Shapes> {
    let mut shapes = Shapes::default();
    if !["rocpd_api", "rocpd_api_ops", "rocpd_kernelapi"].iter().all(|table| tables.has(table)) {
        return Ok(shapes);
    }
    let sizes = Columns::of(database, "rocpd_kernelapi")
        .await?
        .or_null("gridX gridY gridZ workgroupX workgroupY workgroupZ groupSegmentSize");
    let mut pages = Pages::new(
        &format!("L.op_id, S.string IN ('hipExtModuleLaunchKernel', 'hipHccModuleLaunchKernel'), {sizes}"),
        &[Integer; 9],
        "rocpd_api_ops L JOIN rocpd_kernelapi K ON K.api_ptr_id = L.api_id JOIN rocpd_api A ON A.id = L.api_id \
         JOIN rocpd_string S ON S.id = A.apiName_id",
        "1",
        "L.id",
    );
    while let Some(rows) = pages.next(database).await? {
        for row in 0..rows.len() {
            let [grid, block] =
                [2, 5].map(|x| axes([x, x + 1, x + 2].map(|column| rows.integer(row, column))));
            let counts_work_items = rows.integer(row, 1) == Some(1);
            let wide = |sizes: Option<[u32; 3]>| sizes.map(|sizes| sizes.map(u64::from));
            let grid = if counts_work_items { grid_in_groups(wide(grid), wide(block)).0 } else { grid };
            // The call knows only the LDS that it asks for.
            let dynamic = rows.integer(row, 8);
            let shape = Shape {
                grid,
                block,
                shared_memory: SharedMemory::Split { fixed: None, dynamic },
                ..Shape::default()
            };
            let shape = shapes.distinct.intern(&shape);
            shapes.by_operation.extend(rows.integer::<i64>(row, 0).map(|operation| (operation, shape)));
        }
        LAUNCHES.check(shapes.by_operation.len())?;
    }
    Ok(shapes)
}

async fn read(database: &Database, tables: &Tables, catalogue: Arc<Catalogue>) -> Result<Profile> {
    let mut dispatches = Dispatches::new(Provenance::new("rpd", "rpd", Execution::Normal), catalogue);
    let shapes = shapes(database, tables).await?;
    let numbers = Columns::of(database, "rocpd_op").await?.or_null("gpuId queueId start end");
    let mut pages = Pages::new(
        &format!("T.string, D.string, {numbers}"),
        &[Text, Text, Integer, Integer, Integer, Integer],
        "rocpd_op O LEFT JOIN rocpd_string T ON T.id = O.opType_id LEFT JOIN rocpd_string D ON D.id = O.description_id",
        "1",
        "O.id",
    );
    let mut transfers = Vec::new();
    while let Some(rows) = pages.next(database).await? {
        for row in 0..rows.len() {
            let [kind, name] = [0, 1].map(|column| rows.text(row, column).unwrap_or_default());
            let (gpu, times) =
                (rows.integer(row, 2), Times::between(rows.integer(row, 4), rows.integer(row, 5)));
            let command = Command::named(kind.as_bytes()).or_else(|| Command::named(name.as_bytes()));
            match (command, times) {
                (Some(Command::Transfer), Times::Known { start_ns, duration_ns }) => {
                    transfers.push((gpu, start_ns, duration_ns));
                }
                (None, _) if matches!(kind, "KernelExecution" | "Task") => {
                    let shape = rows.integer(row, 6).and_then(|id: i64| shapes.by_operation.get(&id));
                    dispatches.add(Dispatch {
                        name: if name.is_empty() { "kernel" } else { name },
                        id: rows.integer(row, 6),
                        process: None,
                        gpu,
                        stream: rows.integer(row, 3),
                        times,
                        shape: shape.map(|&id| shapes.distinct[id].clone()).unwrap_or_default(),
                    })?;
                }
                _ => {}
            }
        }
        LAUNCHES.check(transfers.len())?;
    }
    let mut profile = dispatches.finish();
    let placed = |(index, start_ns, duration_ns)| {
        let gpu = Id::new(profile.gpus.iter().position(|gpu| gpu.index == index)?);
        Some(Transfer::new(gpu, TransferKind::Direct, start_ns, duration_ns))
    };
    let transfers = transfers.into_iter().filter_map(placed).collect();
    profile.set_transfers(transfers);
    profile.warnings.remove(WarningCode::NoKernels);
    let message =
        "This rocmProfileData file has no kernels. Record with `runTracer.sh -o trace.rpd PROGRAM`.";
    profile.warnings.add(WarningCode::NoKernels, message, u64::from(profile.launches.len() == 0));
    Ok(profile)
}
