//! Bytes in, a profile out. A format is recognised by its content, and any chunking gives the same result.

mod detect;
mod kineto;
mod run;
pub mod sql;
mod trace_json;
mod wrappers;

use std::sync::Arc;

use crate::device::Catalogue;
use crate::profile::Profile;
use crate::{Error, Result};

/// Reads one file of one format.
trait Reader {
    fn feed(&mut self, bytes: &[u8]) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<Profile>;
}

/// Reads the files of one run: for each, `begin_file` and then `feed` its chunks; at the end, `finish`.
pub struct Importer {
    catalogue: Arc<Catalogue>,
    open: Option<(Option<String>, Box<dyn Reader>)>,
    files: Vec<run::File>,
}

impl Importer {
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        Self { catalogue, open: None, files: Vec::new() }
    }

    /// The name appears in messages.
    pub fn begin_file(&mut self, name: Option<&str>) -> Result<()> {
        self.end_file()?;
        self.open =
            Some((name.map(str::to_owned), Box::new(detect::Detector::new(self.catalogue.clone(), 0))));
        Ok(())
    }

    pub fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        let (name, reader) =
            self.open.as_mut().ok_or_else(|| Error::invalid("feed", "no file", "begin_file first"))?;
        reader.feed(bytes).map_err(|error| error.in_file(name.as_deref()))
    }

    pub fn finish(mut self) -> Result<Profile> {
        self.end_file()?;
        run::combine(self.files)
    }

    fn end_file(&mut self) -> Result<()> {
        if let Some((name, reader)) = self.open.take() {
            let profile = reader.finish().map_err(|error| error.in_file(name.as_deref()))?;
            self.files.push(run::File { name, profile });
        }
        Ok(())
    }
}
