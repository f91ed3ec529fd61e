//! Requests that turn files, database rows or a host's own launches into an open profile.
//!
//! The engine does no I/O, so the host drives a reading. After `BeginFiles` it sends `BeginFile`, `Feed` and `EndFile`
//! for each file, and at the end `Finish`. For a database, it runs each `NextQuery` and answers or refuses it.

use serde::{Deserialize, Serialize};

use crate::engine::bulk::{Attached, Buffers, Bulk};
use crate::engine::objects::Handle;
use crate::engine::session::Session;
use crate::engine::state::State;
use crate::import::sql::{Answer, Column, Conversation, Query, Step};
use crate::import::{CounterRules, Detail, Importer, Inflater, LaunchRows, perfetto, read_part};
use crate::present::preview::Preview;
use crate::profile::Profile;
use crate::{Error, Failure};

requests! {
    ReadingRequest -> ReadingResponse;

    /// Starts a reading of the files of one run. The registry says which counters are wanted.
    BeginFiles { registry: Option<Handle>, detail: Option<Detail>, device: Option<String> } -> Handle;
    /// Starts a reading of the trace in a Perfetto engine. `from_file` is what its file gave, and is freed.
    BeginPerfetto { from_file: Option<Handle>, registry: Option<Handle> } -> Handle;
    /// `seekable_bytes` is the size of a file of which the host can read any part again.
    BeginFile { reading: Handle, name: Option<String>, seekable_bytes: Option<f64> } -> ();
    /// Returns whether the rest of the file is wanted. It is not if the file is no profile, or is read in place.
    Feed { reading: Handle, bytes: Attached } -> bool;
    /// The rest of the file as parts that other threads may read, in the order in which they should. It is empty unless
    /// the file is a large, plain PyTorch trace. Ask once the file's first `fed_bytes` have shown its format.
    PlanParts { reading: Handle, fed_bytes: f64 } -> Vec<Part>;
    /// Any engine can answer this. It returns nothing if the part is better fed as it is.
    ReadPart { bytes: Attached, detail: Option<Detail> } -> Option<Bulk<u8>>;
    /// Takes the place of feeding a part. Returns how many of its bytes that covers, and the host feeds the rest.
    JoinPart { reading: Handle, packed: Attached } -> u32;
    /// Whether another thread may inflate the file. Ask once the file's first bytes have shown its format.
    IsGzip { reading: Handle } -> bool;
    /// Any engine can inflate a file for another, from its first byte on.
    BeginInflating {} -> Handle;
    /// Returns nothing if these bytes are damaged or hold more than `most_bytes`, and the inflater is then of no more use.
    Inflate { inflater: Handle, bytes: Attached, most_bytes: usize } -> Option<InflatedStep>;
    /// Takes an `InflatedStep`, and answers as `Feed` does. A later `Feed` must go on where the last `Feed` ended.
    JoinInflated { reading: Handle, step_bytes: usize, pieces: Vec<Attached>, is_whole: bool } -> bool;
    /// The costliest kernels of a trace that will be slow to finish. Ask between the last `Feed` and `EndFile`.
    Preview { reading: Handle } -> Option<Preview>;
    /// Returns the unpacked bytes if the file is an SQLite database. The host then opens them and runs the queries.
    /// No bytes mean the seekable file itself. An archive may hold several databases, so this is asked until it gives none.
    EndFile { reading: Handle } -> Option<Bulk<u8>>;
    /// Returns nothing once the database has been read.
    NextQuery { reading: Handle } -> Option<Query>;
    AnswerQuery { reading: Handle, columns: Vec<SqlColumn> } -> ();
    /// Passes on the database's own message for a query that failed.
    RefuseQuery { reading: Handle, cause: String } -> ();
    /// Frees the reading and returns the profile. `device` names the GPU, for a profile that does not.
    Finish { reading: Handle, registry: Option<Handle>, device: Option<String> } -> Handle;
    /// Makes a profile of launches that the host has already read.
    OpenRows { rows: LaunchRows, registry: Option<Handle>, device: Option<String> } -> Handle;
    /// Three cheap queries that tell whether the trace in a Perfetto engine has kernels.
    PerfettoProbes {} -> Vec<&'static str>;
}

/// A range of a file's bytes.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "FilePart"))]
pub(crate) struct Part {
    start: u64,
    end: u64,
}

/// What some bytes of a gzip file hold.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct InflatedStep {
    /// How many bytes of the file they were.
    step_bytes: usize,
    pieces: Vec<Bulk<u8>>,
    /// Whether the file is undamaged. It counts only in the last step.
    is_whole: bool,
}

/// One column of a query's result. `NULL` is the lowest integer, NaN, or an index past the end of `texts`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) enum SqlColumn {
    /// Signed, of 64 bits.
    Integers(Attached),
    /// Of 64 bits.
    Reals(Attached),
    /// Each different text once, and for each row an index of 32 bits.
    Texts { texts: Vec<String>, indexes: Attached },
}

impl ReadingRequest {
    pub(in crate::engine) fn answer(
        self,
        state: &mut State,
        buffers: &Buffers,
    ) -> Result<ReadingResponse, Failure> {
        use ReadingResponse as Response;
        Ok(match self {
            Self::BeginFiles { registry, detail, device } => {
                let rules = CounterRules::of(state.registry(registry)?);
                let importer = Importer::new(state.catalogue.clone())
                    .with_counter_rules(rules)
                    .with_detail(detail.unwrap_or_default());
                let importer = match device {
                    Some(name) => importer.for_device(&name)?,
                    None => importer,
                };
                Response::BeginFiles(state.objects.add(Reading::Files(Box::new(importer))))
            }
            Self::BeginPerfetto { from_file, registry } => {
                let from_file = from_file.map(|profile| state.take_session(profile)).transpose()?;
                let from_file = from_file.map(|session| session.into_profile());
                let rules = CounterRules::of(state.registry(registry)?);
                let conversation = perfetto::converse(from_file, state.catalogue.clone(), rules);
                Response::BeginPerfetto(state.objects.add(Reading::Perfetto(conversation)))
            }
            Self::BeginFile { reading, name, seekable_bytes } => {
                let (importer, name) = (importer(state, reading)?, name.as_deref());
                let begun = match seekable_bytes {
                    Some(size) => importer.begin_seekable_file(name, size as u64),
                    None => importer.begin_file(name),
                };
                Response::BeginFile(begun?)
            }
            Self::Feed { reading, bytes } => {
                let importer = importer(state, reading)?;
                importer.feed(buffers.bytes(bytes)?)?;
                Response::Feed(importer.wants_more())
            }
            Self::PlanParts { reading, fed_bytes } => {
                let parts = importer(state, reading)?.plan_parts(fed_bytes as u64).into_iter();
                Response::PlanParts(parts.map(|part| Part { start: part.start, end: part.end }).collect())
            }
            Self::ReadPart { bytes, detail } => {
                Response::ReadPart(read_part(buffers.bytes(bytes)?, detail.unwrap_or_default()).map(Bulk))
            }
            Self::JoinPart { reading, packed } => {
                Response::JoinPart(importer(state, reading)?.join_part(buffers.bytes(packed)?)? as u32)
            }
            Self::IsGzip { reading } => Response::IsGzip(importer(state, reading)?.is_gzip()),
            Self::BeginInflating {} => Response::BeginInflating(state.objects.add(Inflater::new())),
            Self::Inflate { inflater, bytes, most_bytes } => {
                let (inflater, step) = (state.objects.get_mut::<Inflater>(inflater)?, buffers.bytes(bytes)?);
                Response::Inflate(inflater.pieces_of(step, most_bytes).map(|pieces| InflatedStep {
                    step_bytes: step.len(),
                    pieces: pieces.into_iter().map(Bulk).collect(),
                    is_whole: inflater.is_whole(),
                }))
            }
            Self::JoinInflated { reading, step_bytes, pieces, is_whole } => {
                let pieces: Result<Vec<_>, _> =
                    pieces.into_iter().map(|piece| buffers.bytes(piece)).collect();
                let importer = importer(state, reading)?;
                importer.join_inflated(step_bytes, &pieces?, is_whole)?;
                Response::JoinInflated(importer.wants_more())
            }
            Self::Preview { reading } => {
                let registry = state.registry(None)?.clone();
                let profile = importer(state, reading)?.preview();
                Response::Preview(profile.map(|profile| Session::new(profile, registry).preview()))
            }
            Self::EndFile { reading } => Response::EndFile(importer(state, reading)?.end_file()?.map(Bulk)),
            Self::NextQuery { reading } => {
                Response::NextQuery(state.objects.get_mut::<Reading>(reading)?.next_query()?)
            }
            Self::AnswerQuery { reading, columns } => {
                let columns = columns.into_iter().map(|column| column.read(buffers));
                state.objects.get_mut::<Reading>(reading)?.answer(Ok(columns.collect::<Result<_, _>>()?));
                Response::AnswerQuery(())
            }
            Self::RefuseQuery { reading, cause } => {
                state.objects.get_mut::<Reading>(reading)?.answer(Err(cause));
                Response::RefuseQuery(())
            }
            Self::Finish { reading, registry, device } => {
                let profile = state.objects.take::<Reading>(reading)?.finish()?;
                Response::Finish(state.open(profile, registry, device.as_deref())?)
            }
            Self::OpenRows { rows, registry, device } => {
                let profile = rows.into_profile(state.catalogue.clone())?;
                Response::OpenRows(state.open(profile, registry, device.as_deref())?)
            }
            Self::PerfettoProbes {} => Response::PerfettoProbes(perfetto::PROBES.into()),
        })
    }
}

impl SqlColumn {
    fn read(self, buffers: &Buffers) -> Result<Column, Failure> {
        Ok(match self {
            Self::Integers(values) => Column::Integers(buffers.numbers(values)?.into_owned()),
            Self::Reals(values) => Column::Reals(buffers.numbers(values)?.into_owned()),
            Self::Texts { texts, indexes } => {
                Column::Texts { texts, indexes: buffers.numbers(indexes)?.into_owned() }
            }
        })
    }
}

/// A profile on its way in.
enum Reading {
    Files(Box<Importer>),
    Perfetto(Conversation),
    /// A Perfetto engine has answered the last query.
    Done(Box<Profile>),
}

impl Reading {
    fn next_query(&mut self) -> Result<Option<Query>, Error> {
        match self {
            Self::Files(importer) => importer.next_query(),
            Self::Perfetto(conversation) => match conversation.step()? {
                Step::Run(query) => Ok(Some(query)),
                Step::Done(profile) => {
                    *self = Self::Done(profile);
                    Ok(None)
                }
            },
            Self::Done(_) => Ok(None),
        }
    }

    fn answer(&mut self, answer: Answer) {
        match self {
            Self::Files(importer) => importer.answer(answer),
            Self::Perfetto(conversation) => conversation.answer(answer),
            Self::Done(_) => {}
        }
    }

    fn finish(self) -> Result<Profile, Error> {
        match self {
            Self::Files(importer) => importer.finish(),
            Self::Perfetto(_) => Err(Error::invalid("reading", "queries left", "them to be answered first")),
            Self::Done(profile) => Ok(*profile),
        }
    }
}

fn importer(state: &mut State, reading: Handle) -> Result<&mut Importer, Failure> {
    match state.objects.get_mut(reading)? {
        Reading::Files(importer) => Ok(importer),
        _ => Err(Failure::invalid("reading", "one of a Perfetto engine", "one of files")),
    }
}
