//! Bytes in, a profile out. A format is recognised by its content, and any chunking gives the same result.

mod archive;
mod binary;
mod commands;
mod compiler;
mod counter_rules;
mod cuda_tables;
mod cupti;
mod detect;
mod expansion;
mod host;
mod inflating;
mod job_log;
mod kineto;
mod ncu;
mod nsys;
mod nvidia;
mod nvprof;

mod onnx_runtime;
mod open_file;
mod parts;
pub mod perfetto;
mod preview;
mod proton;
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
mod wire;
mod wrappers;
mod xla;
mod zstd;

use std::collections::VecDeque;
use std::sync::Arc;

use crate::device::{Architecture, Catalogue};
use crate::profile::{Profile, Warnings};
use crate::{Error, ErrorCode, Result};
pub use counter_rules::CounterRules;
pub use kineto::read_part;
use open_file::OpenFile;
pub use reader::Detail;
use reader::{ClosedFile, Contents, Format, Source};
pub use rows::{LaunchRow, LaunchRows};
pub(crate) use saved_report::{can_be_packed, pack};
use sql::{Answer, Conversation, Query, Step};
pub(crate) use wrappers::Inflater;

/// Every format that we read. The first that recognises a file reads it, so a format with a mark of its own stands
/// before a more general one: PyTorch's reader takes any trace JSON that is left.
const FORMATS: &[Format] = &[
    sqlite::FORMAT,
    binary::FORMAT,
    nsys::database::FORMAT,
    nvprof::database::FORMAT,
    rocprof::rocpd::FORMAT,
    rocprof::rpd::FORMAT,
    ncu::report::FORMAT,
    xla::xplane::FORMAT,
    perfetto::file::FORMAT,
    saved_report::FORMAT,
    trueno::FORMAT,
    binary::triton::FORMAT,
    proton::FORMAT,
    nsys::stats::JSON,
    onnx_runtime::FORMAT,
    xla::json::FORMAT,
    rocprof::v3_json::FORMAT,
    rocprof::v1_json::FORMAT,
    unitrace::chrome::FORMAT,
    kineto::FORMAT,
    ncu::source_page::FORMAT,
    ncu::csv::FORMAT,
    nsys::stats::CSV,
    nsys::stats::TEXT,
    nvprof::tables::CSV,
    nvprof::text::FORMAT,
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
    detail: Detail,
    chosen_gpu: Option<Arc<Architecture>>,
    open: Option<OpenFile>,
    /// Those that the host has yet to open. An archive may hold several.
    databases: VecDeque<(ClosedFile, Vec<u8>)>,
    /// With the database that it is about.
    conversation: Option<(Conversation, ClosedFile)>,
    files: Vec<run::File>,
    reports: Vec<run::RankReport>,
    refused: Vec<run::Refused>,
    is_file_refused: bool,
}

impl Importer {
    /// An importer that looks up the GPUs of its files in `catalogue`.
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        Self {
            catalogue,
            counter_rules: CounterRules::default(),
            detail: Detail::default(),
            chosen_gpu: None,
            open: None,
            databases: VecDeque::new(),
            conversation: None,
            files: Vec::new(),
            reports: Vec::new(),
            refused: Vec::new(),
            is_file_refused: false,
        }
    }

    /// For traces whose counters are samples over time.
    pub fn with_counter_rules(self, counter_rules: CounterRules) -> Self {
        Self { counter_rules, ..self }
    }

    /// Says how much of each file to read. The default is everything.
    pub fn with_detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    /// Of compiled files, reads only the code that this GPU can run. The rest is not even unpacked.
    pub fn for_device(self, name: &str) -> Result<Self> {
        Ok(Self { chosen_gpu: Some(self.catalogue.resolve(name)?.0.clone()), ..self })
    }

    /// The name, which may be a path, appears in messages and tells apart files of the same layout.
    pub fn begin_file(&mut self, name: Option<&str>) -> Result<()> {
        self.begin(name, None)
    }

    /// Begins a file of this size, of which the host can read any part again. If it proves to be an SQLite
    /// database, `end_file` gives an empty list of bytes, and the host opens the file itself. No size is too large.
    pub fn begin_seekable_file(&mut self, name: Option<&str>, size_bytes: u64) -> Result<()> {
        self.begin(name, Some(size_bytes))
    }

    fn begin(&mut self, name: Option<&str>, seekable_bytes: Option<u64>) -> Result<()> {
        self.settle()?;
        self.is_file_refused = false;
        let source = Arc::new(Source {
            formats: FORMATS,
            catalogue: self.catalogue.clone(),
            counter_rules: self.counter_rules.clone(),
            name: name.map(str::to_owned),
            expansion: Arc::default(),
            detail: self.detail,
            chosen_gpu: self.chosen_gpu.clone(),
            seekable_bytes,
            contents: None.into(),
        });
        self.open = Some(detect::open(source, 0));
        Ok(())
    }

    /// Reads the next chunk of the current file. A chunk may have any size.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        if self.is_file_refused {
            return Ok(());
        }
        let file = self.open.as_mut().ok_or_else(|| Error::invalid("feed", "no file", "begin_file first"))?;
        let source = file.source.clone();
        source
            .expansion
            .feed(bytes, |step| file.feed(step))
            .map_err(|error| error.in_file(source.name.as_deref()))?;
        self.is_file_refused = file.is_refused();
        Ok(())
    }

    /// Whether the current file has proved to be no profile, so that its other chunks need not be read.
    /// `finish` then fails, unless another file is one.
    pub fn is_file_refused(&self) -> bool {
        self.is_file_refused
    }

    /// Whether the rest of the current file is needed. It is not if the file is refused, or is read in place.
    pub fn wants_more(&self) -> bool {
        !self.is_file_refused && self.open.as_ref().is_some_and(|file| file.source.contents().is_none())
    }

    /// Gives the bytes back if the file is an SQLite database. Open them, and `answer` each `next_query`.
    /// An archive may hold several databases, so then call this again, until it gives `None`.
    pub fn end_file(&mut self) -> Result<Option<Vec<u8>>> {
        if let Some(file) = self.open.take() {
            let name = file.source.name.clone();
            let file = file.close().map_err(|error| error.in_file(name.as_deref()))?;
            self.is_file_refused = file.profile.is_err();
            self.take(file);
        }
        if self.conversation.is_some() {
            return Ok(None);
        }
        let Some((file, bytes)) = self.databases.pop_front() else { return Ok(None) };
        let source = file.source.clone();
        self.conversation = Some((Conversation::new(|database| sqlite::read(database, source)), file));
        Ok(Some(bytes))
    }

    fn take(&mut self, ClosedFile { source, profile }: ClosedFile) {
        let (name, contents) = (source.name.clone(), source.contents().take());
        match (profile, contents) {
            (Err(error), _) => self.refused.push(run::Refused { name, error }),
            (profile, Some(Contents::Database(bytes))) => {
                self.databases.push_back((ClosedFile { source, profile }, bytes))
            }
            (Ok(container), Some(Contents::Members(mut members))) => {
                if let Some(first) = members.iter_mut().find_map(|member| member.profile.as_mut().ok()) {
                    first.warnings.append(container.warnings);
                }
                members.into_iter().for_each(|member| self.take(member));
            }
            (Ok(mut profile), None) => {
                times::check(&mut profile);
                let file = run::File { name, profile };
                // The first file may be the only one.
                if run::RankReport::fits(&file) && !self.files.is_empty() {
                    self.reports.push(run::RankReport::of(file));
                } else {
                    self.files.push(file);
                }
            }
        }
    }

    /// `None` once the database has been read.
    pub fn next_query(&mut self) -> Result<Option<Query>> {
        let Some((mut conversation, file)) = self.conversation.take() else { return Ok(None) };
        let profile = match conversation.step() {
            Ok(Step::Run(query)) => {
                self.conversation = Some((conversation, file));
                return Ok(Some(query));
            }
            Ok(Step::Done(mut profile)) => {
                profile
                    .warnings
                    .append(file.profile.map_or_else(|_| Warnings::default(), |wrappers| wrappers.warnings));
                Ok(*profile)
            }
            Err(error) if error.code == ErrorCode::NotAProfile => Err(error),
            Err(error) => return Err(error.in_file(file.source.name.as_deref())),
        };
        self.is_file_refused = profile.is_err();
        self.take(ClosedFile { source: file.source, profile });
        Ok(None)
    }

    /// Hands over the result of the query that `next_query` gave last.
    pub fn answer(&mut self, answer: Answer) {
        if let Some((conversation, _)) = &mut self.conversation {
            conversation.answer(answer);
        }
    }

    /// Ends the last file, and joins all files into one profile.
    pub fn finish(mut self) -> Result<Profile> {
        self.settle()?;
        run::combine(self.files, self.reports, self.refused, &self.catalogue)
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
