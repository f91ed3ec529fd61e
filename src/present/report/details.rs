//! The details of one launch, as the blocks of a report.

use super::document::{Block, Table};
use crate::present::Details;
use crate::present::memory_chart::MemoryLink;
use crate::present::tool_advice::ToolAdvice;
use crate::section::SectionView;

pub(super) fn detail_blocks(details: Details) -> Vec<Block> {
    let facts = details.facts.iter().chain(details.occupancy.iter().flat_map(|view| &view.figures));
    let mut blocks = vec![
        Block::Verdict(details.sentence.clone()),
        Block::List(facts.map(|it| format!("{}: {}", it.label, it.text)).collect()),
    ];
    if !details.findings.is_empty() {
        let title = "What to fix, with the time at stake over all launches like this one";
        blocks.extend([Block::Heading(title.into()), Block::Findings(details.findings.clone())]);
    }
    let lines = details.hottest_lines.iter().map(|it| format!("{} has {}", it.place, it.text));
    blocks.extend(titled_list("Hottest lines", lines.collect()));
    blocks.extend(titled_list("Roofline", roofline_items(&details)));
    blocks.extend(titled_list("Memory", memory_items(&details)));
    if let Some(ToolAdvice { tool, .. }) = details.tool_advice.first() {
        let advice = details.tool_advice.iter().map(advice_item);
        blocks.extend(titled_list(&format!("What {tool} says"), advice.collect()));
    }
    let sections = details.sections.iter().filter(|section| !section.collapsed_by_default);
    blocks.extend(sections.flat_map(section_blocks));
    blocks.extend(titled_list("Notes", details.notes));
    blocks
}

fn titled_list(title: &str, items: Vec<String>) -> Vec<Block> {
    if items.is_empty() { Vec::new() } else { vec![Block::Heading(title.into()), Block::List(items)] }
}

fn roofline_items(details: &Details) -> Vec<String> {
    let Some(roofline) = &details.roofline else { return details.no_roofline.iter().cloned().collect() };
    let plots = [roofline].into_iter().chain(&roofline.caches);
    plots
        .flat_map(|plot| plot.series.iter().map(|series| format!("{}, {}", plot.level, series.sentence)))
        .chain([roofline.note.clone()])
        .collect()
}

fn memory_items(details: &Details) -> Vec<String> {
    let Some(chart) = &details.memory_chart else { return details.no_memory_chart.iter().cloned().collect() };
    let item = |link: &MemoryLink| {
        let figures = link.traffic.iter().chain([&link.text]).filter(|it| !it.is_empty());
        format!("{}: {}", link.label, figures.cloned().collect::<Vec<_>>().join(", "))
    };
    chart.links.iter().map(item).chain([chart.sentence.clone()]).chain(chart.notes.clone()).collect()
}

fn advice_item(advice: &ToolAdvice) -> String {
    let gain = advice.gain.as_ref().map(|gain| format!(" ({gain})")).unwrap_or_default();
    format!("{}{gain}: {}", advice.title, advice.text.replace('\n', " "))
}

fn section_blocks(section: &SectionView) -> [Block; 2] {
    let rows = section.tables.iter().flat_map(|table| &table.rows).filter(|row| row.value.is_some());
    let rows = rows.map(|row| vec![row.label.clone(), row.text.clone(), row.unit.clone()]);
    [
        Block::Heading(section.title.clone()),
        Block::Table(Table::new(&[("Metric", true), ("Value", false), ("Unit", true)], rows)),
    ]
}
