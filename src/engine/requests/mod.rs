//! One file for each topic of the protocol. A request is one line of the file's `requests!` and one arm of its
//! `match`.

pub(super) mod calculator;
#[cfg(feature = "catalogue-files")]
pub(super) mod catalogues;
#[cfg(feature = "command")]
pub(super) mod command;
pub(super) mod devices;
#[cfg(feature = "profiles")]
pub(super) mod profiles;
#[cfg(feature = "profiles")]
mod questions;
#[cfg(feature = "profiles")]
pub(super) mod reading;
pub(super) mod registry;
#[cfg(feature = "profiles")]
pub(super) mod reports;
