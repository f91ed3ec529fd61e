//! A file while it is being read. That it is no profile is no error yet, since another file of its run may be one.

use std::sync::Arc;

use super::reader::{ClosedFile, Joiner, Reader, Source};
use super::wrappers::Gunzip;
use crate::profile::Profile;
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
        self.read(|reader| reader.feed(bytes))
    }

    pub fn join_inflated(&mut self, pieces: &[&[u8]], is_whole: bool) -> Result<()> {
        self.read(|reader| reader.gunzip().map_or(Ok(()), |gunzip| gunzip.join(pieces, is_whole)))
    }

    fn read(&mut self, read: impl FnOnce(&mut dyn Reader) -> Result<()>) -> Result<()> {
        let Ok(reader) = &mut self.reader else { return Ok(()) };
        match read(reader.as_mut()) {
            Err(error) if error.code == ErrorCode::NotAProfile => self.reader = Err(error),
            other => return other,
        }
        Ok(())
    }

    pub fn joiner(&mut self) -> Option<&mut dyn Joiner> {
        self.reader.as_mut().ok()?.joiner()
    }

    pub fn gunzip(&mut self) -> Option<&mut Gunzip> {
        self.reader.as_mut().ok()?.gunzip()
    }

    pub fn preview(&mut self) -> Option<Profile> {
        self.reader.as_mut().ok()?.preview()
    }

    pub fn close(self) -> Result<ClosedFile> {
        let profile = self.reader.and_then(|reader| reader.finish());
        match profile.and_then(|profile| profile.metrics.check().map(|()| profile)) {
            Err(error) if error.code != ErrorCode::NotAProfile => Err(error),
            profile => Ok(ClosedFile { source: self.source, profile }),
        }
    }
}
