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
mod state;

pub use dispatch::Engine;
