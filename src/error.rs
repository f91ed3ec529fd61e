use std::fmt;

use serde::Serialize;

/// The kind of a failure, for programs to branch on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "command", derive(serde::Deserialize))]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// An argument has the wrong type or is out of range.
    InvalidInput,
    /// No architecture has the name that was given.
    UnknownArchitecture,
    /// No GPU has the name that was given, or several could be meant.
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
    /// The kind of failure. Programs should branch on this, not on the message.
    pub code: ErrorCode,
    /// What went wrong, for a person to read.
    pub message: String,
}

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// An [`Error`] as the engine reports it. If one input is at fault, it names that input apart from the message, so
/// that a host can mark its own control or flag.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Failure {
    /// The kind of failure.
    pub code: ErrorCode,
    /// The place and the cause, for a person to read.
    pub message: String,
    /// The input at fault, such as `blockSize`.
    pub field: Option<String>,
    /// What is wrong with that input, such as "found 0, expected a whole number from 1".
    pub reason: Option<String>,
}

impl Failure {
    pub(crate) fn in_field(field: &str, reason: String) -> Self {
        let message = format!("{field}: {reason}");
        Self { code: ErrorCode::InvalidInput, message, field: Some(field.to_owned()), reason: Some(reason) }
    }

    pub(crate) fn invalid(field: &str, found: impl fmt::Display, accepted: impl fmt::Display) -> Self {
        Self::in_field(field, format!("found {found}, expected {accepted}"))
    }
}

impl From<Error> for Failure {
    fn from(Error { code, message }: Error) -> Self {
        Self { code, message, field: None, reason: None }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::new(failure.code, failure.message)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

impl Error {
    pub(crate) fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub(crate) fn invalid(field: &str, found: impl fmt::Display, accepted: impl fmt::Display) -> Self {
        Failure::invalid(field, found, accepted).into()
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
