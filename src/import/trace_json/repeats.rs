//! Most of a trace repeats what came just before. Comparing bytes is far cheaper than parsing or hashing them again.

use std::ops::{Deref, Range};

use super::Event;
use super::fields::{closing_quote, find};
use crate::profile::{Id, Interner};

/// By machine words: in WebAssembly, the library's comparison goes byte by byte.
#[inline(always)]
fn after<'a>(bytes: &'a [u8], prefix: &[u8]) -> Option<&'a [u8]> {
    let (head, rest) = bytes.split_at_checked(prefix.len())?;
    let word = |bytes: &[u8; 8]| u64::from_ne_bytes(*bytes);
    let is_same = match head.last_chunk().zip(prefix.last_chunk()) {
        Some((ours, theirs)) => {
            word(ours) == word(theirs)
                && head.as_chunks().0.iter().zip(prefix.as_chunks().0).all(|(a, b)| word(a) == word(b))
        }
        None => head.iter().zip(prefix).all(|(a, b)| a == b),
    };
    is_same.then_some(rest)
}

/// An earlier event, whose successors mostly differ from it only in name, times and arguments.
#[derive(Default)]
pub(in crate::import) struct Template {
    /// What stands before the name, the start, the duration and the arguments.
    gaps: [Vec<u8>; 4],
    /// Within the first gap.
    category: Range<usize>,
    /// Within the second.
    thread: Range<usize>,
}

impl Template {
    /// Takes the layout of an event that `Event::parse_complete` read whole from `bytes`.
    pub fn learn(&mut self, bytes: &[u8], event: &Event) {
        let span = |part: &[u8]| {
            let start = part.as_ptr().addr() - bytes.as_ptr().addr();
            start..start + part.len()
        };
        let [name, start, duration, args, thread] =
            [event.name, event.start, event.duration, event.args, event.thread].map(span);
        let gaps =
            [0..name.start, name.end..start.start, start.end..duration.start, duration.end..args.start];
        for (gap, range) in self.gaps.iter_mut().zip(gaps) {
            gap.clear();
            gap.extend_from_slice(&bytes[range]);
        }
        (self.category, self.thread) = (span(event.category), thread.start - name.end..thread.end - name.end);
    }

    /// The event, without its process, if it fits.
    #[inline(always)]
    pub fn parse<'a>(&self, bytes: &'a [u8]) -> Option<Event<'a>> {
        let [to_name, to_start, to_duration, to_args] = &self.gaps;
        let rest = after(bytes, to_name).filter(|_| !to_name.is_empty())?;
        let (name, from_name) = rest.split_at(closing_quote(rest, 0)?);
        let rest = after(from_name, to_start)?;
        let (start, rest) = rest.split_at(find(rest, 0, *b",")?);
        let rest = after(rest, to_duration)?;
        let (duration, rest) = rest.split_at(find(rest, 0, *b",")?);
        let args = after(rest, to_args)?;
        // A number in quotes, or with space after it, is for the general parser.
        let is_bare = |number: &[u8]| number.last().is_some_and(u8::is_ascii_digit);
        let (category, thread) = (&bytes[self.category.clone()], &from_name[self.thread.clone()]);
        (is_bare(start) && is_bare(duration)).then_some(Event {
            phase: b"X",
            category,
            name,
            process: &[],
            thread,
            start,
            duration,
            args,
        })
    }
}

const RECENT: usize = 1024;

/// An interner of raw bytes that first tries the last value with the same length and some of the same bytes.
pub(in crate::import) struct RawTexts {
    all: Interner<Vec<u8>>,
    recent: Vec<Option<Id<Vec<u8>>>>,
}

impl Default for RawTexts {
    fn default() -> Self {
        Self { all: Interner::default(), recent: vec![None; RECENT] }
    }
}

impl RawTexts {
    #[inline(always)]
    pub fn intern(&mut self, raw: &[u8]) -> Id<Vec<u8>> {
        let sample = |end: usize| raw[..end].last_chunk().map_or(0, |word| u64::from_le_bytes(*word));
        let mixed = sample(raw.len())
            ^ sample(raw.len() / 2).rotate_left(21)
            ^ sample(raw.len() * 3 / 4).rotate_left(43)
            ^ raw.len() as u64;
        let slot = &mut self.recent[(mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize % RECENT];
        match *slot {
            Some(id) if after(raw, &self.all[id]).is_some_and(<[u8]>::is_empty) => id,
            _ => *slot.insert(self.all.intern(raw)),
        }
    }
}

impl Deref for RawTexts {
    type Target = Interner<Vec<u8>>;

    fn deref(&self) -> &Self::Target {
        &self.all
    }
}
