//! Compression and text encodings, undone on the way to the reader inside.

use std::sync::mpsc;
use std::thread;

use encoding_rs::{Decoder, Encoding};
use flate2::{Decompress, FlushDecompress, Status};

use super::reader::Reader;
use crate::profile::{Profile, WarningCode};
use crate::{Error, ErrorCode, Result};

/// What the reader inside gets at a time: small enough to stay in the processor's cache.
const PIECE_BYTES: usize = 256 << 10;

const WINDOW_BITS: u8 = 15;

/// With less input at a time, starting a thread would cost more than it saves.
const WORTH_A_THREAD_BYTES: usize = 32 << 10;
const PIECES_AHEAD: usize = 4;

pub(super) struct Gunzip {
    inflater: Inflater,
    inner: Box<dyn Reader>,
    /// How much our own inflater has given, and how much a helper of the host's has.
    own_bytes: u64,
    helpers_bytes: u64,
    is_whole: bool,
}

/// Feeds the part of a piece that the other inflater has not given yet, and moves `position` to the piece's end.
fn feed_unread(inner: &mut dyn Reader, piece: &[u8], position: &mut u64, other_position: u64) -> Result<()> {
    let known = other_position.saturating_sub(*position).min(piece.len() as u64);
    *position += piece.len() as u64;
    inner.feed(&piece[known as usize..])
}

pub(crate) struct Inflater {
    /// `None` between the members of a file.
    member: Option<Decompress>,
    piece: Vec<u8>,
    pub(super) is_broken: bool,
}

impl Inflater {
    pub(crate) fn new() -> Self {
        Self { member: None, piece: vec![0; PIECE_BYTES], is_broken: false }
    }

    /// Whether the file would be undamaged if it ended here.
    pub(crate) fn is_whole(&self) -> bool {
        self.member.is_none() && !self.is_broken
    }

    pub(super) fn inflate<E>(
        &mut self,
        mut bytes: &[u8],
        mut take: impl FnMut(&[u8]) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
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
            take(&self.piece[..made])?;
        }
        Ok(())
    }
}

impl Gunzip {
    pub fn new(inner: Box<dyn Reader>) -> Self {
        Self { inflater: Inflater::new(), inner, own_bytes: 0, helpers_bytes: 0, is_whole: false }
    }

    /// See [`super::Importer::join_inflated`].
    pub fn join(&mut self, pieces: &[&[u8]], is_whole: bool) -> Result<()> {
        self.is_whole = is_whole;
        let mut pieces = pieces.iter().flat_map(|piece| piece.chunks(PIECE_BYTES));
        pieces.try_for_each(|piece| {
            feed_unread(self.inner.as_mut(), piece, &mut self.helpers_bytes, self.own_bytes)
        })
    }
}

impl Reader for Gunzip {
    fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        let Self { inflater, inner, own_bytes, helpers_bytes, .. } = self;
        let mut take = |piece: &[u8]| feed_unread(inner.as_mut(), piece, own_bytes, *helpers_bytes);
        if cfg!(target_family = "wasm") || bytes.len() < WORTH_A_THREAD_BYTES {
            inflater.inflate(bytes, take)?;
        } else {
            // Another thread inflates the next pieces while this one reads. The reader gets the same pieces either way.
            thread::scope(|scope| {
                let (sender, pieces) = mpsc::sync_channel(PIECES_AHEAD);
                scope.spawn(move || inflater.inflate(bytes, |piece| sender.send(piece.to_vec())));
                pieces.into_iter().try_for_each(|piece| take(&piece))
            })?;
        }
        self.is_whole = self.inflater.is_whole();
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Profile> {
        let ending = if self.inflater.is_broken {
            Ending::Broken
        } else if self.is_whole {
            Ending::Whole
        } else {
            Ending::CutOff
        };
        finish_inner(self.inner, "gzip", ending)
    }

    fn preview(&mut self) -> Option<Profile> {
        self.is_whole.then(|| self.inner.preview())?
    }

    fn gunzip(&mut self) -> Option<&mut Gunzip> {
        Some(self)
    }
}

/// How a compressed stream ended.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Whole,
    CutOff,
    Broken,
}

/// Finishes the reader inside a compressed stream, and tells of damage to that stream.
pub(super) fn finish_inner(inner: Box<dyn Reader>, compression: &str, ending: Ending) -> Result<Profile> {
    match inner.finish() {
        Ok(mut profile) => {
            let fault = match ending {
                Ending::Whole => return Ok(profile),
                Ending::CutOff if profile.warnings.has(WarningCode::Truncated) => return Ok(profile),
                Ending::CutOff => "is cut off",
                // To the reader inside, this looks like a file that is cut off.
                Ending::Broken => "is damaged",
            };
            let message = format!(
                "The {compression} data {fault} or fails its checksum, so values may be missing or wrong."
            );
            profile.warnings.add(WarningCode::Damaged, message, 1);
            Ok(profile)
        }
        Err(_) if ending != Ending::Whole => Err(Error::new(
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

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::Compression;
    use flate2::write::GzEncoder;

    use crate::device::Catalogue;
    use crate::import::Importer;

    #[test]
    fn inflating_on_another_thread_reads_the_same_kernels_also_from_a_file_that_is_cut_off() {
        let kernel = |id: u64| {
            format!(r#"{{"ph":"X","cat":"kernel","name":"k","ts":{id},"dur":{}}},"#, id * id % 9973)
        };
        let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
        write!(gzip, "[{}{{}}]", (0..30_000).map(kernel).collect::<String>()).unwrap();
        let gzip = gzip.finish().unwrap();
        let read = |bytes: &[u8], chunk_bytes: usize| {
            let mut importer = Importer::new(Catalogue::builtin());
            importer.begin_file(None).unwrap();
            bytes.chunks(chunk_bytes).for_each(|chunk| importer.feed(chunk).unwrap());
            importer.finish().unwrap().launches.durations_ns
        };
        assert!(gzip.len() > 4 * super::WORTH_A_THREAD_BYTES && read(&gzip, usize::MAX).len() == 30_000);
        for bytes in [&gzip[..], &gzip[..gzip.len() * 3 / 4]] {
            assert_eq!(read(bytes, usize::MAX), read(bytes, 1000));
        }
    }
}
