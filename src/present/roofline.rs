//! A kernel's arithmetic rate against the most that its memory traffic and the GPU allow.

use serde::Serialize;

use super::Context;
use crate::Result;
use crate::analysis::signals::{Arithmetic, Rate, Signals, signals};
use crate::analysis::within;
use crate::device::Terminology;
use crate::text::{percent, prefixed, significant};

/// A precision with less of the arithmetic than this would only stretch the axes.
const LEAST_SHARE: f64 = 0.01;

/// A kernel's arithmetic rate against the most that its memory traffic and the GPU allow.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Roofline {
    /// The bandwidth of device memory.
    pub peak_bytes_per_second: f64,
    /// One for each precision that the kernel uses.
    pub series: Vec<RooflineSeries>,
    /// What the plot leaves out.
    pub note: String,
    /// Arithmetic per byte.
    pub x_axis: PlotAxis,
    /// Arithmetic per second.
    pub y_axis: PlotAxis,
}

/// One precision. Positions run from 0 to 1, rightwards and upwards.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RooflineSeries {
    /// The precision, such as `FP32`.
    pub label: String,
    /// The rate that the kernel reaches.
    pub flops_per_second: f64,
    /// The most that the GPU can do.
    pub peak_flops_per_second: f64,
    /// The arithmetic for each byte of device memory.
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

impl Roofline {
    pub(crate) fn of_launch(context: Context, launch: usize) -> Result<Option<Self>> {
        let launch = within("launch", launch, context.profile.launches.len())?;
        Ok(Self::of(&signals(context.profile, launch), context.terms))
    }

    /// `None` without counters for both arithmetic and traffic, or with none of either.
    pub(super) fn of(signals: &Signals, terms: &Terminology) -> Option<Self> {
        let is_plottable = |rate: &Rate| [rate.achieved, rate.peak].iter().all(|it| (1.0..1e30).contains(it));
        let traffic = signals.traffic.filter(is_plottable)?;
        let all: f64 = signals.arithmetic.iter().map(|(_, rate)| rate.achieved).sum();
        let is_shown =
            |(_, rate): &&(Arithmetic, Rate)| is_plottable(rate) && rate.achieved >= LEAST_SHARE * all;
        let shown: Vec<_> = signals.arithmetic.iter().filter(is_shown).collect();
        let &&(first, _) = shown.first()?;
        let rates = || shown.iter().map(|(_, rate)| rate);
        let xs: Vec<_> =
            rates().flat_map(|rate| [rate.achieved / traffic.achieved, rate.peak / traffic.peak]).collect();
        let x = Decades::around(&xs);
        let y = Decades::around(&rates().flat_map(|rate| [rate.achieved, rate.peak]).collect::<Vec<_>>());
        let at = |intensity: f64, flops: f64| [x.position(intensity), y.position(flops)];
        let series = |&&(kind, rate): &&(Arithmetic, Rate)| {
            let label = match kind {
                Arithmetic::Fp32 => "FP32",
                Arithmetic::Fp64 => "FP64",
                Arithmetic::Vector => "Vector",
            };
            let (intensity, ridge) = (rate.achieved / traffic.achieved, rate.peak / traffic.peak);
            let (roof, share) =
                if intensity < ridge { ("memory", traffic.share()) } else { ("compute", rate.share()) };
            let entry = x.least().max(y.least() / traffic.peak);
            RooflineSeries {
                label: label.into(),
                flops_per_second: rate.achieved,
                peak_flops_per_second: rate.peak,
                flops_per_byte: intensity,
                sentence: format!(
                    "{label}: {}FLOP/s at {} FLOP per byte, {} of the {roof} roof (peaks: {}FLOP/s and {}B/s).",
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
        Some(Self {
            peak_bytes_per_second: traffic.peak,
            series: shown.iter().map(series).collect(),
            note: omissions(first, signals, terms),
            x_axis: x.axis("FLOP per byte of device memory", significant),
            y_axis: y.axis("FLOP/s", |flops| prefixed(flops).trim_end().into()),
        })
    }
}

fn omissions(kind: Arithmetic, signals: &Signals, terms: &Terminology) -> String {
    let left_out = match kind {
        Arithmetic::Vector => {
            "The plot leaves out {tensor}-core and integer work, and counts a packed instruction once."
        }
        Arithmetic::Fp32 | Arithmetic::Fp64 => {
            "The plot leaves out {tensor}-core, half-precision and integer work."
        }
    };
    let warning = signals.tensor_pipe.filter(|_| signals.uses_tensor_units()).map(|busy| {
        format!(
            " This kernel keeps its {{tensor}} cores {} busy, so it does far more than is shown.",
            percent(100.0 * busy)
        )
    });
    terms.render(&format!("{left_out}{}", warning.unwrap_or_default()))
}
