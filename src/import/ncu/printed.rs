//! Launches as CSV and text print them. Numbers wait for the end of the file, which settles their decimal mark.

use std::sync::Arc;

use super::record::{Builder, DURATION, Record, SHARED_MEMORY_PARTS, is_measurement};
use super::units;
use crate::Result;
use crate::device::Catalogue;
use crate::import::nvidia::{shifted, time_exponent, triple};
use crate::import::text::{Notation, Number, integer};
use crate::limits::{LAUNCHES, METRICS, NCU_METRIC_VALUES};
use crate::profile::{Id, Interner, MetricValue, Profile};

enum Value {
    Number { number: Number, exponent: i32, is_count: bool },
    Text(Box<str>),
}

#[derive(Default)]
struct PrintedLaunch {
    record: Record,
    has_full_name: bool,
    values: Vec<(Id<String>, Value)>,
    duration_range: [Option<Value>; 2],
}

pub(super) struct Printed {
    builder: Builder,
    launches: Vec<PrintedLaunch>,
    ids: Interner<String>,
    notation: Notation,
    values: usize,
}

impl Printed {
    pub fn new(format: &'static str, catalogue: Arc<Catalogue>) -> Self {
        let (builder, notation) = (Builder::new(format, catalogue), Notation::default());
        Self { builder, launches: Vec::new(), ids: Interner::default(), notation, values: 0 }
    }

    /// Returns the new launch's index.
    pub fn begin_launch(&mut self) -> Result<usize> {
        LAUNCHES.check(self.launches.len() + 1)?;
        self.launches.push(PrintedLaunch::default());
        Ok(self.launches.len() - 1)
    }

    /// Takes what identifies a launch, by its column title. Any other title is ignored.
    pub fn describe(&mut self, launch: usize, title: &str, text: &str) {
        let PrintedLaunch { record, has_full_name, .. } = &mut self.launches[launch];
        let flat = || integer(text).filter(|&size| size > 0).map(|size| [size, 1, 1]);
        match title.to_ascii_lowercase().replace('_', " ").as_str() {
            "kernel name" | "demangled name" => (record.name, *has_full_name) = (Some(text.to_owned()), true),
            "function name" if !*has_full_name => record.name = Some(text.to_owned()),
            // `1,048,576` is one number, and `128,128,1` cannot be.
            "grid size" => record.grid = flat().or_else(|| triple(text)),
            "block size" => record.block = flat().or_else(|| triple(text)),
            "stream" => record.stream = integer(text),
            "device" => record.device.index = integer(text),
            "device name" => record.device.name = Some(text.to_owned()),
            "invocations" => record.invocations = integer(text),
            "cc" => {
                let (major, minor) = text.split_once(['.', ',']).unwrap_or((text, "0"));
                record.device.capability = major.parse().ok().zip(minor.get(..1).and_then(integer));
            }
            _ => {}
        }
    }

    pub fn set(&mut self, launch: usize, id: &str, unit: &str, text: &str) -> Result<()> {
        let Some(value) = self.value(id, unit, text).filter(|_| is_measurement(id)) else { return Ok(()) };
        self.values += 1;
        NCU_METRIC_VALUES.check(self.values)?;
        self.launches[launch].values.push((self.ids.intern(id), value));
        METRICS.check(self.ids.len())
    }

    /// Takes a summary's minimum and maximum.
    pub fn set_range(&mut self, launch: usize, id: &str, unit: &str, texts: [&str; 2]) {
        if id == DURATION {
            self.launches[launch].duration_range = texts.map(|text| self.value(id, unit, text));
        }
    }

    pub fn ends_without_values(&self) -> bool {
        self.launches.last().is_some_and(|launch| launch.values.is_empty())
    }

    fn value(&mut self, id: &str, unit: &str, text: &str) -> Option<Value> {
        let is_missing = |text: &str| {
            ["", "n/a", "no data", "nan", "-nan", "inf"].iter().any(|word| text.eq_ignore_ascii_case(word))
        };
        // The unit is lost with a raw page's second row, and these two are usually scaled.
        let lacks_unit = (id == DURATION && time_exponent(unit).is_none())
            || (id.starts_with("launch__shared_mem_") && !unit.contains("byte"));
        if is_missing(text) || text.starts_with(['{', '(']) || lacks_unit {
            return None;
        }
        // The number or the values of a metric's instances may follow.
        let scalar = text.split(['{', '(']).next().unwrap_or(text).trim_end();
        let Some(number) = Number::parse(scalar) else { return Some(Value::Text(text.into())) };
        // Raw pages print six decimals after a point in every locale.
        if scalar.split_once('.').is_none_or(|(_, decimals)| decimals.len() != 6) {
            self.notation.observe(number);
        }
        let exponent = units::exponent(unit);
        Some(Value::Number { number, exponent, is_count: exponent == 0 && unit != "%" })
    }

    pub fn finish(self) -> Result<Profile> {
        let Self { mut builder, launches, ids, notation, .. } = self;
        let resolve = |id: &str, value: Value| match value {
            Value::Text(text) => Ok(MetricValue::Text(text.into())),
            Value::Number { number, exponent, is_count } => {
                // Nsight Compute never prints three decimals, so `2,624` ns has a separator of thousands.
                let resolved = notation
                    .resolve(number, id)
                    .or_else(|error| is_count.then(|| number.as_grouped()).ok_or(error));
                resolved.map(|value| MetricValue::Number(shifted(value, exponent)))
            }
        };
        for PrintedLaunch { mut record, values, duration_range, .. } in launches {
            // Backwards, so that a section's own rows win over its detail tables' rows of the same label.
            for (id, value) in values.into_iter().rev() {
                let part = SHARED_MEMORY_PARTS.iter().position(|part| *part == ids[id]);
                if let (Some(part), Value::Number { exponent, .. }) = (part, &value) {
                    record.shared_memory_rounding_bytes[part] = shifted(0.005, *exponent) as u32;
                }
                builder.set(&ids[id], &resolve(&ids[id], value)?)?;
            }
            for (bound, value) in record.duration_range_ns.iter_mut().zip(duration_range) {
                *bound =
                    value.map(|value| resolve(DURATION, value)).transpose()?.and_then(|value| value.number());
            }
            builder.add(record)?;
        }
        Ok(builder.finish())
    }
}
