use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::document::{Mismatch, Node};
use crate::{Error, ErrorCode, Result};

/// Of all JSON that users may store.
pub(crate) const SCHEMA_VERSION: u32 = 1;

/// Reads JSON, such as a caller's argument; a failure names the field at fault, or else `what`.
pub(crate) fn parse<T: DeserializeOwned>(what: &str, text: &str) -> Result<T> {
    T::deserialize(&document(what, text)?).map_err(|mismatch| explain(what, &mismatch))
}

fn document(what: &str, text: &str) -> Result<Node> {
    serde_json::from_slice(text.as_bytes())
        .map_err(|error| Error::new(ErrorCode::InvalidInput, format!("{what}: {error}")))
}

fn explain(what: &str, mismatch: &Mismatch) -> Error {
    let cause = ["u32", "u64", "usize"].iter().fold(mismatch.to_string(), |cause, name| {
        cause.replace(&format!("expected {name}"), "expected a whole number from 0")
    });
    Error::new(ErrorCode::InvalidInput, format!("{}: {cause}", mismatch.path().unwrap_or(what)))
}

pub(crate) fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("our results have only text keys") + "\n"
}
