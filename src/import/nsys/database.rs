//! An export also holds the process's environment, so only kernel and device names are ever asked for.

use std::sync::Arc;

use foldhash::HashMap;

use super::warnings::with_warnings;
use crate::Result;
use crate::device::Catalogue;
use crate::import::nvidia::{RecordedGpu, axes};
use crate::import::reader::Format;
use crate::import::sql::ColumnKind::{Integer, Text};
use crate::import::sql::{Database, Rows, Tables};
use crate::limits::{DEVICES, LAUNCHES, NAME_BYTES};
use crate::profile::{
    Execution, Gpu, Id, Kernel, Launch, Profile, Provenance, Shape, SharedMemory, Transfer, TransferKind,
    WarningCode,
};
use crate::text::counted;

pub(in crate::import) const FORMAT: Format = Format::database(recognises, |database, tables, source| {
    Box::pin(async move { read(&database, &tables, source.catalogue.clone()).await })
})
.written_by("Nsight Systems");

const KERNELS: &str = "CUPTI_ACTIVITY_KIND_KERNEL";
const GRAPHS: &str = "CUPTI_ACTIVITY_KIND_GRAPH_TRACE";
/// Each with the test for pageable memory, whose kind is 0. Kinds 1 and 2 of a copy cross to and from the host.
const TRANSFERS: [(&str, &str); 2] = [
    ("CUPTI_ACTIVITY_KIND_MEMCPY", "(copyKind = 1 AND srcKind = 0) OR (copyKind = 2 AND dstKind = 0)"),
    ("CUPTI_ACTIVITY_KIND_MEMSET", "0"),
];
const NAME: &str = "coalesce(demangledName, shortName)";
const PAGE_ROWS: usize = 100_000;

fn recognises(tables: &Tables) -> bool {
    tables.has("StringIds")
}

async fn read(database: &Database, tables: &Tables, catalogue: Arc<Catalogue>) -> Result<Profile> {
    let mut profile = Profile::new(Provenance::new("nsys-sqlite", "nsys", Execution::Normal), catalogue);
    if tables.has(KERNELS) {
        let kernels = kernels(database, &mut profile).await?;
        let mut devices = Devices::read(database, tables).await?;
        let mut after = Some(i64::MIN + 1);
        while let Some(row_id) = after {
            let rows = launch_page(database, row_id).await?;
            (0..rows.len())
                .try_for_each(|row| add_launch(&mut profile, &rows, row, &kernels, &mut devices))?;
            after = rows.integer(PAGE_ROWS - 1, 0);
        }
        // A version with other columns leaves them unknown.
        if let Ok(transfers) = transfers(database, tables, &devices).await {
            profile.set_transfers(transfers);
        }
    }
    if tables.has(GRAPHS) {
        let count = database.query(format!("SELECT count(*) FROM {GRAPHS}"), &[Integer]).await?;
        let count = count.integer(0, 0).unwrap_or(0);
        let message = format!(
            "The kernels inside {} were not recorded. Record with --cuda-graph-trace node to see them.",
            counted(count, "CUDA graph launch", "CUDA graph launches")
        );
        profile.warnings.add(WarningCode::Incomplete, message, count);
    }
    Ok(with_warnings(profile))
}

async fn kernels(database: &Database, profile: &mut Profile) -> Result<HashMap<i64, Id<Kernel>>> {
    let sql = format!("SELECT id, value FROM StringIds WHERE id IN (SELECT {NAME} FROM {KERNELS})");
    let rows = database.query(sql, &[Integer, Text]).await?;
    let names = (0..rows.len()).filter_map(|row| rows.integer(row, 0).zip(rows.text(row, 1)));
    names
        .map(|(id, name)| NAME_BYTES.check(name.len()).map(|()| (id, profile.kernels.intern(name))))
        .collect()
}

async fn transfers(database: &Database, tables: &Tables, devices: &Devices) -> Result<Vec<Transfer>> {
    let mut transfers = Vec::new();
    for (table, is_pageable) in TRANSFERS.iter().filter(|(table, _)| tables.has(table)) {
        let sql = format!(
            "SELECT (globalPid >> 24) & 0xFFFFFF, deviceId, start, \"end\" - start, {is_pageable} FROM {table} LIMIT {}",
            LAUNCHES.most + 1
        );
        let rows = database.query(sql, &[Integer; 5]).await?;
        LAUNCHES.check(rows.len())?;
        transfers.extend((0..rows.len()).filter_map(|row| {
            Some(Transfer {
                gpu: *devices.gpus.get(&(rows.integer(row, 0), rows.integer(row, 1)))?,
                kind: if rows.integer(row, 4) == Some(1) {
                    TransferKind::Pageable
                } else {
                    TransferKind::Direct
                },
                start_ns: rows.integer(row, 2)?,
                duration_ns: rows.integer(row, 3)?,
            })
        }));
    }
    Ok(transfers)
}

async fn launch_page(database: &Database, after_row_id: i64) -> Result<Rows> {
    let sql = format!(
        "SELECT rowid, {NAME}, start, \"end\", (globalPid >> 24) & 0xFFFFFF, deviceId, streamId, correlationId, \
         gridX, gridY, gridZ, blockX, blockY, blockZ, registersPerThread, staticSharedMemory, dynamicSharedMemory \
         FROM {KERNELS} WHERE rowid > {after_row_id} ORDER BY rowid LIMIT {PAGE_ROWS}"
    );
    database.query(sql, &[Integer; 17]).await
}

fn add_launch(
    profile: &mut Profile,
    rows: &Rows,
    row: usize,
    kernels: &HashMap<i64, Id<Kernel>>,
    devices: &mut Devices,
) -> Result<()> {
    let [name, start, end] = [1, 2, 3].map(|column| rows.integer::<i64>(row, column));
    let [process, device, stream, correlation, gx, gy, gz, bx, by, bz, registers, fixed, dynamic] =
        std::array::from_fn(|column| rows.integer::<u32>(row, 4 + column));
    let Some(&kernel) = name.and_then(|name| kernels.get(&name)) else {
        profile.warnings.add(
            WarningCode::Damaged,
            "Skipped launches whose name is missing from StringIds.",
            1,
        );
        return Ok(());
    };
    let shape = Shape {
        grid: axes([gx, gy, gz]),
        block: axes([bx, by, bz]),
        registers,
        shared_memory: SharedMemory::Split { fixed, dynamic },
        ..Shape::default()
    };
    let gpu = devices.gpu((process, device), profile)?;
    let launch = Launch {
        start_ns: start,
        duration_ns: start.zip(end).and_then(|(start, end)| end.checked_sub(start)).filter(|&ns| ns >= 0),
        stream,
        correlation: correlation.map(u64::from),
        ..profile.new_launch(kernel, gpu, shape)
    };
    profile.launches.push(launch).map(drop)
}

/// A process id, and that process's own number for a GPU.
type CudaDevice = (Option<u32>, Option<u32>);

#[derive(Default)]
struct Devices {
    /// With the process that listed it, in old exports.
    listed: Vec<(Option<u32>, RecordedGpu)>,
    /// `CUDA_VISIBLE_DEVICES` gives each process its own numbering.
    host_indexes: HashMap<CudaDevice, u32>,
    gpus: HashMap<CudaDevice, Id<Gpu>>,
}

impl Devices {
    async fn read(database: &Database, tables: &Tables) -> Result<Self> {
        const LISTS: [(&str, &str); 2] = [
            ("TARGET_INFO_GPU", "NULL, id, name, computeMajor, computeMinor, smCount"),
            (
                "TARGET_INFO_CUDA_GPU",
                "pid, deviceId, name, computeCapabilityMajor, computeCapabilityMinor, numMultiprocessors",
            ),
        ];
        let mut devices = Self::default();
        for (table, columns) in LISTS.iter().filter(|(table, _)| tables.has(table)) {
            let kinds = [Integer, Integer, Text, Integer, Integer, Integer];
            // A version with other columns leaves the GPU unknown, which the user can mend.
            let Ok(rows) = database.query(format!("SELECT {columns} FROM {table}"), &kinds).await else {
                continue;
            };
            DEVICES.check(rows.len())?;
            devices.listed.extend((0..rows.len()).map(|row| {
                let [process, index, major, minor, sm_count] =
                    [0, 1, 3, 4, 5].map(|column| rows.integer(row, column));
                let name = rows.text(row, 2).map(str::to_owned);
                (process, RecordedGpu { index, name, capability: major.zip(minor), sm_count })
            }));
        }
        if tables.has("TARGET_INFO_CUDA_DEVICE")
            && let Ok(rows) =
                database.query("SELECT pid, cudaId, gpuId FROM TARGET_INFO_CUDA_DEVICE", &[Integer; 3]).await
        {
            let entry = |row| Some(((rows.integer(row, 0), rows.integer(row, 1)), rows.integer(row, 2)?));
            devices.host_indexes = (0..rows.len()).filter_map(entry).collect();
        }
        Ok(devices)
    }

    fn gpu(&mut self, cuda: CudaDevice, profile: &mut Profile) -> Result<Id<Gpu>> {
        if let Some(&gpu) = self.gpus.get(&cuda) {
            return Ok(gpu);
        }
        DEVICES.check(self.gpus.len() + 1)?;
        let (process, index) = (cuda.0, self.host_indexes.get(&cuda).copied().or(cuda.1));
        let fitting = self.listed.iter().filter(|(_, device)| device.index == index);
        let listed = fitting.min_by_key(|(lister, _)| *lister != process).map(|(_, device)| device.clone());
        let gpu = profile.add_gpu(
            listed.unwrap_or(RecordedGpu { index, ..RecordedGpu::default() }).gpu(&profile.catalogue),
        );
        self.gpus.insert(cuda, gpu);
        Ok(gpu)
    }
}
