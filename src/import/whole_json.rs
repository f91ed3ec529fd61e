//! Formats that are one JSON value, small enough to be parsed whole.

use std::marker::PhantomData;

use serde::Deserialize;

use super::reader::{Format, Reader, Source};
use crate::limits::{REPORT_BYTES, REPORT_OBJECTS};
use crate::profile::{Profile, Provenance};
use crate::{Error, ErrorCode, Result};

pub(super) trait WholeJson: Send {
    const PROVENANCE: Provenance;
    const DESCRIPTION: &str;
    /// Any of these marks the format.
    const KEYS: &[&str];
    /// The first character of the value.
    const OPENING: u8 = b'{';

    fn read(json: &str, profile: &mut Profile) -> Result<()>;

    /// Reads straight into `T`, since a tree of values would take many times the room of the file.
    fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T> {
        serde_json::from_slice(json.as_bytes()).map_err(|error| {
            let (cause, line, column) = (crate::json::cause_of(&error), error.line(), error.column());
            let message =
                format!("This {} cannot be read: {cause} at line {line} column {column}", Self::DESCRIPTION);
            Error::new(ErrorCode::Malformed, message)
        })
    }
}

pub(super) const fn format<D: WholeJson + 'static>() -> Format {
    Format::bytes(recognises::<D>, |source| Box::new(WholeJsonReader::<D>::new(source)))
}

fn recognises<D: WholeJson>(head: &[u8]) -> bool {
    let Some(json) = from_opening(head, D::OPENING) else { return false };
    let has = |text: &str| memchr::memmem::find(json, text.as_bytes()).is_some();
    // A trace may use any word as a name or an argument.
    D::KEYS.iter().any(|key| has(&format!("\"{key}\""))) && !has("\"traceEvents\":") && !has("\"ph\":")
}

/// Without the lines that a script runner printed first.
fn from_opening(text: &[u8], opening: u8) -> Option<&[u8]> {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let above: usize =
        lines.take_while(|line| !line.trim_ascii_start().starts_with(&[opening])).map(<[u8]>::len).sum();
    Some(&text[above..]).filter(|json| !json.is_empty())
}

struct WholeJsonReader<D> {
    profile: Profile,
    bytes: Vec<u8>,
    braces: usize,
    document: PhantomData<D>,
}

impl<D: WholeJson> WholeJsonReader<D> {
    pub fn new(source: &Source) -> Self {
        Self {
            profile: Profile::new(D::PROVENANCE, source.catalogue.clone()),
            bytes: Vec::new(),
            braces: 0,
            document: PhantomData,
        }
    }
}

impl<D: WholeJson> Reader for WholeJsonReader<D> {
    fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        REPORT_BYTES.check(self.bytes.len() + bytes.len())?;
        self.braces += memchr::memchr_iter(b'{', bytes).count();
        REPORT_OBJECTS.check(self.braces)?;
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<Profile> {
        let text = String::from_utf8_lossy(from_opening(&self.bytes, D::OPENING).unwrap_or_default());
        D::read(&text, &mut self.profile)?;
        Ok(self.profile)
    }
}
