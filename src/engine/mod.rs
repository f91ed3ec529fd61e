//! What is open and how it is viewed, behind one protocol of requests and responses.

#[macro_use]
mod declare;

mod bulk;
mod dispatch;
mod objects;
#[cfg(feature = "profiles")]
mod open_profile;
pub(crate) mod protocol;
mod requests;
#[cfg(feature = "profiles")]
mod session;
#[cfg(feature = "profiles")]
mod session_launch;
#[cfg(feature = "profiles")]
mod session_run;
mod state;

pub use dispatch::Engine;
#[cfg(feature = "profiles")]
pub use session::Session;
#[cfg(feature = "command")]
pub(crate) use {bulk::Bulk, requests::calculator::Words, requests::reports::ReportRequest};
