//! A file while it is being read. That it is no profile is no error yet, since another file of its run may be one.

use std::sync::Arc;

use super::reader::{ClosedFile, Joiner, Reader, Source};
use crate::{ErrorCode, Result};

/// Makes the reader for a file inside another, whatever its format.
pub(super) type Opener = Box<dyn Fn(Arc<Source>) -> OpenFile + Send>;

pub(super) struct OpenFile {
    pub source: Arc<Source>,
    /// The error once the file has proved to be no profile.
    reader: Result<Box<dyn Reader>>,
}

impl OpenFile {
    pub fn new(source: Arc<Source>, reader: Result<Box<dyn Reader>>) -> Self {
        Self { source, reader }
    }

    pub fn is_refused(&self) -> bool {
        self.reader.is_err()
    }

    pub fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        let Ok(reader) = &mut self.reader else { return Ok(()) };
        match reader.feed(bytes) {
            Err(error) if error.code == ErrorCode::NotAProfile => self.reader = Err(error),
            other => return other,
        }
        Ok(())
    }

    pub fn joiner(&mut self) -> Option<&mut dyn Joiner> {
        self.reader.as_mut().ok()?.joiner()
    }

    pub fn close(self) -> Result<ClosedFile> {
        let profile = self.reader.and_then(|reader| reader.finish());
        match profile.and_then(|profile| profile.metrics.check().map(|()| profile)) {
            Err(error) if error.code != ErrorCode::NotAProfile => Err(error),
            profile => Ok(ClosedFile { source: self.source, profile }),
        }
    }
}
