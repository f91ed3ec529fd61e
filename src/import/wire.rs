//! The fields of a protobuf message, borrowed. It is for messages with millions of parts, too many to decode into structs.

use prost::encoding::decode_varint;

#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    Integer(u64),
    /// From a float of either width.
    Double(f64),
    Bytes(&'a [u8]),
}

/// Yields each field with its number, up to the end or to damage.
pub(super) struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    /// The messages or texts under one number.
    pub fn all(self, wanted: u64) -> impl Iterator<Item = &'a [u8]> {
        self.filter_map(move |field| match field {
            (number, Value::Bytes(bytes)) if number == wanted => Some(bytes),
            _ => None,
        })
    }

    /// Protobuf leaves out a field that is empty.
    pub fn bytes(self, wanted: u64) -> &'a [u8] {
        self.all(wanted).next().unwrap_or_default()
    }

    pub fn text(self, wanted: u64) -> String {
        String::from_utf8_lossy(self.bytes(wanted)).into_owned()
    }

    /// Protobuf leaves out a field that is 0.
    pub fn integer(mut self, wanted: u64) -> u64 {
        match self.find(|(number, _)| *number == wanted) {
            Some((_, Value::Integer(value))) => value,
            _ => 0,
        }
    }

    /// Whether every field can be read.
    pub fn are_intact(mut self) -> bool {
        self.by_ref().count();
        self.0.is_empty()
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = (u64, Value<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let mut rest = self.0;
        let key = decode_varint(&mut rest).ok()?;
        let value = match key & 7 {
            0 => Value::Integer(decode_varint(&mut rest).ok()?),
            1 => Value::Double(f64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?)),
            2 => {
                let length = decode_varint(&mut rest).ok()?.try_into().ok()?;
                Value::Bytes(rest.split_off(..length)?)
            }
            5 => Value::Double(f32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?).into()),
            _ => return None,
        };
        self.0 = rest;
        Some((key >> 3, value))
    }
}
