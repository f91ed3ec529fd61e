//! The report on one profile.

use serde::{Deserialize, Serialize};

use super::ReportFormat;
use super::csv::{Cell, csv};
use super::document::{Block, Table};
use super::format::stored_json;
use crate::Result;
use crate::analysis::{
    Analysis, Column, ColumnHeader, KernelQuery, KernelTotals, Overview, SectionOptions, Summary, TablePage,
    TableQuery, TableRow,
};
use crate::json::SCHEMA_VERSION;
use crate::profile::StaticEstimate;
use crate::text::{counted, duration, grouped, percent, sizes};

const FINDINGS_SHOWN: usize = 10;
const ROOFLINES_SHOWN: usize = 6;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ReportOptions {
    /// Default: `text`.
    pub format: Option<ReportFormat>,
    pub kernels: Option<KernelQuery>,
    pub terminology: Option<String>,
}

/// It opens as a profile, and serves as the base of a comparison.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    pub schema_version: u32,
    pub summary: Summary,
    pub overview: Overview,
    /// From a trueno-explain report.
    pub static_estimate: Option<StaticEstimate>,
    pub kernels: Vec<KernelTotals>,
}

pub fn report(analysis: &mut Analysis, options: &ReportOptions) -> Result<String> {
    let (query, format) = (options.kernels.clone().unwrap_or_default(), options.format.unwrap_or_default());
    let overview = analysis.overview(options.terminology.as_deref())?;
    Ok(match format {
        ReportFormat::Csv => spreadsheet(&analysis.kernels(&query)),
        ReportFormat::Json => {
            let (summary, kernels) = (analysis.summary(), analysis.kernels_to_save(&query));
            let static_estimate = analysis.static_estimate().cloned();
            stored_json(
                &Report { schema_version: SCHEMA_VERSION, summary, overview, static_estimate, kernels },
                4,
            )
        }
        _ => {
            let terminology = options.terminology.clone();
            let page =
                analysis.table(&TableQuery { rows: Some(query), terminology, ..TableQuery::default() })?;
            let mut blocks = blocks(&analysis.summary(), overview, &page, format);
            if format == ReportFormat::Html {
                blocks.extend(rooflines(analysis, &page, options)?);
            }
            format.write("GPU profile", &blocks)
        }
    })
}

fn blocks(summary: &Summary, overview: Overview, page: &TablePage, format: ReportFormat) -> Vec<Block> {
    let mut blocks = vec![Block::Verdict(summary.headline.clone())];
    blocks.extend(summary.warnings.iter().map(|warning| Block::Warning(warning.message.clone())));
    if summary.kernel_count == 0 {
        return blocks;
    }
    blocks.extend([
        Block::Paragraph(overview.sentence),
        Block::Timeline(overview.gpus),
        Block::Heading("Kernels".into()),
    ]);
    blocks.push(if page.rows.is_empty() {
        Block::Paragraph("No kernel matches.".into())
    } else {
        Block::Table(kernel_table(page, format))
    });
    blocks.extend(more(
        page.row_count.saturating_sub(page.offset + page.rows.len()),
        "more kernel",
        "more kernels",
    ));
    if !overview.operators.is_empty() {
        let rows = overview.operators.into_iter().map(|it| {
            vec![percent(it.share_pct), duration(it.total_duration_ns), grouped(it.launch_count), it.name]
        });
        let columns = [("Share", false), ("Total", false), ("Launches", false), ("Operator", true)];
        blocks
            .extend([Block::Heading("Costliest operators".into()), Block::Table(Table::new(&columns, rows))]);
    }
    let mut findings = overview.findings;
    let rest = if format == ReportFormat::Html { 0 } else { findings.len().saturating_sub(FINDINGS_SHOWN) };
    findings.truncate(findings.len() - rest);
    blocks.extend([
        Block::Heading("What to fix first".into()),
        Block::Paragraph(overview.findings_note),
        Block::Findings(findings),
    ]);
    blocks.extend(more(rest, "more, in the JSON and HTML reports", "more, in the JSON and HTML reports"));
    blocks
}

pub(super) fn more(count: usize, one: &str, many: &str) -> Option<Block> {
    (count > 0).then(|| Block::Paragraph(format!("… and {}", counted(count as u64, one, many))))
}

fn kernel_table(page: &TablePage, format: ReportFormat) -> Table {
    let is_filled = |column: &&ColumnHeader| page.rows.iter().any(|row| row.cells.contains_key(&column.id));
    let mut columns: Vec<_> = page
        .columns
        .iter()
        .filter(|column| !matches!(column.id, Column::Operator | Column::Baseline | Column::Change))
        .filter(is_filled)
        .collect();
    // In a terminal the name goes last, where its length pushes nothing else off the screen.
    columns.rotate_left(usize::from(format == ReportFormat::Text));
    let cells = |row: &TableRow| {
        columns
            .iter()
            .map(|column| row.cells.get(&column.id).map_or("–", String::as_str).to_owned())
            .collect()
    };
    Table {
        columns: columns.iter().map(|column| (column.label.clone(), column.is_text)).collect(),
        rows: page.rows.iter().map(cells).collect(),
    }
}

fn rooflines(analysis: &Analysis, page: &TablePage, options: &ReportOptions) -> Result<Vec<Block>> {
    let options = SectionOptions { terminology: options.terminology.clone(), ..SectionOptions::default() };
    let mut blocks = Vec::new();
    for row in page.rows.iter().take(ROOFLINES_SHOWN) {
        let details = analysis.details(row.subject, &options)?;
        blocks.extend(details.roofline.map(|plot| Block::Roofline(details.short_name, Box::new(plot))));
    }
    Ok((!blocks.is_empty()).then(|| Block::Heading("Rooflines".into())).into_iter().chain(blocks).collect())
}

/// Sizes and resources are those of each kernel's costliest configuration.
fn spreadsheet(kernels: &[KernelTotals]) -> String {
    let header = "name,operator,launchCount,totalDurationNs,sharePct,meanDurationNs,minDurationNs,maxDurationNs,\
        stdDevDurationNs,configurations,grid,block,registersPerThread,sharedMemoryBytes,occupancyPct,occupancyAtMostPct";
    let row = |kernel: &KernelTotals| {
        let (timing, shape) = (kernel.timing, kernel.configurations.first().map(|it| &it.shape));
        let axes = |axes: Option<[u32; 3]>| Cell::Text(axes.map(sizes).unwrap_or_default().replace('×', "x"));
        let occupancy = |is_bound: bool| {
            Cell::Number(
                shape
                    .and_then(|it| it.occupancy.as_ref())
                    .filter(|it| it.is_upper_bound == is_bound)
                    .map(|it| it.occupancy_pct),
            )
        };
        vec![
            Cell::Text(kernel.name.clone()),
            Cell::Text(kernel.operators.first().cloned().unwrap_or_default()),
            Cell::count(Some(timing.launch_count)),
            Cell::Number(timing.total_duration_ns),
            Cell::Number(timing.share_pct),
            Cell::Number(timing.mean_duration_ns),
            Cell::Number(timing.min_duration_ns),
            Cell::Number(timing.max_duration_ns),
            Cell::Number(timing.std_dev_duration_ns),
            Cell::count(Some(kernel.configurations.len() as u64)),
            axes(shape.and_then(|it| it.grid)),
            axes(shape.and_then(|it| it.block)),
            Cell::count(shape.and_then(|it| it.registers_per_thread)),
            Cell::count(shape.and_then(|it| it.shared_memory_bytes)),
            occupancy(false),
            occupancy(true),
        ]
    };
    csv(header, kernels.iter().map(row))
}
