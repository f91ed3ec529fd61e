//! Feeds a parsed tree to serde types, and notes where it does not fit them.

use std::collections::HashSet;
use std::marker::PhantomData;
use std::{fmt, iter, slice};

use serde::de::value::StrDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::tree::{Node, Value};
use crate::{Error, ErrorCode};

/// A value that does not fit its type. The place is filled in on the way back to the root.
#[derive(Debug)]
pub(super) struct Mismatch {
    cause: String,
    line: Option<u64>,
    path: String,
}

impl Mismatch {
    fn under_key(self, key: &str, node: &Node) -> Self {
        Self { path: format!(".{key}{}", self.path), line: self.line.or(Some(node.line)), ..self }
    }

    fn under_index(self, index: usize, node: &Node) -> Self {
        Self { path: format!("[{index}]{}", self.path), line: self.line.or(Some(node.line)), ..self }
    }

    pub(super) fn into_error(self, root_line: u64) -> Error {
        let line = self.line.unwrap_or(root_line);
        let message = match self.path.strip_prefix('.').unwrap_or(&self.path) {
            "" => format!("line {line}: {self}"),
            path => format!("line {line}, key {path}: {self}"),
        };
        Error::new(ErrorCode::Malformed, message)
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Mismatch {}

impl de::Error for Mismatch {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self { cause: cause.to_string(), line: None, path: String::new() }
    }

    fn invalid_type(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        Self::invalid_value(found, expected)
    }

    fn invalid_value(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        let found = if found == de::Unexpected::Unit { de::Unexpected::Other("nothing") } else { found };
        Self::custom(format!("found {found}, expected {expected}"))
    }
}

impl<'de> Deserializer<'de> for &Node {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match &self.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Signed(value) => visitor.visit_i64(*value),
            Value::Unsigned(value) => visitor.visit_u64(*value),
            Value::Float(value) => visitor.visit_f64(*value),
            Value::Text(value) => visitor.visit_str(value),
            Value::List(items) => visitor.visit_seq(Items(items.iter().enumerate())),
            Value::Mapping(entries) => visitor.visit_map(Entries { rest: entries }),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.value {
            Value::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.value {
            Value::Null => visitor.visit_seq(Items([].iter().enumerate())),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_map(Entries::without_repeats(self)?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        _fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        self.deserialize_map(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        visitor.visit_newtype_struct(self)
    }

    /// Variants without data only.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &str,
        _variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        match &self.value {
            Value::Text(name) => visitor.visit_enum(StrDeserializer::new(name)),
            _ => Err(de::Error::custom("expected a name")),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        tuple tuple_struct identifier ignored_any
    }
}

struct Items<'a>(iter::Enumerate<slice::Iter<'a, Node>>);

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Mismatch;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Mismatch> {
        let Some((index, node)) = self.0.next() else { return Ok(None) };
        seed.deserialize(node).map(Some).map_err(|mismatch| mismatch.under_index(index, node))
    }
}

struct Entries<'a> {
    rest: &'a [(String, Node)],
}

impl<'a> Entries<'a> {
    fn without_repeats(node: &'a Node) -> Result<Self, Mismatch> {
        let entries = match &node.value {
            Value::Null => &[][..],
            Value::Mapping(entries) => entries,
            _ => return Err(de::Error::custom("expected a mapping")),
        };
        let mut seen = HashSet::new();
        match entries.iter().find(|(key, _)| !seen.insert(key)) {
            Some((key, node)) => {
                Err(<Mismatch as de::Error>::custom("the key is repeated").under_key(key, node))
            }
            None => Ok(Self { rest: entries }),
        }
    }
}

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = Mismatch;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Mismatch> {
        let Some((key, node)) = self.rest.first() else { return Ok(None) };
        let name = StrDeserializer::<Mismatch>::new(key);
        seed.deserialize(name).map(Some).map_err(|mismatch| mismatch.under_key(key, node))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Mismatch> {
        let Some(((key, node), rest)) = self.rest.split_first() else {
            return Err(de::Error::custom("expected a value"));
        };
        self.rest = rest;
        seed.deserialize(node).map_err(|mismatch| mismatch.under_key(key, node))
    }
}

/// The entries of a mapping in file order, where a key may repeat.
pub(crate) struct Pairs<T>(pub Vec<(String, T)>);

impl<T> Default for Pairs<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Pairs<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PairsVisitor(PhantomData))
    }
}

struct PairsVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for PairsVisitor<T> {
    type Value = Pairs<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a mapping")
    }

    fn visit_unit<E>(self) -> Result<Pairs<T>, E> {
        Ok(Pairs::default())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut mapping: A) -> Result<Pairs<T>, A::Error> {
        iter::from_fn(|| mapping.next_entry().transpose()).collect::<Result<_, _>>().map(Pairs)
    }
}
