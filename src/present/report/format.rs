use serde::{Deserialize, Serialize};

use super::document::Block;
use super::{html, markdown, plain_text, terminal};
use crate::json::SCHEMA_VERSION;

/// The form of a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ReportFormat {
    /// For a terminal.
    #[default]
    Text,
    /// For programs, and to keep as a baseline.
    Json,
    /// For a pull request.
    Markdown,
    /// For a spreadsheet.
    Csv,
    /// One file with no script and nothing to fetch.
    Html,
}

impl ReportFormat {
    /// For the formats that people read; the others get text.
    pub(super) fn write(self, title: &str, blocks: &[Block]) -> String {
        match self {
            Self::Markdown => markdown::markdown(title, blocks),
            Self::Html => html::html(title, blocks),
            Self::Text | Self::Json | Self::Csv => terminal::text(blocks),
        }
    }
}

/// JSON to keep. What lies deeper than `levels` is written on one line, which keeps long lists small and easy to diff.
pub(in crate::present) fn stored_json(value: &impl Serialize, levels: usize) -> String {
    let indent = 2 * levels;
    let mut text = String::new();
    for line in crate::json::pretty(value).lines() {
        let content = line.trim_start();
        let depth = line.len() - content.len();
        if depth > indent || (depth == indent && content.starts_with([']', '}'])) {
            text.pop();
            text += content;
        } else {
            text += line;
        }
        text.push('\n');
    }
    // JSON escapes only the first 32 control characters, and a terminal acts on more.
    let safe = |c: char| {
        if c != '\n' && plain_text::is_active(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() }
    };
    if text.contains(|c| c != '\n' && plain_text::is_active(c)) {
        text.chars().map(safe).collect()
    } else {
        text
    }
}

/// An object with `schemaVersion` as its first member.
pub(super) fn versioned_json(value: &impl Serialize) -> String {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Versioned<T> {
        schema_version: u32,
        #[serde(flatten)]
        value: T,
    }
    stored_json(&Versioned { schema_version: SCHEMA_VERSION, value }, 2)
}
