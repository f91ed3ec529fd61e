use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, ErrorCode, Result};

/// Of all JSON that users may store.
pub(crate) const SCHEMA_VERSION: u32 = 1;

/// Reads a caller's JSON argument; a failure names the field at fault.
pub(crate) fn parse<T: DeserializeOwned>(what: &str, text: &str) -> Result<T> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text)).map_err(|error| {
        let cause = error.inner().to_string();
        // The caller passed an object, so a position in its serialised form means nothing to them.
        let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
        let field = if error.path().iter().len() == 0 { what.to_owned() } else { error.path().to_string() };
        let cause = ["u32", "u64", "usize"].iter().fold(cause.to_owned(), |cause, name| {
            cause.replace(&format!("expected {name}"), "expected a whole number from 0")
        });
        Error::new(ErrorCode::InvalidInput, format!("{field}: {}", cause))
    })
}

pub(crate) fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("our results have only text keys") + "\n"
}
