//! The metrics that a report has for each instruction, and the listing that they make with their module.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::module::{Decoded, INSTRUCTION_BYTES, Module};
use crate::import::wire::Fields;
use crate::limits::INSTRUCTIONS;
use crate::profile::{
    Access, Figures, Id, Instruction, Interner, Listing, ListingCaveat, Measured, Place, SourceFile,
};

const STALL_PREFIX: &str = "smsp__pcsamp_warps_issue_stalled_";
/// Far more than Nsight has. It keeps a damaged file from making each instruction huge.
pub(super) const MOST_COLUMNS: usize = 64;
/// The versions, as a report writes them, for which an instruction's low 12 bits are known to name it.
const SMS_WITH_KNOWN_OPCODES: std::ops::RangeInclusive<u64> = (7 << 16 | 5)..=(9 << 16);

/// A metric that has a value for each instruction.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Column {
    Samples,
    Stall(String),
    Executed,
    ThreadsExecuted,
    Sectors,
    IdealSectors,
    Wavefronts,
    IdealWavefronts,
    LocalSectors,
    Space,
    Direction,
    Width,
    /// Reports of 2020 count sectors in another way, which is not known to mean the same.
    OldSectors,
}

impl Column {
    pub fn of(id: &str) -> Option<Self> {
        Some(match id {
            "smsp__pcsamp_sample_count" => Self::Samples,
            "inst_executed" => Self::Executed,
            "thread_inst_executed_true" => Self::ThreadsExecuted,
            "memory_l2_theoretical_sectors_global" => Self::Sectors,
            "memory_l2_theoretical_sectors_global_ideal" => Self::IdealSectors,
            "memory_l1_wavefronts_shared" => Self::Wavefronts,
            "memory_l1_wavefronts_shared_ideal" => Self::IdealWavefronts,
            "memory_l2_theoretical_sectors_local" => Self::LocalSectors,
            "memory_type" => Self::Space,
            "memory_access_type" => Self::Direction,
            "memory_access_size_type" => Self::Width,
            "memory_l2_sectors_global" | "memory_l1_sectors_shared" => Self::OldSectors,
            _ => Self::Stall(id.strip_prefix(STALL_PREFIX).filter(|it| is_stall(it))?.to_owned()),
        })
    }
}

/// A warp that was selected is not stalled, and each `not_issued` count is a part of its twin.
pub(super) fn is_stall(reason: &str) -> bool {
    reason != "selected" && !reason.ends_with("not_issued")
}

type Values = Box<[(u64, u64)]>;

/// What one launch recorded, in the small form that it keeps until its listing is asked for.
#[derive(Default)]
pub(super) struct Recorded {
    pub module: u64,
    pub raw_name: String,
    /// Where the kernel was loaded, and then the functions that it calls.
    pub load_addresses: Vec<u64>,
    /// The values that are not 0, each after its address.
    columns: Vec<(Column, Values)>,
    pub opcodes: Vec<(String, u64)>,
}

/// The key and the value of each instance of a metric, both as a report's `Value` messages.
pub(super) fn instances(metric: &[u8]) -> impl Iterator<Item = (&[u8], u64)> {
    Fields(metric).all(3).map(|instance| (Fields(instance).bytes(1), whole(Fields(instance).bytes(2))))
}

pub(super) fn whole(value: &[u8]) -> u64 {
    use crate::import::wire::Value::*;
    match Fields(value).next() {
        Some((_, Integer(number))) => number,
        Some((_, Double(number))) => number as u64,
        _ => 0,
    }
}

impl Recorded {
    pub fn add_column(&mut self, column: &Column, values: Values) {
        if self.columns.len() < MOST_COLUMNS && self.columns.iter().all(|(known, _)| known != column) {
            self.columns.push((column.clone(), values));
        }
    }

    pub fn value_count(&self) -> usize {
        self.columns.iter().map(|(_, values)| values.len()).sum()
    }

    /// `lacking` says why the module may not have the kernel's code.
    pub fn listing(self, module: &Module, lacking: ListingCaveat) -> Listing {
        let has = |wanted: Column| self.columns.iter().any(|(column, _)| *column == wanted);
        let measured = Measured {
            samples: has(Column::Samples),
            executions: has(Column::Executed),
            // Nsight leaves out the metrics of a kind of access that the kernel never makes.
            memory: has(Column::Executed) && !has(Column::OldSectors),
        };
        let mut listing = Listing { measured, ..Listing::default() };
        let mut by_address = self.figures(&mut listing.stall_reasons);
        let mut places = Places::new(module.decoded());
        for (nth, &load_address) in self.load_addresses.iter().enumerate() {
            let name = module.names.get(&load_address).or((nth == 0).then_some(&self.raw_name));
            let found = name.and_then(|name| Some((name, module.decoded().functions.get(name)?)));
            let Some((name, function)) = found.filter(|_| nth == 0 || listing.is_whole) else { continue };
            let encoded = module.instructions(function);
            if encoded.len() == 0 || INSTRUCTIONS.check(listing.instructions.len() + encoded.len()).is_err() {
                continue;
            }
            for (offset, bytes) in (0..).step_by(INSTRUCTION_BYTES as usize).zip(encoded) {
                let address = function.address.wrapping_add(offset);
                listing.instructions.push(Instruction {
                    function: listing.functions.len(),
                    offset,
                    place: places.at(address),
                    mnemonic: mnemonic(bytes).filter(|_| SMS_WITH_KNOWN_OPCODES.contains(&module.sm)),
                    ptx: module.decoded().ptx_at(address),
                    ..by_address.remove(&load_address.wrapping_add(offset)).unwrap_or_default()
                });
            }
            listing.functions.push(name.clone());
            listing.is_whole = true;
        }
        if listing.is_whole {
            by_address.values().for_each(|instruction| listing.elsewhere += &instruction.figures);
            (listing.files, listing.places) = (places.files, places.all.iter().copied().collect());
        } else {
            let start = by_address.keys().next().copied().unwrap_or(0);
            let at = |(address, instruction)| Instruction { offset: address - start, ..instruction };
            listing.instructions = by_address.into_iter().map(at).collect();
            listing.functions = vec![self.raw_name];
            listing.caveat = Some(lacking);
        }
        Listing { opcodes: self.opcodes, ..listing }
    }

    fn figures(&self, stall_reasons: &mut Vec<String>) -> BTreeMap<u64, Instruction> {
        let mut by_address: BTreeMap<u64, Instruction> = BTreeMap::new();
        let is_ideal = |column: &Column| matches!(column, Column::IdealSectors | Column::IdealWavefronts);
        // The ideal counts go last, as they are taken off the real ones.
        let (ideal, others): (Vec<_>, Vec<_>) = self.columns.iter().partition(|(column, _)| is_ideal(column));
        for (column, values) in others.into_iter().chain(ideal) {
            let reason = stall_reasons.len();
            if let Column::Stall(name) = column {
                stall_reasons.push(name.clone());
            }
            for &(address, value) in values {
                let Instruction { figures, access, .. } = by_address.entry(address).or_default();
                put(column, reason, value, figures, access);
            }
        }
        by_address
    }
}

fn put(column: &Column, reason: usize, value: u64, figures: &mut Figures, access: &mut Access) {
    let has = |bit: u64| value & bit != 0;
    match column {
        Column::Samples => figures.samples = value,
        Column::Stall(_) => figures.set_stalled(reason, value),
        Column::Executed => figures.executed = value,
        Column::ThreadsExecuted => figures.threads_executed = value,
        Column::Sectors => figures.excessive_sectors = value,
        Column::IdealSectors => figures.excessive_sectors = figures.excessive_sectors.saturating_sub(value),
        Column::Wavefronts => figures.excessive_wavefronts = value,
        Column::IdealWavefronts => {
            figures.excessive_wavefronts = figures.excessive_wavefronts.saturating_sub(value);
        }
        Column::LocalSectors => figures.local_sectors = value,
        Column::Space => (access.global, access.local, access.shared) = (has(4), has(8), has(16)),
        Column::Direction => (access.loads, access.stores) = (has(2), has(4)),
        Column::Width => {
            access.bits = match value {
                2 => Some(8),
                8 => Some(16),
                32 | 64 | 128 | 256 => Some(value as u32),
                _ => None,
            }
        }
        Column::OldSectors => {}
    }
}

/// Of the few instructions that explain most figures. An export of the source page has the text of all.
fn mnemonic(instruction: &[u8]) -> Option<&'static str> {
    Some(match u16::from_le_bytes(*instruction.first_chunk()?) & 0xfff {
        0x981 | 0x381 => "LDG",
        0x986 | 0x386 => "STG",
        0x984 => "LDS",
        0x983 => "LDL",
        0x387 => "STL",
        0xb1d => "BAR",
        0x23c => "HMMA",
        _ => return None,
    })
}

/// The lines of a module that one listing points to.
struct Places<'a> {
    module: &'a Decoded,
    files: Vec<SourceFile>,
    all: Interner<Place>,
    of_row: HashMap<usize, Option<Id<Place>>>,
}

impl<'a> Places<'a> {
    fn new(module: &'a Decoded) -> Self {
        Self { module, files: Vec::new(), all: Interner::default(), of_row: HashMap::default() }
    }

    fn at(&mut self, address: u64) -> Option<Id<Place>> {
        let (rows, innermost) = (&self.module.lines.rows, self.module.lines.row_at(address)?);
        let chain = std::iter::successors(Some(innermost), |&row| rows[row].caller);
        let unknown: Vec<_> = chain.take_while(|row| !self.of_row.contains_key(row)).collect();
        for row in unknown.into_iter().rev() {
            let caller = rows[row].caller.and_then(|caller| self.of_row[&caller]);
            // Line 0 marks code that the compiler made up, which belongs to whatever it was inlined into.
            let file = rows[row].file.filter(|_| rows[row].line > 0).map(|file| self.file(file));
            let place = file.map(|file| self.all.intern(&Place { file, line: rows[row].line, caller }));
            self.of_row.insert(row, place.or(caller));
        }
        self.of_row[&innermost]
    }

    fn file(&mut self, in_module: usize) -> usize {
        let (path, stamp) = &self.module.lines.files[in_module];
        self.files.iter().position(|file| file.path == *path).unwrap_or_else(|| {
            let text = self.module.texts.get(path).cloned();
            self.files.push(SourceFile { path: path.clone(), text, stamp: *stamp });
            self.files.len() - 1
        })
    }
}
