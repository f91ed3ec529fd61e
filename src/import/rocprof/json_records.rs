//! Picks objects out of nested JSON as its chunks arrive, holding one at a time.

use crate::Result;
use crate::limits::{JSON_DEPTH, RECORD_BYTES};

/// Longer than any key that is looked for.
const KEY_BYTES: usize = 32;

pub(super) trait Records {
    type Kind: Copy;
    /// `path` has the key of each container around an object, and last its own; a list's elements have an empty one.
    fn kind(path: &[Vec<u8>]) -> Option<Self::Kind>;
    fn record(&mut self, kind: Self::Kind, json: &[u8]) -> Result<()>;
    /// A container has ended, and `depth` others are still open.
    fn close(&mut self, depth: usize) -> Result<()>;
}

pub(super) struct Scanner<R: Records> {
    path: Vec<Vec<u8>>,
    key: Vec<u8>,
    is_in_string: bool,
    is_escaped: bool,
    /// The record being collected, and the containers that are open in it.
    open: Option<(R::Kind, usize)>,
    record: Vec<u8>,
}

impl<R: Records> Scanner<R> {
    pub fn new() -> Self {
        let (path, key, record) = Default::default();
        Self { path, key, is_in_string: false, is_escaped: false, open: None, record }
    }

    pub fn is_cut_off(&self) -> bool {
        !self.path.is_empty()
    }

    pub fn feed(&mut self, bytes: &[u8], records: &mut R) -> Result<()> {
        let (mut at, mut record_start) = (0, 0);
        while let Some(&byte) = bytes.get(at) {
            if self.is_in_string {
                at += self.take_string(&bytes[at..]);
                continue;
            }
            match (byte, &mut self.open) {
                (b'"', _) => {
                    self.is_in_string = true;
                    self.key.clear();
                }
                (b'{' | b'[', Some((_, depth))) => *depth += 1,
                (b'}' | b']', Some((_, depth @ 1..))) => *depth -= 1,
                (b'}' | b']', Some((kind, _))) => {
                    self.record.extend_from_slice(&bytes[record_start..=at]);
                    RECORD_BYTES.check(self.record.len())?;
                    records.record(*kind, &self.record)?;
                    self.record.clear();
                    self.key.clear();
                    self.path.pop();
                    self.open = None;
                }
                (b'{' | b'[', None) => {
                    self.path.push(std::mem::take(&mut self.key));
                    JSON_DEPTH.check(self.path.len())?;
                    self.open = R::kind(&self.path).filter(|_| byte == b'{').map(|kind| (kind, 0));
                    record_start = at;
                }
                (b'}' | b']', None) => {
                    self.path.pop();
                    records.close(self.path.len())?;
                }
                (b',', _) => self.key.clear(),
                _ => {}
            }
            at += 1;
        }
        if self.open.is_some() {
            self.record.extend_from_slice(&bytes[record_start..]);
        }
        RECORD_BYTES.check(self.record.len())
    }

    /// Returns how many bytes it took.
    fn take_string(&mut self, bytes: &[u8]) -> usize {
        if std::mem::take(&mut self.is_escaped) {
            return 1;
        }
        let end = memchr::memchr2(b'"', b'\\', bytes);
        self.key.extend(bytes[..end.unwrap_or(bytes.len())].iter().take(KEY_BYTES - self.key.len()));
        let Some(end) = end else { return bytes.len() };
        self.is_escaped = bytes[end] == b'\\';
        self.is_in_string = self.is_escaped;
        end + 1
    }
}
