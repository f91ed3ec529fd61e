//! CUPTI's activity records as database tables, which Nsight Systems and nvprof both write.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::host::WorkIds;
use super::nvidia::{RecordedGpu, axes};
use super::sql::ColumnKind::{Integer, Text};
use super::sql::{Columns, Database, Pages, Rows, Tables};
use crate::limits::{DEVICES, LAUNCHES, NAME_BYTES};
use crate::profile::{
    Gpu, Id, Kernel, Launch, Profile, Shape, SharedMemory, Transfer, TransferKind, WarningCode,
};
use crate::{Error, ErrorCode, Result};

/// What differs between the two tools.
pub(super) struct Layout {
    /// The table of texts, and its column of ids.
    pub strings: (&'static str, &'static str),
    /// The columns that may hold the id of a kernel's name, the best first.
    pub names: &'static str,
    /// The number for the kind of memory that is not pinned.
    pub pageable: u32,
}

/// A process id, and that process's own number for a GPU.
pub(super) type CudaDevice = (Option<u32>, Option<u32>);

#[derive(Default)]
pub(super) struct Devices {
    /// With the process that listed it, in old exports.
    pub listed: Vec<(Option<u32>, RecordedGpu)>,
    /// `CUDA_VISIBLE_DEVICES` gives each process its own numbering.
    pub host_indexes: HashMap<CudaDevice, u32>,
    gpus: HashMap<CudaDevice, Id<Gpu>>,
}

impl Devices {
    /// The query gives a process, a number, a name, the two parts of a compute capability and a count of SMs.
    pub async fn list(&mut self, database: &Database, sql: String) -> Result<()> {
        let rows = database.query(sql, &[Integer, Integer, Text, Integer, Integer, Integer]).await?;
        DEVICES.check(rows.len())?;
        self.listed.extend((0..rows.len()).map(|row| {
            let [process, index, major, minor, sm_count] =
                [0, 1, 3, 4, 5].map(|column| rows.integer(row, column));
            let name = rows.text(row, 2).map(str::to_owned);
            (process, RecordedGpu { index, name, capability: major.zip(minor), sm_count })
        }));
        Ok(())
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

fn process_in(columns: &Columns) -> String {
    format!("({} >> 24) & 0xFFFFFF", columns.or_null("globalPid"))
}

/// Each process counts its calls by itself.
pub(super) fn correlation_in(process: Option<u32>, id: Option<u32>) -> Option<u64> {
    Some(u64::from(process.unwrap_or(0)) << 32 | u64::from(id?))
}

fn work_ids(process: Option<u32>, id: Option<u32>) -> WorkIds {
    WorkIds { correlation: correlation_in(process, id), ..WorkIds::default() }
}

impl Layout {
    /// Returns what links each launch to its call.
    pub async fn read_launches(
        &self,
        database: &Database,
        table: &str,
        devices: &mut Devices,
        profile: &mut Profile,
    ) -> Result<Vec<WorkIds>> {
        let columns = Columns::of(database, table).await?;
        if !self.names.split(' ').any(|name| columns.has(name)) {
            let message = format!(
                "The table {table} lacks the column with the kernels' names. Export it again, whole."
            );
            return Err(Error::new(ErrorCode::Malformed, message));
        }
        let selected = format!(
            "coalesce({}, NULL), {}, {}, {}",
            columns.or_null(self.names),
            columns.or_null("start end"),
            process_in(&columns),
            columns.or_null(
                "deviceId streamId correlationId gridX gridY gridZ blockX blockY blockZ \
                 registersPerThread staticSharedMemory dynamicSharedMemory"
            )
        );
        let (mut pages, mut kernels) =
            (Pages::of_table(&selected, &[Integer; 16], table), HashMap::default());
        let mut ids = Vec::new();
        while let Some(rows) = pages.next(database).await? {
            self.look_up_names(database, &rows, &mut kernels, profile).await?;
            for row in 0..rows.len() {
                add_launch(profile, &rows, row, &kernels, devices)?;
                // A damaged row adds no launch.
                ids.resize(profile.launches.len(), work_ids(rows.integer(row, 3), rows.integer(row, 6)));
            }
        }
        Ok(ids)
    }

    /// The texts include the process's environment, so only the names of kernels are ever asked for.
    async fn look_up_names(
        &self,
        database: &Database,
        launches: &Rows,
        kernels: &mut HashMap<i64, Id<Kernel>>,
        profile: &mut Profile,
    ) -> Result<()> {
        let ids = (0..launches.len()).filter_map(|row| launches.integer::<i64>(row, 0));
        let new: BTreeSet<_> = ids.filter(|id| !kernels.contains_key(id)).collect();
        if new.is_empty() {
            return Ok(());
        }
        let ((table, id), new) =
            (self.strings, new.iter().map(i64::to_string).collect::<Vec<_>>().join(", "));
        let sql = format!("SELECT {id}, value FROM {table} WHERE {id} IN ({new})");
        let rows = database.query(sql, &[Integer, Text]).await?;
        for (id, name) in (0..rows.len()).filter_map(|row| rows.integer(row, 0).zip(rows.text(row, 1))) {
            NAME_BYTES.check(name.len())?;
            kernels.insert(id, profile.kernels.intern(name));
        }
        Ok(())
    }

    /// If a table lacks their times, copies stay unknown.
    pub async fn read_transfers(
        &self,
        database: &Database,
        tables: &Tables,
        devices: &Devices,
        profile: &mut Profile,
    ) -> Result<Vec<WorkIds>> {
        let mut transfers = Vec::new();
        for table in ["CUPTI_ACTIVITY_KIND_MEMCPY", "CUPTI_ACTIVITY_KIND_MEMSET"]
            .into_iter()
            .filter(|it| tables.has(it))
        {
            let columns = Columns::of(database, table).await?;
            if !columns.has("start") || !columns.has("end") {
                return Ok(Vec::new());
            }
            let others =
                columns.or_null("deviceId start end copyKind srcKind dstKind streamId correlationId");
            let mut pages =
                Pages::of_table(&format!("{}, {others}", process_in(&columns)), &[Integer; 9], table);
            while let Some(rows) = pages.next(database).await? {
                transfers.extend((0..rows.len()).filter_map(|row| self.transfer(&rows, row, devices)));
                LAUNCHES.check(transfers.len())?;
            }
        }
        let (transfers, ids) = transfers.into_iter().unzip();
        profile.set_transfers(transfers);
        Ok(ids)
    }

    fn transfer(&self, rows: &Rows, row: usize, devices: &Devices) -> Option<(Transfer, WorkIds)> {
        let [process, device, copy, from, to] =
            [0, 1, 4, 5, 6].map(|column| rows.integer::<u32>(row, column));
        // Kinds 1 and 2 of a copy cross from and to the host.
        let host_memory = match copy {
            Some(1) => from,
            Some(2) => to,
            _ => None,
        };
        let start_ns = rows.integer(row, 2)?;
        let kind =
            if host_memory == Some(self.pageable) { TransferKind::Pageable } else { TransferKind::Direct };
        let duration_ns = rows.integer::<i64>(row, 3)?.checked_sub(start_ns)?;
        let transfer = Transfer::new(*devices.gpus.get(&(process, device))?, kind, start_ns, duration_ns);
        Some((Transfer { stream: rows.integer(row, 7), ..transfer }, work_ids(process, rows.integer(row, 8))))
    }
}
fn add_launch(
    profile: &mut Profile,
    rows: &Rows,
    row: usize,
    kernels: &HashMap<i64, Id<Kernel>>,
    devices: &mut Devices,
) -> Result<()> {
    let [name, start, end] = [0, 1, 2].map(|column| rows.integer::<i64>(row, column));
    let [process, device, stream, correlation, gx, gy, gz, bx, by, bz, registers, fixed, dynamic] =
        std::array::from_fn(|column| rows.integer::<u32>(row, 3 + column));
    let Some(&kernel) = name.and_then(|name| kernels.get(&name)) else {
        profile.warnings.add(
            WarningCode::Damaged,
            "Skipped launches whose name is missing from the table of texts.",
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
