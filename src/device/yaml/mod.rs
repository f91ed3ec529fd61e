//! Reads YAML (and so JSON) into serde types, with errors that give the line and the key.
//!
//! Only the parser is a library's: a ready-made deserializer for it would be a quarter of the WebAssembly module.

mod pairs;
mod plain;
mod quote;
#[cfg(test)]
mod tests;
mod tree;

use serde::de::DeserializeOwned;

pub(crate) use pairs::Pairs;
pub(crate) use quote::{flow, key, scalar};

use crate::document::{Mismatch, Node, Value};
use crate::{Error, ErrorCode, Result};

/// The line of `list[index].key`, for a fault that shows only once the whole document is read.
pub(crate) fn line_of(bytes: &[u8], list: &str, index: usize, key: &str) -> Option<u64> {
    fn member<'a>(node: &'a Node, key: &str) -> Option<&'a Node> {
        let Value::Mapping(entries) = &node.value else { return None };
        entries.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }
    let root = tree::parse(bytes).ok()?;
    let Value::List(items) = &member(&root, list)?.value else { return None };
    Some(member(items.get(index)?, key)?.line)
}

/// Reads one document in UTF-8, or in UTF-16 with a byte order mark.
///
/// A key with nothing under it is an empty list or mapping. A repeated key is an error, except in [`Pairs`].
pub(crate) fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let root = tree::parse(bytes)?;
    T::deserialize(&root).map_err(|mismatch| explain(&mismatch, root.line))
}

fn explain(mismatch: &Mismatch, root_line: u64) -> Error {
    let line = mismatch.line().unwrap_or(root_line);
    let key = mismatch.path().map(|path| format!(", key {path}")).unwrap_or_default();
    Error::new(ErrorCode::Malformed, format!("line {line}{key}: {mismatch}"))
}
