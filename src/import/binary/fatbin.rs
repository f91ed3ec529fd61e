//! NVIDIA's fatbin: a header, then one entry for each target, which holds a cubin or code that is yet to be compiled.

use std::borrow::Cow;
use std::io::Read;

use ruzstd::decoding::StreamingDecoder;

use super::{as_size, number};

pub(super) const MAGIC: [u8; 4] = [0x50, 0xed, 0x55, 0xba];
pub(super) const HEADER_BYTES: u64 = 16;
pub(super) const LEAST_ENTRY_BYTES: usize = 64;

const CUBIN: u64 = 2;
const IS_LZ4: u64 = 0x2000;
const IS_ZSTD: u64 = 0x8000;
const SUFFIXES: [(u64, &str); 2] = [(0x10_0000, "a"), (0x20_0000, "f")];
/// LZ4 cannot pack better than this.
const BEST_LZ4_RATIO: usize = 255;

/// The size of all entries, if a fatbin starts here. The CUDA runtime's own code holds the magic number too.
pub(super) fn entries_bytes(bytes: &[u8]) -> Option<u64> {
    let (version, header_bytes, size) =
        (number::<2>(bytes, 4)?, number::<2>(bytes, 6)?, number::<8>(bytes, 8)?);
    (version == 1 && header_bytes == HEADER_BYTES && size >> 40 == 0).then_some(size)
}

pub(super) struct Entry {
    pub is_cubin: bool,
    pub target: String,
    header_bytes: u64,
    /// With the header and the padding.
    pub total_bytes: u64,
    packed_bytes: u64,
    /// 0 if it is not compressed.
    pub unpacked_bytes: u64,
    flags: u64,
}

impl Entry {
    /// `None` if its header is damaged.
    pub fn at(bytes: &[u8]) -> Option<Self> {
        let (header_bytes, flags) = (number::<4>(bytes, 4)?, number::<8>(bytes, 40)?);
        let suffix = SUFFIXES.iter().find(|(flag, _)| flags & flag != 0).map_or("", |(_, suffix)| suffix);
        let entry = Self {
            is_cubin: number::<2>(bytes, 0)? == CUBIN,
            target: format!("sm_{}{suffix}", number::<4>(bytes, 28)?),
            header_bytes,
            total_bytes: header_bytes.checked_add(number::<8>(bytes, 8)?)?,
            packed_bytes: number::<4>(bytes, 16)?,
            unpacked_bytes: if flags & (IS_LZ4 | IS_ZSTD) == 0 { 0 } else { number::<8>(bytes, 56)? },
            flags,
        };
        (header_bytes >= LEAST_ENTRY_BYTES as u64).then_some(entry)
    }

    /// `whole` is the entry with its header. `None` if it does not unpack to the stated size.
    pub fn cubin<'a>(&self, whole: &'a [u8]) -> Option<Cow<'a, [u8]>> {
        let (payload, size) = (whole.get(as_size(self.header_bytes)..)?, as_size(self.unpacked_bytes));
        if self.flags & (IS_LZ4 | IS_ZSTD) == 0 {
            return Some(payload.into());
        }
        let packed = payload.get(..as_size(self.packed_bytes))?;
        let mut cubin = Vec::new();
        if self.flags & IS_ZSTD != 0 {
            StreamingDecoder::new(packed).ok()?.take(self.unpacked_bytes).read_to_end(&mut cubin).ok()?;
        } else if size / BEST_LZ4_RATIO <= packed.len() {
            cubin = lz4_flex::block::decompress(packed, size).ok()?;
        }
        (cubin.len() == size).then_some(cubin.into())
    }
}
