//! All that the command needs from the machine. A launcher gets a [`HostCall`] from its [`Task`], does what that
//! says, and resumes the task with the result, until the call is `Exit`.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::engine::{Bulk, Engine, Session};
use crate::import::Detail;
use crate::{Error, Result};

/// Something for the launcher to do. Its result is `null` unless the comment names one.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum HostCall {
    /// Writes to standard output. A reader that has left, as in `warplens compare … | head`, is no failure.
    Print { text: String },
    /// Writes a line to standard error.
    Warn { text: String },
    /// Gives whether standard output is a terminal.
    IsTerminal {},
    /// Gives a `DiskEntry`, or `null` if nothing is there. Links are followed.
    Look { path: String },
    /// Gives the file's bytes.
    Read { path: String },
    /// Adds GPUs to those that every later `Open` knows.
    AddCatalogue { file: Bulk<u8> },
    /// Reads the files of one run, with progress if standard error is a terminal, and gives the profile.
    Open { files: Vec<RunFile>, device: Option<String>, detail: Option<Detail>, ranks: RankReading },
    /// Gives a program's path, or `null`. It never comes from a relative entry of the PATH, since a downloaded folder
    /// of profiles could then bring its own.
    FindProgram { name: &'static str },
    /// Waits for a program, and gives a `ProgramResult`.
    RunProgram { path: String, args: Vec<String> },
    /// Gives a path in a temporary folder, which is removed when the command ends or is interrupted.
    TemporaryPath { name: String },
    /// Gives the path of a folder that is installed with the package, or `null` if it was built without.
    BuiltFolder { name: &'static str },
    /// Starts an HTTP server, and gives its port, or `null` if that port is taken. 0 asks for any free one.
    Listen { address: &'static str, port: u16 },
    /// Waits for a request to that server, and gives a `Visit`.
    NextVisit {},
    /// Answers that request, without waiting for the answer to arrive.
    Respond { status: u16, headers: Vec<(&'static str, &'static str)>, body: ResponseBody },
    /// The command is over.
    Exit { code: u8 },
}

/// What is at a path.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct DiskEntry {
    pub absolute_path: String,
    /// The same without links.
    pub real_path: String,
    /// Only a plain file has one, and so a pipe has none.
    pub size: Option<u64>,
    /// Only for a folder: the name and the path of each thing in it.
    pub children: Option<Vec<(String, String)>>,
}

/// One file of a run.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct RunFile {
    /// For messages, and to tell apart files of the same layout.
    pub name: String,
    /// `null` for standard input.
    pub path: Option<String>,
    /// `null` for a pipe, which can be read only once.
    pub size: Option<u64>,
}

/// How to read the traces of a job's ranks.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) enum RankReading {
    /// One after another.
    InTurn,
    /// Each whole, on all cores.
    InThreads,
    /// On all cores, and of each only its run summary is kept.
    Summarised,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct ProgramResult {
    pub is_success: bool,
    /// The end of what it wrote to standard output and standard error.
    pub output: String,
}

/// An HTTP request.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Visit {
    /// Its `Host` header.
    pub host: String,
    /// Its path and query, as they were sent.
    pub target: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) enum ResponseBody {
    Text(String),
    /// The path of a file.
    File(String),
}

/// The result of a call.
pub(crate) enum Outcome {
    Value(serde_json::Value),
    Bytes(Vec<u8>),
    Profile(Box<Session>),
    Failed(Error),
}

#[derive(Default)]
struct Exchange {
    call: Option<HostCall>,
    outcome: Option<Outcome>,
}

fn lock(exchange: &Mutex<Exchange>) -> MutexGuard<'_, Exchange> {
    exchange.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The command's side.
pub(super) struct Host {
    exchange: Arc<Mutex<Exchange>>,
    /// Knows the GPUs of `--catalogue`. The mutex only lets a paused command move between threads.
    engine: Mutex<Engine>,
}

impl Host {
    pub async fn call(&self, call: HostCall) -> Result<Outcome> {
        lock(&self.exchange).call = Some(call);
        match poll_fn(|_| lock(&self.exchange).outcome.take().map_or(Poll::Pending, Poll::Ready)).await {
            Outcome::Failed(error) => Err(error),
            outcome => Ok(outcome),
        }
    }

    /// Makes a call whose result is plain data.
    pub async fn ask<T: DeserializeOwned>(&self, call: HostCall) -> Result<T> {
        let Outcome::Value(value) = self.call(call).await? else { return Err(wrong_outcome("a value")) };
        serde_json::from_value(value).map_err(|error| wrong_outcome(&error.to_string()))
    }

    pub async fn print(&self, text: String) -> Result<()> {
        self.ask(HostCall::Print { text }).await
    }

    /// A message may quote a file, which must not drive the terminal.
    pub async fn warn(&self, text: String) -> Result<()> {
        self.ask(HostCall::Warn { text: text.replace(|c: char| c != '\n' && c.is_control(), "\u{fffd}") })
            .await
    }

    pub async fn look(&self, path: &str) -> Result<Option<DiskEntry>> {
        self.ask(HostCall::Look { path: path.into() }).await
    }

    pub async fn read(&self, path: &str) -> Result<Vec<u8>> {
        match self.call(HostCall::Read { path: path.into() }).await.map_err(|it| it.in_file(Some(path)))? {
            Outcome::Bytes(bytes) => Ok(bytes),
            _ => Err(wrong_outcome("bytes")),
        }
    }

    pub fn engine(&mut self) -> &mut Engine {
        self.engine.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn wrong_outcome(expected: &str) -> Error {
    Error::invalid("reply", "another kind", expected)
}

/// The launcher's side: a command that is paused at its next call.
pub(crate) struct Task {
    exchange: Arc<Mutex<Exchange>>,
    work: Option<Pin<Box<dyn Future<Output = Result<u8>> + Send>>>,
}

impl Task {
    pub(super) fn new<F: Future<Output = Result<u8>> + Send + 'static>(work: impl FnOnce(Host) -> F) -> Self {
        let exchange = Arc::<Mutex<Exchange>>::default();
        let host = Host { exchange: exchange.clone(), engine: Mutex::default() };
        Self { exchange, work: Some(Box::pin(work(host))) }
    }

    /// Hands over the outcome of the last call, if there was one, and gives the next call.
    pub fn resume(&mut self, outcome: Option<Outcome>) -> Result<HostCall> {
        let out_of_turn =
            || Error::invalid("resume", "a call out of turn", "one for each of the command's calls");
        lock(&self.exchange).outcome = outcome;
        let mut work = self.work.take().ok_or_else(out_of_turn)?;
        match work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(code) => Ok(HostCall::Exit { code: code? }),
            Poll::Pending => {
                self.work = Some(work);
                lock(&self.exchange).call.take().ok_or_else(out_of_turn)
            }
        }
    }
}
