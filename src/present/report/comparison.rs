//! The reports on two runs and on two kernels.

use serde::Deserialize;

use super::ReportFormat;
use super::csv::{Cell, csv};
use super::document::{Block, Table};
use super::format::versioned_json;
use super::profile::{more, more_warnings};
use super::run::table_blocks;
use crate::present::comparison::unit;
use crate::present::foreign::trueno_report;
use crate::present::{
    Better, Comparison, KernelChange, KernelComparison, MetricComparison, ResourceChange, RunSide, Winner,
};
use crate::text::{capitalised, counted};

/// Each of a thousand ranks may have a warning of its own, and a comment on GitHub holds 65,536 characters.
const WARNINGS_IN_MARKDOWN: usize = 20;

/// How to write a comparison.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ComparisonFormat {
    /// Default: `text`.
    pub format: Option<ReportFormat>,
    /// How many changed kernels text, Markdown and HTML list. Default: all.
    pub limit: Option<usize>,
}

/// Two trueno-explain reports give that tool's own text and JSON.
pub fn comparison_report(comparison: &Comparison, options: &ComparisonFormat) -> String {
    if let Some(pair) = comparison.only_pair.as_ref().filter(|pair| pair.is_static) {
        return kernel_comparison_report(pair, options);
    }
    match options.format.unwrap_or_default() {
        ReportFormat::Json => versioned_json(comparison),
        ReportFormat::Csv => run_spreadsheet(comparison),
        format => {
            format.write("GPU kernel time: what changed", &run_blocks(comparison, options.limit, format))
        }
    }
}

/// Two kernels as text, JSON, Markdown, CSV or HTML.
pub fn kernel_comparison_report(pair: &KernelComparison, options: &ComparisonFormat) -> String {
    match options.format.unwrap_or_default() {
        ReportFormat::Text if pair.is_static => trueno_report::text(pair),
        ReportFormat::Json if pair.is_static => trueno_report::json(pair),
        ReportFormat::Json => versioned_json(pair),
        ReportFormat::Csv => pair_spreadsheet(pair),
        format => {
            let sides = [("Base", &pair.base), ("New", &pair.new)].map(|(role, side)| {
                let launch = side.launch.map(|index| format!(" (launch {index})"));
                let file = side.profile_name.as_ref().map(|name| format!("{name} · ")).unwrap_or_default();
                format!("{role}: {file}{}{}", side.short_name, launch.unwrap_or_default())
            });
            let mut blocks = vec![Block::Verdict(pair.recommendation.clone()), Block::List(sides.into())];
            blocks.extend(warning_blocks(&pair.warnings, format).chain(pair_blocks(pair)));
            format.write("Two GPU kernels", &blocks)
        }
    }
}

fn run_blocks(comparison: &Comparison, limit: Option<usize>, format: ReportFormat) -> Vec<Block> {
    let Comparison { base, new, changes, unchanged, gate, .. } = comparison;
    let mut blocks = vec![Block::Verdict(comparison.sentence.clone())];
    blocks.extend(gate.iter().map(|gate| Block::Verdict(gate.message.clone())));
    let line = |(role, RunSide { name, headline }): (_, &RunSide)| match name {
        Some(name) => format!("{role}: {name} · {headline}"),
        None => format!("{role}: {headline}"),
    };
    blocks.push(Block::List([("Base", base), ("New", new)].map(line).into()));
    blocks.extend(comparison.total.delta_ns.map(|_| Block::Paragraph(comparison.basis_text.clone())));
    blocks.extend(warning_blocks(&comparison.warnings, format));
    let tables = comparison.tables.iter().cloned();
    if comparison.resources.is_some() {
        blocks.extend(tables.flat_map(|table| table_blocks(table, false, limit.unwrap_or(usize::MAX))));
        blocks.push(Block::Paragraph(comparison.basis_text.clone()));
        blocks.extend(comparison.only_pair.iter().flat_map(pair_blocks));
        return blocks;
    }
    blocks.extend(tables.flat_map(|table| table_blocks(table, format == ReportFormat::Text, usize::MAX)));
    blocks.extend(comparison.memory_text.clone().map(Block::Paragraph));
    let shown = &changes[..limit.unwrap_or(usize::MAX).min(changes.len())];
    if !shown.is_empty() {
        blocks.extend([
            Block::Heading("Kernels that changed".into()),
            Block::Table(change_table(shown, format)),
        ]);
    }
    blocks.extend(more(changes.len() - shown.len(), "more change", "more changes"));
    if !unchanged.is_empty() {
        let count = counted(unchanged.len() as u64, "kernel shows", "kernels show");
        let rule = comparison
            .total
            .delta_ns
            .map_or(" in what both profiles record.".into(), |_| format!(". {}", comparison.noise_rule));
        blocks.push(Block::Paragraph(format!("{count} no change{rule}")));
    }
    if let Some(gate) = gate.as_ref().filter(|gate| !gate.failed_kernels.is_empty()) {
        let names: Vec<_> = gate.failed_kernels.iter().take(shown.len()).cloned().collect();
        let rest = more(gate.failed_kernels.len() - names.len(), "more", "more");
        blocks.extend(
            [Block::Heading("Kernels past the threshold".into()), Block::List(names)].into_iter().chain(rest),
        );
    }
    if let Some(pair) = &comparison.only_pair {
        blocks.extend(
            pair_blocks(pair).chain([
                Block::Heading("Recommendation".into()),
                Block::Paragraph(pair.recommendation.clone()),
            ]),
        );
    }
    blocks
}

fn warning_blocks(warnings: &[String], format: ReportFormat) -> impl Iterator<Item = Block> {
    let most = if format == ReportFormat::Markdown { WARNINGS_IN_MARKDOWN } else { usize::MAX };
    let rest = more_warnings(warnings.len().saturating_sub(most));
    warnings.iter().take(most).cloned().map(Block::Warning).chain(rest)
}

fn change_table(changes: &[KernelChange], format: ReportFormat) -> Table {
    let columns = [
        ("Status", true),
        ("Change", false),
        ("Base", false),
        ("New", false),
        ("Kernel", true),
        ("Why", true),
    ];
    let row = |KernelChange { time, label, explanation, .. }: &KernelChange| {
        [time.status_text, &time.delta_text, &time.base_text, &time.new_text, label, explanation]
            .map(str::to_owned)
            .into()
    };
    let mut table = Table::new(&columns, changes.iter().map(row));
    // Two columns of long text do not fit a terminal, so there the reason goes under the name.
    if format == ReportFormat::Text {
        table.columns.pop();
        let split = |mut row: Vec<String>| {
            let reason = row.pop().filter(|reason| !reason.is_empty());
            [row]
                .into_iter()
                .chain(reason.map(|reason| [vec![String::new(); 4], vec![format!("  {reason}")]].concat()))
        };
        table.rows = table.rows.into_iter().flat_map(split).collect();
    }
    table
}

fn winner_text(metric: &MetricComparison) -> &'static str {
    match metric.winner {
        Some(Winner::Base) => "base",
        Some(Winner::New) => "new",
        Some(Winner::Tie) => "tie",
        None => "",
    }
}

fn pair_blocks(pair: &KernelComparison) -> impl Iterator<Item = Block> {
    const LINES_SHOWN: usize = 10;
    let columns = [("Metric", true), ("Base", false), ("New", false), ("Winner", true), ("Note", true)];
    let row = |it: &MetricComparison| {
        [&it.label, &it.base_text, &it.new_text, winner_text(it), &it.note].map(str::to_owned).into()
    };
    let list = |title: &str, texts: &[String]| {
        (!texts.is_empty()).then(|| {
            [Block::Heading(title.into()), Block::List(texts.iter().map(|it| capitalised(it)).collect())]
        })
    };
    let lists = [
        list("What differs, the likeliest cause first", &pair.causes),
        list("What else differs", &pair.other_changes),
    ];
    [
        Block::Heading("Metric by metric".into()),
        Block::Table(Table::new(&columns, pair.metrics.iter().map(row))),
    ]
    .into_iter()
    .chain(lists.into_iter().flatten().flatten())
    .chain(
        pair.lines.clone().into_iter().flat_map(|lines| super::run::table_blocks(lines, false, LINES_SHOWN)),
    )
}

fn run_spreadsheet(comparison: &Comparison) -> String {
    let header = "name,status,baseLaunchCount,newLaunchCount,baseDurationNs,newDurationNs,deltaNs,deltaPct,\
        deltaByDurationNs,deltaByCountNs,noiseNs,likelyCause";
    let names = comparison.base.name.as_ref().zip(comparison.new.name.as_ref());
    let header = names.map_or(header.into(), |_| format!("{header},baseFile,newFile"));
    let mut resources: foldhash::HashMap<&str, Vec<String>> = Default::default();
    for ResourceChange { label, target, status_text, explanation, .. } in
        comparison.resources.iter().flatten()
    {
        let text = if explanation.is_empty() { status_text } else { explanation };
        resources.entry(label).or_default().push(format!("{target}: {text}"));
    }
    let header = if comparison.resources.is_some() { header + ",resources" } else { header };
    let row = |KernelChange { name, label, time, causes, .. }: &KernelChange| {
        let times = [time.base_duration_ns, time.new_duration_ns, time.delta_ns, time.delta_pct];
        let parts = [time.delta_by_duration_ns, time.delta_by_count_ns, time.noise_ns];
        let mut cells = vec![Cell::Text(name.clone()), Cell::Text(time.status_text.into())];
        cells.extend([time.base_launch_count, time.new_launch_count].map(|count| Cell::count(Some(count))));
        cells.extend(times.into_iter().chain(parts).map(Cell::Number));
        cells.push(Cell::Text(causes.first().cloned().unwrap_or_default()));
        cells.extend(names.into_iter().flat_map(<[_; 2]>::from).cloned().map(Cell::Text));
        let changed = resources.get(label.as_str()).map(|lines| lines.join(" | ")).unwrap_or_default();
        cells.extend(comparison.resources.as_ref().map(|_| Cell::Text(changed)));
        cells
    };
    csv(&header, comparison.changes.iter().chain(&comparison.unchanged).map(row))
}

fn pair_spreadsheet(pair: &KernelComparison) -> String {
    let row = |metric: &MetricComparison| {
        let better = if metric.better == Better::Lower { "lower" } else { "higher" };
        let mut cells =
            vec![Cell::Text(metric.label.clone()), Cell::Number(metric.base), Cell::Number(metric.new)];
        cells.extend(
            [unit(metric.id), better, winner_text(metric), &metric.note].map(|text| Cell::Text(text.into())),
        );
        cells
    };
    csv("metric,base,new,unit,better,winner,note", pair.metrics.iter().map(row))
}
