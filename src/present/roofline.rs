//! A kernel's arithmetic rate against the most that its memory traffic and the GPU allow.

use serde::Serialize;

use crate::analysis::signals::{Arithmetic, Level, Machine, Rate, Signals, Work, WorkUnit};
use crate::device::Terminology;
use crate::text::{capitalised, listed, percent, prefixed, significant};

/// A precision with less of the arithmetic than this would only stretch the axes.
const LEAST_SHARE: f64 = 0.01;
/// It is shown all the same from this share of its own peak on.
const BUSY: f64 = 0.1;
pub(super) const HOW_TO_RECORD: &str =
    "A report of `ncu --set full` or, from the MI200 on, of `rocprof-compute profile` has the counters.";

/// A kernel's arithmetic rate against the most that its memory traffic and the GPU allow.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Roofline {
    /// The memory whose traffic is plotted: `DRAM`, `L2` or `L1`.
    pub level: &'static str,
    /// The bandwidth of that memory.
    pub peak_bytes_per_second: f64,
    /// One for each precision that the kernel uses.
    pub series: Vec<RooflineSeries>,
    /// What the plot leaves out.
    pub note: String,
    /// Arithmetic per byte.
    pub x_axis: PlotAxis,
    /// Arithmetic per second.
    pub y_axis: PlotAxis,
    /// The same plot for each cache whose traffic was recorded.
    pub caches: Vec<Roofline>,
}

/// One precision. Positions run from 0 to 1, rightwards and upwards.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RooflineSeries {
    /// The precision, such as `FP32` or `Tensor BF16`.
    pub label: String,
    /// The rate that the kernel reaches.
    pub flops_per_second: f64,
    /// The most that the GPU can do.
    pub peak_flops_per_second: f64,
    /// The arithmetic for each byte of that memory's traffic.
    pub flops_per_byte: f64,
    /// The figures in words.
    pub sentence: String,
    /// Where the kernel lies.
    pub point: [f64; 2],
    /// The start, the corner and the end of the roof.
    pub roof: [[f64; 2]; 3],
}

/// One axis of a plot.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PlotAxis {
    /// What it measures.
    pub label: String,
    /// Each tick's position, from 0 to 1, and its text.
    pub ticks: Vec<(f64, String)>,
}

impl PlotAxis {
    /// With ticks at the ends and the quarters of a range.
    pub(super) fn linear(label: &str, [from, to]: [f64; 2], text: fn(f64) -> String) -> Self {
        Self {
            label: label.into(),
            ticks: [0.0, 0.25, 0.5, 0.75, 1.0].map(|at| (at, text(from + at * (to - from)))).into(),
        }
    }
}

/// Whole powers of ten around some values.
pub(super) struct Decades {
    first: f64,
    count: f64,
}

impl Decades {
    pub fn around(values: &[f64]) -> Self {
        let powers = || values.iter().map(|value| value.log10());
        let first = (powers().fold(f64::MAX, f64::min) - 0.5).floor();
        Self { first, count: (powers().fold(f64::MIN, f64::max) + 0.2).ceil() - first }
    }

    pub fn position(&self, value: f64) -> f64 {
        (value.log10() - self.first) / self.count
    }

    pub fn least(&self) -> f64 {
        10_f64.powf(self.first)
    }

    pub fn axis(&self, label: &str, text: impl Fn(f64) -> String) -> PlotAxis {
        let steps = (0..=self.count as i32).step_by((self.count / 6.0).ceil() as usize);
        let tick = |step: i32| (f64::from(step) / self.count, text(10_f64.powi(self.first as i32 + step)));
        PlotAxis { label: label.into(), ticks: steps.map(tick).collect() }
    }
}

/// One kind of arithmetic.
struct Series {
    label: String,
    /// `FLOP`, or `OP` for integers.
    unit: &'static str,
    rate: Rate,
}

fn is_plottable(rate: &Rate) -> bool {
    [rate.achieved, rate.peak].iter().all(|it| (1.0..1e30).contains(it))
}

impl Roofline {
    /// The error says why there is none.
    pub(crate) fn of(signals: &Signals, machine: &Machine, terms: &Terminology) -> Result<Self, String> {
        let series = series(signals, machine, terms);
        let levels =
            signals.traffic.map(|rate| (Level::Dram, rate)).into_iter().chain(machine.caches.iter().copied());
        let levels: Vec<_> = levels.filter(|(_, rate)| is_plottable(rate)).collect();
        let note = omissions(signals, machine, &levels, terms);
        let mut plots = levels
            .iter()
            .filter(|_| !series.is_empty())
            .map(|&(level, traffic)| Self::at(level, traffic, &series, &note));
        let Some(first) = plots.next() else {
            return Err(terms.render(&reason_for_none(signals, machine, series.is_empty())));
        };
        Ok(Self { caches: plots.collect(), ..first })
    }

    fn at(level: Level, traffic: Rate, shown: &[Series], note: &str) -> Self {
        let rates = || shown.iter().map(|series| series.rate);
        let xs: Vec<_> =
            rates().flat_map(|rate| [rate.achieved / traffic.achieved, rate.peak / traffic.peak]).collect();
        let x = Decades::around(&xs);
        let y = Decades::around(&rates().flat_map(|rate| [rate.achieved, rate.peak]).collect::<Vec<_>>());
        let at = |intensity: f64, flops: f64| [x.position(intensity), y.position(flops)];
        let series = |&Series { ref label, unit, rate }: &Series| {
            let (intensity, ridge) = (rate.achieved / traffic.achieved, rate.peak / traffic.peak);
            let (roof, share) =
                if intensity < ridge { ("memory", traffic.share()) } else { ("compute", rate.share()) };
            let entry = x.least().max(y.least() / traffic.peak);
            RooflineSeries {
                label: label.clone(),
                flops_per_second: rate.achieved,
                peak_flops_per_second: rate.peak,
                flops_per_byte: intensity,
                sentence: format!(
                    "{label}: {}{unit}/s at {} {unit} per byte, {} of the {roof} roof (peaks: {}{unit}/s and {}B/s).",
                    prefixed(rate.achieved),
                    significant(intensity),
                    percent(100.0 * share),
                    prefixed(rate.peak),
                    prefixed(traffic.peak),
                ),
                point: at(intensity, rate.achieved),
                roof: [at(entry, entry * traffic.peak), at(ridge, rate.peak), [1.0, y.position(rate.peak)]],
            }
        };
        let unit = if shown.iter().all(|series| series.unit == "FLOP") { "FLOP" } else { "OP" };
        let memory = if level == Level::Dram { "device memory" } else { level_name(level) };
        Self {
            level: level_name(level),
            peak_bytes_per_second: traffic.peak,
            series: shown.iter().map(series).collect(),
            note: note.to_owned(),
            x_axis: x.axis(&format!("{unit} per byte of {memory}"), significant),
            y_axis: y.axis(&format!("{unit}/s"), |flops| prefixed(flops).trim_end().into()),
            caches: Vec::new(),
        }
    }
}

fn level_name(level: Level) -> &'static str {
    match level {
        Level::Dram => "DRAM",
        Level::L2 => "L2",
        Level::L1 | Level::Shared => "L1",
    }
}

/// Tensor work comes first.
fn series(signals: &Signals, machine: &Machine, terms: &Terminology) -> Vec<Series> {
    let of_work = |Work { types, unit, rate }: &Work| {
        let name = types.join("/").to_uppercase();
        let label = match unit {
            WorkUnit::Vector => name,
            WorkUnit::Tensor { instruction, is_sparse } => {
                let has_twin = machine.work.iter().any(|other| {
                    other.types == *types && other.unit != *unit && other.unit != WorkUnit::Vector
                });
                let instruction =
                    instruction.as_ref().filter(|_| has_twin).map(|it| format!(" ({})", it.to_uppercase()));
                let sparse = if *is_sparse { ", sparse" } else { "" };
                format!(
                    "{} {name}{}{sparse}",
                    capitalised(&terms.render("{tensor}")),
                    instruction.unwrap_or_default()
                )
            }
        };
        Series {
            label,
            unit: if types.iter().all(|it| it.starts_with("int")) { "OP" } else { "FLOP" },
            rate: *rate,
        }
    };
    let ordinary = signals.arithmetic.iter().map(|&(kind, rate)| {
        let label = match kind {
            Arithmetic::Fp32 => "FP32",
            Arithmetic::Fp64 => "FP64",
            Arithmetic::Vector => "Vector",
        };
        Series { label: label.into(), unit: "FLOP", rate }
    });
    let (half, tensor): (Vec<_>, Vec<_>) =
        machine.work.iter().partition(|work| work.unit == WorkUnit::Vector);
    // Compilers load constants with half-precision instructions, so a little FP16 beside more FP32 may be no work at all.
    let single = signals.flops(Arithmetic::Fp32).map_or(0.0, |rate| rate.achieved);
    let half = half.into_iter().filter(|work| work.rate.achieved > single || work.rate.share() >= BUSY);
    let mut series: Vec<_> =
        tensor.into_iter().map(of_work).chain(ordinary).chain(half.map(of_work)).collect();
    let all: f64 = series.iter().map(|series| series.rate.achieved).sum();
    // Beside tensor work, a unit can be nearly full with a hundredth of the operations.
    series.retain(|Series { rate, .. }| {
        is_plottable(rate) && (rate.achieved >= LEAST_SHARE * all || rate.share() >= BUSY)
    });
    series
}

/// A sentence for a kernel that uses the tensor cores, if their operations were not counted.
fn uncounted_tensor_work(signals: &Signals, machine: &Machine) -> Option<String> {
    let is_counted = machine.work.iter().any(|work| work.unit != WorkUnit::Vector);
    let busy = signals.tensor_pipe.filter(|_| signals.uses_tensor_units() && !is_counted)?;
    Some(format!(
        "This kernel keeps its {{tensor}} cores {} busy, but the profile does not count their operations. \
         Nsight Compute does so from version 2025.1 on, with `--set full`.",
        percent(100.0 * busy)
    ))
}

fn omissions(signals: &Signals, machine: &Machine, levels: &[(Level, Rate)], terms: &Terminology) -> String {
    let is_vector = signals.flops(Arithmetic::Vector).is_some();
    let half = machine.work.iter().find(|work| work.unit == WorkUnit::Vector);
    let left_out = match half {
        _ if is_vector => {
            "The plot leaves out integer work outside the {tensor} cores, and counts a packed instruction once."
        }
        None => "The plot leaves out half-precision and integer work outside the {tensor} cores.",
        Some(half) if half.rate.achieved > 0.0 => {
            "The plot leaves out integer work outside the {tensor} cores. It has FP16 only where there is much of it, as compilers also load constants with those instructions."
        }
        Some(_) => "The plot leaves out integer work outside the {tensor} cores.",
    };
    let missing = [Level::Dram, Level::L2, Level::L1]
        .into_iter()
        .filter(|level| levels.iter().all(|(known, _)| known != level));
    let missing = Some(listed(missing.map(level_name), "or")).filter(|names| !names.is_empty());
    let sentences = [
        uncounted_tensor_work(signals, machine)
            .map(|sentence| format!("{sentence} So it does far more than is shown.")),
        Some(left_out.to_owned()),
        (signals.tensor_pipe.is_none() && machine.work.iter().all(|work| work.unit == WorkUnit::Vector))
            .then(|| "It also leaves out {tensor}-core work, of which the profile has no count.".to_owned()),
        missing.map(|names| {
            format!("There is no plot for {names}, as the profile has no traffic and peak there.")
        }),
    ];
    terms.render(&sentences.into_iter().flatten().collect::<Vec<_>>().join(" "))
}

fn reason_for_none(signals: &Signals, machine: &Machine, has_no_work: bool) -> String {
    let cause = match uncounted_tensor_work(signals, machine) {
        Some(sentence) if has_no_work => sentence,
        _ if machine.lacks_duration => {
            "The profile has no duration for this launch, so its counts give no rates.".into()
        }
        _ if signals.lacks_memory_peak => {
            "This vendor’s counters give neither the operations nor the peak of memory.".into()
        }
        _ if has_no_work && machine.vector_flops_per_second > Some(0.0) => {
            "The peak of this {gpu}’s arithmetic is not known. Choose the {gpu}, or add it in a device file."
                .into()
        }
        _ if has_no_work && (!signals.arithmetic.is_empty() || machine.vector_flops_per_second.is_some()) => {
            "This kernel does no floating-point or {tensor} arithmetic.".into()
        }
        _ if has_no_work => format!("The profile counts no arithmetic for this launch. {HOW_TO_RECORD}"),
        _ if signals.traffic.is_some() => "This kernel moved nothing to or from device memory.".into(),
        _ => format!("The profile lacks this launch’s memory traffic, or its peak. {HOW_TO_RECORD}"),
    };
    format!("There is no roofline. {cause}")
}
