//! SQLite files. The core has no engine, so their bytes go back to the host, which opens them and answers queries.

use std::sync::Arc;

use super::reader::{Format, Input, Reader, Source};
use super::sql::{Database, Tables};
use crate::limits::DATABASE_BYTES;
use crate::profile::{Execution, Profile, Provenance};
use crate::{Error, ErrorCode, Result};

pub(super) const FORMAT: Format =
    Format::bytes(|head| head.starts_with(b"SQLite format 3\0"), |source| Box::new(Collector::new(source)));

/// Collects the bytes. Its profile is empty, and only carries the warnings of the wrappers around it.
struct Collector {
    source: Arc<Source>,
    bytes: Vec<u8>,
}

impl Collector {
    pub fn new(source: &Arc<Source>) -> Self {
        Self { source: source.clone(), bytes: Vec::new() }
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
        DATABASE_BYTES.check(self.bytes.len() + bytes.len())?;
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Profile> {
        if let Some(stated) = self.stated_bytes().filter(|&stated| stated > self.bytes.len() as u64) {
            let message = format!(
                "The database is cut off after {} of {stated} bytes, and SQLite cannot open a part. Copy or export it again.",
                self.bytes.len()
            );
            return Err(Error::new(ErrorCode::Malformed, message));
        }
        *self.source.database() = Some(self.bytes);
        Ok(Profile::new(
            Provenance::new("sqlite", "sqlite", Execution::Normal),
            self.source.catalogue.clone(),
        ))
    }
}

/// Picks the reader by the database's tables.
pub(super) async fn read(database: Database, source: Arc<Source>) -> Result<Profile> {
    let tables = Tables::of(&database).await?;
    let read = source.formats.iter().find_map(|format| match format.input {
        Input::Database { recognises, read } if recognises(&tables) => Some(read),
        _ => None,
    });
    let read = read.ok_or_else(|| source.not_a_profile("an SQLite database without a profiler's tables"))?;
    read(database, tables, source).await
}
