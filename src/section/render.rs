//! Declarations and one launch's values in, tables ready to draw out.

use foldhash::HashSet;

use indexmap::IndexMap;
use serde::Serialize;

use super::units::{Scale, number_text, unit_of_id};
use super::value::MetricValue;
use super::{Difference, Section, SectionRegistry, Table};
use crate::device::Terminology;

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ValueOrigin {
    /// The profiler wrote it.
    Recorded,
    /// We computed it from recorded values.
    Computed,
    /// The profile lacks it, and we took the usual value.
    Assumed,
    /// Computed with unknown inputs: the true value may be lower.
    UpperBound,
}

/// One value that a row can show, in base units.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub value: MetricValue,
    pub origin: ValueOrigin,
    /// Whether the last section lists it if no other does.
    pub is_metric: bool,
    /// Our own figure, where it differs from this recorded one.
    pub computed: Option<f64>,
    pub note: Option<String>,
}

impl Reading {
    pub fn new(value: MetricValue, origin: ValueOrigin) -> Self {
        Self { value, origin, is_metric: false, computed: None, note: None }
    }
}

pub(crate) type Readings = IndexMap<String, Reading>;

/// A section with one launch's values, ready to draw.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SectionView {
    /// The id of its declaration.
    pub id: String,
    /// The heading, in the chosen terminology.
    pub title: String,
    /// Whether it starts closed.
    pub collapsed_by_default: bool,
    /// The tables whose required rows have data.
    pub tables: Vec<TableView>,
}

/// One table of a section, ready to draw.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TableView {
    /// The text above the rows. It may be empty.
    pub description: String,
    /// The rows, in the order of their declaration.
    pub rows: Vec<RowView>,
}

/// One metric of one launch, ready to draw.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RowView {
    /// The metric's id.
    pub id: String,
    /// What the row is called, in the chosen terminology.
    pub label: String,
    /// In `unit`; `null` where the profile lacks it.
    pub value: Option<MetricValue>,
    /// The unit of `value`, after any scaling.
    pub unit: String,
    /// The value without its unit, or `n/a`.
    pub text: String,
    /// Where the value comes from; `null` if there is none.
    pub origin: Option<ValueOrigin>,
    /// Our own figure, in `unit`, where it differs from the recorded one.
    pub computed_text: Option<String>,
    /// A remark on the value, such as why our figure differs.
    pub note: Option<String>,
    /// The difference from the baseline launch, if one was chosen.
    pub baseline: Option<Difference>,
}

pub(crate) struct Renderer<'a> {
    pub terminology_id: &'a str,
    pub terms: &'a Terminology,
    pub humanize: bool,
    pub readings: &'a Readings,
    pub baseline: Option<&'a Readings>,
}

impl Renderer<'_> {
    pub fn sections(&self, registry: &SectionRegistry) -> Vec<SectionView> {
        let mut sections: Vec<_> =
            registry.sections().into_iter().filter_map(|section| self.section(section)).collect();
        sections.extend(self.unclaimed(&sections));
        sections
    }

    fn section(&self, section: &Section) -> Option<SectionView> {
        let visible =
            section.tables.iter().filter(|table| table.is_visible(|id| self.readings.contains_key(id)));
        let tables: Vec<_> = visible.map(|table| self.table(table)).collect();
        (!tables.is_empty()).then(|| SectionView {
            id: section.id.clone(),
            title: self.terms.render(&section.title),
            collapsed_by_default: section.collapsed_by_default == Some(true),
            tables,
        })
    }

    fn table(&self, table: &Table) -> TableView {
        let word = |text: &super::Text| text.render(self.terminology_id, self.terms);
        let rows = table.rows.iter().map(|row| self.row(&row.id, word(&row.label), &word(&row.unit)));
        TableView { description: word(&table.description), rows: rows.collect() }
    }

    /// A hidden table claims nothing, or its metrics would appear nowhere.
    fn unclaimed(&self, shown: &[SectionView]) -> Option<SectionView> {
        let rows = shown.iter().flat_map(|section| &section.tables).flat_map(|table| &table.rows);
        let claimed: HashSet<&str> = rows.map(|row| row.id.as_str()).collect();
        let left =
            self.readings.iter().filter(|(id, reading)| reading.is_metric && !claimed.contains(id.as_str()));
        let mut rows: Vec<_> = left.map(|(id, _)| self.row(id, String::new(), unit_of_id(id))).collect();
        rows.sort_by(|a, b| a.id.cmp(&b.id));
        (!rows.is_empty()).then(|| SectionView {
            id: "warplens.OtherMetrics".into(),
            title: "Other Metrics".into(),
            collapsed_by_default: !shown.is_empty(),
            tables: vec![TableView {
                description: "Recorded metrics that no other section shows.".into(),
                rows,
            }],
        })
    }

    fn row(&self, id: &str, label: String, unit: &str) -> RowView {
        let reading = self.readings.get(id);
        let base = self.baseline.and_then(|baseline| baseline.get(id));
        let scale = match reading.or(base).and_then(|reading| reading.value.number()) {
            Some(number) if self.humanize => Scale::for_reading(number, unit),
            _ => Scale::unchanged(unit),
        };
        let scaled = |reading: &Reading| match &reading.value {
            MetricValue::Number(number) => MetricValue::Number(number / scale.size),
            text => text.clone(),
        };
        let is_exact =
            |reading: Option<&Reading>| reading.is_none_or(|r| r.origin != ValueOrigin::UpperBound);
        let value = reading.map(scaled);
        let text = match &value {
            Some(MetricValue::Number(number)) if is_exact(reading) => number_text(*number),
            Some(MetricValue::Number(number)) => format!("≤ {}", number_text(*number)),
            Some(MetricValue::Text(text)) => text.clone(),
            None => "n/a".into(),
        };
        let is_compared = self.baseline.is_some() && (reading.is_some() || base.is_some());
        RowView {
            id: id.to_owned(),
            label: if label.is_empty() { id.to_owned() } else { label },
            baseline: is_compared.then(|| {
                let origins = [reading, base].map(|reading| reading.map(|reading| reading.origin));
                Difference::between(value.as_ref(), base.map(scaled), origins)
            }),
            value,
            text,
            origin: reading.map(|reading| reading.origin),
            computed_text: reading
                .and_then(|reading| reading.computed)
                .map(|ours| number_text(ours / scale.size)),
            note: reading.and_then(|reading| reading.note.clone()),
            unit: scale.unit,
        }
    }
}
