//! The report on one profile.

use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::ReportFormat;
use super::builds;
use super::csv::{Cell, csv};
use super::document::{Block, Table};
use super::format::stored_json;
use super::launches::launches_report;
use super::run::{run_blocks, run_spreadsheet, whole_table};
use crate::analysis::summarise::summarise;
use crate::limits::check_report;
use crate::present::foreign::trueno;
use crate::present::kernels::{kernels, kernels_of_report};
use crate::present::run::{RunAnswers, TableId, text_table};
use crate::present::{
    Column, ColumnHeader, Context, Details, KernelQuery, KernelTotals, Overview, SectionOptions, Summary,
    TablePage, TableQuery, TableRow, table,
};
use crate::profile::{STORED_VERSION, StaticEstimate, StoredProfile, Warning};
use crate::text::{counted, duration, grouped, percent, sizes};
use crate::{Error, Result};

const FINDINGS_SHOWN: usize = 10;
/// A larger job has only its spread, and a line for the GPU that lags.
const GPUS_LISTED: usize = 16;
/// Each of a thousand ranks may have a warning of its own, and GitHub takes 65,536 characters.
const WARNINGS_OF_A_KIND_IN_MARKDOWN: usize = 8;
const ROOFLINES_SHOWN: usize = 6;

/// How to write the report on a profile.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ReportOptions {
    /// Default: `text`.
    pub format: Option<ReportFormat>,
    /// Which kernels to list. Default: all.
    pub kernels: Option<KernelQuery>,
    /// An id such as `hip`. Default: that of the GPU's vendor.
    pub terminology: Option<String>,
    /// Writes only this table, with all its rows. JSON has them all, so it takes none. Default for CSV: the kernels.
    pub table: Option<TableId>,
    /// Reports on this launch in full, in place of the run. With `source` or `metrics`, it is the launch that they are for.
    pub launch: Option<usize>,
    /// Writes the costliest source lines, with their code, of `launch` or else of a typical launch of each kernel.
    pub source: Option<bool>,
    /// Writes the metrics whose ids contain one of these, in which `*` stands for anything, for the same launches.
    pub metrics: Option<Vec<String>>,
}

/// It opens as a profile, and serves as the base of a comparison.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// The version of this form.
    pub schema_version: u32,
    /// The format, the GPUs, the totals and the warnings.
    pub summary: Summary,
    /// Where the time went, and what to fix.
    pub overview: Overview,
    /// From a trueno-explain report.
    pub static_estimate: Option<StaticEstimate>,
    /// The kernels, with each configuration pooled over the GPUs of its model.
    pub kernels: Vec<KernelTotals>,
    /// Why the run is slow, and where in its code.
    pub answers: RunAnswers,
}

/// A report as it is written. Only `run` is read when it is opened again.
#[derive(Serialize)]
struct ReportWithRun {
    #[serde(flatten)]
    report: Report,
    /// The stored form of the profile, on one line.
    run: Box<RawValue>,
}

pub(crate) fn profile_report(context: Context, options: &ReportOptions) -> Result<String> {
    if options.launch.is_some() || options.source == Some(true) || options.metrics.is_some() {
        return launches_report(context, options);
    }
    let query = options.kernels.clone().unwrap_or_default();
    if let Some(id) = options.table {
        let table = text_table(context.profile, context.profile.ledger(), id);
        return match options.format.unwrap_or_default() {
            ReportFormat::Json => Err(Error::new(
                crate::ErrorCode::InvalidInput,
                "A JSON report has all tables, under `answers`. Leave out the table, or ask for CSV.",
            )),
            ReportFormat::Csv => Ok(run_spreadsheet(&table)),
            format => Ok(format.write("GPU profile", &whole_table(table))),
        };
    }
    let format = match options.format.unwrap_or_default() {
        ReportFormat::Csv => {
            return Ok(spreadsheet(
                context,
                &kernels(context, &KernelQuery { pool_gpus: Some(true), ..query }),
            ));
        }
        ReportFormat::Json => return json(context, &query),
        format => format,
    };
    let mut page =
        table::page(context, &TableQuery { rows: Some(query.clone()), ..TableQuery::default() }, &mut None);
    let left_out = page.row_count.saturating_sub(page.offset + page.rows.len());
    if context.profile.is_compiled_only() {
        page = builds::by_target(context, query, page);
        page.row_count = page.offset + page.rows.len() + left_out;
    }
    let run = run_blocks(context.profile, format == ReportFormat::Text);
    let mut blocks = blocks(&Summary::of(context.profile), Overview::of(context)?, &page, run, format);
    if format == ReportFormat::Html {
        blocks.extend(rooflines(context, &page)?);
    }
    Ok(format.write("GPU profile", &blocks))
}

fn json(context: Context, query: &KernelQuery) -> Result<String> {
    let profile = context.profile;
    let report = Report {
        schema_version: STORED_VERSION,
        summary: Summary::of(profile),
        overview: Overview::of(context)?,
        static_estimate: trueno::estimate(profile).cloned(),
        kernels: kernels_of_report(context, query),
        answers: RunAnswers::of(profile, profile.ledger()),
    };
    let ids: Vec<_> = report.kernels.iter().map(|kernel| kernel.id).collect();
    let summarised = summarise(profile, context.registry, &query.totals(profile), &ids)?;
    let run = to_raw_value(&StoredProfile::from(summarised)).expect("the stored form has only text keys");
    let text = stored_json(&ReportWithRun { report, run }, 4);
    check_report(text.as_bytes()).map_err(|Error { code, message }| {
        let advice = "Limit it to the costliest kernels, or save it as CSV.";
        Error::new(
            code,
            format!("This report could not be opened again, as it would have {message}. {advice}"),
        )
    })?;
    Ok(text)
}

fn blocks(
    summary: &Summary,
    mut overview: Overview,
    page: &TablePage,
    mut run: Vec<Block>,
    format: ReportFormat,
) -> Vec<Block> {
    let mut blocks = vec![Block::Verdict(summary.headline.clone())];
    blocks.extend(warnings(summary, format));
    if summary.kernel_count == 0 {
        return blocks;
    }
    if overview.gpus.len() > GPUS_LISTED {
        overview.gpus.retain(|gpu| gpu.is_lagging);
    }
    blocks.extend([Block::Paragraph(overview.sentence), Block::Timeline(overview.gpus)]);
    blocks.extend(overview.steps.sentence.map(Block::Paragraph));
    blocks.push(Block::Heading("Kernels".into()));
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
    // A terminal shows the end of a report, and any other reader its start. The findings go where they are seen.
    if format == ReportFormat::Text {
        blocks.append(&mut run);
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
    blocks.extend(run);
    if !overview.hints.is_empty() {
        let hints = overview.hints.iter().map(|hint| hint.text.into()).collect();
        blocks.extend([Block::Heading("What would tell you more".into()), Block::List(hints)]);
    }
    blocks
}

fn warnings(summary: &Summary, format: ReportFormat) -> impl Iterator<Item = Block> {
    let mut shown: Vec<&Warning> = Vec::new();
    for warning in &summary.warnings {
        let of_its_kind = || shown.iter().filter(|it| it.code == warning.code).count();
        if format != ReportFormat::Markdown || of_its_kind() < WARNINGS_OF_A_KIND_IN_MARKDOWN {
            shown.push(warning);
        }
    }
    let rest = more_warnings(summary.warnings.len() - shown.len());
    shown.into_iter().map(|warning| Block::Warning(warning.message.clone())).chain(rest)
}

pub(super) fn more_warnings(count: usize) -> Option<Block> {
    more(count, "more warning, in the other formats", "more warnings, in the other formats")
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

fn rooflines(context: Context, page: &TablePage) -> Result<Vec<Block>> {
    let mut blocks = Vec::new();
    for row in page.rows.iter().take(ROOFLINES_SHOWN) {
        let details = Details::of(context, row.subject, &SectionOptions::default())?;
        blocks.extend(details.roofline.map(|plot| Block::Roofline(details.short_name, Box::new(plot))));
    }
    Ok((!blocks.is_empty()).then(|| Block::Heading("Rooflines".into())).into_iter().chain(blocks).collect())
}

/// Sizes and resources are those of each kernel's costliest configuration.
fn spreadsheet(context: Context, kernels: &[KernelTotals]) -> String {
    let header = "name,operator,launchCount,totalDurationNs,sharePct,meanDurationNs,minDurationNs,maxDurationNs,\
        stdDevDurationNs,configurations,grid,block,registersPerThread,sharedMemoryBytes,occupancyPct,occupancyAtMostPct";
    let row = |kernel: &KernelTotals, at: usize| {
        let (timing, shape) = (kernel.timing, kernel.configurations.get(at).map(|it| &it.shape));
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
    if context.profile.is_compiled_only() {
        return builds::spreadsheet(context, header, kernels, row);
    }
    csv(header, kernels.iter().map(|kernel| row(kernel, 0)))
}
