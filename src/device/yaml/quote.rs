//! Spells single values for the writers, which lay out their own lines to match the vendors' bytes.

use serde_json::Value;

/// Words that YAML 1.1 or 1.2 takes for something other than text.
const RESERVED_WORDS: [&str; 12] =
    ["null", "true", "false", "yes", "no", "on", "off", "y", "n", "nan", "inf", "infinity"];
/// YAML wants a question mark before a longer key.
const IMPLICIT_KEY_CHARS: usize = 1024;

/// A string in block style, quoted only if it could be misread.
pub(crate) fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-+.:".contains(c))
        && !text.ends_with(':')
        && !RESERVED_WORDS.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_plain { text.to_owned() } else { flow(&text.into()) }
}

/// What stands before the colon of an entry, on a line that starts with `indent` spaces.
pub(crate) fn key(text: &str, indent: usize) -> String {
    let key = scalar(text);
    if key.len() < IMPLICIT_KEY_CHARS { key } else { format!("? {key}\n{:indent$}", "") }
}

/// Any value on one line. This is JSON, except that YAML wants more characters escaped and long keys marked.
pub(crate) fn flow(value: &Value) -> String {
    let entry = |(key, value): (&String, &Value)| match (flow(&key.as_str().into()), flow(value)) {
        (key, value) if key.len() < IMPLICIT_KEY_CHARS => format!("{key}:{value}"),
        (key, value) => format!("? {key}: {value}"),
    };
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(",")),
        Value::Object(entries) => format!("{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(",")),
        single => escaped(&single.to_string()),
    }
}

fn escaped(json: &str) -> String {
    let mut text = String::new();
    for c in json.chars() {
        match c {
            ' '..='~' => text.push(c),
            _ => text += &format!("\\U{:08x}", u32::from(c)),
        }
    }
    text
}
