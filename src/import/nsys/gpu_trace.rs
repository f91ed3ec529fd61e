//! `nsys stats --report cuda_gpu_trace --format csv`: a row for each kernel, copy and fill.

use std::sync::Arc;

use foldhash::HashMap;

use super::warnings::with_warnings;
use crate::device::Catalogue;
use crate::import::nvidia::{RecordedGpu, axes, time_exponent};
use crate::import::reader::Format;
use crate::import::text::{Header, Row, TableFormat, TableReader, has_header};
use crate::limits::{DEVICES, LAUNCHES, NAME_BYTES};
use crate::profile::{
    Execution, Gpu, Id, Launch, Profile, Provenance, Shape, SharedMemory, Transfer, TransferKind, WarningCode,
};
use crate::text::counted;
use crate::{Error, ErrorCode, Result};

pub(in crate::import) const FORMAT: Format = Format::bytes(has_header::<GpuTrace>, |source| {
    Box::new(TableReader::reading(GpuTrace::new(source.catalogue.clone())))
})
.written_by("Nsight Systems");

/// A column whose title ends in its unit, with that unit's size in nanoseconds or bytes.
#[derive(Clone, Copy)]
struct Measure {
    column: usize,
    unit: f64,
}

impl Measure {
    fn find(header: &Header, stem: &str, size_of: fn(&str) -> Option<f64>) -> Result<Option<Self>> {
        let found = header.titles().iter().enumerate().find_map(|(column, title)| {
            let (name, unit) = title.split_once('(').unwrap_or((title, ""));
            name.trim().eq_ignore_ascii_case(stem).then(|| (column, title, unit.trim_end_matches(')')))
        });
        let Some((column, title, unit)) = found else { return Ok(None) };
        let unknown =
            || Error::new(ErrorCode::Malformed, format!("The column {title:?} has no unit that we know."));
        Ok(Some(Self { column, unit: size_of(unit).ok_or_else(unknown)? }))
    }

    fn read(self, row: &Row) -> Result<Option<i64>> {
        if self.unit == 1.0 {
            return Ok(row.integer(self.column).filter(|&value| value >= 0));
        }
        let value = row.number(self.column)?.map(|value| (value * self.unit).round());
        Ok(value.filter(|value| (0.0..4e18).contains(value)).map(|value| value as i64))
    }

    /// Scaled sizes have three decimals.
    fn rounding(self) -> u32 {
        (self.unit / 2000.0) as u32
    }
}

fn nanoseconds(unit: &str) -> Option<f64> {
    time_exponent(&unit.to_lowercase()).map(|exponent| 10_f64.powi(exponent))
}

fn bytes(unit: &str) -> Option<f64> {
    let units = [("", 1), ("B", 1), ("KB", 1000), ("MB", 1_000_000), ("KiB", 1 << 10), ("MiB", 1 << 20)];
    units.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit)).map(|&(_, size)| f64::from(size))
}

#[derive(Default)]
struct Columns {
    name: Option<usize>,
    device: Option<usize>,
    stream: Option<usize>,
    correlation: Option<usize>,
    registers: Option<usize>,
    memory_kinds: [Option<usize>; 2],
    grid: [Option<usize>; 3],
    block: [Option<usize>; 3],
    start: Option<Measure>,
    duration: Option<Measure>,
    shared_memory: [Option<Measure>; 2],
}

struct GpuTrace {
    profile: Profile,
    columns: Columns,
    gpus: HashMap<String, Id<Gpu>>,
    /// By the text of the device, which may have run no kernel yet.
    transfers: HashMap<String, Vec<(TransferKind, i64, i64)>>,
    unnamed: u64,
}

impl GpuTrace {
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        Self {
            profile: Profile::new(Provenance::new("nsys-csv", "nsys", Execution::Normal), catalogue),
            columns: Columns::default(),
            gpus: HashMap::default(),
            transfers: HashMap::default(),
            unnamed: 0,
        }
    }

    fn add_transfer(&mut self, row: &Row) -> Result<()> {
        let Columns { start, duration, device, memory_kinds, .. } = self.columns;
        let read = |measure: Option<Measure>| measure?.read(row).ok()?;
        let Some((start_ns, duration_ns)) = read(start).zip(read(duration)) else { return Ok(()) };
        let ends = memory_kinds.map(|column| row.text(column).unwrap_or_default()).concat();
        let transfers = self.transfers.entry(row.text(device).unwrap_or_default().to_owned()).or_default();
        transfers.push((TransferKind::described_as(ends.as_bytes()), start_ns, duration_ns));
        LAUNCHES.check(transfers.len())?;
        DEVICES.check(self.transfers.len())
    }

    /// From `Tesla V100-SXM2-16GB (0)`.
    fn gpu(&mut self, cell: &str) -> Result<Id<Gpu>> {
        if let Some(&gpu) = self.gpus.get(cell) {
            return Ok(gpu);
        }
        DEVICES.check(self.gpus.len() + 1)?;
        let (name, index) =
            cell.strip_suffix(')').and_then(|cell| cell.rsplit_once('(')).unwrap_or((cell, ""));
        let name = Some(name.trim().to_owned()).filter(|name| !name.is_empty());
        let device = RecordedGpu { index: index.parse().ok(), name, ..RecordedGpu::default() };
        let gpu = self.profile.add_gpu(device.gpu(&self.profile.catalogue));
        self.gpus.insert(cell.to_owned(), gpu);
        Ok(gpu)
    }
}

impl TableFormat for GpuTrace {
    fn is_header(header: &Header) -> bool {
        header.has_all(&["GrdX", "BlkX", "Name"])
    }

    fn header(&mut self, header: &Header) -> Result<()> {
        self.columns = Columns {
            name: header.column("Name"),
            device: header.column("Device"),
            stream: header.column("Strm"),
            correlation: header.column("CorrId"),
            registers: header.column("Reg/Trd"),
            memory_kinds: ["SrcMemKd", "DstMemKd"].map(|title| header.column(title)),
            grid: ["GrdX", "GrdY", "GrdZ"].map(|title| header.column(title)),
            block: ["BlkX", "BlkY", "BlkZ"].map(|title| header.column(title)),
            start: Measure::find(header, "Start", nanoseconds)?,
            duration: Measure::find(header, "Duration", nanoseconds)?,
            shared_memory: [
                Measure::find(header, "StcSMem", bytes)?,
                Measure::find(header, "DymSMem", bytes)?,
            ],
        };
        Ok(())
    }

    fn row(&mut self, row: &Row) -> Result<()> {
        let columns = &self.columns;
        let grid = columns.grid.map(|column| row.integer(column));
        // Copies and fills have no grid.
        if row.text(columns.grid[0]).is_none_or(|cell| !cell.contains(|c: char| c.is_ascii_digit())) {
            return self.add_transfer(row);
        }
        let Some(name) = row.text(columns.name) else {
            self.unnamed += 1;
            return Ok(());
        };
        NAME_BYTES.check(name.len())?;
        let read = |measure: Option<Measure>| measure.map_or(Ok(None), |measure| measure.read(row));
        let size = |part: usize| read(columns.shared_memory[part]).map(|bytes| u32::try_from(bytes?).ok());
        let shape = Shape {
            grid: axes(grid),
            block: axes(columns.block.map(|column| row.integer(column))),
            registers: row.integer(columns.registers),
            shared_memory: SharedMemory::Split { fixed: size(0)?, dynamic: size(1)? },
            shared_memory_rounding_bytes: columns.shared_memory.map(|part| part.map_or(0, Measure::rounding)),
            ..Shape::default()
        };
        let (start_ns, duration_ns) = (read(columns.start)?, read(columns.duration)?);
        let (stream, correlation) = (row.integer(columns.stream), row.integer(columns.correlation));
        if shape.shared_memory_rounding_bytes != [0, 0] && shape.shared_memory.at_least() > Some(0) {
            let message =
                "This CSV rounds shared memory, so occupancy can be a block off. The SQLite export is exact.";
            self.profile.warnings.add(WarningCode::Rounded, message, 1);
        }
        let gpu = self.gpu(row.text(columns.device).unwrap_or_default())?;
        let kernel_id = self.profile.kernels.intern(name);
        let unfinished = self.profile.new_launch(kernel_id, gpu, shape);

        self.profile
            .launches
            .push(Launch { start_ns, duration_ns, stream, correlation, ..unfinished })
            .map(drop)
    }

    fn finish(mut self) -> Result<Profile> {
        let message = format!("Skipped {} without a name.", counted(self.unnamed, "launch", "launches"));
        self.profile.warnings.add(WarningCode::Damaged, message, self.unnamed);
        self.profile.provenance.has_copies = true;
        let transfers = &mut self.profile.transfers;
        for (device, &gpu) in &self.gpus {
            let listed = self.transfers.remove(device).into_iter().flatten();
            transfers.extend(listed.map(|(kind, start_ns, duration_ns)| Transfer {
                gpu,
                kind,
                start_ns,
                duration_ns,
            }));
        }
        Ok(with_warnings(self.profile))
    }
}
