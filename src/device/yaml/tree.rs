//! Parses YAML into a tree that remembers lines, within limits on size, depth and aliases.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{DuplicateKeyPolicy, MessageFormatter, Spanned, UserMessageFormatter};

use crate::{Error, ErrorCode, Result};

const MAX_BYTES: usize = 32 << 20;
/// rocRoller's whole catalogue of 16 targets has about 350,000.
const MAX_NODES: usize = 2_000_000;
const MAX_DEPTH: usize = 32;
const MAX_EVENTS_FROM_ALIASES: usize = 100_000;
const MAX_QUOTED_CHARS: usize = 60;

pub(super) struct Node {
    /// For the value of a mapping, the line of its key.
    pub line: u64,
    pub value: Value,
}

pub(super) enum Value {
    Null,
    Bool(bool),
    Signed(i64),
    Unsigned(u64),
    Float(f64),
    Text(String),
    List(Vec<Node>),
    Mapping(Vec<(String, Node)>),
}

pub(super) fn parse(bytes: &[u8]) -> Result<Node> {
    if bytes.len() > MAX_BYTES {
        let message = format!("found {} bytes of YAML, expected at most {MAX_BYTES}", bytes.len());
        return Err(Error::new(ErrorCode::TooLarge, message));
    }
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_nodes: MAX_NODES,
            max_events: 2 * MAX_NODES,
            max_depth: MAX_DEPTH,
            max_total_scalar_bytes: MAX_BYTES,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_EVENTS_FROM_ALIASES },
        // This policy hands over every repeat; the type being read decides whether that is an error.
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        strict_booleans: true,
        emit_comments: false,
        with_snippet: false,
    };
    serde_saphyr::with_deserializer_from_str_with_options(&text, options, |yaml| Node::deserialize(yaml))
        .map_err(|error| explain(&error, &text))
}

/// Broken syntax has no key path, so the message quotes the line instead.
fn explain(error: &serde_saphyr::Error, text: &str) -> Error {
    use serde_saphyr::Error::{AliasError, AliasReplayLimitExceeded, Budget};
    let (code, cause) = match error {
        Budget { .. } => (ErrorCode::TooLarge, "the YAML is too large or nested too deeply".into()),
        AliasReplayLimitExceeded { .. } | AliasError { .. } => {
            (ErrorCode::TooLarge, "the aliases expand too far".into())
        }
        _ => (ErrorCode::Malformed, UserMessageFormatter.format_message(error)),
    };
    let line = error.location().map_or(1, |location| location.line().max(1));
    let source = text.lines().nth(line as usize - 1).unwrap_or_default().trim();
    let quoted: String = source.chars().filter(|c| !c.is_control()).take(MAX_QUOTED_CHARS).collect();
    let near = if quoted.is_empty() { quoted } else { format!(", near `{quoted}`") };
    Error::new(code, format!("line {line}{near}: {cause}"))
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let spanned = Spanned::<Value>::deserialize(deserializer)?;
        Ok(Self { line: spanned.referenced.line().max(1), value: spanned.value })
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a YAML value")
    }

    fn visit_unit<E>(self) -> std::result::Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> std::result::Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> std::result::Result<Value, E> {
        Ok(Value::Signed(value))
    }

    fn visit_u64<E>(self, value: u64) -> std::result::Result<Value, E> {
        Ok(Value::Unsigned(value))
    }

    fn visit_f64<E>(self, value: f64) -> std::result::Result<Value, E> {
        Ok(Value::Float(value))
    }

    fn visit_str<E>(self, value: &str) -> std::result::Result<Value, E> {
        Ok(Value::Text(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> std::result::Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut mapping: A) -> std::result::Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, value)) = mapping.next_entry::<Spanned<String>, Value>()? {
            entries.push((key.value, Node { line: key.referenced.line(), value }));
        }
        Ok(Value::Mapping(entries))
    }
}
