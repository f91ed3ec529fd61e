//! Scales values for reading.

use crate::text::{group_digits, trimmed};

type Ladder = &'static [(f64, &'static str)];

const KIB: f64 = 1024.0;
const TIME: Ladder = &[(1.0, "ns"), (1e3, "µs"), (1e6, "ms"), (1e9, "s")];
const FREQUENCY: Ladder = &[(1.0, "Hz"), (1e3, "kHz"), (1e6, "MHz"), (1e9, "GHz")];
const SIZE: Ladder = &[(1.0, "B"), (KIB, "KiB"), (KIB * KIB, "MiB"), (KIB * KIB * KIB, "GiB")];
/// Decimal, as vendors quote their peak rates.
const BANDWIDTH: Ladder = &[(1.0, "B/s"), (1e3, "kB/s"), (1e6, "MB/s"), (1e9, "GB/s"), (1e12, "TB/s")];
const PREFIXES: Ladder = &[(1.0, ""), (1e3, "k"), (1e6, "M"), (1e9, "G"), (1e12, "T")];

/// A unit to show values in.
pub(super) struct Scale {
    /// The size of `unit` in the declared unit.
    pub size: f64,
    pub unit: String,
}

impl Scale {
    pub fn unchanged(unit: &str) -> Self {
        Self { size: 1.0, unit: unit.to_owned() }
    }

    /// The largest unit that leaves `value` at 1 or more.
    pub fn for_reading(value: f64, unit: &str) -> Self {
        let (what, per) = unit.split_at(unit.find('/').unwrap_or(unit.len()));
        let (ladder, declared_size, suffix) = match (what, per) {
            ("byte", "/second") => (BANDWIDTH, 1.0, String::new()),
            ("hz" | "Hz", "") | ("cycle", "/second") => (FREQUENCY, 1.0, String::new()),
            (_, "/second") => (PREFIXES, 1.0, format!("{what}/s")),
            ("byte", _) => (SIZE, 1.0, per.to_owned()),
            ("nsecond" | "ns", _) => (TIME, 1.0, per.to_owned()),
            ("usecond" | "us", _) => (TIME, 1e3, per.to_owned()),
            ("msecond" | "ms", _) => (TIME, 1e6, per.to_owned()),
            ("second" | "s", _) => (TIME, 1e9, per.to_owned()),
            _ => return Self::unchanged(unit),
        };
        let (size, name) =
            ladder.iter().rfind(|(size, _)| value.abs() * declared_size >= *size).unwrap_or(&ladder[0]);
        Self { size: size / declared_size, unit: format!("{name}{suffix}") }
    }
}

/// Whole numbers in full, others with two decimals, and tiny ones with an exponent rather than as 0.
pub(super) fn number_text(value: f64) -> String {
    if value.fract() == 0.0 {
        trimmed(value + 0.0, 0)
    } else if value.abs() < 0.01 {
        format!("{value:.2e}")
    } else {
        group_digits(&format!("{value:.2}"))
    }
}

/// For a metric that no section declares. Nsight's ids spell out their unit; other ids get none.
pub(crate) fn unit_of_id(id: &str) -> &'static str {
    let (counter, rollup) = id.split_once('.').unwrap_or((id, ""));
    let is_rate = rollup.ends_with("per_second");
    if id.contains(".pct") || id.ends_with("_pct") || id.ends_with("[%]") {
        "%"
    } else if !matches!(rollup.trim_end_matches(".per_second"), "sum" | "avg" | "min" | "max") {
        ""
    } else if counter.contains("_bytes") {
        if is_rate { "byte/second" } else { "byte" }
    } else if counter.contains("_cycles") {
        if is_rate { "hz" } else { "cycle" }
    } else if counter.starts_with("gpu__time_") {
        "nsecond"
    } else {
        ""
    }
}
