use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::device::Terminology;

/// A group of metrics. The shape is that of Perfetto's compute plugin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "SectionData", optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Section {
    /// Unique within a registry, such as `example.Traffic`.
    pub id: String,
    /// The heading. It may hold placeholders such as `{warp.title}`.
    pub title: String,
    /// Sections are shown in ascending order, and those without one come last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<f64>,
    /// Whether it starts closed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collapsed_by_default: Option<bool>,
    /// Instructions for a host that has a language model explain the section. warplens only stores them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub analysis_prompt: Option<String>,
    /// Ids of a launch's arguments.
    #[serde(default)]
    pub launch_metrics: Vec<String>,
    /// Ids of hardware counters.
    #[serde(default)]
    pub counter_metrics: Vec<String>,
    /// Its tables, in the order that they are shown.
    #[serde(default)]
    pub tables: Vec<Table>,
}

/// One table of a section. It is shown when all its required rows have data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "TableData"))]
#[non_exhaustive]
pub struct Table {
    /// The text above the rows.
    #[serde(default)]
    pub description: Text,
    /// The rows, in the order that they are shown.
    pub rows: Vec<Row>,
}

/// One metric of a table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "RowData", optional_fields))]
#[non_exhaustive]
pub struct Row {
    /// The metric that the row shows.
    pub id: String,
    /// What the row is called. Without a label, the id is shown.
    #[serde(default)]
    pub label: Text,
    /// The unit of the metric's values, such as `byte` or `nsecond`.
    #[serde(default)]
    pub unit: Text,
    /// Whether the table needs this row. By default it does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub importance: Option<Importance>,
    /// For a counter that is sampled over time: how its samples become one value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aggregation: Option<Aggregation>,
}

/// Whether a table needs a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Importance {
    /// The table is hidden if the profile lacks this metric.
    Required,
    /// The row shows "n/a" if the profile lacks this metric.
    Optional,
}

/// How several samples of a counter within one kernel become one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Aggregation {
    /// Add them up, as for a count of bytes.
    Sum,
    /// Average them over time, as for a percentage.
    Avg,
}

/// Wording that follows the terminology.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "TextData"))]
#[serde(untagged, expecting = "expected text, or a function of the terminology that returns text")]
pub enum Text {
    /// With placeholders such as `{warp.pluralTitle}`.
    Template(String),
    /// By terminology id; the first stands in for any that is missing.
    PerTerminology(IndexMap<String, String>),
}

impl Default for Text {
    fn default() -> Self {
        Self::Template(String::new())
    }
}

impl Text {
    pub(super) fn render(&self, terminology_id: &str, terms: &Terminology) -> String {
        match self {
            Self::Template(template) => terms.render(template),
            Self::PerTerminology(texts) => {
                texts.get(terminology_id).or(texts.values().next()).cloned().unwrap_or_default()
            }
        }
    }
}

impl Section {
    /// Reads a section from JSON. An error names the field at fault.
    pub fn from_json(json: &str) -> crate::Result<Self> {
        crate::json::parse("section", json)
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &Row> {
        self.tables.iter().flat_map(|table| &table.rows)
    }
}

impl Table {
    /// True when every required row is available.
    pub fn is_visible(&self, is_available: impl Fn(&str) -> bool) -> bool {
        self.rows.iter().all(|row| row.importance != Some(Importance::Required) || is_available(&row.id))
    }
}
