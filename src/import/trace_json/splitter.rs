//! Walks the root object and its event list as chunks arrive.

use std::mem;

use super::boundary::{End, event_end, value_end};
use super::dialect::Dialect;
use super::search::skip_space;
use crate::Result;
use crate::limits::RECORD_BYTES;

const EVENT_LIST: &[u8] = b"traceEvents";
/// After damage, reading goes on at an object that starts with one of these keys...
const EVENT_KEYS: [&[u8]; 9] = [b"ph", b"name", b"cat", b"pid", b"tid", b"ts", b"dur", b"args", b"id"];
/// ...or at one of these members of the root.
const ROOT_KEYS: [&[u8]; 5] =
    [EVENT_LIST, b"deviceProperties", b"computeProperties", b"distributedInfo", b"baseTimeNanoseconds"];
/// The bytes that it takes to recognise either, white space included.
const LANDMARK_BYTES: usize = 96;
const TOP_UP_BYTES: usize = 4096;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Place {
    #[default]
    Start,
    Root,
    Events,
    /// In damage, looking for a landmark.
    Lost,
    End,
}

/// What became of the file as a whole.
#[derive(Debug, Default)]
pub(super) struct Ending {
    pub has_event_list: bool,
    pub is_cut_off: bool,
    pub damaged_parts: u64,
    pub first_damage_at: Option<u64>,
}

#[derive(Default)]
pub(super) struct Splitter {
    place: Place,
    is_bare_list: bool,
    /// Bytes of an unfinished record.
    pending: Vec<u8>,
    /// Trying again only when the bytes have doubled keeps tiny chunks linear.
    retry_at: usize,
    /// The position of `pending` in the file.
    offset: u64,
    ending: Ending,
    /// The last that was not white space.
    last_byte: u8,
}

impl Splitter {
    pub fn feed(&mut self, bytes: &[u8], dialect: &mut dyn Dialect) -> Result<()> {
        self.last_byte = bytes.trim_ascii_end().last().copied().unwrap_or(self.last_byte);
        // Enough to finish the usual event, after which the chunk is read in place rather than copied.
        let (first, rest) = bytes.split_at(bytes.len().min(TOP_UP_BYTES));
        self.hold(first, dialect)?;
        match first.len().checked_sub(self.pending.len()).filter(|_| !rest.is_empty()) {
            Some(used) => {
                let taken = self.walk(&bytes[used..], false, dialect)?;
                self.pending = bytes[used + taken..].to_vec();
                self.note_pending()
            }
            None => self.hold(rest, dialect),
        }
    }

    fn hold(&mut self, bytes: &[u8], dialect: &mut dyn Dialect) -> Result<()> {
        self.pending.extend_from_slice(bytes);
        if self.pending.len() >= self.retry_at {
            self.drain(false, dialect)?;
            self.note_pending()?;
        }
        Ok(())
    }

    fn note_pending(&mut self) -> Result<()> {
        self.retry_at = (2 * self.pending.len()).min(RECORD_BYTES.most + 1);
        RECORD_BYTES.check(self.pending.len())
    }

    /// Reads `lead`. If that ends `open_bytes` into an event, forgets those bytes and goes on `run_bytes` after the
    /// event's start. Returns whether it did so.
    pub fn skip_run(
        &mut self,
        lead: &[u8],
        open_bytes: usize,
        run_bytes: usize,
        dialect: &mut dyn Dialect,
    ) -> Result<bool> {
        self.feed(lead, dialect)?;
        self.drain(false, dialect)?;
        let is_at_run = self.place == Place::Events && self.pending.len() == open_bytes;
        if is_at_run {
            self.pending.clear();
            self.offset += run_bytes as u64;
        }
        self.note_pending().map(|()| is_at_run)
    }

    /// Whether the JSON has been closed and had no damage, so that `finish` would find nothing more.
    pub fn is_whole(&self) -> bool {
        self.place == Place::End && self.pending.is_empty() && self.ending.damaged_parts == 0
    }

    pub fn finish(mut self, dialect: &mut dyn Dialect) -> Result<Ending> {
        self.drain(true, dialect)?;
        self.ending.is_cut_off |=
            self.place == Place::Root || (self.place == Place::Events && !self.is_bare_list);
        self.ending.is_cut_off |= self.place == Place::Lost && !matches!(self.last_byte, b'}' | b']');
        Ok(self.ending)
    }

    fn drain(&mut self, is_last: bool, dialect: &mut dyn Dialect) -> Result<()> {
        let mut pending = mem::take(&mut self.pending);
        pending.drain(..self.walk(&pending, is_last, dialect)?);
        self.pending = pending;
        Ok(())
    }

    /// Returns how many of the bytes it took.
    fn walk(&mut self, bytes: &[u8], is_last: bool, dialect: &mut dyn Dialect) -> Result<usize> {
        let mut at = 0;
        loop {
            at = skip_space(bytes, at);
            let end = match bytes.get(at) {
                None => break,
                Some(b'{') if self.place == Place::Events => take_events(bytes, &mut at, is_last, dialect)?,
                Some(_) => self.step(&bytes[at..], is_last, dialect),
            };
            match end {
                End::At(length) => at += length,
                End::NeedsMore if !is_last => break,
                end => {
                    if end == End::NeedsMore {
                        self.ending.is_cut_off = true;
                    } else {
                        self.ending.damaged_parts += 1;
                        self.ending.first_damage_at.get_or_insert(self.offset + at as u64);
                    }
                    at += match end {
                        End::TooDeep(length) => length,
                        // An event right where a member of the root should be is itself the landmark.
                        _ => usize::from(self.place == Place::Events || bytes[at] != b'{'),
                    };
                    self.place = Place::Lost;
                }
            }
        }
        self.offset += at as u64;
        Ok(at)
    }

    /// Takes one token, or one member of the root, from the front of `bytes`.
    fn step(&mut self, bytes: &[u8], is_last: bool, dialect: &mut dyn Dialect) -> End {
        self.place = match (self.place, bytes[0]) {
            (Place::Root, b'"') => return self.member(bytes, is_last, dialect),
            (Place::Lost, _) => return self.find_landmark(bytes, is_last),
            (Place::Root | Place::Events, b',') => self.place,
            (Place::Start, b'{') => Place::Root,
            (Place::Start, b'[') => {
                self.is_bare_list = true;
                Place::Events
            }
            (Place::Events, b']') if !self.is_bare_list => Place::Root,
            (Place::Events, b']') | (Place::Root, b'}') => Place::End,
            _ => return End::Invalid,
        };
        End::At(1)
    }

    fn member(&mut self, bytes: &[u8], is_last: bool, dialect: &mut dyn Dialect) -> End {
        let Some(key_end) = memchr::memchr(b'"', &bytes[1..]).map(|at| at + 1) else { return End::NeedsMore };
        let (key, colon) = (&bytes[1..key_end], skip_space(bytes, key_end + 1));
        let start = skip_space(bytes, colon + 1);
        match (bytes.get(colon), bytes.get(start)) {
            (Some(b':'), Some(b'[')) if key == EVENT_LIST => {
                (self.place, self.is_bare_list, self.ending.has_event_list) = (Place::Events, false, true);
                End::At(start + 1)
            }
            (Some(b':'), Some(_)) => match value_end(&bytes[start..], is_last) {
                End::At(length) => {
                    dialect.property(key, &bytes[start..start + length]);
                    End::At(start + length)
                }
                end => end,
            },
            (Some(b':') | None, _) => End::NeedsMore,
            _ => End::Invalid,
        }
    }

    fn find_landmark(&mut self, bytes: &[u8], is_last: bool) -> End {
        for at in memchr::memchr2_iter(b'{', b'"', bytes) {
            if !is_last && at + LANDMARK_BYTES > bytes.len() {
                return if at == 0 { End::NeedsMore } else { End::At(at) };
            }
            let near = &bytes[at..bytes.len().min(at + LANDMARK_BYTES)];
            self.place = match near.strip_prefix(b"{") {
                Some(object) if starts_with_key(object, &EVENT_KEYS) => Place::Events,
                None if starts_with_key(near, &ROOT_KEYS) => Place::Root,
                _ => continue,
            };
            return End::At(at);
        }
        End::At(bytes.len())
    }
}

/// Takes a run of events, and tells what became of the one that `at` is left on.
#[inline(never)]
pub(super) fn take_events(
    bytes: &[u8],
    at: &mut usize,
    is_last: bool,
    dialect: &mut dyn Dialect,
) -> Result<End> {
    while let Some(rest @ [b'{', ..]) = bytes.get(*at..) {
        let length = match event_end(rest, is_last) {
            End::At(length) => length,
            end => return Ok(end),
        };
        if length > RECORD_BYTES.most {
            RECORD_BYTES.check(length)?;
        }
        dialect.event(rest.get(..length).unwrap_or(rest))?;
        *at += skip_space(rest, length + usize::from(matches!(rest.get(length), Some(b','))));
    }
    Ok(End::At(0))
}

fn starts_with_key(bytes: &[u8], keys: &[&[u8]]) -> bool {
    let after = |key| bytes.trim_ascii_start().strip_prefix(b"\"")?.strip_prefix(key)?.strip_prefix(b"\"");
    keys.iter().filter_map(|&key| after(key)).any(|rest| rest.trim_ascii_start().starts_with(b":"))
}
