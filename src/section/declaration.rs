use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::device::Terminology;

/// A group of metrics. The shape is that of Perfetto's compute plugin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "SectionData", optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Section {
    pub id: String,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collapsed_by_default: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub analysis_prompt: Option<String>,
    /// Ids of a launch's arguments.
    #[serde(default)]
    pub launch_metrics: Vec<String>,
    /// Ids of hardware counters.
    #[serde(default)]
    pub counter_metrics: Vec<String>,
    #[serde(default)]
    pub tables: Vec<Table>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "TableData"))]
#[non_exhaustive]
pub struct Table {
    #[serde(default)]
    pub description: Text,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "RowData", optional_fields))]
#[non_exhaustive]
pub struct Row {
    /// The metric that the row shows.
    pub id: String,
    #[serde(default)]
    pub label: Text,
    #[serde(default)]
    pub unit: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub importance: Option<Importance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aggregation: Option<Aggregation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Importance {
    Required,
    Optional,
}

/// How several samples of a counter within one kernel become one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Aggregation {
    Sum,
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
