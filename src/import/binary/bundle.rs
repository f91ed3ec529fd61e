//! Clang's offload bundle: a table of one code object for each target. `--offload-compress` packs it as a whole.

use std::io::Read;

use flate2::bufread::ZlibDecoder;
use ruzstd::decoding::StreamingDecoder;

use super::code_object::target_in;
use super::{as_size, number};

pub(super) const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
pub(super) const COMPRESSED_MAGIC: [u8; 4] = *b"CCOB";
/// Far more than the table of any real bundle takes.
pub(super) const TABLE_BYTES: usize = 16 << 10;
const MOST_ENTRIES: u64 = 256;

pub(super) struct Entry {
    /// From the start of the bundle.
    pub offset: u64,
    pub size: u64,
    pub target: String,
}

/// Whether a bundle starts here. HIP's runtime holds the magic too, and so do the names of some sections.
pub(super) fn starts(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
        && number::<8>(bytes, MAGIC.len()).is_some_and(|it| (1..=MOST_ENTRIES).contains(&it))
}

/// The length of the table, and the entries for GPUs, last first. `None` if it is damaged.
pub(super) fn table(bytes: &[u8]) -> Option<(u64, Vec<Entry>)> {
    let bytes = &bytes[..bytes.len().min(TABLE_BYTES)];
    let (mut at, mut entries) = (MAGIC.len() + 8, Vec::new());
    for _ in 0..number::<8>(bytes, MAGIC.len())? {
        let [offset, size, id_bytes] = [0, 8, 16].map(|field| number::<8>(bytes, at + field));
        let id = str::from_utf8(bytes.get(at + 24..)?.get(..as_size(id_bytes?))?).ok()?;
        at += 24 + id.len();
        if size? > 0 && !id.starts_with("host-") {
            entries.push(Entry {
                offset: offset?,
                size: size?,
                target: target_in(id).unwrap_or("").to_owned(),
            });
        }
    }
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.offset));
    Some((at as u64, entries))
}

pub(super) struct Compressed {
    pub header_bytes: usize,
    /// With the header. Version 1 does not state it.
    pub total_bytes: Option<u64>,
    pub unpacked_bytes: u64,
    is_zstd: bool,
}

impl Compressed {
    /// `None` unless one starts here.
    pub fn at(bytes: &[u8]) -> Option<Self> {
        let (header_bytes, total_bytes, unpacked_bytes) = match number::<2>(bytes, 4)? {
            1 => (20, None, number::<4>(bytes, 8)?),
            2 => (24, number::<4>(bytes, 8), number::<4>(bytes, 12)?),
            3 => (32, number::<8>(bytes, 8), number::<8>(bytes, 16)?),
            _ => return None,
        };
        let is_zstd = match (number::<2>(bytes, 6)?, bytes.get(header_bytes..)?) {
            (1, [0x28, 0xb5, 0x2f, 0xfd, ..]) => true,
            (0, [0x78, ..]) => false,
            _ => return None,
        };
        let is_sound =
            bytes.starts_with(&COMPRESSED_MAGIC) && total_bytes.is_none_or(|it| it > header_bytes as u64);
        is_sound.then_some(Self { header_bytes, total_bytes, unpacked_bytes, is_zstd })
    }

    /// It takes no more from `packed` than the stream holds.
    pub fn decoder<'a>(&self, packed: &'a mut &[u8]) -> Option<Box<dyn Read + 'a>> {
        Some(match self.is_zstd {
            true => Box::new(StreamingDecoder::new(packed).ok()?),
            false => Box::new(ZlibDecoder::new(packed)),
        })
    }
}
