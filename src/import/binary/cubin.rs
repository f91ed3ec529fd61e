//! NVIDIA's cubin: an ELF file whose `.nv.info` sections list each kernel's attributes. NVIDIA does not document
//! them; the ones here were checked against `cuobjdump` on the output of CUDA 12.4, 12.9 and 13.2.

use foldhash::HashMap;
use object::LittleEndian as LE;
use object::elf::{ET_REL, SHT_SYMTAB, STT_FUNC, SectionHeader64};
use object::read::elf::{FileHeader, SectionHeader, Sym};

use super::elf::{Budget, Header};
use super::modules::Module;
use super::number;
use crate::profile::{Compiled, Shape, SharedMemory};

/// In a symbol's `st_other`.
const IS_KERNEL: u8 = 0x10;

// Attributes of `.nv.info`, each with a symbol's index and a value.
const REGISTERS: u8 = 0x2f;
const STACK: u8 = 0x12;

// Attributes of `.nv.info.KERNEL`.
const LARGEST_BLOCK: u8 = 0x05;
const REQUIRED_BLOCK: u8 = 0x10;
const TOOLKIT_VERSION: u8 = 0x37;
const CLUSTER: u8 = 0x3d;
const BARRIERS: u8 = 0x4c;
const MARKED_INSTRUCTIONS: u8 = 0x55;
const SPILL_MARK: u64 = 1;
/// CUDA 13.2. A kernel of an older toolkit may spill without any mark.
const FIRST_TO_MARK_SPILLS: u32 = 132;

/// The attribute of `.nv.compat` that is 1 for a target such as `sm_90a`.
const IS_SPECIFIC: u8 = 9;

/// From `sm_90` on, the linker adds the driver's share to a kernel's static shared memory.
const RESERVED_SHARED_BYTES: u32 = 1024;
const FIRST_TO_INCLUDE_RESERVED: u32 = 90;

/// `None` if it is damaged.
pub(super) fn read(bytes: &[u8]) -> Option<Module> {
    let header = Header::parse(bytes).ok()?;
    let (table, mut budget) = (header.sections(LE, bytes).ok()?, Budget::of(bytes));
    let mut sections: HashMap<&[u8], &SectionHeader64<LE>> = HashMap::default();
    for section in table.iter() {
        sections.insert(budget.spend(table.section_name(LE, section).ok()?)?, section);
    }
    let section = |prefix: &str, name: &[u8]| sections.get([prefix.as_bytes(), name].concat().as_slice());
    let attributes = |budget: &mut Budget, prefix: &str, name: &[u8]| match section(prefix, name) {
        Some(section) => Attributes::checked(budget.spend(section.data(LE, bytes).ok()?)?),
        None => Some(Attributes(&[])),
    };

    let (sm, suffix) = target(header, attributes(&mut budget, ".nv.compat", b"")?);
    let is_unlinked = header.e_type(LE) == ET_REL;
    let reserved = if sm >= FIRST_TO_INCLUDE_RESERVED && !is_unlinked { RESERVED_SHARED_BYTES } else { 0 };
    let by_symbol: HashMap<_, _> = attributes(&mut budget, ".nv.info", b"")?
        .filter(|(id, _)| matches!(*id, REGISTERS | STACK))
        .filter_map(|(id, value)| Some(((id, word(value, 0)? as usize), word(value, 1)?)))
        .collect();

    let symbols = table.symbols(LE, bytes, SHT_SYMTAB).ok().filter(|symbols| !symbols.is_empty())?;
    let mut kernels = Vec::new();
    for (index, symbol) in symbols.enumerate() {
        if symbol.st_type() != STT_FUNC || symbol.st_other().0 & IS_KERNEL == 0 || symbol.is_undefined(LE) {
            continue;
        }
        let name = budget.spend(symbols.symbol_name(LE, symbol).ok()?)?;
        let own = attributes(&mut budget, ".nv.info.", name)?;
        let text = section(".text.", name);
        let shared = section(".nv.shared.", name).map_or(0, |section| section.sh_size(LE));
        let stack_bytes = by_symbol.get(&(STACK, index.0)).copied().filter(|&bytes| bytes != u32::MAX);
        let shape = Shape {
            block: own.axes(REQUIRED_BLOCK),
            // Old cubins, such as some in cuBLAS, have them only in the header of the code's section.
            registers: (by_symbol.get(&(REGISTERS, index.0)).copied())
                .or(text.map(|text| text.sh_info(LE) >> 24).filter(|&count| count > 0)),
            shared_memory: SharedMemory::Split {
                fixed: Some(u32::try_from(shared).ok()?.saturating_sub(reserved)),
                dynamic: None,
            },
            // CUDA 12.4 keeps them in the flags of the code's section.
            barriers: (own.get(BARRIERS).and_then(|value| value.first()).map(|&count| count.into()))
                .or(text.map(|text| (text.sh_flags(LE).0 >> 20 & 0x1f) as u32)),
            cluster_size: own.axes(CLUSTER).and_then(volume),
            compiled: Some(Compiled {
                stack_bytes,
                spill_instructions: spill_instructions(own, stack_bytes),
                max_block_size: own.axes(LARGEST_BLOCK).and_then(volume),
                is_unlinked,
                ..Compiled::default()
            }),
            ..Shape::default()
        };
        kernels.push((String::from_utf8_lossy(name).into_owned(), shape));
    }
    Some(Module { target: format!("sm_{sm}{suffix}"), kernels })
}

/// The SM's number and its suffix, which the two versions of the ABI keep in different places.
fn target(header: &Header, compatibility: Attributes) -> (u32, &'static str) {
    let flags = header.e_flags(LE).0;
    let (sm, is_specific) = match header.e_ident().abi_version {
        ..=7 => (flags & 0xff, flags & 0x800 != 0),
        _ => (flags >> 8 & 0xff, flags & 0x8 != 0 || matches!(compatibility.get(IS_SPECIFIC), Some([1, ..]))),
    };
    (sm, if is_specific { "a" } else { "" })
}

/// Spills go to the stack, so a kernel without one has none.
fn spill_instructions(own: Attributes, stack_bytes: Option<u32>) -> Option<u32> {
    let marks = own.filter(|&(id, _)| id == MARKED_INSTRUCTIONS).flat_map(|(_, pairs)| pairs.chunks_exact(8));
    let count = marks.filter(|pair| number::<4>(pair, 0) == Some(SPILL_MARK)).count() as u32;
    let would_mark = own.get(TOOLKIT_VERSION).and_then(|it| word(it, 0)) >= Some(FIRST_TO_MARK_SPILLS);
    (count > 0 || would_mark || stack_bytes == Some(0)).then_some(count)
}

fn word(value: &[u8], index: usize) -> Option<u32> {
    number::<4>(value, 4 * index).map(|word| word as u32)
}

fn volume(axes: [u32; 3]) -> Option<u32> {
    axes.into_iter().try_fold(1, u32::checked_mul)
}

/// Records of a format, an id and two bytes. Those are the value or, in format 4, the length of the value that follows.
#[derive(Clone, Copy)]
struct Attributes<'a>(&'a [u8]);

impl<'a> Attributes<'a> {
    fn checked(bytes: &'a [u8]) -> Option<Self> {
        let mut rest = Self(bytes);
        while rest.next().is_some() {}
        rest.0.is_empty().then_some(Self(bytes))
    }

    fn get(mut self, wanted: u8) -> Option<&'a [u8]> {
        self.find(|&(id, _)| id == wanted).map(|(_, value)| value)
    }

    fn axes(self, id: u8) -> Option<[u32; 3]> {
        let value = self.get(id)?;
        Some([word(value, 0)?, word(value, 1)?, word(value, 2)?]).filter(|axes| !axes.contains(&0))
    }
}

impl<'a> Iterator for Attributes<'a> {
    type Item = (u8, &'a [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        let (head, rest) = self.0.split_first_chunk::<4>()?;
        let (value, rest) = match head[0] {
            4 => rest.split_at_checked(u16::from_le_bytes([head[2], head[3]]).into())?,
            _ => (&head[2..], rest),
        };
        self.0 = rest;
        Some((head[1], value))
    }
}
