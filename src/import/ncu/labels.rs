//! The metric behind each label of a details page, old and new.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashMap;
use serde::Deserialize;

#[derive(Deserialize)]
struct Section {
    /// The empty title stands for the columns of the GUI's summary page.
    titles: Vec<String>,
    /// By metric id.
    labels: HashMap<String, Vec<String>>,
}

static IDS: LazyLock<HashMap<(String, String), String>> = LazyLock::new(|| {
    let sections: Vec<Section> =
        crate::json::parse("labels", include_str!("labels.json")).expect("the labels are valid");
    let mut ids = HashMap::default();
    for Section { titles, labels } in &sections {
        for title in titles {
            for (id, labels) in labels {
                ids.extend(labels.iter().map(|label| (key(title, label), id.clone())));
            }
        }
    }
    ids
});

fn key(section: &str, label: &str) -> (String, String) {
    (section.to_lowercase(), label.to_lowercase())
}

/// With `--metrics` and on raw pages, the label is itself the id.
pub(super) fn known_id<'a>(section: &str, label: &'a str) -> Option<&'a str> {
    // `--print-metric-name label-name` puts it in parentheses.
    let name =
        label.strip_suffix(')').and_then(|label| label.rsplit_once(" (")).map_or(label, |(_, name)| name);
    let is_lowercase = name.starts_with(|c: char| c.is_ascii_lowercase());
    if !name.contains(' ') && (name.contains("__") || (is_lowercase && name.contains('_'))) {
        return Some(name);
    }
    IDS.get(&key(section, label)).map(String::as_str)
}

/// A label that we do not know is kept under its section's title.
pub(super) fn id<'a>(section: &str, label: &'a str, unit: &str) -> Cow<'a, str> {
    let percent = if unit == "%" && !label.ends_with("[%]") { " [%]" } else { "" };
    known_id(section, label).map_or_else(|| format!("{section}: {label}{percent}").into(), Cow::Borrowed)
}
