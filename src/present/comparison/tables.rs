//! The tables that descend from the step to the operators' shapes. The views and every report format draw these.

use super::{CodeChanges, RowChange, ShapeChange, StepChange};
use crate::present::run::shapes_text;
use crate::present::text_table::{TableBuilder, TextTable};
use crate::text::{duration, prefixed, signed, size};

const ROWS_SHOWN: usize = 6;
/// A row is listed if it moved by this share of its own time, and by a tenth of that share of all time.
const LISTED: f64 = 0.03;

/// `whole_ns` is the base's kernel time. Tables without rows are left out.
pub(super) fn change_tables(step: Option<&StepChange>, code: &CodeChanges, whole_ns: f64) -> Vec<TextTable> {
    let has_moved = |[base, new]: [f64; 2], delta_ns: f64| {
        (new - base).abs() > LISTED * base && delta_ns.abs() > LISTED / 10.0 * whole_ns
    };
    let places = |title, label, rows: &[RowChange]| {
        let moved = rows.iter().filter(|row| has_moved([row.base_ns, row.new_ns], row.delta_ns));
        time_table(title, label, moved.take(ROWS_SHOWN).map(|row| (&row.name, [row.base_ns, row.new_ns])))
    };
    let parts = step.filter(|step| step.is_beyond_noise).into_iter().flat_map(|step| &step.parts);
    let parts = parts.filter(|part| part.delta_ns != 0.0).map(|it| (&it.label, [it.base_ns, it.new_ns]));
    let tables = [
        time_table("The step, part by part", "Part", parts),
        places("Modules that changed", "Module", &code.modules),
        places("Functions that changed", "Function", &code.functions),
        places("Operators that changed", "Operator", &code.operators),
        shape_table(code.shapes.iter().filter(|row| has_moved(row.ns_per_call, row.delta_ns))),
    ];
    tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
}

pub(super) fn memory_text(code: &CodeChanges) -> Option<String> {
    let [base, new] = code.peak_allocated_bytes.filter(|[base, new]| base != new)?.map(size);
    Some(format!("The peak of allocated memory went from {base} to {new}."))
}

fn signed_duration(ns: f64) -> String {
    signed(ns, duration)
}

fn time_table<'a>(
    title: &'static str,
    label: &'static str,
    rows: impl Iterator<Item = (&'a String, [f64; 2])>,
) -> TextTable {
    TableBuilder::new(title, &rows.collect::<Vec<_>>(), |(_, [base, new])| (new - base).abs())
        .text("name", label, |&(name, _)| name.clone())
        .number("deltaNs", "Change", signed_duration, |(_, [base, new])| Some(new - base))
        .number("baseNs", "Base", duration, |&(_, [base, _])| Some(base))
        .number("newNs", "New", duration, |&(_, [_, new])| Some(new))
        .table
}

fn shape_table<'a>(rows: impl Iterator<Item = &'a ShapeChange>) -> TextTable {
    // Matrix work always shows, as its rate is what vendors and libraries are judged by.
    let (matrix, others): (Vec<_>, Vec<_>) = rows.partition(|it| it.flops_per_second.is_some());
    let shown: Vec<_> =
        [matrix, others].into_iter().flat_map(|rows| rows.into_iter().take(ROWS_SHOWN / 2)).collect();
    let rates = |row: &&ShapeChange| {
        let flops = row.flops_per_second.map(|rates| (rates, "FLOP/s"));
        let (rates, unit) = flops.or(row.bytes_per_second.map(|rates| (rates, "B/s")))?;
        Some(rates.map(|rate| prefixed(rate) + unit).join(" → "))
    };
    TableBuilder::new("Shapes that changed", &shown, |row| row.delta_ns.abs())
        .text("name", "Operator and shapes", |row| format!("{} {}", row.operator, shapes_text(&row.shapes)))
        .number("deltaNs", "Change", signed_duration, |row| Some(row.delta_ns))
        .figures("perCall", "One call", |row| Some(row.ns_per_call.map(duration).join(" → ")))
        .figures("rate", "Rate", rates)
        .table
}
