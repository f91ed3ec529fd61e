//! Finds where a value ends. An answer depends only on the bytes up to a fixed point, never on how many more there are.

use serde::de::IgnoredAny;

use super::search::{chunk_at, matches_in, nesting, skip_space};
use crate::limits::JSON_DEPTH;

/// Enough for most events.
const FIRST_WINDOW_BYTES: usize = 1024;
/// A disk that loses a block leaves zeros, and the braces around them may well balance.
const MARKS: [u8; 3] = *b"{}\0";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum End {
    At(usize),
    Invalid,
    /// Valid up to here, where it is nested too deeply.
    TooDeep(usize),
    NeedsMore,
}

#[inline(always)]
fn marks_in(block: &[u8; 64]) -> u64 {
    let ([a, b, c, d], []) = block.as_chunks() else { return 0 };
    let low = matches_in(a, MARKS) | matches_in(b, MARKS) << 16;
    let high = matches_in(c, MARKS) | matches_in(d, MARKS) << 16;
    u64::from(low) | u64::from(high) << 32
}

#[cold]
fn marks_in_tail(tail: &[u8]) -> u64 {
    tail.iter().rev().fold(0, |marks, byte| marks << 1 | u64::from(MARKS.contains(byte)))
}

/// The end of the event that `bytes` starts with.
///
/// Braces are counted with no regard for strings, which is fast and proof against stray quotes. The count is trusted
/// only where it closes right before `,{"` and a letter, which no valid string holds; otherwise a real parser decides.
#[inline(always)]
pub(super) fn event_end(bytes: &[u8], is_last: bool) -> End {
    let (mut block, mut depth) = (0, 0);
    while block < bytes.len() {
        let mut marks = match chunk_at(bytes, block) {
            Some(chunk) => marks_in(chunk),
            None => marks_in_tail(&bytes[block..]),
        };
        while marks != 0 {
            let after = block + marks.trailing_zeros() as usize + 1;
            marks &= marks - 1;
            if bytes[after - 1] == b'{' {
                depth += 1;
                if depth > JSON_DEPTH.most {
                    return End::Invalid;
                }
                continue;
            }
            if bytes[after - 1] == 0 {
                // A single one may be the end of a C string in a name.
                if bytes[after - 2] == 0 {
                    return End::Invalid;
                }
                continue;
            }
            depth -= 1;
            match (sequel(bytes, after), depth) {
                (None, _) if !is_last => return End::NeedsMore,
                (Some(Sequel::Event), 0) => return End::At(after),
                (Some(Sequel::EndOfList), 0) => {
                    return match value_end(bytes, is_last) {
                        End::Invalid | End::TooDeep(_) => End::At(after),
                        end => end,
                    };
                }
                (Some(Sequel::Event | Sequel::EndOfList), _) | (_, 0) => return value_end(bytes, is_last),
                _ => {}
            }
        }
        block += 64;
    }
    if is_last { value_end(bytes, true) } else { End::NeedsMore }
}

/// Where the first event seems to start, in bytes from the middle of a list. An object in a list of arguments looks the same.
pub(super) fn likely_event_start(bytes: &[u8]) -> Option<usize> {
    let end =
        memchr::memchr_iter(b'}', bytes).find(|at| matches!(sequel(bytes, at + 1), Some(Sequel::Event)))?;
    Some(end + memchr::memchr(b'{', &bytes[end..])?)
}

enum Sequel {
    Event,
    EndOfList,
    Other,
}

/// What follows a closing brace; `None` if the bytes end too early to tell.
#[inline(always)]
fn sequel(bytes: &[u8], at: usize) -> Option<Sequel> {
    let comma = skip_space(bytes, at);
    match *bytes.get(comma)? {
        b',' => {}
        b']' => return Some(Sequel::EndOfList),
        _ => return Some(Sequel::Other),
    }
    let brace = skip_space(bytes, comma + 1);
    if *bytes.get(brace)? != b'{' {
        return Some(Sequel::Other);
    }
    let quote = skip_space(bytes, brace + 1);
    let is_event = *bytes.get(quote)? == b'"' && bytes.get(quote + 1)?.is_ascii_alphabetic();
    Some(if is_event { Sequel::Event } else { Sequel::Other })
}

/// The end of the valid JSON value that `bytes` starts with.
///
/// Windows that grow, and the limit on depth, keep the work linear where value after value fails.
pub(super) fn value_end(bytes: &[u8], is_last: bool) -> End {
    let mut length = FIRST_WINDOW_BYTES;
    loop {
        let window = &bytes[..length.min(bytes.len())];
        let mut brackets = nesting(window).take_while(|&(_, depth)| depth > 0);
        if let Some((after, _)) = brackets.find(|&(_, depth)| depth > JSON_DEPTH.most) {
            return match parsed_end(&window[..after], false) {
                End::NeedsMore => End::TooDeep(after),
                end => end,
            };
        }
        let is_all = window.len() == bytes.len();
        match parsed_end(window, is_last && is_all) {
            End::NeedsMore if !is_all => length = length.saturating_mul(4),
            end => return end,
        }
    }
}

fn parsed_end(bytes: &[u8], is_last: bool) -> End {
    // A number at the end may go on in the next chunk, and one that is cut off would look invalid.
    let settled = bytes.iter().rposition(|byte| !b"0123456789+-.eE".contains(byte)).map_or(0, |at| at + 1);
    let mut values = serde_json::Deserializer::from_slice(&bytes[..settled]).into_iter::<IgnoredAny>();
    match values.next() {
        Some(Ok(_)) if is_last || values.byte_offset() < settled => End::At(values.byte_offset()),
        Some(Err(error)) if !error.is_eof() => End::Invalid,
        _ => End::NeedsMore,
    }
}
