//! A cursor over MessagePack whose errors give the byte and the key.
//!
//! Nothing is reserved from a length field: strings are borrowed, and collections grow as they are read.

use std::fmt::Display;

use rmp::decode;

use crate::{Error, ErrorCode, Result};

pub(super) struct Reader<'a> {
    rest: &'a [u8],
    total_bytes: usize,
    value_offset: usize,
    path: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, total_bytes: bytes.len(), value_offset: 0, path: Vec::new() }
    }

    /// An error at the value that was read last.
    pub fn error(&self, cause: &dyn Display) -> Error {
        let key = if self.path.is_empty() { String::new() } else { format!(", key {}", self.path.join(".")) };
        Error::new(ErrorCode::Malformed, format!("byte {}{key}: {cause}", self.value_offset))
    }

    /// Runs `read` with `key` added to the place that errors name.
    pub fn under<T>(&mut self, key: &'a str, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.path.push(key);
        let value = read(self)?;
        self.path.pop();
        Ok(value)
    }

    pub fn map_len(&mut self) -> Result<u32> {
        self.read("a map", |bytes| decode::read_map_len(bytes).ok())
    }

    pub fn array_len(&mut self) -> Result<u32> {
        self.read("an array", |bytes| decode::read_array_len(bytes).ok())
    }

    /// Opens an array that must have exactly `expected` elements.
    pub fn tuple(&mut self, expected: u32) -> Result<()> {
        match self.array_len()? {
            found if found == expected => Ok(()),
            found => Err(self.error(&format_args!("found {found} elements, expected {expected}"))),
        }
    }

    pub fn string(&mut self) -> Result<&'a str> {
        self.read("a string", |bytes| {
            let length = decode::read_str_len(bytes).ok()?;
            str::from_utf8(bytes.split_off(..length as usize)?).ok()
        })
    }

    pub fn integer<T: TryFrom<i64>>(&mut self) -> Result<T> {
        let value: i64 = self.read("an integer", |bytes| decode::read_int(bytes).ok())?;
        value.try_into().map_err(|_| self.error(&format_args!("{value} is out of range")))
    }

    pub fn boolean(&mut self) -> Result<bool> {
        self.read("true or false", |bytes| decode::read_bool(bytes).ok())
    }

    /// Allows the line end that rocRoller puts after the data.
    pub fn finish(mut self) -> Result<()> {
        self.read("the end of the file", |bytes| bytes.trim_ascii().is_empty().then_some(()))
    }

    fn read<T>(&mut self, expected: &str, decode: fn(&mut &'a [u8]) -> Option<T>) -> Result<T> {
        self.value_offset = self.total_bytes - self.rest.len();
        let found = if self.rest.is_empty() { "found the end of the file, " } else { "" };
        decode(&mut self.rest).ok_or_else(|| self.error(&format_args!("{found}expected {expected}")))
    }
}
