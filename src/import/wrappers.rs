//! Compression and text encodings, undone on the way to the reader inside.

use encoding_rs::{Decoder, Encoding};
use flate2::{Decompress, FlushDecompress, Status};

use super::reader::Reader;
use crate::profile::{Profile, WarningCode};
use crate::{Error, ErrorCode, Result};

/// What the reader inside gets at a time: small enough to stay in the processor's cache.
const PIECE_BYTES: usize = 256 << 10;

const WINDOW_BITS: u8 = 15;

pub(super) struct Gunzip {
    /// `None` between the members of a file.
    member: Option<Decompress>,
    piece: Vec<u8>,
    inner: Box<dyn Reader>,
    is_broken: bool,
}

impl Gunzip {
    pub fn new(inner: Box<dyn Reader>) -> Self {
        Self { member: None, piece: vec![0; PIECE_BYTES], inner, is_broken: false }
    }
}

impl Reader for Gunzip {
    fn feed(&mut self, mut bytes: &[u8]) -> Result<()> {
        let mut has_more_output = false;
        // Each turn inflates one piece, so memory stays flat whatever the ratio.
        while (has_more_output || !bytes.is_empty()) && !self.is_broken {
            let member = self.member.get_or_insert_with(|| Decompress::new_gzip(WINDOW_BITS));
            let before = (member.total_in(), member.total_out());
            let status = member.decompress(bytes, &mut self.piece, FlushDecompress::None);
            let (used, made) =
                ((member.total_in() - before.0) as usize, (member.total_out() - before.1) as usize);
            match status {
                Ok(Status::StreamEnd) => self.member = None,
                Ok(_) => self.is_broken = used + made == 0 && !bytes.is_empty(),
                Err(_) => self.is_broken = true,
            }
            bytes = &bytes[used..];
            has_more_output = made == PIECE_BYTES && self.member.is_some();
            self.inner.feed(&self.piece[..made])?;
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Profile> {
        finish_inner(self.inner, "gzip", self.member.is_none() && !self.is_broken)
    }
}

/// Finishes the reader inside a compressed stream, and tells of damage to that stream.
pub(super) fn finish_inner(inner: Box<dyn Reader>, compression: &str, is_whole: bool) -> Result<Profile> {
    match inner.finish() {
        Ok(mut profile) => {
            if !is_whole && !profile.warnings.has(WarningCode::Truncated) {
                let message = format!(
                    "The {compression} data is cut off or fails its checksum, so values may be missing or wrong."
                );
                profile.warnings.add(WarningCode::Damaged, message, 1);
            }
            Ok(profile)
        }
        Err(_) if !is_whole => Err(Error::new(
            ErrorCode::Malformed,
            format!("The {compression} data is cut off or damaged before any profile in it."),
        )),
        error => error,
    }
}

/// Text with a byte-order mark, to UTF-8 without one.
pub(super) struct Decode {
    decoder: Decoder,
    inner: Box<dyn Reader>,
}

impl Decode {
    pub fn new(encoding: &'static Encoding, inner: Box<dyn Reader>) -> Self {
        Self { decoder: encoding.new_decoder(), inner }
    }
}

impl Reader for Decode {
    fn feed(&mut self, mut bytes: &[u8]) -> Result<()> {
        let mut text = [0; 16 << 10];
        while !bytes.is_empty() {
            let (_, read, written, _) = self.decoder.decode_to_utf8(bytes, &mut text, false);
            self.inner.feed(&text[..written])?;
            bytes = &bytes[read..];
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Profile> {
        self.inner.finish()
    }
}
