//! What cubins and AMD's code objects share as ELF files.

use object::LittleEndian as LE;
use object::elf::{EM_AMDGPU, EM_CUDA, FileHeader64};
use object::read::elf::FileHeader;

pub(super) const MAGIC: [u8; 4] = *b"\x7fELF";

pub(super) type Header = FileHeader64<LE>;

/// The maker of the GPU that an ELF file is for.
#[derive(Clone, Copy)]
pub(super) enum Machine {
    Nvidia,
    Amd,
}

impl Machine {
    /// `None` for a host's file.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        match Header::parse(bytes).ok()?.e_machine(LE) {
            EM_CUDA => Some(Self::Nvidia),
            EM_AMDGPU => Some(Self::Amd),
            _ => None,
        }
    }
}

/// Where the later of its two tables of headers ends. Linkers write one of them last.
pub(super) fn stated_length(bytes: &[u8]) -> Option<u64> {
    let header = Header::parse(bytes).ok().filter(|header| header.is_little_endian())?;
    let end = |start: u64, count: u16, size: u16| start.checked_add(u64::from(count) * u64::from(size));
    let sections = end(header.e_shoff(LE), header.e_shnum(LE), header.e_shentsize(LE))?;
    Some(sections.max(end(header.e_phoff(LE), header.e_phnum(LE), header.e_phentsize(LE))?))
}

/// Real sections and names hardly overlap. Ones that do could make a small file take hours, so all that is read of a
/// module is counted against its size.
pub(super) struct Budget(usize);

impl Budget {
    pub fn of(module: &[u8]) -> Self {
        Self(module.len().saturating_mul(4))
    }

    pub fn spend<'a>(&mut self, bytes: &'a [u8]) -> Option<&'a [u8]> {
        self.0 = self.0.checked_sub(bytes.len())?;
        Some(bytes)
    }
}
