use serde::Serialize;

use super::Fact;
use crate::device::Terminology;
use crate::occupancy::{Advice, Calculator, Limiter, MissingInput, Occupancy, OccupancyConfig};
use crate::text::{percent, trimmed};

/// One calculation, with all that it takes to draw it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OccupancyView {
    /// The inputs.
    pub config: OccupancyConfig,
    /// The occupancy.
    pub result: Occupancy,
    /// What to change, and what it would bring.
    pub advice: Advice,
    /// Ours, and beside it the framework's or the compiler's.
    pub figures: Vec<Fact>,
    /// Why a figure beside ours differs.
    pub explanation: Option<String>,
    /// The heading of the bars.
    pub bars_title: String,
    /// One bar for each resource.
    pub bars: Vec<LimitBar>,
}

/// How many blocks one resource leaves room for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LimitBar {
    /// The resource.
    pub label: String,
    /// `null` where the kernel's use of the resource is unknown.
    pub blocks: Option<u32>,
    /// The length, from 0 to 1.
    pub fraction: f64,
    /// Whether it is what keeps occupancy from being higher.
    pub is_limiting: bool,
}

impl OccupancyView {
    /// `calculator` must have been made from `config`.
    pub fn new(calculator: &Calculator, config: OccupancyConfig, terms: &Terminology) -> Self {
        let terms = &calculator.terms(terms);
        let result = calculator.occupancy(terms);
        let at_most = if result.is_upper_bound { "≤ " } else { "" };
        let small_grid = result.grid.filter(|grid| grid.waves < 1.0);
        let figures = [
            ("Occupancy", Some(percent(result.occupancy_pct))),
            ("This {grid} reaches", small_grid.map(|grid| percent(grid.reachable_occupancy_pct))),
            ("{warp.pluralTitle} per {sm}", Some(format!("{} of {}", result.active_warps, result.max_warps))),
            ("Compiler: {warp.plural} per SIMD", result.waves_per_simd.map(|waves| waves.to_string())),
        ];
        let figure = |(label, text): (_, Option<String>)| {
            Some(Fact::new(terms.render(label), format!("{at_most}{}", text?)))
        };
        // With an upper bound on occupancy, the number of waves would be a lower one.
        let waves = result.grid.filter(|_| !result.is_upper_bound);
        let is_bound = result.clusters.is_some_and(|fit| fit.is_upper_bound);
        let [at_least, at_most] = if is_bound { ["≥ ", "≤ "] } else { [""; 2] };
        let waves = waves.map(|grid| Fact::new("Waves", format!("{at_least}{}", trimmed(grid.waves, 2))));
        let clusters =
            result.clusters.map(|fit| Fact::new("Clusters", format!("{at_most}{}", fit.active_clusters)));
        Self {
            config,
            advice: calculator.advice(terms),
            figures: figures.into_iter().filter_map(figure).chain(clusters).chain(waves).collect(),
            explanation: result.impossible.clone(),
            bars_title: terms.render("{block.pluralTitle} per {sm} that each resource allows"),
            bars: bars(&result, terms),
            result,
        }
    }
}

fn bars(result: &Occupancy, terms: &Terminology) -> Vec<LimitBar> {
    // A resource that is hardly used allows hundreds of blocks, and would flatten the bars that matter.
    let longest =
        result.limits.each().map(|(_, blocks)| blocks).max().unwrap_or(0).min(2 * result.limits.warps).max(1);
    let is_short = result.active_warps < result.max_warps && !result.is_upper_bound;
    let known = result.limits.each().map(|(limiter, blocks)| LimitBar {
        label: heading(limiter, terms),
        blocks: Some(blocks),
        fraction: (f64::from(blocks) / f64::from(longest)).min(1.0),
        is_limiting: is_short && result.limiters.contains(&limiter),
    });
    let unknown = result.missing.iter().filter_map(|input| match input {
        MissingInput::RegistersPerThread => Some(Limiter::Registers),
        MissingInput::ScalarRegisters => Some(Limiter::ScalarRegisters),
        MissingInput::SharedMemoryBytes => Some(Limiter::SharedMemory),
        _ => None,
    });
    let unknown =
        unknown.filter(|limiter| result.limits.each().all(|(known, _)| known != *limiter)).map(|limiter| {
            LimitBar { label: heading(limiter, terms), blocks: None, fraction: 0.0, is_limiting: false }
        });
    unknown.chain(known).collect()
}

/// Only an ASCII letter is raised, because Unicode's table of capitals would add 6 KB to the calculator's module.
fn heading(limiter: Limiter, terms: &Terminology) -> String {
    let mut label = limiter.label(terms);
    if let Some(first) = label.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    label
}
