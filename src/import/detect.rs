//! Picks a reader from the first bytes of a file.

use std::mem;
use std::sync::Arc;

use encoding_rs::Encoding;

use super::trace_json::{self, TraceReader};
use super::wrappers::{Decode, Gunzip};
use super::{Reader, kineto};
use crate::device::Catalogue;
use crate::limits::WRAPPERS;
use crate::profile::Profile;
use crate::{Error, ErrorCode, Result};

/// Enough to get past a program's own output above the data.
const HEAD_BYTES: usize = 64 << 10;

/// Holds bytes back until it can tell the format, then passes them to that format's reader.
pub(super) struct Detector {
    catalogue: Arc<Catalogue>,
    wrappers: usize,
    head: Vec<u8>,
    reader: Option<Box<dyn Reader>>,
}

impl Detector {
    pub fn new(catalogue: Arc<Catalogue>, wrappers: usize) -> Self {
        Self { catalogue, wrappers, head: Vec::new(), reader: None }
    }

    fn start(&mut self) -> Result<Box<dyn Reader>> {
        WRAPPERS.check(self.wrappers)?;
        let head = mem::take(&mut self.head);
        let inner = || Box::new(Self::new(self.catalogue.clone(), self.wrappers + 1));
        let mut reader: Box<dyn Reader> = if head.starts_with(&[0x1f, 0x8b]) {
            Box::new(Gunzip::new(inner()))
        } else if let Some((encoding, _)) = Encoding::for_bom(&head) {
            Box::new(Decode::new(encoding, inner()))
        } else if trace_json::recognises(&head) {
            Box::new(TraceReader::new(kineto::Trace::new(self.catalogue.clone())))
        } else {
            return Err(not_a_profile(describe(&head)));
        };
        reader.feed(&head)?;
        Ok(reader)
    }
}

impl Reader for Detector {
    fn feed(&mut self, mut bytes: &[u8]) -> Result<()> {
        if self.reader.is_none() {
            let (head, rest) = bytes.split_at(bytes.len().min(HEAD_BYTES - self.head.len()));
            self.head.extend(head);
            bytes = rest;
            if self.head.len() == HEAD_BYTES {
                self.reader = Some(self.start()?);
            }
        }
        self.reader.as_mut().map_or(Ok(()), |reader| reader.feed(bytes))
    }

    fn finish(mut self: Box<Self>) -> Result<Profile> {
        self.reader.take().map_or_else(|| self.start(), Ok)?.finish()
    }
}

pub(super) fn not_a_profile(what: &str) -> Error {
    let message = format!("This is {what}, not a profile that warplens reads. {}", kineto::HOW_TO_RECORD);
    Error::new(ErrorCode::NotAProfile, message)
}

fn describe(head: &[u8]) -> &'static str {
    const MAGIC: [(&[u8], &str); 10] = [
        (b"NVR\0", "an Nsight Compute report"),
        (b"SQLite format 3\0", "an SQLite database"),
        (b"\x28\xb5\x2f\xfd", "zstd-compressed data"),
        (b"PK\x03\x04", "a zip archive (or a PyTorch checkpoint)"),
        (b"\x80\x04\x95", "a Python pickle (such as a PyTorch memory snapshot)"),
        (b"\x89PNG", "a PNG image"),
        (b"%PDF", "a PDF document"),
        (b"\x7fELF", "a compiled program"),
        (b"version https://git-lfs", "a Git LFS pointer (`git lfs pull` fetches the file itself)"),
        (b"<", "an HTML or XML page"),
    ];
    let head = head.trim_ascii_start();
    match MAGIC.iter().find(|(magic, _)| head.starts_with(magic)) {
        Some((_, what)) => what,
        None if head.is_empty() => "an empty file",
        None if head.get(257..262) == Some(b"ustar") => "a tar archive",
        None if head.contains(&0) => "binary data",
        None => "plain text",
    }
}
