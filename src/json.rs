//! JSON in and out, with errors in words that a user of JavaScript or Python can follow.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, ErrorCode, Result};

/// Of all JSON that users may store.
pub(crate) const SCHEMA_VERSION: u32 = 1;

/// Reads JSON, such as a caller's argument. An error names the field at fault, or `what` if the whole value is wrong.
pub(crate) fn parse<T: DeserializeOwned>(what: &str, text: &str) -> Result<T> {
    let mut reader = serde_json::Deserializer::from_slice(text.as_bytes());
    let value = serde_path_to_error::deserialize(&mut reader)
        .map_err(|error| explain(what, key_of(error.path()), error.inner()))?;
    reader.end().map_err(|error| explain(what, None, &error))?;
    Ok(value)
}

fn explain(what: &str, key: Option<String>, error: &serde_json::Error) -> Error {
    let message = match error.is_data() {
        true => format!("{}: {}", key.as_deref().unwrap_or(what), cause_of(error)),
        false => format!("{what}: {error}"),
    };
    Error::new(ErrorCode::InvalidInput, message)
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
        "boolean" => "true or false",
        _ if name.starts_with("struct ") => "a mapping",
        _ => name,
    }
}

pub(crate) fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("our results have only text keys") + "\n"
}
