//! Feeds a parsed tree to serde types, and notes where it does not fit them.

use std::{iter, slice};

use foldhash::HashSet;
use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Mismatch, Node, Value};

impl<'de> Deserializer<'de> for &Node {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match &self.value {
            Value::Null | Value::Nothing => visitor.visit_unit(),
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
            Value::Null | Value::Nothing => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let items = match &self.value {
            Value::Nothing => &[][..],
            Value::List(items) => items,
            other => return Err(de::Error::invalid_type(other.unexpected(), &visitor)),
        };
        visitor.visit_seq(Items(items.iter().enumerate()))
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

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &str,
        _variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        match &self.value {
            Value::Text(name) => visitor.visit_enum(StrDeserializer::new(name)),
            Value::Mapping(entries) if entries.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(Entries { rest: entries }))
            }
            _ => Err(de::Error::custom("expected a name")),
        }
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match &self.value {
            Value::Text(name) => visitor.visit_str(name),
            other => Err(de::Error::invalid_type(other.unexpected(), &visitor)),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        tuple tuple_struct ignored_any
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
            Value::Nothing => &[][..],
            Value::Mapping(entries) => entries,
            _ => return Err(de::Error::custom("expected a mapping")),
        };
        let mut seen = HashSet::default();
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
