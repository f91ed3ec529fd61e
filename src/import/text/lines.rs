use std::borrow::Cow;
use std::mem;

use crate::import::reader::Reader;
use crate::limits::RECORD_BYTES;
use crate::profile::{Profile, WarningCode};
use crate::{Error, Result};

pub(in crate::import) struct Line<'a> {
    /// Without its line end and colour codes, and with plain spaces.
    pub text: &'a str,
    /// False for a last line without a line end, which may be cut off.
    pub is_ended: bool,
}

/// What the lines of one format mean. An error from `line` gets the line's number.
pub(in crate::import) trait LineFormat: Send {
    fn line(&mut self, line: Line) -> Result<()>;
    fn finish(self) -> Result<Profile>;
}

/// The lines of a file's first bytes, for recognising it. Binary data has none, but a program may print a stray NUL.
pub(in crate::import) fn lines_of(head: &[u8]) -> impl Iterator<Item = Cow<'_, str>> {
    let text = if memchr::memmem::find(head, &[0, 0]).is_some() { &[] } else { head };
    text.split(|byte| matches!(byte, b'\n' | b'\r')).map(as_plain_text)
}

/// Text that was copied from a web page has no-break spaces. Between digits they separate thousands, and stay.
fn as_plain_text(line: &[u8]) -> Cow<'_, str> {
    // Nearly every line needs nothing done, and this check is several times as fast as what follows.
    if let (Ok(text), None) = (str::from_utf8(line), memchr::memchr2(0x1b, 0xa0, line)) {
        return text.into();
    }
    let text = without_colours(line);
    if !text.contains('\u{a0}') {
        return text;
    }
    let is_digit_at = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let plain = |(at, c): (usize, char)| {
        if c == '\u{a0}' && !(is_digit_at(at.wrapping_sub(1)) && is_digit_at(at + 2)) { ' ' } else { c }
    };
    text.char_indices().map(plain).collect()
}

/// Saved terminal output keeps its control sequences: `ESC [`, parameters, and a letter.
fn without_colours(line: &[u8]) -> Cow<'_, str> {
    let text = String::from_utf8_lossy(line);
    if !line.contains(&0x1b) {
        return text;
    }
    let mut pieces = text.split("\x1b[");
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| {
        let end = piece.trim_start_matches(|c| matches!(c, ' '..='?'));
        end.strip_prefix(|c| matches!(c, '@'..='~')).unwrap_or(end)
    });
    [first].into_iter().chain(rest).collect()
}

/// Splits chunks at LF, CRLF or CR.
pub(in crate::import) struct LineReader<F> {
    format: F,
    pending: Vec<u8>,
    lines: u64,
    is_after_cr: bool,
}

impl<F: LineFormat> LineReader<F> {
    pub fn new(format: F) -> Self {
        Self { format, pending: Vec::new(), lines: 0, is_after_cr: false }
    }

    fn pass_on(&mut self, is_ended: bool) -> Result<()> {
        self.lines += 1;
        let text = as_plain_text(&self.pending);
        let result = self.format.line(Line { text: &text, is_ended });
        self.pending.clear();
        result.map_err(|error| Error::new(error.code, format!("line {}: {error}", self.lines)))
    }
}

impl<F: LineFormat> Reader for LineReader<F> {
    fn feed(&mut self, mut bytes: &[u8]) -> Result<()> {
        while let Some(&first) = bytes.first() {
            if mem::take(&mut self.is_after_cr) && first == b'\n' {
                bytes = &bytes[1..];
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', bytes);
            let part = &bytes[..end.unwrap_or(bytes.len())];
            RECORD_BYTES.check(self.pending.len() + part.len())?;
            self.pending.extend_from_slice(part);
            let Some(end) = end else { break };
            self.pass_on(true)?;
            self.is_after_cr = bytes[end] == b'\r';
            bytes = &bytes[end + 1..];
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<Profile> {
        if !self.pending.is_empty() {
            self.pass_on(false)?;
        }
        self.format.finish()
    }
}

pub(super) fn warn_of_open_row(profile: &mut Profile) {
    let message =
        "The last row has no line end. If the file was cut off there, its last value is incomplete.";
    profile.warnings.add(WarningCode::Truncated, message, 1);
}

pub(in crate::import) fn warn_cut_off(profile: &mut Profile) {
    let message = "The file is cut off. Every whole record was read; anything later is missing.";
    profile.warnings.add(WarningCode::Truncated, message, 1);
}
