//! Finds the modules in a stream of bytes, and holds one at a time.
//!
//! A host file's table of sections is at its end, which a stream reaches last. So containers are found by their own
//! headers, and that works alike for an object, a library, an archive of objects, and any of those inside a wheel.

use super::elf::{self, Machine};
use super::modules::Modules;
use super::{as_size, bundle, fatbin};
use crate::Result;
use crate::limits::MODULE_BYTES;

/// Enough to tell whether any of the headers starts here.
pub(super) const HEADER_BYTES: usize = 64;
const BUNDLE_START: [u8; 4] = *b"__CL";
const UNPACKED_CHUNK_BYTES: usize = 64 << 10;

#[derive(Default)]
pub(super) struct Scanner {
    state: State,
    pending: Vec<u8>,
    /// Of the next byte to look at. It is beyond `received` while something is being skipped.
    position: u64,
    received: u64,
    /// A compressed bundle never holds another.
    is_unpacking: bool,
    has_ended: bool,
}

#[derive(Default)]
enum State {
    #[default]
    Searching,
    Fatbin {
        end: u64,
        has_cubin: bool,
    },
    Bundle {
        start: u64,
        entries: Vec<bundle::Entry>,
    },
}

/// How many bytes are done with, or `None` if more are needed first.
type Step = Result<Option<u64>>;

impl Scanner {
    pub fn feed(&mut self, bytes: &[u8], modules: &mut Modules) -> Result<()> {
        let skipped = as_size(self.position.saturating_sub(self.received)).min(bytes.len());
        self.received += bytes.len() as u64;
        let mut pending = std::mem::take(&mut self.pending);
        pending.extend_from_slice(&bytes[skipped..]);
        let mut rest = pending.as_slice();
        while let Some(done) = self.step(rest, modules)? {
            self.position = self.position.saturating_add(done);
            rest = rest.get(as_size(done)..).unwrap_or_default();
        }
        pending.drain(..pending.len() - rest.len());
        self.pending = pending;
        Ok(())
    }

    /// Gives the length of the stream.
    pub fn finish(&mut self, modules: &mut Modules) -> Result<u64> {
        self.has_ended = true;
        self.feed(&[], modules)?;
        modules.is_cut_off |= self.position != self.received || !matches!(self.state, State::Searching);
        Ok(self.received)
    }

    fn step(&mut self, bytes: &[u8], modules: &mut Modules) -> Step {
        match &mut self.state {
            State::Searching => self.search(bytes, modules),
            &mut State::Fatbin { end, has_cubin } if self.position == end => {
                modules.unfinished += u64::from(!has_cubin);
                self.leave()
            }
            State::Fatbin { .. } if bytes.len() < fatbin::LEAST_ENTRY_BYTES => Ok(None),
            State::Fatbin { end, has_cubin } => {
                let Some(entry) =
                    fatbin::Entry::at(bytes).filter(|it| it.total_bytes <= *end - self.position)
                else {
                    modules.damaged += 1;
                    return self.leave();
                };
                *has_cubin |= entry.is_cubin;
                if entry.is_cubin && modules.wants(&entry.target) {
                    let Some(whole) = held(bytes, entry.total_bytes)? else { return Ok(None) };
                    MODULE_BYTES.check(as_size(entry.unpacked_bytes))?;
                    modules.count_unpacked(as_size(entry.unpacked_bytes))?;
                    modules.read(&entry.cubin(whole).unwrap_or_default(), &entry.target)?;
                }
                Ok(Some(entry.total_bytes))
            }
            State::Bundle { start, entries } => {
                let Some(entry) = entries.last() else { return self.leave() };
                let size = entry.size;
                match start.saturating_add(entry.offset).checked_sub(self.position) {
                    Some(0) if !modules.wants(&entry.target) => {}
                    Some(0) => match held(bytes, size)? {
                        None => return Ok(None),
                        Some(module) if is_intermediate(module) => modules.unfinished += 1,
                        Some(module) => modules.read(module, &entry.target)?,
                    },
                    Some(gap) => return Ok(Some(gap)),
                    None => {
                        modules.damaged += 1;
                        return self.leave();
                    }
                }
                entries.pop();
                Ok(Some(size))
            }
        }
    }

    fn leave(&mut self) -> Step {
        self.state = State::Searching;
        Ok(Some(0))
    }

    fn search(&mut self, bytes: &[u8], modules: &mut Modules) -> Step {
        const MAGICS: [[u8; 4]; 4] = [fatbin::MAGIC, BUNDLE_START, bundle::COMPRESSED_MAGIC, elf::MAGIC];
        if bytes.is_empty() || (bytes.len() < HEADER_BYTES && !self.has_ended) {
            return Ok(None);
        }
        match bytes.windows(4).position(|window| MAGICS.iter().any(|magic| magic == window)) {
            Some(0) => self.enter(bytes, modules),
            // The last three bytes may begin a magic number.
            found => Ok(Some(found.unwrap_or(bytes.len().saturating_sub(3).max(1)) as u64)),
        }
    }

    fn enter(&mut self, bytes: &[u8], modules: &mut Modules) -> Step {
        if let Some(size) = fatbin::entries_bytes(bytes).filter(|_| bytes.starts_with(&fatbin::MAGIC)) {
            self.state =
                State::Fatbin { end: self.position + fatbin::HEADER_BYTES + size, has_cubin: size == 0 };
            return Ok(Some(fatbin::HEADER_BYTES));
        }
        if bundle::starts(bytes) {
            match bundle::table(bytes) {
                Some((length, entries)) => {
                    self.state = State::Bundle { start: self.position, entries };
                    return Ok(Some(length));
                }
                None if bytes.len() < bundle::TABLE_BYTES => return Ok(None),
                None => modules.damaged += 1,
            }
        } else if let Some(bundle) = bundle::Compressed::at(bytes).filter(|_| !self.is_unpacking) {
            return self.unpack(&bundle, bytes, modules);
        } else if Machine::of(bytes).is_some() {
            // A file that is one module is read to its end. Inside another file, its header has to tell.
            let length = match self.position {
                0 if self.has_ended => bytes.len() as u64,
                0 => return MODULE_BYTES.check(bytes.len()).map(|()| None),
                _ => elf::stated_length(bytes).unwrap_or(0).max(HEADER_BYTES as u64),
            };
            let Some(module) = held(bytes, length)? else { return Ok(None) };
            modules.read(module, "")?;
            return Ok(Some(length));
        }
        Ok(Some(1))
    }

    fn unpack(&self, bundle: &bundle::Compressed, bytes: &[u8], modules: &mut Modules) -> Step {
        // Packing makes a bundle no longer.
        let most = bundle.unpacked_bytes.saturating_add(HEADER_BYTES as u64).min(MODULE_BYTES.most as u64);
        let at_hand = if self.has_ended { most.min(bytes.len() as u64) } else { most };
        let Some(whole) = held(bytes, bundle.total_bytes.unwrap_or(at_hand))? else { return Ok(None) };
        let mut packed = &whole[bundle.header_bytes..];
        let mut inner = Self { is_unpacking: true, ..Self::default() };
        if let Some(mut decoder) = bundle.decoder(&mut packed) {
            let mut chunk = vec![0; UNPACKED_CHUNK_BYTES];
            while let Ok(count @ 1..) = decoder.read(&mut chunk) {
                modules.count_unpacked(count)?;
                inner.feed(&chunk[..count], modules)?;
            }
        }
        if inner.received != bundle.unpacked_bytes {
            modules.damaged += 1;
            return Ok(Some(whole.len() as u64));
        }
        inner.finish(modules)?;
        Ok(Some((whole.len() - packed.len()).max(1) as u64))
    }
}

/// The first `length` bytes, once they have all come.
fn held(bytes: &[u8], length: u64) -> Result<Option<&[u8]>> {
    MODULE_BYTES.check(as_size(length))?;
    Ok(bytes.get(..as_size(length)))
}

/// LLVM's bitcode or SPIR-V.
fn is_intermediate(module: &[u8]) -> bool {
    matches!(module, [b'B', b'C', 0xc0, 0xde, ..] | [0x03, 0x02, 0x23, 0x07, ..])
}
