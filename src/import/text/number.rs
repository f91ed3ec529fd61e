//! Numbers in any locale: `12,168,381.57`, `9.420.231,80`, `5 761`.

use std::cmp::Ordering;

use crate::{Error, ErrorCode, Result};

const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// What a text means under either decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::import) struct Number {
    with_point: Option<f64>,
    with_comma: Option<f64>,
}

impl Number {
    pub fn parse(text: &str) -> Option<Self> {
        // Programs mostly print digits alone, or a point that no thousands could follow.
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        if (1..100).contains(&whole.len())
            && fraction.len() != 3
            && [whole, fraction].iter().all(|part| part.bytes().all(|byte| byte.is_ascii_digit()))
        {
            let value = text.parse().ok();
            return Some(Self { with_point: value, with_comma: value.filter(|_| whole.len() == text.len()) });
        }
        let value = |mark| plain(text, mark)?.parse().ok().filter(|value: &f64| value.is_finite());
        let with_point = value('.');
        let with_comma = if text.contains(['.', ',']) { value(',') } else { with_point };
        with_point.or(with_comma).map(|_| Self { with_point, with_comma })
    }

    /// The value if its only mark separates thousands.
    pub fn as_grouped(self) -> f64 {
        let readings = [self.with_point, self.with_comma].into_iter().flatten();
        readings.max_by(|one, other| one.abs().total_cmp(&other.abs())).unwrap_or(f64::NAN)
    }

    /// The value, unless it depends on the decimal mark, as `5.761` does.
    pub fn certain(self) -> Option<f64> {
        match (self.with_point, self.with_comma) {
            (Some(one), Some(other)) if one != other => None,
            (one, other) => one.or(other),
        }
    }
}

/// The decimal mark of one file, by the evidence of its numbers.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::import) struct Notation {
    /// Numbers that only a decimal point explains, less those that only a decimal comma does.
    lead_of_point: i64,
}

impl Notation {
    pub fn observe(&mut self, number: Number) {
        self.lead_of_point += i64::from(number.with_point.is_some()) - i64::from(number.with_comma.is_some());
    }

    /// Settles for the point, if no number spoke for either mark.
    pub fn or_point(self) -> Self {
        if self.lead_of_point == 0 { Self { lead_of_point: 1 } } else { self }
    }

    /// `what` names the value in the message.
    pub fn resolve(self, number: Number, what: &str) -> Result<f64> {
        let by_evidence = match self.lead_of_point.cmp(&0) {
            Ordering::Greater => number.with_point,
            Ordering::Less => number.with_comma,
            Ordering::Equal => None,
        };
        number.certain().or(by_evidence).ok_or_else(|| {
            let [one, other] = [number.with_point, number.with_comma].map(Option::unwrap_or_default);
            let message = format!(
                "{what} is either {one} or {other}: nothing in the file shows whether its decimal mark is a point \
                 or a comma. Export it again with LC_ALL=C, or save it without thousands separators."
            );
            Error::new(ErrorCode::Malformed, message)
        })
    }
}

/// A whole number, exactly. `1.23457E+15`, which is what a spreadsheet leaves of a timestamp, is none.
pub(in crate::import) fn integer<T: TryFrom<i128>>(text: &str) -> Option<T> {
    let whole = |mark| {
        let plain = plain(text, mark)?;
        let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
        // Three zeros after the only mark are a group of thousands, where they can be.
        let is_group = fraction.len() == 3 && Number::parse(text)?.certain().is_none();
        (!is_group && fraction.bytes().all(|digit| digit == b'0')).then(|| whole.parse().ok())?
    };
    let value: i128 =
        text.parse::<i64>().ok().map(i128::from).or_else(|| whole('.')).or_else(|| whole(','))?;
    value.try_into().ok()
}

/// A whole number as a tool prints it, in any grouping: `2.030.694`, or `8,4521,1450`.
pub(super) fn printed_integer<T: TryFrom<i128>>(text: &str) -> Option<T> {
    // No group is shorter than three digits at the end, so that is a fraction.
    let whole =
        text.rsplit_once(['.', ',']).filter(|(_, last)| last.len() < 3).map_or(text, |(whole, _)| whole);
    ungrouped(whole).parse::<i128>().ok()?.try_into().ok()
}

/// A number that a tool always prints with decimals, so that its last mark is the decimal one.
pub(in crate::import) fn printed_fraction(text: &str) -> Option<f64> {
    let (whole, fraction) = text.rsplit_once(['.', ',']).unwrap_or((text, "0"));
    format!("{}.{fraction}", ungrouped(whole)).parse().ok().filter(|value: &f64| value.is_finite())
}

fn ungrouped(text: &str) -> String {
    text.replace(|c| c == '.' || c == ',' || SPACERS.contains(&c), "")
}

/// The text as Rust parses numbers, if it is a well-formed number with this decimal mark.
fn plain(text: &str, mark: char) -> Option<String> {
    let text = text.trim();
    let (sign, unsigned) = match text.strip_prefix(['-', '−']) {
        Some(rest) => ("-", rest),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let (digits, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let groups: Vec<_> = whole.split(|c| c == '.' || c == ',' || SPACERS.contains(&c)).collect();
    let is_grouped_well = match groups.as_slice() {
        // Indian grouping has pairs before the last three digits.
        [first, middle @ .., last] => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && (middle.iter().all(|group| group.len() == 3)
                    || middle.iter().all(|group| group.len() == 2))
                && last.len() == 3
                && exponent.is_empty()
        }
        _ => !(whole.is_empty() && fraction.is_empty()),
    };
    (is_grouped_well && groups.iter().all(|group| is_digits(group)) && is_digits(fraction))
        .then(|| format!("{sign}0{}.{fraction}{exponent}", groups.concat()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_mark_before_three_digits_needs_the_rest_of_the_file() {
        let certain = |text| Number::parse(text).and_then(Number::certain);
        assert_eq!(
            ["12,168.5", "9.420.231,80", "5\u{202f}761", "0,004", "24.160000", "1,2e3", "12,34,567"]
                .map(certain),
            [12_168.5, 9_420_231.8, 5761.0, 0.004, 24.16, 1200.0, 1_234_567.0].map(Some)
        );
        assert_eq!(["5.761", "", "nan", "127.0.0.1", "1, 2", "e5"].map(certain), [None; 6]);

        let (number, mut notation) = (Number::parse("5.761").unwrap(), Notation::default());
        assert!(notation.resolve(number, "Cycles").unwrap_err().message.contains("either 5.761 or 5761"));
        notation.observe(Number::parse("0,51").unwrap());
        assert_eq!(notation.resolve(number, "Cycles"), Ok(5761.0));
    }

    #[test]
    fn whole_numbers_are_exact_or_unknown() {
        assert_eq!(
            ["9,007,199,254,740,993", "1.024", "1,000", "32.0", "32,00", "0.000"].map(integer::<i64>),
            [9_007_199_254_740_993, 1024, 1000, 32, 32, 0].map(Some)
        );
        assert_eq!(["1.23457E+15", "1.5", "None", ""].map(integer::<i64>), [None; 4]);
    }
}
