//! JSON in and out, with errors in words that a user of JavaScript or Python can follow.

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::{Error, ErrorCode, Result};

/// Of all JSON that users may store.
pub(crate) const SCHEMA_VERSION: u32 = 1;

/// Reads JSON, such as a caller's argument. An error names the field at fault, or `what` if the whole value is wrong.
pub(crate) fn parse<T: DeserializeOwned>(what: &str, text: &str) -> Result<T> {
    let mut reader = serde_json::Deserializer::from_slice(text.as_bytes());
    let value = serde_path_to_error::deserialize(&mut reader)
        .map_err(|error| explain(what, text, key_of(error.path()), error.inner()))?;
    reader.end().map_err(|error| explain(what, text, None, &error))?;
    Ok(value)
}

fn explain(what: &str, text: &str, key: Option<String>, error: &serde_json::Error) -> Error {
    let message = match reason_in(text, error) {
        Some(reason) => format!("{}: {reason}", key.as_deref().unwrap_or(what)),
        None => format!("{what}: {error}"),
    };
    Error::new(ErrorCode::InvalidInput, message)
}

/// What is wrong with the value at which reading `text` failed. `None` if the text is not JSON at all.
pub(crate) fn reason_in(text: &str, error: &serde_json::Error) -> Option<String> {
    if error.is_data() {
        return Some(cause_of(error));
    }
    // serde_json calls it a syntax error when something else stands in the place of an enum.
    serde_json::from_slice::<IgnoredAny>(text.as_bytes()).ok().map(|_| "expected a name".into())
}

/// What is wrong, without the line and column.
pub(crate) fn cause_of(error: &serde_json::Error) -> String {
    let (text, place) = (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
    in_plain_words(text.strip_suffix(&place).unwrap_or(&text))
}

/// Such as `tables[0].rows`. The root has no key.
pub(crate) fn key_of(path: &serde_path_to_error::Path) -> Option<String> {
    let key = path.to_string();
    // A question mark stands for a key that could not be read.
    Some(key.trim_end_matches(['?', '.']).to_owned()).filter(|key| !key.is_empty())
}

/// Serde's messages name Rust types: "invalid type: null, expected u32" becomes "found nothing, expected a whole
/// number from 0".
pub(crate) fn in_plain_words(message: &str) -> String {
    let Some((found, expected)) = message.rsplit_once(", expected ") else { return message.to_owned() };
    let found = match found.split_once(": ") {
        Some(("invalid type" | "invalid value", "null" | "unit value")) => "found nothing".to_owned(),
        Some(("invalid type" | "invalid value", value)) => format!("found {value}"),
        _ if found.starts_with("invalid length ") && expected.starts_with("struct ") => {
            "found a list".to_owned()
        }
        _ => found.to_owned(),
    };
    format!("{found}, expected {}", describe_type(expected))
}

/// What a value of a Rust type is to a user. Any other text stays as it is.
pub(crate) fn describe_type(name: &str) -> &str {
    match name {
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65,535",
        "u32" | "u64" | "usize" => "a whole number from 0",
        "i32" | "i64" => "a whole number",
        "f32" | "f64" | "floating point" => "a number",
        "a sequence" => "a list",
        "boolean" => "true or false",
        _ if name.starts_with("struct ") => "a mapping",
        _ => name,
    }
}

pub(crate) fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("our results have only text keys") + "\n"
}

#[cfg(test)]
mod tests {
    use crate::section::Section;

    #[test]
    fn an_error_names_the_field_and_no_rust_type() {
        let tables = [
            r#"[{"rows": [{"id": null}]}]"#,
            r#"[{"rows": [{"id": "x", "importance": 3}]}]"#,
            "[[]]",
            "[7]",
            "[}",
        ];
        let message = |tables| {
            Section::from_json(&format!(r#"{{"id": "a", "title": "b", "tables": {tables}}}"#))
                .unwrap_err()
                .message
                + "\n"
        };
        expect_test::expect![[r#"
            tables[0].rows[0].id: found nothing, expected a string
            tables[0].rows[0].importance: expected a name
            tables[0]: found a list, expected a mapping
            tables[0]: found integer `7`, expected a mapping
            section: expected value at line 1 column 38
        "#]]
        .assert_eq(&tables.map(message).concat());
        assert_eq!(
            super::parse::<u32>("count", "-1").unwrap_err().message,
            "count: found integer `-1`, expected a whole number from 0"
        );
    }
}
