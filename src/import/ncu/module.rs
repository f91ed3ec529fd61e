//! A compiled module of a report: its functions, their lines and PTX, and the source files that were imported with it.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use object::read::elf::{ElfFile64, ElfSymbol64};
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol, RelocationTarget, SymbolKind};

use super::line_table::LineTable;
use crate::import::wire::Fields;
use crate::profile::normal_path;

type Elf<'a> = ElfFile64<'a, LittleEndian>;

pub(super) const INSTRUCTION_BYTES: u64 = 16;
/// Every section of code starts at 0, so its number goes above the bits that an address can have.
const SECTION_SHIFT: u32 = 48;

/// All messages of a report that have one module's id.
#[derive(Default)]
pub(super) struct Module {
    cubin: Vec<u8>,
    /// The message that lists the source files, with their text.
    sources: Vec<u8>,
    /// The raw name of the function that was loaded at each address.
    pub names: HashMap<u64, String>,
    pub sm: u64,

    decoded: OnceLock<Decoded>,
}

#[derive(Default)]
pub(super) struct Decoded {
    pub functions: HashMap<String, Function>,
    pub lines: LineTable,
    /// Its line numbers count the lines of `ptx`.
    ptx_lines: LineTable,
    ptx: Vec<Arc<str>>,
    pub texts: HashMap<String, Arc<str>>,
}

pub(super) struct Function {
    /// Of its first instruction, as the line tables have it.
    pub address: u64,
    /// Where its instructions lie in the cubin.
    bytes: std::ops::Range<usize>,
}

impl Module {
    pub fn id(message: &[u8]) -> u64 {
        Fields(message).integer(1)
    }

    /// The first message has the code and the files. Later ones only add functions that were loaded since.
    pub fn add(&mut self, message: &[u8]) {
        let fields = || Fields(message);
        for (kept, number) in [(&mut self.cubin, 4), (&mut self.sources, 8)] {
            if kept.is_empty() {
                *kept = fields().bytes(number).to_vec();
            }
        }
        self.sm = self.sm.max(fields().integer(6));
        for function in Fields(fields().bytes(9)).all(1) {
            self.names.insert(Fields(function).integer(2), Fields(function).text(1));
        }
    }

    pub fn decoded(&self) -> &Decoded {
        self.decoded.get_or_init(|| {
            let text = |file| (normal_path(&Fields(file).text(1)), Fields(file).text(2).into());
            let files = Fields(&self.sources).all(1).filter(|file| !Fields(file).bytes(2).is_empty());
            let code = Elf::parse(&self.cubin).map(|elf| Decoded::of(&elf)).unwrap_or_default();
            Decoded { texts: files.map(text).collect(), ..code }
        })
    }

    pub fn instructions(&self, function: &Function) -> impl ExactSizeIterator<Item = &[u8]> {
        self.cubin.get(function.bytes.clone()).unwrap_or_default().chunks_exact(INSTRUCTION_BYTES as usize)
    }
}

impl Decoded {
    fn of(elf: &Elf) -> Self {
        let function = |symbol: ElfSymbol64<LittleEndian>| {
            let (section_start, _) = elf.section_by_index(symbol.section_index()?).ok()?.file_range()?;
            let within = if is_loaded(elf, &symbol) { 0 } else { symbol.address() };
            let start = usize::try_from(section_start.checked_add(within)?).ok()?;
            let bytes = start..start.checked_add(symbol.size().try_into().ok()?)?;
            Some((symbol.name().ok()?.to_owned(), Function { address: address_of(elf, &symbol), bytes }))
        };
        // Separately compiled files each bring their own PTX, and nothing says whose lines are whose.
        let is_ptx = |name: &str| name.starts_with(".nv_debug_ptx_txt");
        let texts: Vec<_> = elf.sections().filter(|section| section.name().is_ok_and(is_ptx)).collect();
        let ptx = if let [only] = &texts[..] { only.data().unwrap_or_default() } else { &[] };
        let tidy =
            |line| String::from_utf8_lossy(line).split_whitespace().collect::<Vec<_>>().join(" ").into();
        Self {
            functions: elf
                .symbols()
                .filter(|it| it.kind() == SymbolKind::Text)
                .filter_map(function)
                .collect(),
            lines: LineTable::read(&relocated(elf, ".debug_line")),
            ptx_lines: LineTable::read(&relocated(elf, ".nv_debug_line_sass")),
            ptx: ptx.split(|&byte| byte == 0).take(crate::limits::LINE_ROWS.most).map(tidy).collect(),
            texts: HashMap::default(),
        }
    }

    pub fn ptx_at(&self, address: u64) -> Option<Arc<str>> {
        let line = self.ptx_lines.rows[self.ptx_lines.row_at(address)?].line;
        // A line that starts with a dot declares something.
        let is_instruction = |text: &&Arc<str>| text.ends_with(';') && !text.starts_with('.');
        self.ptx.get((line as usize).checked_sub(1)?).filter(is_instruction).cloned()
    }
}

/// Reports up to 2022.1 saved the cubin after it was loaded, when its addresses were already the final ones.
fn is_loaded(elf: &Elf, symbol: &ElfSymbol64<LittleEndian>) -> bool {
    let section = symbol.section_index().and_then(|index| elf.section_by_index(index).ok());
    section.is_some_and(|section| symbol.address() > section.size())
}

fn address_of(elf: &Elf, symbol: &ElfSymbol64<LittleEndian>) -> u64 {
    let section = symbol.section_index().filter(|_| !is_loaded(elf, symbol)).map_or(0, |index| index.0);
    ((section as u64) << SECTION_SHIFT).wrapping_add(symbol.address())
}

/// A line program in which each sequence starts at the address that `address_of` gives its function.
fn relocated(elf: &Elf, name: &str) -> Vec<u8> {
    let Some(section) = elf.section_by_name(name) else { return Vec::new() };
    let mut bytes = section.data().unwrap_or_default().to_vec();
    for (offset, relocation) in section.relocations() {
        let RelocationTarget::Symbol(index) = relocation.target() else { continue };
        let symbol = elf.symbol_by_index(index).ok().filter(|symbol| !is_loaded(elf, symbol));
        let operand = usize::try_from(offset).ok().and_then(|at| bytes.get_mut(at..)?.first_chunk_mut());
        if let Some((symbol, operand)) = symbol.zip(operand) {
            let addend = match relocation.has_implicit_addend() {
                true => u64::from_le_bytes(*operand),
                false => relocation.addend() as u64,
            };
            *operand = address_of(elf, &symbol).wrapping_add(addend).to_le_bytes();
        }
    }
    bytes
}
