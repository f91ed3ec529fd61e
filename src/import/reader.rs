//! What every format is built on: how it declares itself, what its reader does, and what that reader is given.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::counter_rules::CounterRules;
use super::expansion::Expansion;
use super::sql::{Database, Reading, Tables};
use super::wrappers::Gunzip;
use crate::device::{Architecture, Catalogue};
use crate::profile::{Execution, Profile, Provenance};
use crate::text::listed;
use crate::{Error, ErrorCode, Result};

pub(super) const RECORDING_IN_PYTORCH: &str = "To record one in PyTorch, run the work inside \
    torch.profiler.profile(activities=[ProfilerActivity.CPU, ProfilerActivity.CUDA]) and call export_chrome_trace().";

/// How much of a profile to read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Detail {
    /// The GPU's work, and what the host did around it.
    #[default]
    Everything,
    /// Only the GPU's work, which is faster and takes less memory. Kernels then have no operators.
    Kernels,
}

/// Reads one file of one format.
pub(super) trait Reader: Send {
    fn feed(&mut self, bytes: &[u8]) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<Profile>;
    /// `None` unless other threads can read parts of this file.
    fn joiner(&mut self) -> Option<&mut dyn Joiner> {
        None
    }
    /// See [`super::Importer::preview`].
    fn preview(&mut self) -> Option<Profile> {
        None
    }
    /// `None` unless gzip is the file's outermost layer, which another thread can inflate.
    fn gunzip(&mut self) -> Option<&mut Gunzip> {
        None
    }
}

/// See [`super::Importer::join_part`].
pub(super) trait Joiner {
    fn join(&mut self, packed: &[u8]) -> Result<usize>;
}

/// A file format: how to recognise it, and how to read it.
pub(super) struct Format {
    /// The tool that writes it, for the message that lists what we read. `None` leaves it out of that message.
    pub tool: Option<&'static str>,
    pub input: Input,
    /// Whether a tool prints it, so that a job launcher may have put a label before each line.
    pub is_printed: bool,
}

pub(super) enum Input {
    /// A format that is recognised by the first bytes of a file, and read in chunks.
    Bytes { recognises: fn(&[u8]) -> bool, reader: fn(&Arc<Source>) -> Box<dyn Reader> },
    /// An SQLite database, which is recognised by its tables and read with queries.
    Database { recognises: fn(&Tables) -> bool, read: fn(Database, Tables, Arc<Source>) -> Reading },
}

impl Format {
    pub const fn bytes(recognises: fn(&[u8]) -> bool, reader: fn(&Arc<Source>) -> Box<dyn Reader>) -> Self {
        Self { tool: None, is_printed: false, input: Input::Bytes { recognises, reader } }
    }

    pub const fn database(
        recognises: fn(&Tables) -> bool,
        read: fn(Database, Tables, Arc<Source>) -> Reading,
    ) -> Self {
        Self { tool: None, is_printed: false, input: Input::Database { recognises, read } }
    }

    pub const fn printed(self) -> Self {
        Self { is_printed: true, ..self }
    }

    pub const fn written_by(self, tool: &'static str) -> Self {
        Self { tool: Some(tool), ..self }
    }
}

/// One file, with what its readers share.
pub(super) struct Source {
    pub formats: &'static [Format],
    pub catalogue: Arc<Catalogue>,
    pub counter_rules: CounterRules,
    pub detail: Detail,
    /// The GPU that the user has named, if any.
    pub chosen_gpu: Option<Arc<Architecture>>,
    pub name: Option<String>,
    /// Shared by an archive and all that is in it.
    pub expansion: Arc<Expansion>,
    /// The file's size, if the host can read any part of it again.
    pub seekable_bytes: Option<u64>,
    pub contents: Mutex<Option<Contents>>,
}

/// What a file holds in place of a profile of its own.
pub(super) enum Contents {
    /// The unwrapped bytes of an SQLite database. There are none if the host is to read the file in place.
    Database(Vec<u8>),
    /// The files of an archive, or the tasks of a job's log.
    Members(Vec<ClosedFile>),
}

/// A file that has been read to its end. The error says why it is no profile.
pub(super) struct ClosedFile {
    pub source: Arc<Source>,
    pub profile: Result<Profile>,
}

impl Source {
    pub fn contents(&self) -> MutexGuard<'_, Option<Contents>> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes the contents, and returns an empty profile that only carries the warnings about their wrappers.
    pub fn holding(&self, contents: Contents) -> Profile {
        *self.contents() = Some(contents);
        Profile::new(Provenance::new("container", "", Execution::Normal), self.catalogue.clone())
    }

    /// A file inside this one.
    pub fn member(&self, name: String) -> Arc<Self> {
        Arc::new(Self {
            detail: self.detail,
            chosen_gpu: self.chosen_gpu.clone(),
            formats: self.formats,
            catalogue: self.catalogue.clone(),
            counter_rules: self.counter_rules.clone(),
            name: Some(name),
            expansion: self.expansion.clone(),
            seekable_bytes: None,
            contents: None.into(),
        })
    }

    /// The name without its folders, in lower case.
    pub fn file_name(&self) -> String {
        self.name
            .as_deref()
            .and_then(|path| path.rsplit(['/', '\\']).next())
            .unwrap_or_default()
            .to_lowercase()
    }

    /// The error for a file that is `what`, such as "a PNG image". It lists the tools whose files we read.
    pub fn not_a_profile(&self, what: &str) -> Error {
        let mut tools: Vec<_> = self.formats.iter().filter_map(|format| format.tool).collect();
        tools.sort_by_key(|tool| tool.to_lowercase());
        tools.dedup();
        let message = format!(
            "This is {what}, not a profile that warplens reads. It reads the output of {}.",
            listed(tools.into_iter().map(str::to_owned), "and")
        );
        Error::new(ErrorCode::NotAProfile, message)
    }

    /// The same for a file that PyTorch may have written, with the way to record a trace there.
    pub fn not_a_pytorch_trace(&self, what: &str) -> Error {
        let error = self.not_a_profile(what);
        Error::new(error.code, format!("{error} {RECORDING_IN_PYTORCH}"))
    }
}
