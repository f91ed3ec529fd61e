//! A table with a row for each launch, copy and fill.

use foldhash::HashMap;

use super::measure::{Measure, Quantity, Reading, Units, read};
use crate::Result;
use crate::import::nvidia::{RecordedGpu, axes};
use crate::import::text::{Header, Row};
use crate::limits::{DEVICES, LAUNCHES, NAME_BYTES};
use crate::profile::{Gpu, Id, Launch, Profile, Shape, SharedMemory, Transfer, TransferKind, WarningCode};
use crate::text::{counted, duration};

const SECOND_NS: i64 = 1_000_000_000;

/// A grid or a block.
#[derive(Clone, Copy)]
enum Sizes {
    Apart([Option<usize>; 3]),
    /// `(x y z)`.
    Together(usize),
}

impl Sizes {
    /// The titles are Nsight Systems' stem and nvprof's.
    fn find(header: &Header, [short, long]: [&str; 2]) -> Self {
        let apart =
            ["X", "Y", "Z"].map(|axis| header.any(&[&format!("{short}{axis}"), &format!("{long} {axis}")]));
        header.column(&format!("{long} Size")).map_or(Self::Apart(apart), Self::Together)
    }

    fn is_given(self, row: &Row) -> bool {
        let first = match self {
            Self::Apart([x, ..]) => x,
            Self::Together(column) => Some(column),
        };
        row.text(first).is_some_and(|cell| cell.contains(|c: char| c.is_ascii_digit()))
    }

    fn read(self, row: &Row) -> Option<[u32; 3]> {
        match self {
            Self::Apart(columns) => axes(columns.map(|column| row.integer(column))),
            Self::Together(column) => {
                let sizes = row.text(column)?.trim_matches(['(', ')']).split_whitespace();
                axes(sizes.map(|size| size.parse().ok()).collect::<Vec<_>>().try_into().ok()?)
            }
        }
    }
}

pub(super) struct Trace {
    name: Option<usize>,
    device: Option<usize>,
    stream: Option<usize>,
    correlation: Option<usize>,
    registers: Option<usize>,
    memory_kinds: [Option<usize>; 2],
    grid: Sizes,
    block: Sizes,
    start: Option<Measure>,
    duration: Option<Measure>,
    shared_memory: [Option<Measure>; 2],
    /// nvprof ends a name in ` [123]` where it has no column for that id.
    names_end_in_id: bool,
    gpus: HashMap<String, Id<Gpu>>,
    /// By the text of the device, which may have run no kernel yet.
    transfers: HashMap<String, Vec<(TransferKind, i64, i64)>>,
    unnamed: u64,
    /// How far the sum of the durations may be off.
    rounding_ns: f64,
    /// The same for the coarsest start.
    start_rounding_ns: f64,
    /// nvprof's text has five digits of every value.
    has_five_digits: bool,
}

impl Trace {
    pub fn new(header: &Header, units: &Units) -> Result<Self> {
        let find = |names, quantity| Measure::find(header, names, quantity, units, "");
        let correlation = header.any(&["CorrId", "Correlation_ID"]);
        Ok(Self {
            name: header.column("Name"),
            device: header.column("Device"),
            stream: header.any(&["Strm", "Stream"]),
            correlation,
            registers: header.any(&["Reg/Trd", "Regs*", "Registers Per Thread"]),
            memory_kinds: [["SrcMemKd", "SrcMemType"], ["DstMemKd", "DstMemType"]]
                .map(|titles| header.any(&titles)),
            grid: Sizes::find(header, ["Grd", "Grid"]),
            block: Sizes::find(header, ["Blk", "Block"]),
            start: find(&["Start"], Quantity::Time)?,
            duration: find(&["Duration"], Quantity::Time)?,
            shared_memory: [
                find(&["StcSMem", "SSMem", "Static SMem"], Quantity::Size)?,
                find(&["DymSMem", "DSMem", "Dynamic SMem"], Quantity::Size)?,
            ],
            names_end_in_id: correlation.is_none() && !matches!(units, Units::InTitles),
            gpus: HashMap::default(),
            transfers: HashMap::default(),
            unnamed: 0,
            rounding_ns: 0.0,
            start_rounding_ns: 0.0,
            has_five_digits: matches!(units, Units::AfterValues),
        })
    }

    fn add_transfer(&mut self, row: &Row) -> Result<()> {
        // nvprof also lists page faults, and with --print-api-trace the calls on the host.
        let name = row.text(self.name).unwrap_or("[memcpy]").to_lowercase();
        let is_transfer = name.starts_with('[') && (name.contains("memcpy") || name.contains("memset"));
        let value = |measure| Some(read(measure, row).ok()??.value);
        let Some((start_ns, duration_ns)) =
            value(self.start).zip(value(self.duration)).filter(|_| is_transfer)
        else {
            return Ok(());
        };
        let ends = self.memory_kinds.map(|column| row.text(column).unwrap_or_default()).concat();
        let transfers =
            self.transfers.entry(row.text(self.device).unwrap_or_default().to_owned()).or_default();
        transfers.push((TransferKind::described_as(ends.as_bytes()), start_ns, duration_ns));
        LAUNCHES.check(transfers.len())?;
        DEVICES.check(self.transfers.len())
    }

    /// From `Tesla V100-SXM2-16GB (0)`.
    fn gpu(&mut self, cell: &str, profile: &mut Profile) -> Result<Id<Gpu>> {
        if let Some(&gpu) = self.gpus.get(cell) {
            return Ok(gpu);
        }
        DEVICES.check(self.gpus.len() + 1)?;
        let (name, index) =
            cell.strip_suffix(')').and_then(|cell| cell.rsplit_once('(')).unwrap_or((cell, ""));
        let name = Some(name.trim().to_owned()).filter(|name| !name.is_empty());
        let device = RecordedGpu { index: index.parse().ok(), name, ..RecordedGpu::default() };
        let gpu = profile.add_gpu(device.gpu(&profile.catalogue));
        self.gpus.insert(cell.to_owned(), gpu);
        Ok(gpu)
    }

    pub fn row(&mut self, row: &Row, profile: &mut Profile) -> Result<()> {
        if !self.grid.is_given(row) {
            return self.add_transfer(row);
        }
        let Some(name) = row.text(self.name) else {
            self.unnamed += 1;
            return Ok(());
        };
        NAME_BYTES.check(name.len())?;
        let with_id =
            name.strip_suffix(']').and_then(|name| name.rsplit_once(" [")).filter(|_| self.names_end_in_id);
        let (name, correlation) = match with_id.and_then(|(name, id)| Some((name, id.parse().ok()?))) {
            Some((name, id)) => (name, Some(id)),
            None => (name, row.integer(self.correlation)),
        };
        let [fixed, dynamic] = [read(self.shared_memory[0], row)?, read(self.shared_memory[1], row)?];
        let bytes = |part: Option<Reading>| u32::try_from(part?.value).ok();
        let shape = Shape {
            grid: self.grid.read(row),
            block: self.block.read(row),
            registers: row.integer(self.registers),
            shared_memory: SharedMemory::Split { fixed: bytes(fixed), dynamic: bytes(dynamic) },
            // Five digits of a size in KB still give the byte.
            shared_memory_rounding_bytes: [fixed, dynamic]
                .map(|part| part.filter(|_| !self.has_five_digits).map_or(0, |part| part.rounding as u32)),
            ..Shape::default()
        };
        if shape.shared_memory_rounding_bytes != [0, 0] && shape.shared_memory.at_least() > Some(0) {
            let message = "This table rounds shared memory, so occupancy can be a block off. The SQLite export is exact.";
            profile.warnings.add(WarningCode::Rounded, message, 1);
        }
        if name.ends_with('…') {
            let message = "This text cuts long names short, so kernels whose names start alike count as one. \
                `nsys stats --format csv` gives whole names.";
            profile.warnings.add(WarningCode::Incomplete, message, 1);
        }
        let (start, duration) = (read(self.start, row)?, read(self.duration, row)?);
        self.rounding_ns += duration.map_or(0.0, |it| it.rounding);
        self.start_rounding_ns = self.start_rounding_ns.max(start.map_or(0.0, |it| it.rounding));
        let gpu = self.gpu(row.text(self.device).unwrap_or_default(), profile)?;
        let kernel = profile.kernels.intern(name);
        let launch = Launch {
            start_ns: start.map(|it| it.value),
            duration_ns: duration.map(|it| it.value),
            stream: row.integer(self.stream),
            correlation,
            ..profile.new_launch(kernel, gpu, shape)
        };
        profile.launches.push(launch).map(drop)
    }

    /// Returns how far the sum of the durations may be off.
    pub fn finish(mut self, profile: &mut Profile) -> f64 {
        let message = format!("Skipped {} without a name.", counted(self.unnamed, "launch", "launches"));
        profile.warnings.add(WarningCode::Damaged, message, self.unnamed);
        let launches = &mut profile.launches;
        let total_ns: f64 = launches.durations_ns.iter().flatten().map(|&ns| ns as f64).sum();
        // With a decimal comma, some versions of Nsight Systems lose the decimals of every start.
        let are_whole_seconds = launches.len() > 1
            && launches.starts_ns.iter().all(|ns| ns.is_some_and(|ns| ns % SECOND_NS == 0));
        let are_too_coarse = self.has_five_digits
            && launches.len() > 1
            && 4.0 * self.start_rounding_ns * launches.len() as f64 > total_ns;
        if are_whole_seconds || are_too_coarse {
            let precision = if are_whole_seconds { SECOND_NS as f64 } else { 2.0 * self.start_rounding_ns };
            let message = format!(
                "The starts in this table can be {} off, which is too coarse for these kernels, so idle time is unknown.",
                duration(precision)
            );
            profile.warnings.add(WarningCode::Rounded, message, 1);
            launches.starts_ns.fill(None);
            return self.rounding_ns;
        }
        let mut gpus: Vec<_> = self.gpus.into_iter().collect();
        gpus.sort_by_key(|(_, gpu)| gpu.index());
        let of_gpu = |(device, gpu): (String, Id<Gpu>)| {
            let listed = self.transfers.remove(&device).into_iter().flatten();
            listed.map(move |(kind, start_ns, duration_ns)| Transfer::new(gpu, kind, start_ns, duration_ns))
        };
        profile.set_transfers(gpus.into_iter().flat_map(of_gpu).collect());
        self.rounding_ns
    }
}
