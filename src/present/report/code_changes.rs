//! The part of a comparison's report that descends from the step to the operators' shapes.

use serde::Serialize;

use super::document::{Block, Table};
use crate::present::comparison::{CodeChanges, Comparison, RowChange, ShapeChange, StepChange};
use crate::present::run::shapes_text;
use crate::text::{duration, prefixed, signed, size};

const ROWS_SHOWN: usize = 6;
/// A row is listed if it moved by this share of its own time, and by a tenth of that share of all time.
const LISTED: f64 = 0.03;

/// The same tables and sentences as in a report, for the views.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ChangeTables {
    tables: Vec<ChangeTable>,
    notes: Vec<String>,
}

/// What changed in the step, or in one kind of place in the code.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ChangeTable {
    title: String,
    /// Each title, and whether the column holds text rather than numbers.
    columns: Vec<(String, bool)>,
    rows: Vec<Vec<String>>,
}

impl ChangeTables {
    pub(crate) fn of(comparison: &Comparison) -> Self {
        let (mut all, mut title) = (Self::default(), String::new());
        for block in change_blocks(comparison) {
            match block {
                Block::Heading(text) => title = text,
                Block::Table(Table { columns, rows }) => {
                    all.tables.push(ChangeTable { title: title.clone(), columns, rows })
                }
                Block::Paragraph(text) => all.notes.push(text),
                _ => {}
            }
        }
        all
    }
}

pub(super) fn change_blocks(comparison: &Comparison) -> Vec<Block> {
    let step = comparison.step.iter().filter(|step| step.is_beyond_noise).flat_map(step_blocks);
    step.chain(code_blocks(&comparison.code, comparison.total.base_duration_ns.unwrap_or(0.0))).collect()
}

fn step_blocks(step: &StepChange) -> Vec<Block> {
    let parts = step
        .parts
        .iter()
        .filter(|part| part.delta_ns != 0.0)
        .map(|part| (part.label.as_str(), [part.base_ns, part.new_ns]));
    time_table("The step, part by part", "Part", parts.collect())
}

fn code_blocks(code: &CodeChanges, whole_ns: f64) -> Vec<Block> {
    let has_moved = |[base, new]: [f64; 2], delta_ns: f64| {
        (new - base).abs() > LISTED * base && delta_ns.abs() > LISTED / 10.0 * whole_ns
    };
    let table = |title, label, rows: &[RowChange]| {
        let moved = rows.iter().filter(|row| has_moved([row.base_ns, row.new_ns], row.delta_ns));
        time_table(
            title,
            label,
            moved.take(ROWS_SHOWN).map(|row| (row.name.as_str(), [row.base_ns, row.new_ns])).collect(),
        )
    };
    let shapes: Vec<_> = code.shapes.iter().filter(|row| has_moved(row.ns_per_call, row.delta_ns)).collect();
    let memory = code.peak_allocated_bytes.filter(|[base, new]| base != new).map(|[base, new]| {
        Block::Paragraph(format!("The peak of allocated memory went from {} to {}.", size(base), size(new)))
    });
    [
        table("Modules that changed", "Module", &code.modules),
        table("Functions that changed", "Function", &code.functions),
        table("Operators that changed", "Operator", &code.operators),
        shape_table(&shapes),
        memory.into_iter().collect(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn titled(title: &str, table: Table) -> Vec<Block> {
    if table.rows.is_empty() { Vec::new() } else { vec![Block::Heading(title.into()), Block::Table(table)] }
}

fn time_table(title: &str, label: &str, rows: Vec<(&str, [f64; 2])>) -> Vec<Block> {
    let row = |(name, [base, new]): (&str, [f64; 2])| {
        vec![signed(new - base, duration), duration(base), duration(new), name.into()]
    };
    let columns = [("Change", false), ("Base", false), ("New", false), (label, true)];
    titled(title, Table::new(&columns, rows.into_iter().map(row)))
}

fn shape_table(rows: &[&ShapeChange]) -> Vec<Block> {
    let row = |it: &&ShapeChange| {
        let rates = it
            .flops_per_second
            .map(|rates| (rates, "FLOP/s"))
            .or(it.bytes_per_second.map(|rates| (rates, "B/s")));
        vec![
            signed(it.delta_ns, duration),
            it.ns_per_call.map(duration).join(" → "),
            rates
                .map(|(rates, unit)| rates.map(|rate| prefixed(rate) + unit).join(" → "))
                .unwrap_or_default(),
            format!("{} {}", it.operator, shapes_text(&it.shapes)),
        ]
    };
    // Matrix work always shows, as its rate is what vendors and libraries are judged by.
    let (matrix, others): (Vec<&ShapeChange>, Vec<_>) =
        rows.iter().partition(|it| it.flops_per_second.is_some());
    let shown = matrix.iter().take(ROWS_SHOWN / 2).chain(others.iter().take(ROWS_SHOWN / 2));
    let columns = [("Change", false), ("One call", false), ("Rate", false), ("Operator and shapes", true)];
    titled("Shapes that changed", Table::new(&columns, shown.map(row)))
}
