use std::fmt;

use serde::Serialize;

/// The kind of a failure, for programs to branch on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// An argument has the wrong type or is out of range.
    InvalidInput,
    UnknownArchitecture,
    UnknownDevice,
    /// The file is in no format that we read.
    NotAProfile,
    /// The format is known, but nothing usable could be read.
    Malformed,
    /// The input is past one of the limits in `docs/limits.md`.
    TooLarge,
    /// The files do not belong to one run.
    MixedRuns,
}

/// A failure, with a message that names the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub(crate) fn invalid(field: &str, found: impl fmt::Display, accepted: impl fmt::Display) -> Self {
        Self::new(ErrorCode::InvalidInput, format!("{field}: found {found}, expected {accepted}"))
    }

    pub(crate) fn in_file(self, name: Option<&str>) -> Self {
        match name {
            Some(name) => Self::new(self.code, format!("{name}: {}", self.message)),
            None => self,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
