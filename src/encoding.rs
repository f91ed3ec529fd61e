//! Text that starts with a byte order mark, to UTF-8. Libraries for this bring 150 KB of tables for other encodings.

use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

pub(crate) struct Decoder {
    encoding: Encoding,
    mark_bytes_left: usize,
    /// The start of a character that the last chunk cut.
    held: Vec<u8>,
}

impl Decoder {
    /// `None` if `head` has no mark.
    pub fn for_mark(head: &[u8]) -> Option<Self> {
        let (encoding, mark_bytes_left) = match head {
            [0xef, 0xbb, 0xbf, ..] => (Encoding::Utf8, 3),
            [0xff, 0xfe, ..] => (Encoding::Utf16Le, 2),
            [0xfe, 0xff, ..] => (Encoding::Utf16Be, 2),
            _ => return None,
        };
        Some(Self { encoding, mark_bytes_left, held: Vec::new() })
    }

    /// Takes the file from its first byte on, and drops the mark.
    pub fn decode<'a>(&mut self, chunk: &'a [u8]) -> Cow<'a, [u8]> {
        let (mark, chunk) = chunk.split_at(self.mark_bytes_left.min(chunk.len()));
        self.mark_bytes_left -= mark.len();
        let unit = match self.encoding {
            Encoding::Utf8 => return chunk.into(),
            Encoding::Utf16Le => u16::from_le_bytes,
            Encoding::Utf16Be => u16::from_be_bytes,
        };
        self.held.extend_from_slice(chunk);
        let units = match self.held.as_chunks().0 {
            [whole @ .., last] if (0xd800..0xdc00).contains(&unit(*last)) => whole,
            whole => whole,
        };
        let characters = char::decode_utf16(units.iter().map(|&pair| unit(pair)));
        let text: String = characters.map(|each| each.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
        self.held.drain(..2 * units.len());
        text.into_bytes().into()
    }
}

/// A whole file, which is UTF-8 unless it has a mark.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match Decoder::for_mark(bytes) {
        Some(mut decoder) => String::from_utf8_lossy(&decoder.decode(bytes)).into_owned().into(),
        None => String::from_utf8_lossy(bytes),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_may_be_cut_anywhere() {
        let marked = "\u{feff}a😀é😀";
        let files: [Vec<u8>; 3] = [
            marked.into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for (file, size) in files.iter().flat_map(|file| (1..8).map(move |size| (file, size))) {
            let mut decoder = Decoder::for_mark(file).unwrap();
            let text: Vec<u8> =
                file.chunks(size).flat_map(|chunk| decoder.decode(chunk).into_owned()).collect();
            assert_eq!(text, "a😀é😀".as_bytes());
        }
    }

    #[test]
    fn half_a_pair_is_replaced() {
        assert_eq!(decode(b"\xff\xfe\x00\xd8a\x00"), "\u{fffd}a");
    }
}
