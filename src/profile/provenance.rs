//! What a profile's source can and cannot tell. Its importer fills this in, and nothing after that knows the format.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// Where a profile came from, and what that means for its figures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Provenance {
    /// The format of the file that was opened. It is shown to the user, and only importers may branch on it.
    #[serde(skip)]
    pub format: &'static str,
    /// Whether it was reduced to a summary as it was read, so that the user gave a trace and not a report.
    #[serde(skip)]
    pub is_summarised_trace: bool,
    /// For a saved report or a summarised trace, the format of the profile that it was made from.
    pub saved_from: Option<String>,
    /// The tool that recorded it, whichever of its formats this is. Each tool times kernels in its own way.
    pub tool: Cow<'static, str>,
    pub execution: Execution,
    /// Whether copies and fills were recorded. Without them, their time passes for idle time.
    pub has_copies: bool,
    /// What would record the host's activity in this format, if anything does.
    #[serde(default)]
    pub host_recorder: Option<HostRecorder>,
    /// Whether the user had only the kernels read, so that the file may well hold what the profile lacks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_host_unread: bool,
    /// How many ranks the job had, whether or not they were all opened.
    #[serde(default)]
    pub world_size: Option<u32>,
}

/// A profiler that can record what the host does. Each has its own flags for that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum HostRecorder {
    PyTorch,
    NsightSystems,
    Rocprof,
}

/// How the kernels ran while they were recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Execution {
    /// As they do without a profiler.
    Normal,
    /// One at a time, so the gaps between them are the profiler's own.
    Serialised,
    /// One at a time if counters were recorded, and normally otherwise.
    SerialisedToCount,
    /// They were compiled, but not run.
    CompiledOnly,
    /// They were not even compiled: a tool read their code.
    NotCompiled,
}

impl Provenance {
    pub const fn new(format: &'static str, tool: &'static str, execution: Execution) -> Self {
        Self {
            format,
            is_summarised_trace: false,
            saved_from: None,
            tool: Cow::Borrowed(tool),
            execution,
            has_copies: false,
            host_recorder: None,
            is_host_unread: false,
            world_size: None,
        }
    }
}
