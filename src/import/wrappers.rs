//! Compression and text encodings, undone on the way to the reader inside.

use std::io::Write;

use flate2::write::MultiGzDecoder;

use super::Reader;
use crate::encoding::Decoder;
use crate::profile::{Profile, WarningCode};
use crate::{Error, ErrorCode, Result};

/// What the reader inside gets at a time: small enough to stay in the processor's cache.
const PIECE_BYTES: usize = 256 << 10;

pub(super) struct Gunzip {
    decoder: MultiGzDecoder<Vec<u8>>,
    inner: Box<dyn Reader>,
    is_broken: bool,
}

impl Gunzip {
    pub fn new(inner: Box<dyn Reader>) -> Self {
        Self { decoder: MultiGzDecoder::new(Vec::new()), inner, is_broken: false }
    }

    fn pass_on(&mut self) -> Result<()> {
        self.inner.feed(self.decoder.get_ref())?;
        self.decoder.get_mut().clear();
        Ok(())
    }
}

impl Reader for Gunzip {
    fn feed(&mut self, mut bytes: &[u8]) -> Result<()> {
        // Each write inflates one small buffer, so memory stays flat whatever the ratio.
        while !bytes.is_empty() && !self.is_broken {
            match self.decoder.write(bytes) {
                Ok(0) | Err(_) => self.is_broken = true,
                Ok(used) => bytes = &bytes[used..],
            }
            self.pass_on()?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<Profile> {
        let is_whole = self.decoder.try_finish().is_ok() && !self.is_broken;
        self.pass_on()?;
        finish_inner(self.inner, "gzip", is_whole)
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
    pub fn new(decoder: Decoder, inner: Box<dyn Reader>) -> Self {
        Self { decoder, inner }
    }
}

impl Reader for Decode {
    fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        bytes.chunks(PIECE_BYTES).try_for_each(|piece| self.inner.feed(&self.decoder.decode(piece)))
    }

    fn finish(self: Box<Self>) -> Result<Profile> {
        self.inner.finish()
    }
}
