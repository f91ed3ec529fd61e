use std::fmt;

use serde::de;

use super::Node;

/// A value that does not fit its type. The place is filled in on the way back to the root.
///
/// Boxed, since every generated reader passes it on at every field.
#[derive(Debug)]
pub(crate) struct Mismatch(Box<Details>);

#[derive(Debug)]
struct Details {
    cause: String,
    line: Option<u64>,
    path: String,
}

impl Mismatch {
    pub(super) fn under_key(self, key: &str, node: &Node) -> Self {
        self.under(&format!(".{key}"), node)
    }

    pub(super) fn under_index(self, index: usize, node: &Node) -> Self {
        self.under(&format!("[{index}]"), node)
    }

    fn under(mut self, step: &str, node: &Node) -> Self {
        self.0.path.insert_str(0, step);
        self.0.line.get_or_insert(node.line);
        self
    }

    /// `None` at the root.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// Such as `tables[0].rows`; `None` at the root.
    pub fn path(&self) -> Option<&str> {
        let path = &self.0.path;
        Some(path.strip_prefix('.').unwrap_or(path)).filter(|path| !path.is_empty())
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.cause)
    }
}

impl std::error::Error for Mismatch {}

impl de::Error for Mismatch {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self(Box::new(Details { cause: cause.to_string(), line: None, path: String::new() }))
    }

    fn invalid_type(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        Self::invalid_value(found, expected)
    }

    fn invalid_value(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        let found = if found == de::Unexpected::Unit { de::Unexpected::Other("nothing") } else { found };
        Self::custom(format!("found {found}, expected {expected}"))
    }
}
