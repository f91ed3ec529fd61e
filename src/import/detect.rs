//! Picks a reader from the first bytes of a file.

use std::mem;
use std::sync::Arc;

use encoding_rs::Encoding;

use super::archive::{Members, Tar, Zip};
use super::job_log::JobLog;
use super::open_file::{OpenFile, Opener};
use super::reader::{Input, Joiner, Reader, Source};
use super::text::LineReader;
use super::unread;
use super::wrappers::{Decode, Gunzip};
use super::zstd::Unzstd;
use crate::limits::{PREAMBLE_BYTES, WRAPPERS};
use crate::profile::Profile;
use crate::{Error, Result};

const HEAD_BYTES: usize = 64 << 10;

/// Opens a file of any format, which lies inside this many layers of compression or archives.
pub(super) fn open(source: Arc<Source>, wrappers: usize) -> OpenFile {
    OpenFile::new(source.clone(), Ok(Box::new(Detector::new(source, wrappers))))
}

/// Holds bytes back until it can tell the format, then passes them to that format's reader.
struct Detector {
    source: Arc<Source>,
    wrappers: usize,
    head: Vec<u8>,
    /// Grows while the head is only a program's own output.
    wanted_bytes: usize,
    reader: Option<Box<dyn Reader>>,
}

impl Detector {
    pub fn new(source: Arc<Source>, wrappers: usize) -> Self {
        Self { source, wrappers, head: Vec::new(), wanted_bytes: HEAD_BYTES, reader: None }
    }

    fn choose(&self) -> Option<Box<dyn Reader>> {
        let inner = || Box::new(Self::new(self.source.clone(), self.wrappers + 1));
        let wrappers = self.wrappers + 1;
        let opener = || -> Opener { Box::new(move |source| open(source, wrappers)) };
        Some(match self.head.as_slice() {
            [0x1f, 0x8b, ..] => Box::new(Gunzip::new(inner())),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Box::new(Unzstd::new(inner()))
            }
            head if Zip::recognises(head) => Box::new(Zip::new(Members::new(&self.source, opener()))),
            head if Tar::recognises(head) => Box::new(Tar::new(Members::new(&self.source, opener()))),
            head if unread::by_magic(head).is_some() => return None,
            head => match Encoding::for_bom(head) {
                Some((encoding, _)) => Box::new(Decode::new(encoding, inner())),
                None if JobLog::recognises(head, self.source.formats) => {
                    Box::new(LineReader::new(JobLog::new(&self.source, opener())))
                }
                None => self.source.formats.iter().find_map(|format| match format.input {
                    Input::Bytes { recognises, reader } if recognises(head) => Some(reader(&self.source)),
                    _ => None,
                })?,
            },
        })
    }

    fn start(&mut self, reader: Option<Box<dyn Reader>>) -> Result<Box<dyn Reader>> {
        WRAPPERS.check(self.wrappers)?;
        let mut reader = reader.ok_or_else(|| refusal(&self.head, &self.source))?;
        reader.feed(&mem::take(&mut self.head))?;
        Ok(reader)
    }
}

impl Reader for Detector {
    fn feed(&mut self, mut bytes: &[u8]) -> Result<()> {
        if self.wrappers > 0 {
            self.source.expansion.add_unpacked(bytes.len())?;
        }
        while self.reader.is_none() && !bytes.is_empty() {
            let (head, rest) = bytes.split_at(bytes.len().min(self.wanted_bytes - self.head.len()));
            self.head.extend(head);
            bytes = rest;
            if self.head.len() == self.wanted_bytes {
                match self.choose() {
                    None if !self.head.contains(&0) && self.wanted_bytes < PREAMBLE_BYTES.most => {
                        self.wanted_bytes *= 16;
                    }
                    reader => self.reader = Some(self.start(reader)?),
                }
            }
        }
        self.reader.as_mut().map_or(Ok(()), |reader| reader.feed(bytes))
    }

    fn finish(mut self: Box<Self>) -> Result<Profile> {
        self.reader.take().map_or_else(|| self.start(self.choose()), Ok)?.finish()
    }

    fn joiner(&mut self) -> Option<&mut dyn Joiner> {
        self.reader.as_mut()?.joiner()
    }

    fn preview(&mut self) -> Option<Profile> {
        self.reader.as_mut()?.preview()
    }

    fn gunzip(&mut self) -> Option<&mut Gunzip> {
        self.reader.as_mut()?.gunzip()
    }
}

fn refusal(head: &[u8], source: &Source) -> Error {
    let known = unread::by_magic(head).or_else(|| unread::by_hint(head, source.name.as_deref()));
    known.unwrap_or_else(|| match head.trim_ascii_start() {
        [] if source.name.is_none() || source.file_name().contains(".json") => {
            source.not_a_pytorch_trace("an empty file")
        }
        [] => source.not_a_profile("an empty file"),
        [0x80, 2..=5, ..] => {
            source.not_a_pytorch_trace("a Python pickle (such as a PyTorch memory snapshot)")
        }
        head => source.not_a_profile(describe(head)),
    })
}

fn describe(head: &[u8]) -> &'static str {
    const MAGIC: [(&[u8], &str); 5] = [
        (b"PK\x05\x06", "an empty zip archive"),
        (b"\x89PNG", "a PNG image"),
        (b"%PDF", "a PDF document"),
        (b"version https://git-lfs", "a Git LFS pointer (`git lfs pull` fetches the file itself)"),
        (b"<", "an HTML or XML page"),
    ];
    match MAGIC.iter().find(|(magic, _)| head.starts_with(magic)) {
        Some((_, what)) => what,
        None if head.contains(&0) => "binary data",
        None => "plain text",
    }
}
