//! Chrome's Trace Event JSON: an object with a `traceEvents` array, or a bare array that need not be closed.
//!
//! Traces reach gigabytes and are often not valid JSON, as producers write names without escaping them. So the file is
//! split into events by its braces, only wanted fields are parsed, and reading picks up again after damage.

mod boundary;
mod event;
mod fields;
mod raw_texts;
mod scalar;
mod search;
mod splitter;

pub(super) use event::Event;
pub(super) use fields::Fields;
pub(super) use raw_texts::RawTexts;
pub(super) use scalar::{microseconds_as_ns, number, text, triple, unsigned};
pub(super) use search::{find, is_at, is_same};

use super::Reader;
use super::detect::not_a_profile;
use crate::Result;
use crate::profile::{Profile, WarningCode};
use crate::text::counted;
use splitter::Splitter;

/// What one producer's events mean.
pub(super) trait Dialect {
    /// The bytes of one event, from `{` to `}`; they may be invalid inside.
    fn event(&mut self, bytes: &[u8]) -> Result<()>;
    /// A member of the root object, as valid JSON.
    fn property(&mut self, key: &[u8], value: &[u8]);
    /// Whether anything so far belongs to a trace.
    fn is_trace(&self) -> bool;
    /// Called before `finish` if the file ends early.
    fn note_cut_off(&mut self) {}
    fn finish(self) -> Result<Profile>
    where
        Self: Sized;
}

pub(super) fn recognises(head: &[u8]) -> bool {
    // A program's own output may start with a bracket too: `[1234] a.out@host`, `[INFO] …`.
    let is_json = match head.trim_ascii_start() {
        [b'{', ..] => true,
        [b'[', rest @ ..] => {
            matches!(rest.trim_ascii_start().first(), None | Some(b'{' | b']' | b'"' | b'['))
        }
        _ => false,
    };
    is_json || (!head.contains(&0) && memchr::memmem::find(head, b"\"traceEvents\"").is_some())
}

/// Whether this is trace JSON with one of a producer's marks in its first bytes.
pub(super) fn has_mark(head: &[u8], marks: &[&str]) -> bool {
    recognises(head) && marks.iter().any(|mark| memchr::memmem::find(head, mark.as_bytes()).is_some())
}

pub(super) struct TraceReader<D> {
    splitter: Splitter,
    dialect: D,
}

impl<D> TraceReader<D> {
    pub fn new(dialect: D) -> Self {
        Self { splitter: Splitter::default(), dialect }
    }
}

impl<D: Dialect> Reader for TraceReader<D> {
    fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        self.splitter.feed(bytes, &mut self.dialect)
    }

    fn finish(self: Box<Self>) -> Result<Profile> {
        let Self { splitter, mut dialect } = *self;
        let ending = splitter.finish(&mut dialect)?;
        if !ending.has_event_list && !dialect.is_trace() {
            let what = if ending.is_cut_off {
                "JSON that ends before any trace event"
            } else {
                "JSON with no trace events"
            };
            return Err(not_a_profile(what));
        }
        if ending.is_cut_off {
            dialect.note_cut_off();
        }
        let mut profile = dialect.finish()?;
        if let Some(first) = ending.first_damage_at {
            let parts = counted(ending.damaged_parts, "damaged part", "damaged parts");
            let message = format!(
                "Skipped {parts} of the JSON, the first at byte {first}. Every intact kernel was read."
            );
            profile.warnings.add(WarningCode::Damaged, message, ending.damaged_parts);
        }
        if ending.is_cut_off {
            let message = "The file is cut off. Every whole event was read; any later kernels are missing.";
            profile.warnings.add(WarningCode::Truncated, message, 1);
        }
        Ok(profile)
    }
}
