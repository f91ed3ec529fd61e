//! SQLite files. The core has no engine, so their bytes go back to the host, which opens them and answers queries.

use std::sync::Arc;

use super::reader::{Contents, Format, Input, Reader, Source};
use super::sql::{Database, Tables};
use super::unread;
use crate::profile::Profile;
use crate::{Error, ErrorCode, Result};

pub(super) const FORMAT: Format =
    Format::bytes(|head| head.starts_with(b"SQLite format 3\0"), |source| Box::new(Collector::new(source)));

const HEADER_BYTES: usize = 100;

/// Collects the bytes, or only the header if the host can read the file in place.
struct Collector {
    source: Arc<Source>,
    bytes: Vec<u8>,
    /// The file's size, if it is read in place.
    seekable_bytes: Option<u64>,
}

impl Collector {
    pub fn new(source: &Arc<Source>) -> Self {
        let seekable_bytes = source.seekable_bytes.filter(|_| !source.expansion.has_unpacked());
        Self { source: source.clone(), bytes: Vec::new(), seekable_bytes }
    }

    /// The size that the header states, if the writer kept it up to date.
    fn stated_bytes(&self) -> Option<u64> {
        let word = |at: usize| Some(u32::from_be_bytes(*self.bytes.get(at..)?.first_chunk()?));
        let page_bytes = match word(16)? >> 16 {
            1 => 1 << 16,
            bytes => u64::from(bytes),
        };
        (word(24)? == word(92)?).then_some(page_bytes * u64::from(word(28)?))
    }
}

impl Reader for Collector {
    fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        if self.seekable_bytes.is_some() {
            self.bytes.extend(bytes.iter().take(HEADER_BYTES - self.bytes.len()));
            *self.source.contents() = Some(Contents::Database(Vec::new()));
            return Ok(());
        }
        self.source.expansion.add_held(bytes.len()).map_err(|error| {
            Error::new(
                error.code,
                format!("{error}. Unpack the database and open the file itself, which may have any size."),
            )
        })?;
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Profile> {
        let size = self.seekable_bytes.unwrap_or(self.bytes.len() as u64);
        if let Some(stated) = self.stated_bytes().filter(|&stated| stated > size) {
            let message = format!(
                "The database is cut off after {size} of {stated} bytes, and SQLite cannot open a part. Copy or export it again."
            );
            return Err(Error::new(ErrorCode::Malformed, message));
        }
        let bytes = if self.seekable_bytes.is_some() { Vec::new() } else { self.bytes };
        Ok(self.source.holding(Contents::Database(bytes)))
    }
}

/// Picks the reader by the database's tables.
pub(super) async fn read(database: Database, source: Arc<Source>) -> Result<Profile> {
    let tables = Tables::of(&database).await?;
    let read = source.formats.iter().find_map(|format| match format.input {
        Input::Database { recognises, read } if recognises(&tables) => Some(read),
        _ => None,
    });
    let unknown = || source.not_a_profile("an SQLite database without a profiler's tables");
    let read = read.ok_or_else(|| unread::by_tables(&tables).unwrap_or_else(unknown))?;
    read(database, tables, source).await
}
