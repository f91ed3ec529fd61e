//! Requests that run the `warplens` command. After `Start`, a launcher sends `Resume` until it is told to exit.

use serde::Deserialize;

use crate::command::host::{HostCall, Outcome, Task};
use crate::command::{start, start_opening};
use crate::engine::bulk::{Attached, Buffers};
use crate::engine::objects::Handle;
use crate::engine::state::State;
use crate::{Error, ErrorCode, Failure};

requests! {
    CommandRequest -> CommandResponse;

    /// `args` are those after the command's name.
    Start { args: Vec<String> } -> Handle;
    /// Starts only the part that turns paths into the files of a run. The reply to `open` is `null`, as the
    /// launcher keeps the profile. `summarise` overrules the choice of how to read ranks.
    StartOpening { paths: Vec<String>, summarise: Option<bool> } -> Handle;
    /// Takes the reply to the last call, if there was one, and returns the next call.
    Resume { command: Handle, reply: Option<HostReply> } -> HostCall;
}

/// What came of a `HostCall`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) enum HostReply {
    Value(#[cfg_attr(test, ts(type = "unknown"))] serde_json::Value),
    Bytes(Attached),
    /// The command takes it over, and its handle is freed.
    Profile(Handle),
    /// An error, with its code if it is one of the engine's.
    Failed {
        code: Option<ErrorCode>,
        message: String,
    },
}

impl CommandRequest {
    pub(in crate::engine) fn answer(
        self,
        state: &mut State,
        buffers: &Buffers,
    ) -> Result<CommandResponse, Failure> {
        use CommandResponse as Response;
        Ok(match self {
            Self::Start { args } => Response::Start(state.objects.add(start(args))),
            Self::StartOpening { paths, summarise } => {
                Response::StartOpening(state.objects.add(start_opening(paths, summarise)))
            }
            Self::Resume { command, reply } => {
                let outcome = reply.map(|reply| reply.into_outcome(state, buffers)).transpose()?;
                Response::Resume(state.objects.get_mut::<Task>(command)?.resume(outcome)?)
            }
        })
    }
}

impl HostReply {
    fn into_outcome(self, state: &mut State, buffers: &Buffers) -> Result<Outcome, Failure> {
        Ok(match self {
            Self::Value(value) => Outcome::Value(value),
            Self::Bytes(bytes) => Outcome::Bytes(buffers.bytes(bytes)?.to_vec()),
            Self::Profile(profile) => Outcome::Profile(Box::new(state.take_session(profile)?)),
            Self::Failed { code, message } => {
                Outcome::Failed(Error::new(code.unwrap_or(ErrorCode::InvalidInput), message))
            }
        })
    }
}
