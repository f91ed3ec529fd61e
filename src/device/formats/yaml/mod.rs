//! Reads YAML (and so JSON) into serde types, within limits, with errors that give the line and the key.

#[cfg(test)]
mod tests;

use serde::de::DeserializeOwned;
use serde_saphyr::{DuplicateKeyPolicy, Error as YamlError, MessageFormatter, UserMessageFormatter};

use crate::json::{describe_type, in_plain_words, key_of};
use crate::limits::CATALOGUE_BYTES;
use crate::{Error, ErrorCode, Result};

/// rocRoller's whole catalogue of 16 targets has about 350,000.
const MAX_NODES: usize = 2_000_000;
const MAX_DEPTH: usize = 32;
const MAX_NODES_FROM_ALIASES: usize = 100_000;

/// Reads one document in UTF-8, or in UTF-16 with a byte order mark. A repeated key is an error.
pub(super) fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    read_with(bytes, DuplicateKeyPolicy::Error)
}

/// The same, but every repeat of a key is passed on to the type that reads its mapping.
pub(super) fn read_with_repeated_keys<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    read_with(bytes, DuplicateKeyPolicy::LastWins)
}

fn read_with<T: DeserializeOwned>(bytes: &[u8], duplicate_keys: DuplicateKeyPolicy) -> Result<T> {
    CATALOGUE_BYTES.check(bytes.len())?;
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_nodes: MAX_NODES,
            max_events: 2 * MAX_NODES,
            max_depth: MAX_DEPTH,
            max_total_scalar_bytes: CATALOGUE_BYTES.most,
            enforce_alias_anchor_ratio: false,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_NODES_FROM_ALIASES },
        duplicate_keys: duplicate_keys,
        emit_comments: false,
        strict_booleans: true,
        with_snippet: false,
    };
    let (text, mut key) = (encoding_rs::UTF_8.decode(bytes).0, None);
    if text.bytes().take(512).filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count()
        > 3
    {
        return Err(Error::new(ErrorCode::Malformed, "line 1: found binary data, expected YAML or JSON"));
    }
    // Some people end a file with the mark that starts another document.
    let text = text.trim_end().strip_suffix("\n---").unwrap_or(&text);
    let value = serde_saphyr::with_deserializer_from_str_with_options(text, options, |reader| {
        serde_path_to_error::deserialize(reader).map_err(|error| {
            key = key_of(error.path());
            error.into_inner()
        })
    });
    value.map_err(|error| explain(&error, key))
}

fn explain(error: &YamlError, key: Option<String>) -> Error {
    let line = error.location().map_or(1, |location| location.line());
    let too_large = || {
        let message =
            format!("line {line}: the YAML is too large, is nested too deeply or has too many aliases");
        Error::new(ErrorCode::TooLarge, message)
    };
    let cause = match error {
        YamlError::Budget { .. } | YamlError::AliasReplayLimitExceeded { .. } => return too_large(),
        // Of an error inside an alias, the library keeps only the text, followed by every place on the way there.
        YamlError::AliasError { msg, .. } => match msg.split(" at line ").next().unwrap_or_default() {
            cause if cause.starts_with("alias replay") || cause.starts_with("budget") => return too_large(),
            cause => match cause.strip_prefix("invalid ").filter(|name| describe_type(name) != *name) {
                Some(name) => format!("expected {}", describe_type(name)),
                None => in_plain_words(cause),
            },
        },
        YamlError::InvalidScalar { ty, .. } => format!("expected {}", describe_type(ty)),
        YamlError::NullIntoString { .. } => "found nothing, expected text".to_owned(),
        _ => in_plain_words(&UserMessageFormatter.format_message(error)),
    };
    let key = key.map(|key| format!(", key {key}")).unwrap_or_default();
    Error::new(ErrorCode::Malformed, format!("line {line}{key}: {cause}"))
}
