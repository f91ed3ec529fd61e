//! Looks for bytes sixteen at a time.
//!
//! Whatever runs for every event is marked `inline(always)`, as most tokens are shorter than the cost of a call.

use wide::u8x16;

#[inline(always)]
pub(super) fn skip_space(bytes: &[u8], mut at: usize) -> usize {
    while at < bytes.len() && bytes[at] <= b' ' {
        at += 1;
    }
    at
}

/// The `N` bytes from `at`.
#[inline(always)]
pub(super) fn chunk_at<const N: usize>(bytes: &[u8], at: usize) -> Option<&[u8; N]> {
    bytes.get(at..)?.first_chunk()
}

/// A bit for each byte that is one of those wanted.
#[inline(always)]
pub(super) fn matches_in<const N: usize>(lanes: &[u8; 16], wanted: [u8; N]) -> u32 {
    let lanes = u8x16::from(*lanes);
    let mut found = u8x16::splat(0);
    for byte in wanted {
        found |= lanes.cmp_eq(u8x16::splat(byte));
    }
    found.move_mask() as u32
}

/// Like `memchr2` from `at`, but inlined: most tokens are shorter than the cost of a call.
#[inline(always)]
pub(in crate::import) fn find(bytes: &[u8], mut at: usize, wanted: [u8; 2]) -> Option<usize> {
    while let Some(lanes) = chunk_at(bytes, at) {
        match matches_in(lanes, wanted) {
            0 => at += 16,
            found => return Some(at + found.trailing_zeros() as usize),
        }
    }
    while at < bytes.len() {
        if bytes[at] == wanted[0] || bytes[at] == wanted[1] {
            return Some(at);
        }
        at += 1;
    }
    None
}

#[inline(always)]
pub(super) fn closing_quote(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at = find(bytes, at, *b"\"\\")?;
        if *bytes.get(at)? == b'"' {
            return Some(at);
        }
        at += 2;
    }
}

/// For each bracket outside strings, the position after it and the depth there.
pub(super) fn nesting(bytes: &[u8]) -> impl Iterator<Item = (usize, usize)> {
    let (mut at, mut depth) = (0, 0_usize);
    std::iter::from_fn(move || {
        loop {
            at += 1;
            match bytes.get(at - 1)? {
                b'"' => {
                    at = closing_quote(bytes, at)? + 1;
                    continue;
                }
                b'{' | b'[' => depth += 1,
                b'}' | b']' => depth = depth.checked_sub(1)?,
                _ => continue,
            }
            return Some((at, depth));
        }
    })
}

/// By vectors or words: in WebAssembly, the library's comparison is a call that goes byte by byte.
#[inline(always)]
pub(in crate::import) fn is_same(ours: &[u8], theirs: &[u8]) -> bool {
    ours.len() == theirs.len()
        && match ours.len() {
            16.. => is_same_by::<16>(ours, theirs),
            8.. => is_same_by::<8>(ours, theirs),
            4.. => is_same_by::<4>(ours, theirs),
            1.. => is_same_by::<1>(ours, theirs),
            0 => true,
        }
}

/// For slices of one length, at least `N`. The last step overlaps the one before.
#[inline(always)]
fn is_same_by<const N: usize>(ours: &[u8], theirs: &[u8]) -> bool {
    let (mut at, last) = (0, ours.len() - N);
    while at < last {
        if !is_same_at::<N>(ours, theirs, at) {
            return false;
        }
        at += N;
    }
    is_same_at::<N>(ours, theirs, last)
}

#[inline(always)]
fn is_same_at<const N: usize>(ours: &[u8], theirs: &[u8], at: usize) -> bool {
    let (Some(ours), Some(theirs)) = (chunk_at::<N>(ours, at), chunk_at::<N>(theirs, at)) else {
        return false;
    };
    match (ours.first_chunk::<16>(), theirs.first_chunk::<16>()) {
        (Some(ours), Some(theirs)) => u8x16::from(*ours).cmp_eq(u8x16::from(*theirs)).move_mask() == 0xffff,
        _ => ours == theirs,
    }
}

/// Whether `literal` stands at `at`.
#[inline(always)]
pub(in crate::import) fn is_at<const N: usize>(bytes: &[u8], at: usize, literal: &[u8; N]) -> bool {
    matches!(chunk_at::<N>(bytes, at), Some(found) if is_same(found, literal))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_counts_at_every_length() {
        for length in 0..50 {
            let plain = vec![b'a'; length];
            assert!(is_same(&plain, &plain.clone()) && !is_same(&plain, &vec![b'a'; length + 1]));
            assert_eq!(find(&plain, 0, *b"xy"), None);
            for at in 0..length {
                let mut marked = plain.clone();
                marked[at] = b'y';
                assert!(!is_same(&plain, &marked));
                assert_eq!(
                    [0, at, at + 1].map(|from| find(&marked, from, *b"xy")),
                    [Some(at), Some(at), None]
                );
            }
        }
    }
}
