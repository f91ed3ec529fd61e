//! How the time of the steady step changed, in parts that add up.

use indexmap::IndexMap;
use serde::Serialize;

use crate::analysis::comparison::step::StepDifference;
use crate::analysis::heaviest_first;
use crate::present::gpu::place;
use crate::present::run::split_parts;
use crate::profile::{IdleCause, Profile};
use crate::text::{counted, duration, exact_percent, listed, signed};

/// The sentence names a part if it is this share of the whole change.
const NAMED: f64 = 0.1;

/// How the time of the steady step changed. With several GPUs, each figure is the mean over them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StepChange {
    /// The median step of the base.
    pub base_duration_ns: f64,
    /// The median step of the new run.
    pub new_duration_ns: f64,
    /// New minus base.
    pub delta_ns: f64,
    /// The difference, relative to the base.
    pub delta_pct: f64,
    /// Whether it is more than 3%, and more than the steps of each run vary.
    pub is_beyond_noise: bool,
    /// Their differences add up to `deltaNs`. The largest is first.
    pub parts: Vec<StepPartChange>,
    /// The change and its largest parts in words.
    pub sentence: String,
}

/// Compute, exposed communication, copies, or the idle time with one cause.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StepPartChange {
    /// `compute`, `communication`, `copy` or `idle`.
    pub kind: &'static str,
    /// For idle time, its cause.
    pub cause: Option<IdleCause>,
    /// The same in words.
    pub label: String,
    /// Its time in the base's step.
    pub base_ns: f64,
    /// Its time in the new step.
    pub new_ns: f64,
    /// New minus base.
    pub delta_ns: f64,
}

impl StepChange {
    pub(super) fn of(step: &StepDifference, new: &Profile) -> Self {
        let mut times: IndexMap<_, [f64; 2]> = IndexMap::new();
        for (side, split) in step.splits.iter().enumerate() {
            for part in split_parts(split, split.total_ns()) {
                times.entry((part.kind, part.cause, part.label)).or_default()[side] = part.ns;
            }
        }
        let part = |((kind, cause, label), [base_ns, new_ns]): (_, [f64; 2])| StepPartChange {
            kind,
            cause,
            label,
            base_ns,
            new_ns,
            delta_ns: new_ns - base_ns,
        };
        let parts = heaviest_first(times.into_iter().map(part), |part| part.delta_ns.abs());
        let [base_duration_ns, new_duration_ns] = step.splits.map(|split| split.total_ns());
        Self {
            base_duration_ns,
            new_duration_ns,
            delta_ns: step.delta_ns(),
            delta_pct: step.delta_pct(),
            is_beyond_noise: step.is_beyond_noise(),
            sentence: sentence(step, &parts) + &straggler_sentence(step, new).unwrap_or_default(),
            parts,
        }
    }
}

fn sentence(step: &StepDifference, parts: &[StepPartChange]) -> String {
    let [base, new] = step.splits.map(|split| duration(split.total_ns()));
    if !step.is_beyond_noise() {
        return format!("A step takes as long as before, within noise: {base} → {new}.");
    }
    let large = parts.iter().filter(|part| part.delta_ns.abs() >= NAMED * step.delta_ns().abs()).take(3);
    let phrase = |part: &StepPartChange| {
        let what = part
            .label
            .strip_prefix("Idle: ")
            .map_or(part.label.to_lowercase(), |it| format!("idle time ({it})"));
        format!("{} in {what}", signed(part.delta_ns, duration))
    };
    format!(
        "A step takes {} {}: {base} → {new} ({}), with {}.",
        duration(step.delta_ns().abs()),
        if step.delta_ns() > 0.0 { "longer" } else { "less" },
        signed(step.delta_pct(), exact_percent),
        listed(large.map(phrase), "and")
    )
}

/// Without this, a rank that has become slow would look like a slower network.
fn straggler_sentence(step: &StepDifference, new: &Profile) -> Option<String> {
    let is_slower = step.is_beyond_noise() && step.delta_ns() > 0.0;
    let waiting = step.waiting.as_ref().filter(|it| is_slower && it.delta_ns >= NAMED * step.delta_ns())?;
    let equals = (waiting.equals > 0)
        .then(|| format!(" and {}", counted(waiting.equals as u64, "other GPU", "other GPUs")));
    Some(format!(
        " The ranks wait longer for each other in their collectives, most of all for {}{}.",
        place(&new.gpus[waiting.straggler.index()]),
        equals.unwrap_or_default()
    ))
}
