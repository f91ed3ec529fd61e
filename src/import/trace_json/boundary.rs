//! Finds where a value ends. An answer depends only on the bytes up to a fixed point, never on how many more there are.

use serde::de::IgnoredAny;
use wide::u8x16;

const MAX_DEPTH: u32 = 128;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum End {
    At(usize),
    Invalid,
    NeedsMore,
}

#[inline(always)]
pub(super) fn skip_space(bytes: &[u8], mut at: usize) -> usize {
    while bytes.get(at).is_some_and(|&byte| byte <= b' ') {
        at += 1;
    }
    at
}

/// A bit for each of the 16 bytes from `at` that is one of `wanted`.
#[inline(always)]
pub(super) fn matches_at<const N: usize>(bytes: &[u8], at: usize, wanted: [u8; N]) -> u32 {
    // Each arm loads its own vector: sharing one array would send the usual case through the stack.
    let lanes = match bytes[at..].first_chunk::<16>() {
        Some(lanes) => u8x16::from(*lanes),
        None => u8x16::from(padded::<16>(&bytes[at..])),
    };
    let found =
        wanted.into_iter().fold(u8x16::splat(0), |found, byte| found | lanes.cmp_eq(u8x16::splat(byte)));
    found.move_mask() as u32
}

#[inline(always)]
fn braces_in(chunk: &[u8; 64]) -> u64 {
    let quarter = |at| u64::from(matches_at(chunk, at, *b"{}")) << at;
    quarter(0) | quarter(16) | quarter(32) | quarter(48)
}

#[cold]
fn padded<const N: usize>(tail: &[u8]) -> [u8; N] {
    let mut lanes = [0; N];
    lanes[..tail.len()].copy_from_slice(tail);
    lanes
}

/// The end of the event that `bytes` starts with.
///
/// Braces are counted with no regard for strings, which is fast and proof against stray quotes. The count is trusted
/// only where it closes right before `,{"` and a letter, which no valid string holds; otherwise a real parser decides.
pub(super) fn event_end(bytes: &[u8], is_last: bool) -> End {
    let mut depth = 0_u32;
    for block in (0..bytes.len()).step_by(64) {
        let mut braces = match bytes[block..].first_chunk() {
            Some(chunk) => braces_in(chunk),
            None => braces_in(&padded(&bytes[block..])),
        };
        while braces != 0 {
            let after = block + braces.trailing_zeros() as usize + 1;
            braces &= braces - 1;
            if bytes[after - 1] == b'{' {
                depth += 1;
                if depth > MAX_DEPTH {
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
                        End::Invalid => End::At(after),
                        end => end,
                    };
                }
                (Some(Sequel::Event | Sequel::EndOfList), _) | (_, 0) => return value_end(bytes, is_last),
                _ => {}
            }
        }
    }
    if is_last { value_end(bytes, true) } else { End::NeedsMore }
}

enum Sequel {
    Event,
    EndOfList,
    Other,
}

/// What follows a closing brace; `None` if the bytes end too early to tell.
#[inline(always)]
fn sequel(bytes: &[u8], at: usize) -> Option<Sequel> {
    let mut at = skip_space(bytes, at);
    if *bytes.get(at)? == b']' {
        return Some(Sequel::EndOfList);
    }
    for expected in *b",{\"" {
        at = skip_space(bytes, at);
        if *bytes.get(at)? != expected {
            return Some(Sequel::Other);
        }
        at += 1;
    }
    Some(if bytes.get(at)?.is_ascii_alphabetic() { Sequel::Event } else { Sequel::Other })
}

/// The end of the valid JSON value that `bytes` starts with.
pub(super) fn value_end(bytes: &[u8], is_last: bool) -> End {
    // A number at the end may go on in the next chunk, and one that is cut off would look invalid.
    let settled = bytes.iter().rposition(|byte| !b"0123456789+-.eE".contains(byte)).map_or(0, |at| at + 1);
    let mut values = serde_json::Deserializer::from_slice(&bytes[..settled]).into_iter::<IgnoredAny>();
    match values.next() {
        Some(Ok(_)) if is_last || values.byte_offset() < settled => End::At(values.byte_offset()),
        Some(Err(error)) if !error.is_eof() => End::Invalid,
        _ => End::NeedsMore,
    }
}
