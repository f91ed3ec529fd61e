//! Chrome's Trace Event JSON: an object with a `traceEvents` array, or a bare array that need not be closed.
//!
//! Traces reach gigabytes and are often not valid JSON, as producers write names without escaping them. So the file is
//! split into events by its braces, only wanted fields are parsed, and reading picks up again after damage.

mod boundary;
mod dialect;
mod event;
mod fields;
mod part;
mod raw_texts;
mod scalar;
mod search;
mod splitter;

pub(super) use dialect::Dialect;
pub(super) use event::Event;
pub(super) use fields::Fields;
pub(super) use part::Seam;
pub(super) use raw_texts::RawTexts;
pub(super) use scalar::{microseconds_as_ns, number, text, triple, unsigned};
pub(super) use search::is_same;

use std::sync::Arc;

use super::reader::{Reader, Source};
use crate::Result;
use crate::profile::{Profile, WarningCode};
use crate::text::counted;
use splitter::Splitter;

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
    source: Arc<Source>,
    splitter: Splitter,
    dialect: D,
}

impl<D> TraceReader<D> {
    pub fn new(source: &Arc<Source>, dialect: D) -> Self {
        Self { source: source.clone(), splitter: Splitter::default(), dialect }
    }

    /// The dialect, once it has been given every event of an undamaged file.
    pub fn ended_dialect(&mut self) -> Option<&mut D> {
        self.splitter.is_whole().then_some(&mut self.dialect)
    }
}

impl<D: Dialect> Reader for TraceReader<D> {
    fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        self.splitter.feed(bytes, &mut self.dialect)
    }

    fn finish(self: Box<Self>) -> Result<Profile> {
        let Self { source, splitter, mut dialect } = *self;
        let ending = splitter.finish(&mut dialect)?;
        if !ending.has_event_list && !dialect.is_trace() {
            let what = if ending.is_cut_off {
                "JSON that ends before any trace event"
            } else {
                "JSON with no trace events"
            };
            return Err(source.not_a_pytorch_trace(what));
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
