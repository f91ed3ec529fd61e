use serde::{Deserialize, Serialize};

use super::SCHEMA_VERSION;
use super::terminal::{aligned, plain};
use crate::Result;
use crate::analysis::{
    Analysis, Column, ColumnHeader, KernelQuery, KernelTotals, Summary, TableQuery, TableRow,
};
use crate::text::counted;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ReportFormat {
    #[default]
    Text,
    Json,
}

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

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    pub schema_version: u32,
    pub summary: Summary,
    pub kernels: Vec<KernelTotals>,
}

pub fn report(analysis: &mut Analysis, options: &ReportOptions) -> Result<String> {
    let query = options.kernels.clone().unwrap_or_default();
    match options.format.unwrap_or_default() {
        ReportFormat::Text => text(analysis, query, options.terminology.clone()),
        ReportFormat::Json => Ok(crate::json::pretty(&Report {
            schema_version: SCHEMA_VERSION,
            summary: analysis.summary(),
            kernels: analysis.kernels(&query),
        })),
    }
}

fn text(analysis: &mut Analysis, query: KernelQuery, terminology: Option<String>) -> Result<String> {
    let summary = analysis.summary();
    let page = analysis.table(&TableQuery { rows: Some(query), terminology, ..TableQuery::default() })?;
    let mut text = plain(&summary.headline) + "\n";
    text.extend(summary.warnings.iter().map(|warning| format!("Warning: {}\n", plain(&warning.message))));
    if page.rows.is_empty() {
        return Ok(text + if summary.kernel_count > 0 { "No kernel matches.\n" } else { "" });
    }

    // The name goes last, where its length pushes nothing else off the screen.
    let is_filled = |column: &&ColumnHeader| page.rows.iter().any(|row| row.cells.contains_key(&column.id));
    let mut columns: Vec<_> =
        page.columns.iter().filter(|column| column.id != Column::Operator).filter(is_filled).collect();
    columns.rotate_left(1);
    let cells = |row: &TableRow| {
        columns
            .iter()
            .map(|column| row.cells.get(&column.id).map_or("–", String::as_str).to_owned())
            .collect()
    };
    let header = columns.iter().map(|column| column.label.clone()).collect();
    let rows: Vec<Vec<String>> = [header].into_iter().chain(page.rows.iter().map(cells)).collect();
    text += &format!("\n{}", aligned(&rows, |column| columns[column].is_text));

    let left = page.row_count.saturating_sub(page.offset + page.rows.len());
    if left > 0 {
        text += &format!("… and {}\n", counted(left as u64, "more kernel", "more kernels"));
    }
    Ok(text)
}
