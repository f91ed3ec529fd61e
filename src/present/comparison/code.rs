//! What changed by module, function, operator and shape. Unlike kernels' names, these stay the same across vendors,
//! library versions and compilers.

use indexmap::IndexMap;
use serde::Serialize;

use crate::analysis::comparison::basis::Sides;
use crate::analysis::heaviest_first;
use crate::analysis::run::places::without_installation;
use crate::present::run::{Breakdown, ShapeRow, breakdown, shapes};
use crate::profile::Ledger;

/// What changed in the terms of the user's code. A list is empty unless both runs recorded what it needs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CodeChanges {
    /// By the class of the `nn.Module`. Each list has the largest change first.
    pub modules: Vec<RowChange>,
    /// By Python function, known by its file and name, so that it may move within the file.
    pub functions: Vec<RowChange>,
    /// By operator.
    pub operators: Vec<RowChange>,
    /// The operators and shapes that both runs have.
    pub shapes: Vec<ShapeChange>,
    /// The peak of allocated memory in the base and in the new run.
    pub peak_allocated_bytes: Option<[f64; 2]>,
}

/// The kernel time of one module, function or operator, on the comparison's basis.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RowChange {
    /// A row for the remainder has its name in round brackets.
    pub name: String,
    /// Its time in the base, which is 0 if it is new.
    pub base_ns: f64,
    /// Its time in the new run, which is 0 if it is gone.
    pub new_ns: f64,
    /// New minus base.
    pub delta_ns: f64,
}

/// One operator with one shape and type. Each pair is the base's figure and the new run's.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ShapeChange {
    /// Such as `aten::mm`.
    pub operator: String,
    /// The sizes of its inputs.
    pub shapes: Vec<Vec<u64>>,
    /// The type of its main input.
    pub dtype: Option<String>,
    /// The kernel time of one call.
    pub ns_per_call: [f64; 2],
    /// `null` for an operator that only streams through memory.
    pub flops_per_second: Option<[f64; 2]>,
    /// Each input and output counted once.
    pub bytes_per_second: Option<[f64; 2]>,
    /// The change of the time of all its calls, on the comparison's basis.
    pub delta_ns: f64,
}

impl CodeChanges {
    pub(super) fn of(sides: &Sides) -> Self {
        let ledgers = [0, 1].map(|side| sides.ledger(side));
        let peak = |side: usize| {
            sides.profiles[side].ledger().memory.as_ref().filter(|it| !it.is_growth).map(|it| it.bytes)
        };
        Self {
            modules: rows(sides, &ledgers, Breakdown::Module),
            functions: rows(sides, &ledgers, Breakdown::Function),
            operators: rows(sides, &ledgers, Breakdown::Operator),
            shapes: shape_changes(sides, &ledgers),
            peak_allocated_bytes: peak(0).zip(peak(1)).map(Into::into),
        }
    }
}

fn rows(sides: &Sides, ledgers: &[Ledger; 2], by: Breakdown) -> Vec<RowChange> {
    let mut times: IndexMap<String, [f64; 2]> = IndexMap::new();
    for (side, ledger) in ledgers.iter().enumerate() {
        let rows = breakdown(sides.profiles[side], ledger, by);
        if rows.iter().all(|row| row.name.starts_with('(')) {
            return Vec::new();
        }
        for row in rows {
            let name = if by == Breakdown::Function { without_line(&row.name) } else { row.name };
            times.entry(name).or_default()[side] += row.total_duration_ns / sides.parts[side].divisor;
        }
    }
    let change = |(name, [base_ns, new_ns]): (_, [f64; 2])| RowChange {
        name,
        base_ns,
        new_ns,
        delta_ns: new_ns - base_ns,
    };
    heaviest_first(times.into_iter().map(change), |row| row.delta_ns.abs())
}

/// `site-packages/model.py(41): forward` becomes `model.py: forward`.
pub(super) fn without_line(frame: &str) -> String {
    let frame = without_installation(frame);
    let parts = frame.split_once(".py(").and_then(|(file, rest)| Some((file, rest.split_once(')')?.1)));
    parts.map_or(frame.into(), |(file, function)| format!("{file}.py{function}"))
}

fn shape_changes(sides: &Sides, ledgers: &[Ledger; 2]) -> Vec<ShapeChange> {
    let [base, new] = [0, 1].map(|side| shapes(sides.profiles[side], &ledgers[side]));
    // Convolutions with other strides have the same shapes, but not the same arithmetic.
    let key = |row: &ShapeRow| {
        (row.operator.clone(), row.shapes.clone(), row.dtype.clone(), row.flops_per_call.map(f64::to_bits))
    };
    let mut by_key: IndexMap<_, _> = base.iter().rev().map(|row| (key(row), row)).collect();
    let change = |new: &ShapeRow| {
        let base = by_key.swap_remove(&key(new))?;
        Some(ShapeChange {
            operator: new.operator.clone(),
            shapes: new.shapes.clone(),
            dtype: new.dtype.clone(),
            ns_per_call: [base, new].map(|row| row.total_duration_ns / row.calls as f64),
            flops_per_second: base.flops_per_second.zip(new.flops_per_second).map(Into::into),
            bytes_per_second: base.bytes_per_second.zip(new.bytes_per_second).map(Into::into),
            delta_ns: new.total_duration_ns / sides.parts[1].divisor
                - base.total_duration_ns / sides.parts[0].divisor,
        })
    };
    heaviest_first(new.iter().filter_map(change), |row| row.delta_ns.abs())
}
