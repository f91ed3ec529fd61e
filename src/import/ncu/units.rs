//! The units that Nsight Compute prints. Prefixes are decimal: a `Kbyte` is 1,000 bytes.

use crate::import::nvidia::time_exponent;

const NANOSECONDS_PER_SECOND: i32 = 9;

/// The power of ten that takes a value to nanoseconds, bytes, hertz, or their ratios.
pub(super) fn exponent(unit: &str) -> i32 {
    let (what, per) = unit.split_once('/').unwrap_or((unit, ""));
    let per_exponent =
        time_exponent(per).map_or_else(|| prefix_exponent(per), |ns| ns - NANOSECONDS_PER_SECOND);
    time_exponent(what).unwrap_or_else(|| prefix_exponent(what)) - per_exponent
}

fn prefix_exponent(unit: &str) -> i32 {
    const SCALED: [&str; 7] = ["byte", "hz", "cycle", "inst", "sector", "request", "thread"];
    let power = |(prefix, exponent): (&str, i32)| {
        let base = unit.strip_prefix(prefix)?;
        SCALED.iter().any(|scaled| base.eq_ignore_ascii_case(scaled)).then_some(exponent)
    };
    [("K", 3), ("k", 3), ("M", 6), ("G", 9), ("T", 12), ("P", 15)].into_iter().find_map(power).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_and_new_units_scale_alike() {
        assert_eq!(["usecond", "us", "Kbyte/block", "sector/ms"].map(exponent), [3; 4]);
        assert_eq!(["cycle/nsecond", "Ghz", "Gbyte/second", "Gbyte/s", "s"].map(exponent), [9; 5]);
        assert_eq!(["", "%", "SM", "cycle/second", "inst/cycle", "nsecond"].map(exponent), [0; 6]);
        assert_eq!(exponent("%/Kbyte"), -3);
    }
}
