//! Ranks by step, each coloured by how far it is from the median rank in that step.

use serde::Serialize;

use super::names::figure_label;
use crate::analysis::IndexedProfile;
use crate::analysis::run::spread::RankFigure;
use crate::analysis::run::steps::{RunStep, median};
use crate::present::gpu::{in_order_of_rank, place};
use crate::text::{capitalised, duration, grouped};

/// Beyond these, neighbours share a cell. It shows the one that is furthest from the median, so no outlier is lost.
const MOST_COLUMNS: usize = 64;
const MOST_ROWS: usize = 32;
/// A difference of less than this share of a step never gets the full colour, so that noise looks pale.
const FULL_COLOUR: f64 = 0.05;

/// A grid with a row for each step and a column for each GPU.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct HeatMap {
    /// What it can show, each with its label.
    pub figures: Vec<(RankFigure, &'static str)>,
    /// The first rank of each column.
    pub columns: Vec<String>,
    /// The first step of each row, and a cell for each column. A cell is `null` where nothing ran.
    pub rows: Vec<(String, Vec<Option<HeatCell>>)>,
    /// What the full colour stands for, below and above the median.
    pub legend: [String; 2],
    /// How to read it.
    pub note: String,
}

/// One GPU in one step.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct HeatCell {
    /// The step's name.
    pub step: String,
    /// An index into the summary's `devices`.
    pub device: usize,
    /// From -1, far below the median, to 1, far above it.
    pub shade: f64,
    /// All of that in words.
    pub text: String,
}

#[derive(Clone, Copy)]
struct Reading<'a> {
    step: &'a RunStep,
    gpu: usize,
    ns: f64,
    excess_ns: f64,
}

/// `None` without steps, or with one GPU.
pub(crate) fn heat_map(profile: &IndexedProfile, figure: RankFigure) -> Option<HeatMap> {
    let steps: Vec<_> = profile.steps().all.iter().filter(|step| step.gpu_count() > 1).collect();
    let step_ns = median(steps.iter().map(|step| step.duration_ns()))?;
    let gpus = in_order_of_rank(profile);
    let (per_column, per_row) = (gpus.len().div_ceil(MOST_COLUMNS), steps.len().div_ceil(MOST_ROWS));
    let mut column_of = vec![0; gpus.len()];
    gpus.iter().enumerate().for_each(|(position, &gpu)| column_of[gpu] = position / per_column);
    let grid: Vec<_> = steps
        .chunks(per_row)
        .map(|steps| (steps[0], furthest(steps, figure, &column_of, gpus.len().div_ceil(per_column))))
        .collect();

    let readings = grid.iter().flat_map(|(_, row)| row).flatten();
    let full_ns = readings.map(|it| it.excess_ns.abs()).fold((FULL_COLOUR * step_ns).max(1.0), f64::max);
    let name = |step: &RunStep| profile.host.names[step.name].clone();
    let cell = |Reading { step, gpu, ns, excess_ns }| {
        let side = if excess_ns < 0.0 { "below" } else { "above" };
        let against = if excess_ns == 0.0 {
            "which is".into()
        } else {
            format!("{} {side}", duration(excess_ns.abs()))
        };
        let who = capitalised(&place(&profile.gpus[gpu]));
        let text = format!("{who} in {}: {}, {against} the median", name(step), duration(ns));
        HeatCell { step: name(step), device: gpu, shade: excess_ns / full_ns, text }
    };
    let number = |gpu: usize| profile.gpus[gpu].rank.or(profile.gpus[gpu].index).unwrap_or(gpu as u32);
    Some(HeatMap {
        figures: RankFigure::ALL.map(|it| (it, figure_label(it))).into(),
        columns: gpus.chunks(per_column).map(|gpus| number(gpus[0]).to_string()).collect(),
        rows: grid
            .into_iter()
            .map(|(step, row)| (name(step), row.into_iter().map(|it| it.map(cell)).collect()))
            .collect(),
        legend: ["below", "above"].map(|side| format!("{} {side} the median", duration(full_ns))),
        note: note(per_column, per_row),
    })
}

/// For each column, the GPU and the step that are furthest from that step's median.
fn furthest<'a>(
    steps: &[&'a RunStep],
    figure: RankFigure,
    column_of: &[usize],
    columns: usize,
) -> Vec<Option<Reading<'a>>> {
    let mut row = vec![None::<Reading>; columns];
    for &step in steps {
        let values = || step.entries.iter().filter_map(|it| Some((it.gpu?.index(), figure.of_step(it))));
        let median_ns = median(values().map(|(_, ns)| ns)).unwrap_or(0.0);
        for (gpu, ns) in values() {
            let (cell, excess_ns) = (&mut row[column_of[gpu]], ns - median_ns);
            if cell.is_none_or(|known| excess_ns.abs() > known.excess_ns.abs()) {
                *cell = Some(Reading { step, gpu, ns, excess_ns });
            }
        }
    }
    row
}

fn note(per_column: usize, per_row: usize) -> String {
    let (gpus, steps) = (grouped(per_column as u64), grouped(per_row as u64));
    let shared = match (per_column, per_row) {
        (1, 1) => return "Each column is one GPU, compared with the median GPU of the same step.".into(),
        (_, 1) => format!("{gpus} GPUs"),
        (1, _) => format!("{steps} steps"),
        _ => format!("{gpus} GPUs in {steps} steps"),
    };
    format!("A cell stands for {shared}, and shows the one that is furthest from the median GPU of its step.")
}
