//! The report on single launches: one in full, or the source lines or some metrics of several.

use indexmap::IndexMap;
use serde::Serialize;

use super::details::detail_blocks;
use super::document::Block;
use super::format::versioned_json;
use super::run::{run_spreadsheet, table_blocks, whole_table};
use super::{ReportFormat, ReportOptions};
use crate::analysis::groups::Subject;
use crate::analysis::source::Credit;
use crate::analysis::within;
use crate::present::kernels::kernels;
use crate::present::readings::is_meaningful;
use crate::present::source::{Annotated, HOW_TO_RECORD};
use crate::present::text_table::{TableCell, TableColumn, TextTable};
use crate::present::{Context, Details, KernelSource, SectionOptions};
use crate::profile::Warning;
use crate::section::{MetricValue, unit_of_id};
use crate::text::trimmed;
use crate::{Error, ErrorCode, Result};

const LINES_SHOWN: usize = 25;

#[derive(Serialize)]
struct LaunchReport {
    launch: usize,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<Details>,
    #[serde(skip_serializing_if = "Option::is_none")]
    metrics: Option<IndexMap<String, MetricValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<KernelSource>,
}

#[derive(Serialize)]
struct LaunchReports {
    warnings: Vec<Warning>,
    launches: Vec<LaunchReport>,
}

pub(super) fn launches_report(context: Context, options: &ReportOptions) -> Result<String> {
    let (profile, format) = (context.profile, options.format.unwrap_or_default());
    if options.table.is_some() {
        let message =
            "A table is about the whole run, so it cannot go with a launch, source lines or metrics.";
        return Err(Error::new(ErrorCode::InvalidInput, message));
    }
    let has_source = options.source == Some(true);
    let launches = chosen_launches(context, options)?;
    let annotated =
        |launch| Annotated::of(profile, launch, Credit::Own, context.terms).filter(|_| has_source);
    if has_source && !launches.iter().any(|launch| profile.inspections.code.contains_key(launch)) {
        return Err(Error::new(ErrorCode::InvalidInput, HOW_TO_RECORD));
    }
    let is_in_full = !has_source && options.metrics.is_none();
    let patterns = options.metrics.as_deref().unwrap_or_default();
    let report = |&launch: &usize| {
        Ok(LaunchReport {
            launch,
            name: profile.short_name(profile.launches.configurations[launch].index()),
            details: is_in_full
                .then(|| Details::of(context, Subject::Launch(launch), &SectionOptions::default()))
                .transpose()?,
            metrics: options
                .metrics
                .as_ref()
                .map(|_| metrics(context, launch, |id| patterns.iter().any(|it| fits(id, it)))),
            source: annotated(launch).filter(|_| format == ReportFormat::Json).map(|it| it.data()),
        })
    };
    let reports: Vec<_> = launches.iter().map(report).collect::<Result<_>>()?;
    if reports.iter().all(|report| report.metrics.as_ref().is_some_and(IndexMap::is_empty)) && !has_source {
        let accepted =
            "a part of the id of a recorded metric, such as dram__bytes or stalled*barrier; * lists them all";
        return Err(Error::invalid("metric", patterns.join(", "), accepted));
    }
    let warnings = profile.warnings.clone().into_vec();
    Ok(match format {
        ReportFormat::Json => versioned_json(&LaunchReports { warnings, launches: reports }),
        ReportFormat::Csv => match launches.iter().find_map(|&launch| annotated(launch)) {
            Some(source) => run_spreadsheet(&source.table()),
            None if is_in_full => {
                run_spreadsheet(&metric_table(&[(&reports[0], &metrics(context, launches[0], |_| true))]))
            }
            None => run_spreadsheet(&metric_table(&with_metrics(&reports))),
        },
        format => {
            let mut blocks: Vec<_> = warnings.into_iter().map(|it| Block::Warning(it.message)).collect();
            if options.metrics.is_some() {
                blocks.extend(whole_table(metric_table(&with_metrics(&reports))));
            }
            for LaunchReport { launch, name, details, .. } in reports {
                let heading = || Block::Heading(format!("Launch #{launch}: {name}"));
                blocks.extend(
                    details
                        .into_iter()
                        .flat_map(|details| [heading()].into_iter().chain(detail_blocks(details))),
                );
                blocks.extend(annotated(launch).into_iter().flat_map(|it| {
                    [heading()].into_iter().chain(table_blocks(it.table(), false, LINES_SHOWN))
                }));
            }
            format.write("GPU profile", &blocks).trim_start().to_owned()
        }
    })
}

/// The one that is named, or else the one that the details show for each kernel.
fn chosen_launches(context: Context, options: &ReportOptions) -> Result<Vec<usize>> {
    let profile = context.profile;
    if let Some(launch) = options.launch {
        return Ok(vec![within("launch", launch, profile.launches.len())?]);
    }
    let typical =
        |id: usize| profile.distribution(*profile.groups.all[id].configurations.first()?).median_launch;
    Ok(kernels(context, &options.kernels.clone().unwrap_or_default())
        .iter()
        .filter_map(|kernel| typical(kernel.id))
        .collect())
}

/// Whether the parts of one of the pattern's alternatives occur in the id, in order: `dram*read,l2` has two alternatives.
fn fits(id: &str, pattern: &str) -> bool {
    let (id, pattern) = (id.to_lowercase(), pattern.to_lowercase().replace(".*", "*"));
    let occurs = |alternative: &str| {
        alternative.trim().split('*').try_fold(id.as_str(), |rest, part| Some(rest.split_once(part)?.1))
    };
    pattern.split(',').any(|alternative| !alternative.trim().is_empty() && occurs(alternative).is_some())
}

fn metrics(
    context: Context,
    launch: usize,
    is_wanted: impl Fn(&str) -> bool,
) -> IndexMap<String, MetricValue> {
    let wanted = context.profile.metrics.of(launch).filter(|(id, _)| is_meaningful(id) && is_wanted(id));
    let mut metrics: IndexMap<_, _> = wanted.map(|(id, value)| (id.to_owned(), value)).collect();
    metrics.sort_keys();
    metrics
}

type Measured<'a> = (&'a LaunchReport, &'a IndexMap<String, MetricValue>);

fn with_metrics(reports: &[LaunchReport]) -> Vec<Measured<'_>> {
    reports.iter().filter_map(|report| Some((report, report.metrics.as_ref()?))).collect()
}

fn metric_table(launches: &[Measured]) -> TextTable {
    let text = |text: &str| TableCell { text: text.to_owned(), value: None };
    let row = |report: &LaunchReport, id: &str, value: &MetricValue| {
        let launch = TableCell { text: report.launch.to_string(), value: Some(report.launch as f64) };
        let value = match value {
            MetricValue::Number(number) => TableCell { text: trimmed(*number, 3), value: Some(*number) },
            MetricValue::Text(words) => text(words),
        };
        vec![launch, text(id), value, text(unit_of_id(id)), text(&report.name)]
    };
    let columns = [
        ("launch", "Launch", false),
        ("metric", "Metric", true),
        ("value", "Value", false),
        ("unit", "Unit", true),
        ("kernel", "Kernel", true),
    ];
    TextTable {
        title: "Metrics",
        columns: columns.map(|(key, label, is_text)| TableColumn { key, label, is_text }).into(),
        rows: launches
            .iter()
            .flat_map(|&(report, metrics)| metrics.iter().map(move |(id, value)| row(report, id, value)))
            .collect(),
        bars: Vec::new(),
        notes: Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_pattern_is_parts_of_an_id_in_order() {
        let fits = |pattern| super::fits("dram__bytes_read.sum", pattern);
        assert_eq!(["DRAM", "*bytes*", "dram.*read", "l2, read.sum", "*"].map(fits), [true; 5]);
        assert_eq!(["read*dram", "write", "l2,"].map(fits), [false; 3]);
    }
}
