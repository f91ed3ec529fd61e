//! Tar, in its POSIX and GNU forms: a header of 512 bytes before each file, which is padded to whole blocks.

use std::mem;

use super::members::Members;
use crate::Result;
use crate::import::reader::Reader;
use crate::limits::NAME_BYTES;
use crate::profile::Profile;

const BLOCK_BYTES: usize = 512;

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    File,
    /// GNU: the name of the next file.
    LongName,
    /// POSIX: records about the next file, such as its name and size.
    Extension,
    /// A folder, a link, or the padding after an entry.
    Other,
}

enum Place {
    Header,
    Body { entry: Entry, left: u64, padding: u64 },
    End,
    Lost,
}

pub(in crate::import) struct Tar {
    members: Members,
    place: Place,
    /// The header so far, or the body of an entry that describes the next.
    held: Vec<u8>,
    next_name: Option<Vec<u8>>,
    next_size: Option<u64>,
}

fn before_nul(field: &[u8]) -> &[u8] {
    &field[..memchr::memchr(0, field).unwrap_or(field.len())]
}

/// Octal digits, or binary after a first byte of 128 for sizes from 8 GiB.
fn number(field: &[u8]) -> Option<u64> {
    match field {
        [0x80, .., a, b, c, d, e, f, g, h] => Some(u64::from_be_bytes([*a, *b, *c, *d, *e, *f, *g, *h])),
        _ => u64::from_str_radix(str::from_utf8(before_nul(field)).ok()?.trim(), 8).ok(),
    }
}

fn has_right_checksum(header: &[u8]) -> bool {
    let counted = header[..148].iter().chain(&[b' '; 8]).chain(&header[156..]);
    number(&header[148..156]) == Some(counted.map(|&byte| u64::from(byte)).sum())
}

impl Tar {
    pub fn recognises(head: &[u8]) -> bool {
        head.get(..BLOCK_BYTES).is_some_and(|header| header.contains(&0) && has_right_checksum(header))
    }

    pub fn new(members: Members) -> Self {
        Self { members, place: Place::Header, held: Vec::new(), next_name: None, next_size: None }
    }

    fn after_header(&mut self, header: &[u8]) -> Result<Place> {
        if header.iter().all(|&byte| byte == 0) {
            return Ok(Place::End);
        }
        let Some(mut size) = number(&header[124..136]).filter(|_| has_right_checksum(header)) else {
            return Ok(Place::Lost);
        };
        let entry = match header[156] {
            b'0' | b'7' | 0 => Entry::File,
            b'L' => Entry::LongName,
            b'x' => Entry::Extension,
            _ => Entry::Other,
        };
        if matches!(entry, Entry::File | Entry::Other) && header[156] != b'K' {
            size = self.next_size.take().unwrap_or(size);
            let name = self.next_name.take().unwrap_or_else(|| {
                let has_prefix = header[257..263] == *b"ustar\0" && header[345] != 0;
                let folder =
                    if has_prefix { [before_nul(&header[345..500]), b"/"].concat() } else { Vec::new() };
                [&folder, before_nul(&header[..100])].concat()
            });
            if entry == Entry::File {
                self.members.begin(&name, None)?;
            }
        }
        Ok(Place::Body { entry, left: size, padding: size.wrapping_neg() % BLOCK_BYTES as u64 })
    }

    fn end_entry(&mut self, entry: Entry) -> Result<()> {
        let body = mem::take(&mut self.held);
        match entry {
            Entry::File => return self.members.end(true),
            Entry::LongName => self.next_name = Some(before_nul(&body).to_vec()),
            // Each record is `LENGTH key=value` and a line end.
            Entry::Extension => {
                for record in String::from_utf8_lossy(&body).lines() {
                    match record.split_once(' ').and_then(|(_, pair)| pair.split_once('=')) {
                        Some(("path", path)) => self.next_name = Some(path.into()),
                        Some(("size", size)) => self.next_size = size.parse().ok(),
                        _ => {}
                    }
                }
            }
            Entry::Other => {}
        }
        Ok(())
    }
}

impl Reader for Tar {
    fn feed(&mut self, mut bytes: &[u8]) -> Result<()> {
        loop {
            self.place = match self.place {
                Place::Body { entry, left: 0, padding } => {
                    self.end_entry(entry)?;
                    if padding > 0 {
                        Place::Body { entry: Entry::Other, left: padding, padding: 0 }
                    } else {
                        Place::Header
                    }
                }
                Place::End | Place::Lost => return Ok(()),
                _ if bytes.is_empty() => return Ok(()),
                Place::Header => {
                    let (part, rest) = bytes.split_at(bytes.len().min(BLOCK_BYTES - self.held.len()));
                    self.held.extend_from_slice(part);
                    bytes = rest;
                    if self.held.len() < BLOCK_BYTES {
                        return Ok(());
                    }
                    let header = mem::take(&mut self.held);
                    self.after_header(&header)?
                }
                Place::Body { entry, left, padding } => {
                    let (part, rest) = bytes.split_at(left.min(bytes.len() as u64) as usize);
                    match entry {
                        Entry::File => self.members.feed(part)?,
                        Entry::LongName | Entry::Extension => {
                            NAME_BYTES.check(self.held.len() + part.len())?;
                            self.held.extend_from_slice(part);
                        }
                        Entry::Other => {}
                    }
                    bytes = rest;
                    Place::Body { entry, left: left - part.len() as u64, padding }
                }
            };
        }
    }

    fn finish(self: Box<Self>) -> Result<Profile> {
        self.members.finish(matches!(self.place, Place::End))
    }
}
