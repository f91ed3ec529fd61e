//! The raw values that `Fields` gives, as numbers and text.

use std::borrow::Cow;

/// Low enough that the sum of two times fits 64 bits.
const MAX_MICROSECONDS: u64 = 4_000_000_000_000_000;
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// Text with invalid escapes, such as a Windows path, is kept as written.
pub(in crate::import) fn text(raw: &[u8]) -> Cow<'_, str> {
    let written = String::from_utf8_lossy(raw);
    if !raw.contains(&b'\\') {
        return written;
    }
    serde_json::from_slice(format!("\"{written}\"").as_bytes()).map_or(written, Cow::Owned)
}

pub(in crate::import) fn number(raw: &[u8]) -> Option<f64> {
    str::from_utf8(raw).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

#[inline(always)]
fn digits(raw: &[u8]) -> Option<u64> {
    match (raw.first_chunk(), raw.last_chunk(), raw.len()) {
        (_, Some(all), 8) => eight_digits(*all),
        (Some(first), Some(last), length @ 9..=16) => {
            // Zeros push out the digits that `last` has too.
            let shared_bits = 8 * (16 - length);
            let high = u64::from_le_bytes(*first) << shared_bits | ZEROS & !(u64::MAX << shared_bits);
            Some(eight_digits(high.to_le_bytes())? * 100_000_000 + eight_digits(*last)?)
        }
        (_, _, 1..=19) => {
            let mut value = 0;
            for byte in raw {
                if !byte.is_ascii_digit() {
                    return None;
                }
                value = value * 10 + u64::from(byte - b'0');
            }
            Some(value)
        }
        _ => None,
    }
}

/// All eight at once, as timestamps are a good part of the work.
#[inline(always)]
fn eight_digits(raw: [u8; 8]) -> Option<u64> {
    let bytes = u64::from_le_bytes(raw).wrapping_sub(ZEROS);
    let are_digits = (bytes | bytes.wrapping_add(0x7676_7676_7676_7676)) & 0x8080_8080_8080_8080 == 0;
    let pairs = (bytes.wrapping_mul(10).wrapping_add(bytes >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100).wrapping_add(pairs >> 16)) & 0x0000_ffff_0000_ffff;
    are_digits.then_some((fours.wrapping_mul(10_000).wrapping_add(fours >> 32)) & 0xffff_ffff)
}

/// Also takes `32.0`, as scripts that rewrite traces leave it.
#[inline(always)]
pub(in crate::import) fn unsigned<T: TryFrom<u64>>(raw: &[u8]) -> Option<T> {
    whole_number(raw)?.try_into().ok()
}

fn whole_number(raw: &[u8]) -> Option<u64> {
    let written_as_float =
        || number(raw).filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as u64);
    digits(raw).or_else(written_as_float)
}

/// `[x, y, z]`; axes that are left out are 1.
pub(in crate::import) fn triple(raw: &[u8]) -> Option<[u32; 3]> {
    let mut sizes = [1; 3];
    for (axis, size) in raw.strip_prefix(b"[")?.strip_suffix(b"]")?.split(|&byte| byte == b',').enumerate() {
        *sizes.get_mut(axis)? = unsigned(size.trim_ascii()).filter(|&size| size > 0)?;
    }
    Some(sizes)
}

/// Exact for plain decimals, as nanoseconds since the epoch do not fit a float.
pub(in crate::import) fn microseconds_as_ns(raw: &[u8]) -> Option<i64> {
    let rounded =
        || number(raw).map(|us| (us * 1000.0).round()).filter(|ns| ns.abs() < 4e18).map(|ns| ns as i64);
    exact_ns(raw).or_else(rounded)
}

#[inline(always)]
fn exact_ns(raw: &[u8]) -> Option<i64> {
    let (whole, fraction) = match raw {
        [whole @ .., b'.', a, b, c] => (whole, [*a, *b, *c, b'0']),
        [whole @ .., b'.', a, b] => (whole, [*a, *b, b'0', b'0']),
        [whole @ .., b'.', a] => (whole, [*a, b'0', b'0', b'0']),
        _ => split_at_point(raw)?,
    };
    let [a, b, c, d] = fraction;
    let (us, tenths_of_ns) = (digits(whole)?, eight_digits([b'0', b'0', b'0', b'0', a, b, c, d])?);
    if us < MAX_MICROSECONDS { Some((us * 1000 + (tenths_of_ns + 5) / 10) as i64) } else { None }
}

/// The whole part, and the first four decimals.
fn split_at_point(raw: &[u8]) -> Option<(&[u8], [u8; 4])> {
    let Some(point) = raw.iter().rposition(|&byte| byte == b'.') else { return Some((raw, [b'0'; 4])) };
    let fraction = &raw[point + 1..];
    let decimals = [0, 1, 2, 3].map(|place| fraction.get(place).copied().unwrap_or(b'0'));
    fraction.iter().all(u8::is_ascii_digit).then_some((&raw[..point], decimals))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_of_every_length_are_exact() {
        for length in 1..=19 {
            let text = &"9081726354453627189"[..length];
            assert_eq!(unsigned::<u64>(text.as_bytes()), text.parse().ok());
            for at in 0..length {
                assert_eq!(digits(format!("{}:{}", &text[..at], &text[at + 1..]).as_bytes()), None);
            }
        }
    }

    #[test]
    fn times_are_rounded_and_exact_at_the_epoch() {
        let ns = |raw: &str| microseconds_as_ns(raw.as_bytes());
        assert_eq!(ns("1773239776677148.251"), Some(1_773_239_776_677_148_251));
        assert_eq!(
            ["1.001", "2.9999999", "17", "1.5e3", "-0.25"].map(ns),
            [1001, 3000, 17_000, 1_500_000, -250].map(Some)
        );
        assert_eq!(["", "N/A", "NaN", "1e300", "1.2.3", "1234:678", "/2345678"].map(ns), [None; 7]);
    }
}
