//! Zstandard, undone block by block on the way to the reader inside.

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::reader::Reader;
use super::wrappers::{Ending, finish_inner};
use crate::Result;
use crate::profile::Profile;

/// The largest block, with its header and the frame's checksum.
const STEP_BYTES: usize = (128 << 10) + 7;
/// An empty last block and a checksum, which make the decoder give up what it holds of a cut-off frame.
const FRAME_END: [u8; 7] = [1, 0, 0, 0, 0, 0, 0];

pub(super) struct Unzstd {
    decoder: FrameDecoder,
    inner: Box<dyn Reader>,
    pending: Vec<u8>,
    bytes_to_skip: usize,
    is_in_frame: bool,
    is_broken: bool,
}

impl Unzstd {
    pub fn new(inner: Box<dyn Reader>) -> Self {
        let (decoder, pending) = (FrameDecoder::new(), Vec::new());
        Self { decoder, inner, pending, bytes_to_skip: 0, is_in_frame: false, is_broken: false }
    }

    /// The decoder cannot resume inside a block, so it runs only while `reserve` bytes are at hand.
    fn decode(&mut self, reserve: usize) -> Result<()> {
        let pending = std::mem::take(&mut self.pending);
        let mut rest = pending.as_slice();
        while rest.len() >= reserve && !self.is_broken {
            self.step(&mut rest)?;
        }
        self.pending = if self.is_broken { Vec::new() } else { rest.to_vec() };
        Ok(())
    }

    fn step(&mut self, bytes: &mut &[u8]) -> Result<()> {
        if self.bytes_to_skip > 0 {
            let skipped = self.bytes_to_skip.min(bytes.len());
            (*bytes, self.bytes_to_skip) = (&bytes[skipped..], self.bytes_to_skip - skipped);
        } else if self.is_in_frame {
            let is_last = self.decoder.decode_blocks(bytes, BlockDecodingStrategy::UptoBlocks(1));
            (self.is_broken, self.is_in_frame) = (is_last.is_err(), !is_last.unwrap_or(false));
            self.inner.feed(&self.decoder.collect().unwrap_or_default())?;
            let stored = self.decoder.get_checksum_from_data();
            self.is_broken |= stored.is_some() && stored != self.decoder.get_calculated_checksum();
        } else {
            match self.decoder.reset(bytes) {
                Ok(()) => self.is_in_frame = true,
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => self.bytes_to_skip = length as usize,
                Err(_) => self.is_broken = true,
            }
        }
        Ok(())
    }
}

impl Reader for Unzstd {
    fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        self.pending.extend_from_slice(bytes);
        if self.pending.len() < STEP_BYTES { Ok(()) } else { self.decode(STEP_BYTES) }
    }

    fn finish(mut self: Box<Self>) -> Result<Profile> {
        // In the last bytes, the decoder fails on a cut just as on damage.
        let broke_earlier = self.is_broken;
        self.decode(1)?;
        let ending = if broke_earlier {
            Ending::Broken
        } else if self.is_broken || self.is_in_frame {
            Ending::CutOff
        } else {
            Ending::Whole
        };
        if self.is_in_frame {
            self.step(&mut FRAME_END.as_slice())?;
        }
        finish_inner(self.inner, "zstd", ending)
    }
}
