use serde::Serialize;

use super::plain_text::{aligned, plain};
use crate::device::Terminology;
use crate::json::SCHEMA_VERSION;
use crate::occupancy::{Advice, Occupancy, OccupancyConfig};
use crate::present::OccupancyView;
use crate::text::{counted, grouped, listed, trimmed};

/// One calculation as JSON to keep.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OccupancyReport {
    /// The version of this form.
    pub schema_version: u32,
    /// The inputs.
    pub config: OccupancyConfig,
    /// The occupancy.
    #[serde(flatten)]
    pub result: Occupancy,
    /// What to change, and what it would bring.
    pub advice: Advice,
}

impl From<OccupancyView> for OccupancyReport {
    fn from(view: OccupancyView) -> Self {
        Self { schema_version: SCHEMA_VERSION, config: view.config, result: view.result, advice: view.advice }
    }
}

/// `terms` are those of `Calculator::terms`.
pub fn occupancy_text(view: &OccupancyView, terms: &Terminology) -> String {
    let OccupancyView { result, advice, .. } = view;
    let pair = |label: &str, text: String| vec![terms.render(label), text];
    let mut facts = vec![pair("Architecture", result.arch.clone())];
    facts.extend(view.figures.iter().map(|figure| vec![figure.label.clone(), figure.text.clone()]));
    if view.config.cluster_size > Some(1) && result.clusters.is_none() {
        facts.push(pair("Clusters", "unknown until you name a product, such as H100 PCIe".into()));
    }
    if !result.is_upper_bound {
        facts.extend(
            result
                .grid
                .filter(|_| result.clusters.is_none())
                .map(|grid| pair("Waves of {block.plural}", trimmed(grid.waves, 2))),
        );
        let blocks = counted(advice.best_active_blocks, &terms.block.name, &terms.block.plural);
        let best = format!("{} ({blocks} per {})", advice.best_block_size, terms.sm.name);
        facts.extend((advice.best_block_size > 0).then(|| pair("Best {block} size", best)));
        let at_no_cost = (result.active_blocks as usize).checked_sub(1);
        let free = at_no_cost.and_then(|index| advice.available_dynamic_shared_memory_bytes.get(index));
        facts.extend(free.map(|&bytes| {
            pair("Dynamic {sharedMem}", format!("up to {} bytes at this occupancy", grouped(bytes)))
        }));
    }

    let bar = |bar: &crate::present::LimitBar| {
        let blocks = bar.blocks.map_or("unknown".into(), grouped);
        vec![
            format!("  {}", bar.label),
            blocks,
            if bar.is_limiting { "← limits".into() } else { String::new() },
        ]
    };
    let bars: Vec<_> = view.bars.iter().map(bar).collect();

    let mut remarks: Vec<String> = view.explanation.iter().chain(&result.notes).cloned().collect();
    remarks.extend(advice.cliffs.iter().map(|cliff| format!("{}.", cliff.message)));
    if result.is_upper_bound {
        let missing = listed(result.missing.iter().map(|input| input.label(terms)), "and");
        remarks.push(format!("This is an upper bound: give the {missing} for the true figure."));
    }
    let remarks: String = remarks.iter().map(|remark| format!("\n{}", plain(remark))).collect();
    let text = format!(
        "{}\n{}:\n{}{remarks}",
        aligned(&facts, |_| true),
        view.bars_title,
        aligned(&bars, |column| column != 1)
    );
    text.trim_end().to_owned() + "\n"
}
