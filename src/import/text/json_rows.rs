//! Tables as JSON, amid other output: each is an array of objects, whose keys are the titles.

use std::mem;

use indexmap::IndexMap;
use serde_json::value::RawValue;

use super::split_table::SplitTable;
use super::table::TableFormat;
use crate::Result;
use crate::import::reader::Reader;
use crate::limits::RECORD_BYTES;
use crate::profile::Profile;

pub(in crate::import) struct JsonRows<F> {
    table: SplitTable<F>,
    /// Those of the current array.
    titles: Vec<String>,
    pending: Vec<u8>,
    /// Trying again only when the bytes have doubled keeps tiny chunks linear.
    retry_at: usize,
}

/// How far into `bytes` the error lies.
fn offset_of(error: &serde_json::Error, bytes: &[u8]) -> usize {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n').take(error.line().saturating_sub(1));
    (lines.map(<[u8]>::len).sum::<usize>() + error.column()).clamp(1, bytes.len())
}

impl<F: TableFormat> JsonRows<F> {
    pub fn reading(format: F) -> Self {
        Self { table: SplitTable::plain(format), titles: Vec::new(), pending: Vec::new(), retry_at: 0 }
    }

    fn take_row(&mut self, row: IndexMap<String, &RawValue>) -> Result<()> {
        if !row.keys().eq(&self.titles) {
            self.titles = row.keys().cloned().collect();
            self.table.header(&self.titles)?;
        }
        let text = |value: &RawValue| {
            serde_json::from_str::<Option<String>>(value.get())
                .map_or(value.get().to_owned(), Option::unwrap_or_default)
        };
        self.table.row(&row.into_values().map(text).collect::<Vec<_>>(), true)
    }

    fn drain(&mut self) -> Result<()> {
        let mut pending = mem::take(&mut self.pending);
        let mut rest = pending.as_slice();
        loop {
            let (between, from_row) = rest.split_at(memchr::memchr(b'{', rest).unwrap_or(rest.len()));
            if between.contains(&b']') {
                self.titles.clear();
            }
            rest = from_row;
            let mut rows = serde_json::Deserializer::from_slice(rest).into_iter();
            let length = match rows.next() {
                Some(Ok(row)) => self.take_row(row).map(|()| rows.byte_offset())?,
                Some(Err(error)) if !error.is_eof() => {
                    self.table.damaged_rows += u64::from(!self.titles.is_empty());
                    offset_of(&error, rest)
                }
                _ => break,
            };
            rest = &rest[length..];
        }
        pending.drain(..pending.len() - rest.len());
        (self.retry_at, self.pending) = (2 * pending.len(), pending);
        RECORD_BYTES.check(self.pending.len())
    }
}

impl<F: TableFormat> Reader for JsonRows<F> {
    fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        self.pending.extend_from_slice(bytes);
        if self.pending.len() >= self.retry_at { self.drain() } else { Ok(()) }
    }

    fn finish(mut self: Box<Self>) -> Result<Profile> {
        self.drain()?;
        self.table.is_cut_off = !self.titles.is_empty() || !self.pending.is_empty();
        self.table.finish()
    }
}
