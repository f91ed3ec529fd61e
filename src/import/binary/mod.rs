//! Compiled files: the resources of each kernel on each target, before anything has run.
//!
//! A module is one cubin or AMD code object. Fatbins and offload bundles hold several, and a host's objects, libraries
//! and programs hold those.

mod build;
mod bundle;
mod code_object;
mod cubin;
mod elf;
mod fatbin;
mod modules;
mod scanner;
pub(super) mod triton;

use super::reader::{Format, Reader};
use crate::Result;
use crate::profile::{Execution, Profile, Provenance};
pub(super) use build::{is_binary, join_build};
use modules::Modules;
use scanner::Scanner;

pub(super) const FORMAT: Format = Format::bytes(
    |head| format_of(head).is_some(),
    |source| {
        Box::new(Binary { head: Vec::new(), scanner: Scanner::default(), modules: Modules::new(source) })
    },
)
.written_by("GPU compilers");

const TOOL: &str = "compiler";
const HOST_FORMAT: &str = "host-binary";

const fn provenance(format: &'static str) -> Provenance {
    Provenance::new(format, TOOL, Execution::CompiledOnly)
}

fn format_of(head: &[u8]) -> Option<&'static str> {
    Some(match elf::Machine::of(head) {
        Some(elf::Machine::Nvidia) => "cubin",
        Some(elf::Machine::Amd) => "amd-code-object",
        None if head.starts_with(&fatbin::MAGIC) => "fatbin",
        None if head.starts_with(bundle::MAGIC) || bundle::Compressed::at(head).is_some() => "offload-bundle",
        None if head.starts_with(&elf::MAGIC) || head.starts_with(b"!<arch>\n") => HOST_FORMAT,
        None => return None,
    })
}

struct Binary {
    head: Vec<u8>,
    scanner: Scanner,
    modules: Modules,
}

impl Reader for Binary {
    fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        self.head.extend(bytes.iter().take(scanner::HEADER_BYTES - self.head.len()));
        self.scanner.feed(bytes, &mut self.modules)
    }

    fn finish(mut self: Box<Self>) -> Result<Profile> {
        let length = self.scanner.finish(&mut self.modules)?;
        self.modules.is_cut_off |= elf::stated_length(&self.head).is_some_and(|stated| stated > length);
        self.modules.into_profile(format_of(&self.head).unwrap_or(HOST_FORMAT))
    }
}

/// The little-endian number of `N` bytes at an offset.
fn number<const N: usize>(bytes: &[u8], at: usize) -> Option<u64> {
    let mut wide = [0; 8];
    wide[..N].copy_from_slice(bytes.get(at..)?.first_chunk::<N>()?);
    Some(u64::from_le_bytes(wide))
}

/// A size that a file states, for a limit to check.
fn as_size(bytes: u64) -> usize {
    usize::try_from(bytes).unwrap_or(usize::MAX)
}
