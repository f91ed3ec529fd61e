//! A report's content, apart from how any one format writes it. All its texts are plain.

use crate::present::{Finding, GpuTime, Roofline};

pub(super) enum Block {
    Heading(String),
    Paragraph(String),
    /// The one line that a reader should not miss.
    Verdict(String),
    Warning(String),
    Table(Table),
    List(Vec<String>),
    Findings(Vec<Finding>),
    Timeline(Vec<GpuTime>),
    Roofline(String, Box<Roofline>),
}

pub(super) struct Table {
    /// Each title, and whether the column holds text rather than numbers.
    pub columns: Vec<(String, bool)>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(columns: &[(&str, bool)], rows: impl Iterator<Item = Vec<String>>) -> Self {
        Self {
            columns: columns.iter().map(|&(title, is_text)| (title.into(), is_text)).collect(),
            rows: rows.collect(),
        }
    }
}

/// Its title, with what is at stake and where.
pub(super) fn finding_heading(finding: &Finding) -> String {
    let stake = finding.stake.as_ref().map(|stake| format!(" ({stake} at stake)"));
    let place = finding.place.as_ref().map(|place| format!(": {place}"));
    format!("{}{}{}", finding.title, stake.unwrap_or_default(), place.unwrap_or_default())
}

pub(super) fn finding_lines(finding: &Finding) -> impl Iterator<Item = String> {
    let estimate = finding.estimate.as_ref().map(|estimate| estimate.text.clone());
    let code = finding.code.map(|code| format!("In code: {code}"));
    let line = finding.line.as_ref().map(|line| format!("{} has {}.", line.place, line.text));
    [finding.evidence.clone()]
        .into_iter()
        .chain(line)
        .chain([format!("Next step: {}", finding.next_step)])
        .chain(code)
        .chain(estimate)
}

pub(super) fn timeline_line(gpu: &GpuTime) -> String {
    let parts: Vec<_> =
        gpu.parts.iter().map(|part| format!("{} {}", part.label.to_lowercase(), part.text)).collect();
    format!("{}{}: {}", gpu.label, if gpu.is_lagging { " (lags)" } else { "" }, parts.join(", "))
}
