//! The units of counters that are levels or rates, which are averaged over a kernel's time and never added up.

/// By the number that Perfetto gives the unit: hertz to petahertz, milliwatts to kilowatts, then volts, amperes,
/// three kinds of degrees, and percent.
pub(super) fn is_level(unit: u32) -> bool {
    matches!(unit, 13..=18 | 28..=30 | 32..=37)
}

/// Perfetto's engine writes a unit as its number or its symbol, and a product of units with colons between.
pub(super) fn is_level_text(unit: &str) -> bool {
    const SYMBOLS: [&str; 11] = ["mW", "W", "kW", "KW", "V", "A", "C", "°C", "F", "°F", "K"];
    let is_one =
        |unit: &str| unit.ends_with("Hz") || SYMBOLS.contains(&unit) || unit.parse().is_ok_and(is_level);
    unit.contains(['/', '%']) || unit.split(':').any(is_one)
}
