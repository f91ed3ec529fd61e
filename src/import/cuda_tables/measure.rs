//! Columns of times and sizes. The unit is in the title, in a row of its own, or after every value.

use crate::import::nvidia::time_exponent;
use crate::import::text::{Header, Row, key, printed_fraction};
use crate::{Error, ErrorCode, Result};

/// How one table states its units.
pub(in crate::import) enum Units {
    /// Nsight Systems: `Duration (ns)`, and a KB of 1,000 bytes.
    InTitles,
    /// nvprof's CSV: for each column. A KB is 1,024 bytes.
    OwnRow(Vec<String>),
    /// nvprof's text: `1.2500ms`, with five digits. A KB is 1,024 bytes.
    AfterValues,
}

#[derive(Clone, Copy)]
pub(super) enum Quantity {
    Time,
    Size,
}

impl Quantity {
    /// In nanoseconds or bytes.
    fn size_of(self, unit: &str, kilo: f64) -> Option<f64> {
        let unit = unit.to_lowercase();
        match (self, unit.as_str()) {
            (Self::Time, unit) => time_exponent(unit).map(|exponent| 10_f64.powi(exponent)),
            (Self::Size, "" | "b") => Some(1.0),
            (Self::Size, "kb") => Some(kilo),
            (Self::Size, "mb") => Some(kilo * kilo),
            (Self::Size, "kib") => Some(1024.0),
            (Self::Size, "mib") => Some(1024.0 * 1024.0),
            (Self::Size, _) => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Measure {
    column: usize,
    quantity: Quantity,
    /// `None` if each value has its own.
    unit: Option<f64>,
    /// How far a value may be off, as a share of its unit.
    precision: f64,
}

/// A value in nanoseconds or bytes.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub value: i64,
    /// How far it may be off for having been printed.
    pub rounding: f64,
}

/// `Total Time` and `ns` for `Total Time (ns)`. nvprof marks titles that have a footnote with `*`.
fn split_title(title: &str) -> (&str, &str) {
    let (name, unit) = title.split_once('(').unwrap_or((title, ""));
    (name.trim().trim_end_matches('*'), unit.trim_end_matches(')'))
}

impl Measure {
    /// The first column with one of these names. `usual_unit` serves for a title without one.
    pub fn find(
        header: &Header,
        names: &[&str],
        quantity: Quantity,
        units: &Units,
        usual_unit: &str,
    ) -> Result<Option<Self>> {
        let is_wanted = |title: &String| {
            let (name, unit) = split_title(title);
            unit != "%" && names.iter().any(|wanted| key(wanted) == key(name))
        };
        let Some(column) = header.titles().iter().position(is_wanted) else { return Ok(None) };
        let title = &header.titles()[column];
        let (unit, kilo, precision) = match units {
            Units::InTitles => (split_title(title).1, 1000.0, 0.5e-3),
            Units::OwnRow(units) => (units.get(column).map_or("", String::as_str), 1024.0, 0.5e-6),
            Units::AfterValues => return Ok(Some(Self { column, quantity, unit: None, precision: 0.0 })),
        };
        let unknown =
            || Error::new(ErrorCode::Malformed, format!("The column {title:?} has no unit that we know."));
        let unit =
            quantity.size_of(if unit.is_empty() { usual_unit } else { unit }, kilo).ok_or_else(unknown)?;
        Ok(Some(Self { column, quantity, unit: Some(unit), precision }))
    }

    pub fn read(self, row: &Row) -> Result<Option<Reading>> {
        // Nsight Systems prints whole nanoseconds and bytes, which may be too many for a float.
        if self.unit == Some(1.0)
            && let Some(value) = row.integer::<i64>(self.column)
        {
            return Ok((value >= 0).then_some(Reading { value, rounding: 0.0 }));
        }
        let read = self.read_fraction(row)?.filter(|(value, _)| (0.0..4e18).contains(value));
        Ok(read.map(|(value, rounding)| Reading { value: value.round() as i64, rounding }))
    }

    /// The value and its rounding, for a column that has decimals in every unit.
    pub fn read_fraction(self, row: &Row) -> Result<Option<(f64, f64)>> {
        if let Some(unit) = self.unit {
            return Ok(row.number(self.column)?.map(|value| (value * unit, self.precision * unit)));
        }
        let with_own_unit = |text: &str| {
            let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
            let value = printed_fraction(number)? * self.quantity.size_of(unit, 1024.0)?;
            Some((value, value * 0.5e-4))
        };
        Ok(row.text(self.column).and_then(with_own_unit))
    }
}

/// Reads a column that the table may lack.
pub(super) fn read(measure: Option<Measure>, row: &Row) -> Result<Option<Reading>> {
    measure.map_or(Ok(None), |measure| measure.read(row))
}
