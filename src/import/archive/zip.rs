//! Zip, read by the header before each file. The directory at the end only repeats those, so it is not needed.

use std::mem;

use flate2::{Crc, Decompress, FlushDecompress, Status};

use super::members::Members;
use crate::Result;
use crate::import::reader::Reader;
use crate::profile::Profile;

const FILE_HEADER: &[u8] = b"PK\x03\x04";
const DIRECTORY: &[u8] = b"PK\x01\x02";
const DESCRIPTOR: &[u8] = b"PK\x07\x08";
const HEADER_BYTES: usize = 30;
const PIECE_BYTES: usize = 256 << 10;

const IS_ENCRYPTED: u16 = 1;
/// The writer could not go back, so the checksum and the sizes follow the data, in a descriptor.
const HAS_DESCRIPTOR: u16 = 8;
const STORED: u16 = 0;
const DEFLATED: u16 = 8;

struct Entry {
    inflater: Option<Decompress>,
    /// The packed size and the checksum, unless a descriptor has them.
    stated: Option<(u64, u32)>,
    is_readable: bool,
    taken_bytes: u64,
    checksum: Crc,
}

enum Place {
    Header,
    Data(Box<Entry>),
    Descriptor(Box<Entry>),
    End,
    Lost,
}

pub(in crate::import) struct Zip {
    members: Members,
    place: Place,
    pending: Vec<u8>,
    piece: Vec<u8>,
}

fn u16_at(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn u32_at(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// From 4 GiB on, the packed size is the second number of the extra field with the id 1.
fn zip64_size(mut extra: &[u8]) -> Option<u64> {
    while u16_at(extra, 0)? != 1 {
        extra = extra.get(4 + usize::from(u16_at(extra, 2)?)..)?;
    }
    Some(u64::from_le_bytes(*extra.get(12..)?.first_chunk()?))
}

/// The next place, and whether it needs more bytes than there are.
type Step = (Place, bool);

impl Zip {
    pub fn recognises(head: &[u8]) -> bool {
        head.starts_with(FILE_HEADER)
    }

    pub fn new(members: Members) -> Self {
        Self { members, place: Place::Header, pending: Vec::new(), piece: vec![0; PIECE_BYTES] }
    }

    fn header(&mut self, bytes: &mut &[u8]) -> Result<Step> {
        let Some(fixed) = bytes.first_chunk::<HEADER_BYTES>() else { return Ok((Place::Header, true)) };
        if !fixed.starts_with(FILE_HEADER) {
            return Ok((if fixed.starts_with(DIRECTORY) { Place::End } else { Place::Lost }, true));
        }
        let [flags, method, name_bytes, extra_bytes] =
            [6, 8, 26, 28].map(|at| u16_at(fixed, at).unwrap_or(0));
        let [checksum, size] = [14, 18].map(|at| u32_at(fixed, at).unwrap_or(0));
        let length = usize::from(name_bytes) + usize::from(extra_bytes);
        let Some((variable, rest)) = bytes[HEADER_BYTES..].split_at_checked(length) else {
            return Ok((Place::Header, true));
        };
        let (name, extra) = variable.split_at(name_bytes.into());
        let obstacle = if flags & IS_ENCRYPTED != 0 {
            Some("This file is encrypted. Unpack the archive with `unzip`, and open the folder.")
        } else {
            (!matches!(method, STORED | DEFLATED))
                .then_some("This file is packed with another method than Deflate. Unpack the archive, and open the folder.")
        };
        self.members.begin(name, obstacle)?;
        let size = zip64_size(extra).filter(|_| size == u32::MAX).unwrap_or(size.into());
        *bytes = rest;
        let entry = Entry {
            inflater: (method == DEFLATED && obstacle.is_none()).then(|| Decompress::new(false)),
            stated: (flags & HAS_DESCRIPTOR == 0).then_some((size, checksum)),
            is_readable: obstacle.is_none(),
            taken_bytes: 0,
            checksum: Crc::new(),
        };
        Ok((Place::Data(Box::new(entry)), false))
    }

    fn inflate(&mut self, mut entry: Box<Entry>, bytes: &mut &[u8]) -> Result<Step> {
        let Some(inflater) = &mut entry.inflater else { return self.copy(entry, bytes) };
        let before = (inflater.total_in(), inflater.total_out());
        let status = inflater.decompress(bytes, &mut self.piece, FlushDecompress::None);
        let (used, made) =
            ((inflater.total_in() - before.0) as usize, (inflater.total_out() - before.1) as usize);
        *bytes = &bytes[used..];
        entry.checksum.update(&self.piece[..made]);
        self.members.feed(&self.piece[..made])?;
        match status {
            Ok(Status::StreamEnd) => self.after_data(entry),
            Ok(_) => Ok((Place::Data(entry), used + made == 0)),
            Err(_) => Ok((Place::Lost, true)),
        }
    }

    /// Data that does not show its own end goes up to its stated size, or to a descriptor that states the size so far.
    fn copy(&mut self, mut entry: Box<Entry>, bytes: &mut &[u8]) -> Result<Step> {
        const LOOK_AHEAD_BYTES: usize = 12;
        let end = match entry.stated {
            Some((size, _)) => {
                usize::try_from(size - entry.taken_bytes).ok().filter(|&left| left <= bytes.len())
            }
            None => memchr::memmem::find_iter(bytes, DESCRIPTOR)
                .find(|&at| u32_at(bytes, at + 8) == Some((entry.taken_bytes + at as u64) as u32)),
        };
        let held_back = if entry.stated.is_some() { 0 } else { LOOK_AHEAD_BYTES };
        let (data, rest) = bytes.split_at(end.unwrap_or(bytes.len().saturating_sub(held_back)));
        (*bytes, entry.taken_bytes) = (rest, entry.taken_bytes + data.len() as u64);
        entry.checksum.update(data);
        self.members.feed(data)?;
        if end.is_some() { self.after_data(entry) } else { Ok((Place::Data(entry), true)) }
    }

    fn after_data(&mut self, entry: Box<Entry>) -> Result<Step> {
        let Some((_, checksum)) = entry.stated else { return Ok((Place::Descriptor(entry), false)) };
        self.end_entry(&entry, Some(checksum))
    }

    /// A descriptor may lack its mark, and its two sizes take 4 or 8 bytes each. What follows it tells which.
    fn descriptor(&mut self, entry: Box<Entry>, bytes: &mut &[u8]) -> Result<Step> {
        const LONGEST_BYTES: usize = 24;
        if bytes.len() < LONGEST_BYTES + FILE_HEADER.len() {
            return Ok((Place::Descriptor(entry), true));
        }
        let fields = bytes.strip_prefix(DESCRIPTOR).unwrap_or(bytes);
        let is_short = [FILE_HEADER, DIRECTORY].iter().any(|next| fields[12..].starts_with(next));
        *bytes = &fields[if is_short { 12 } else { 20 }..];
        self.end_entry(&entry, u32_at(fields, 0))
    }

    fn end_entry(&mut self, entry: &Entry, checksum: Option<u32>) -> Result<Step> {
        self.members.end(!entry.is_readable || checksum == Some(entry.checksum.sum()))?;
        Ok((Place::Header, false))
    }
}

impl Reader for Zip {
    fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        if matches!(self.place, Place::End | Place::Lost) {
            return Ok(());
        }
        let mut pending = mem::take(&mut self.pending);
        pending.extend_from_slice(bytes);
        let (mut rest, mut needs_more) = (pending.as_slice(), false);
        while !needs_more {
            (self.place, needs_more) = match mem::replace(&mut self.place, Place::Lost) {
                Place::Header => self.header(&mut rest)?,
                Place::Data(entry) => self.inflate(entry, &mut rest)?,
                Place::Descriptor(entry) => self.descriptor(entry, &mut rest)?,
                last @ (Place::End | Place::Lost) => (last, true),
            };
        }
        pending.drain(..pending.len() - rest.len());
        self.pending = pending;
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Profile> {
        self.members.finish(matches!(self.place, Place::End))
    }
}
