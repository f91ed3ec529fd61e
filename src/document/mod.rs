//! A parsed JSON or YAML document, from which serde types are read.
//!
//! Serde compiles a type's reader anew for every deserializer that it meets, so all but bulk records meet only this one.

mod deserializer;
mod mismatch;
mod visitor;

use std::rc::Rc;

use serde::de::Unexpected;

pub(crate) use mismatch::Mismatch;

#[derive(Clone)]
pub(crate) struct Node {
    /// For the value of a mapping, the line of its key; 0 where lines are not kept.
    pub line: u64,
    pub value: Value,
}

/// Cheap to clone, so that an anchor in YAML costs nothing.
#[derive(Clone)]
pub(crate) enum Value {
    Null,
    /// YAML's null, which also passes for an empty list or mapping.
    Nothing,
    Bool(bool),
    Signed(i64),
    Unsigned(u64),
    Float(f64),
    Text(Rc<str>),
    List(Rc<[Node]>),
    /// Holds every repeat of a key; the type being read decides whether that is an error.
    Mapping(Rc<[(String, Node)]>),
}

impl Value {
    fn unexpected(&self) -> Unexpected<'_> {
        match *self {
            Self::Null | Self::Nothing => Unexpected::Unit,
            Self::Bool(value) => Unexpected::Bool(value),
            Self::Signed(value) => Unexpected::Signed(value),
            Self::Unsigned(value) => Unexpected::Unsigned(value),
            Self::Float(value) => Unexpected::Float(value),
            Self::Text(ref value) => Unexpected::Str(value),
            Self::List(_) => Unexpected::Seq,
            Self::Mapping(_) => Unexpected::Map,
        }
    }
}
