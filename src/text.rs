//! Numbers and lists as people read them.

use std::fmt::Display;

/// `1234567` as `1,234,567`.
pub(crate) fn grouped(count: impl Into<u64>) -> String {
    group_digits(&count.into().to_string())
}

/// Puts commas into the whole part of a decimal number.
pub(crate) fn group_digits(number: &str) -> String {
    let mut text = number.to_owned();
    let first_digit = usize::from(number.starts_with('-'));
    let mut at = number.find('.').unwrap_or(number.len());
    while at > first_digit + 3 {
        at -= 3;
        text.insert(at, ',');
    }
    text
}

/// `1 launch`, `2 launches`.
pub(crate) fn counted(count: impl Into<u64>, one: &str, many: &str) -> String {
    let count = count.into();
    format!("{} {}", grouped(count), if count == 1 { one } else { many })
}

/// At most `decimals` decimals, without trailing zeros.
pub(crate) fn trimmed(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    group_digits(if decimals == 0 { &text } else { text.trim_end_matches('0').trim_end_matches('.') })
}

/// A percentage to one decimal, which is 0 or 100 only when it really is.
pub(crate) fn percent(value: f64) -> String {
    if value > 0.0 && value < 0.05 {
        "<0.1%".into()
    } else if (99.95..100.0).contains(&value) {
        ">99.9%".into()
    } else {
        format!("{}%", trimmed(value, 1))
    }
}

/// The same for a share from 0 to 1.
pub(crate) fn share(fraction: f64) -> String {
    percent(100.0 * fraction)
}

/// Three significant figures, in the largest unit that leaves a whole part.
pub(crate) fn duration(ns: f64) -> String {
    let (scale, unit) = match ns.abs() {
        999.5e6.. => (1e9, "s"),
        999.5e3.. => (1e6, "ms"),
        999.5.. => (1e3, "µs"),
        _ => return format!("{ns:.0} ns"),
    };
    let value = ns / scale;
    let decimals = usize::from(value.abs() < 99.95) + usize::from(value.abs() < 9.995);
    format!("{value:.decimals$} {unit}")
}

/// Three significant figures, without trailing zeros.
pub(crate) fn significant(value: f64) -> String {
    trimmed(value, (2.0 - value.abs().log10().floor()).clamp(0.0, 12.0) as usize)
}

/// `1.5e9` as `1.5 G`, for a unit to follow.
pub(crate) fn prefixed(value: f64) -> String {
    let prefixes = [(1e15, "P"), (1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (scale, prefix) =
        prefixes.into_iter().find(|(scale, _)| value >= 0.9995 * scale).unwrap_or((1.0, ""));
    format!("{} {prefix}", significant(value / scale))
}

/// A percentage that follows a sign, where `>` or `<` cannot.
pub(crate) fn exact_percent(value: f64) -> String {
    let is_extreme = value < 0.05 || (99.95..100.0).contains(&value);
    format!("{}%", trimmed(value, if is_extreme { 3 } else { 1 }))
}

/// With a sign in front of what `text` makes of its size.
pub(crate) fn signed(value: f64, text: fn(f64) -> String) -> String {
    format!("{}{}", if value < 0.0 { '−' } else { '+' }, text(value.abs()))
}

pub(crate) fn bytes(count: u32) -> String {
    if count < 1024 { format!("{count} B") } else { format!("{} KiB", trimmed(f64::from(count) / 1024.0, 1)) }
}

/// Any amount of memory, to three significant figures.
pub(crate) fn size(count: f64) -> String {
    let units = [(30, "GiB"), (20, "MiB"), (10, "KiB")];
    let (shift, unit) =
        units.into_iter().find(|&(shift, _)| count.abs() >= f64::from(1 << shift)).unwrap_or((0, "B"));
    format!(
        "{} {unit}",
        if shift == 0 { trimmed(count, 0) } else { significant(count / f64::from(1 << shift)) }
    )
}

/// `128`, or `32×8` without the trailing axes of 1.
pub(crate) fn sizes(axes: [u32; 3]) -> String {
    let used = axes.iter().rposition(|&size| size != 1).unwrap_or(0);
    axes[..=used].iter().map(u32::to_string).collect::<Vec<_>>().join("×")
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn listed(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().map(|first| first.to_uppercase().chain(chars).collect()).unwrap_or_default()
}

/// As `listed`, but "a, b and 7 more" where there are too many.
pub(crate) fn listed_up_to(most: usize, mut items: Vec<String>) -> String {
    if items.len() > most {
        let more = items.drain(most..).len();
        items.push(format!("{} more", grouped(more as u64)));
    }
    listed(items, "and")
}

/// `blockSize` as `block_size`.
pub(crate) fn snake_case(name: &str) -> String {
    let mut text = String::with_capacity(name.len() + 4);
    for letter in name.chars() {
        if letter.is_ascii_uppercase() {
            text.push('_');
        }
        text.push(letter.to_ascii_lowercase());
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_changes_the_unit_or_claims_an_extreme() {
        assert_eq!(
            [999.4, 999.6, 9_996.0, 999_600.0].map(duration),
            ["999 ns", "1.00 µs", "10.0 µs", "1.00 ms"]
        );
        assert_eq!([0.0, 0.01, 12.5, 99.99, 100.0].map(percent), ["0%", "<0.1%", "12.5%", ">99.9%", "100%"]);
        assert_eq!(["-123", "-1234.5678", "1234567"].map(group_digits), ["-123", "-1,234.5678", "1,234,567"]);
    }
}
