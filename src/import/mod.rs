//! Bytes in, a profile out. A format is recognised by its content, and any chunking gives the same result.

mod commands;
mod compiler;
mod counter_rules;
mod cupti;
mod detect;
mod expansion;
mod kineto;
mod ncu;
mod nsys;
mod nvidia;
mod nvprof;

pub mod perfetto;
mod rcp;
mod reader;
mod rocprof;
mod rows;
mod run;
mod saved_report;
pub mod sql;
mod sqlite;

mod text;
mod times;
mod trace_json;
mod trueno;
mod unitrace;
mod unread;
mod whole_json;
mod wrappers;
mod xla;
mod zstd;

use std::sync::Arc;

use crate::device::Catalogue;
use crate::profile::Profile;
use crate::{Error, ErrorCode, Result};
pub use counter_rules::CounterRules;
use expansion::Expansion;
use reader::{Format, Reader, Source};
pub use rows::{LaunchRow, LaunchRows};
pub(crate) use saved_report::pack;
use sql::{Answer, Conversation, Query, Step};

/// Every format that we read. The first that recognises a file reads it, so a format with a mark of its own stands
/// before a more general one: PyTorch's reader takes any trace JSON that is left.
const FORMATS: &[Format] = &[
    sqlite::FORMAT,
    nsys::database::FORMAT,
    nvprof::database::FORMAT,
    rocprof::rocpd::FORMAT,
    rocprof::rpd::FORMAT,
    ncu::report::FORMAT,
    perfetto::file::FORMAT,
    saved_report::FORMAT,
    trueno::FORMAT,
    xla::FORMAT,
    rocprof::v3_json::FORMAT,
    rocprof::v1_json::FORMAT,
    unitrace::chrome::FORMAT,
    kineto::FORMAT,
    ncu::csv::FORMAT,
    nsys::gpu_trace::FORMAT,
    ncu::text::FORMAT,
    rocprof::csv::FORMAT,
    rocprof::agents::TABLE,
    rocprof::stats::FORMAT,
    rcp::FORMAT,
    unitrace::report::FORMAT,
    rocprof::agents::ROCMINFO,
    compiler::FORMAT,
];

/// Reads the files of one run: for each, `begin_file`, `feed` its chunks and `end_file`; at the end, `finish`.
pub struct Importer {
    catalogue: Arc<Catalogue>,
    counter_rules: CounterRules,
    open: Option<(Arc<Source>, Box<dyn Reader>)>,
    /// About the last of `files`.
    conversation: Option<Conversation>,
    files: Vec<run::File>,
    refused: Vec<run::Refused>,
    is_file_refused: bool,
}

impl Importer {
    /// An importer that looks up the GPUs of its files in `catalogue`.
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        Self {
            catalogue,
            counter_rules: CounterRules::default(),
            open: None,
            conversation: None,
            files: Vec::new(),
            refused: Vec::new(),
            is_file_refused: false,
        }
    }

    /// For traces whose counters are samples over time.
    pub fn with_counter_rules(self, counter_rules: CounterRules) -> Self {
        Self { counter_rules, ..self }
    }

    /// The name, which may be a path, appears in messages and tells apart files of the same layout.
    pub fn begin_file(&mut self, name: Option<&str>) -> Result<()> {
        self.settle()?;
        self.is_file_refused = false;
        let (catalogue, name) = (self.catalogue.clone(), name.map(str::to_owned));
        let source = Arc::new(Source {
            formats: FORMATS,
            catalogue,
            counter_rules: self.counter_rules.clone(),
            name,
            expansion: Expansion::default(),
            database: None.into(),
        });
        self.open = Some((source.clone(), Box::new(detect::Detector::new(source, 0))));
        Ok(())
    }

    /// Reads the next chunk of the current file. A chunk may have any size.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        if self.is_file_refused {
            return Ok(());
        }
        let (source, reader) =
            self.open.as_mut().ok_or_else(|| Error::invalid("feed", "no file", "begin_file first"))?;
        let Err(error) = source.expansion.feed(bytes, |step| reader.feed(step)) else { return Ok(()) };
        let name = source.name.clone();
        self.refuse_file(name, error)
    }

    /// Whether the current file has proved to be no profile, so that its other chunks need not be read.
    /// `finish` then fails, unless another file is one.
    pub fn is_file_refused(&self) -> bool {
        self.is_file_refused
    }

    fn refuse_file(&mut self, name: Option<String>, error: Error) -> Result<()> {
        if error.code != ErrorCode::NotAProfile {
            return Err(error.in_file(name.as_deref()));
        }
        (self.open, self.is_file_refused) = (None, true);
        self.refused.push(run::Refused { name, error });
        Ok(())
    }

    /// Gives the bytes back if the file is an SQLite database. Open them, and `answer` each `next_query`.
    pub fn end_file(&mut self) -> Result<Option<Vec<u8>>> {
        let Some((source, reader)) = self.open.take() else { return Ok(None) };
        let mut profile = match reader.finish().and_then(|profile| profile.metrics.check().map(|()| profile))
        {
            Ok(profile) => profile,
            Err(error) => return self.refuse_file(source.name.clone(), error).map(|()| None),
        };
        times::check(&mut profile);
        self.files.push(run::File { name: source.name.clone(), profile });
        let bytes = source.database().take();
        self.conversation =
            bytes.as_ref().map(|_| Conversation::new(|database| sqlite::read(database, source)));
        Ok(bytes)
    }

    /// `None` once the database has been read.
    pub fn next_query(&mut self) -> Result<Option<Query>> {
        let (Some(conversation), Some(file)) = (&mut self.conversation, self.files.last_mut()) else {
            return Ok(None);
        };
        match conversation.step() {
            Ok(Step::Run(query)) => Ok(Some(query)),
            Err(error) => {
                self.conversation = None;
                let name = self.files.pop().and_then(|file| file.name);
                self.refuse_file(name, error).map(|()| None)
            }
            Ok(Step::Done(profile)) => {
                let wrappers = std::mem::replace(&mut file.profile, *profile);
                times::check(&mut file.profile);
                file.profile.warnings.append(wrappers.warnings);
                self.conversation = None;
                Ok(None)
            }
        }
    }

    /// Hands over the result of the query that `next_query` gave last.
    pub fn answer(&mut self, answer: Answer) {
        if let Some(conversation) = &mut self.conversation {
            conversation.answer(answer);
        }
    }

    /// Ends the last file, and joins all files into one profile.
    pub fn finish(mut self) -> Result<Profile> {
        self.settle()?;
        run::combine(self.files, self.refused)
    }

    fn settle(&mut self) -> Result<()> {
        self.end_file()?;
        match self.conversation {
            Some(_) => {
                Err(Error::invalid("source", "an SQLite database", "its queries to be answered first"))
            }
            None => Ok(()),
        }
    }
}
