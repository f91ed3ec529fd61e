//! What every format is built on: how it declares itself, what its reader does, and what that reader is given.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::counter_rules::CounterRules;
use super::expansion::Expansion;
use super::sql::{Database, Reading, Tables};
use crate::device::Catalogue;
use crate::profile::Profile;
use crate::text::listed;
use crate::{Error, ErrorCode, Result};

pub(super) const RECORDING_IN_PYTORCH: &str = "To record one in PyTorch, run the work inside \
    torch.profiler.profile(activities=[ProfilerActivity.CPU, ProfilerActivity.CUDA]) and call export_chrome_trace().";

/// Reads one file of one format.
pub(super) trait Reader: Send {
    fn feed(&mut self, bytes: &[u8]) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<Profile>;
}

/// A file format: how to recognise it, and how to read it.
pub(super) struct Format {
    /// The tool that writes it, for the message that lists what we read. `None` leaves it out of that message.
    pub tool: Option<&'static str>,
    pub input: Input,
}

pub(super) enum Input {
    /// A format that is recognised by the first bytes of a file, and read in chunks.
    Bytes { recognises: fn(&[u8]) -> bool, reader: fn(&Arc<Source>) -> Box<dyn Reader> },
    /// An SQLite database, which is recognised by its tables and read with queries.
    Database { recognises: fn(&Tables) -> bool, read: fn(Database, Tables, Arc<Source>) -> Reading },
}

impl Format {
    pub const fn bytes(recognises: fn(&[u8]) -> bool, reader: fn(&Arc<Source>) -> Box<dyn Reader>) -> Self {
        Self { tool: None, input: Input::Bytes { recognises, reader } }
    }

    pub const fn database(
        recognises: fn(&Tables) -> bool,
        read: fn(Database, Tables, Arc<Source>) -> Reading,
    ) -> Self {
        Self { tool: None, input: Input::Database { recognises, read } }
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
    pub name: Option<String>,
    pub expansion: Expansion,
    /// The unwrapped bytes, once the file has ended and proved to be a database.
    pub database: Mutex<Option<Vec<u8>>>,
}

impl Source {
    pub fn database(&self) -> MutexGuard<'_, Option<Vec<u8>>> {
        self.database.lock().unwrap_or_else(PoisonError::into_inner)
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
            "This is {what}, not a profile that warplens reads. It reads the output of {}. {RECORDING_IN_PYTORCH}",
            listed(tools.into_iter().map(str::to_owned), "and")
        );
        Error::new(ErrorCode::NotAProfile, message)
    }
}
