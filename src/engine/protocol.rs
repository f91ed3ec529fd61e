//! The one protocol that every host speaks: the JavaScript API, the Worker behind the views, and the command.
//!
//! A request is JSON that names a topic, one request of that topic, and its arguments. The response repeats both
//! names around the result:
//!
//! ```text
//! { "devices": { "search": { "query": "mi300x" } } }
//! { "devices": { "search": [{ "name": "AMD Instinct MI300X", … }] } }
//! ```
//!
//! Each topic is a file in `requests/`. `npm run types` writes the TypeScript types of them all.

use serde::{Deserialize, Serialize};
use serde_path_to_error::{Path, Segment};

use super::objects::Handle;
use super::requests::calculator::{CalculatorRequest, CalculatorResponse};
#[cfg(feature = "catalogue-files")]
use super::requests::catalogues::{CatalogueRequest, CatalogueResponse};
#[cfg(feature = "command")]
use super::requests::command::{CommandRequest, CommandResponse};
use super::requests::devices::{DeviceRequest, DeviceResponse};
use super::requests::registry::{RegistryRequest, RegistryResponse};
#[cfg(feature = "profiles")]
use super::requests::{
    profiles::{ProfileRequest, ProfileResponse},
    reading::{ReadingRequest, ReadingResponse},
    reports::{ReportRequest, ReportResponse},
};
use crate::Failure;
use crate::json::reason_in;

/// Anything that can be asked of the engine, by topic.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "EngineRequest"))]
#[serde(rename_all = "camelCase")]
#[allow(clippy::large_enum_variant, reason = "a request is made once and never stored")]
pub(crate) enum Request {
    Objects(ObjectRequest),
    Calculator(CalculatorRequest),
    Devices(DeviceRequest),
    Registry(RegistryRequest),
    #[cfg(feature = "catalogue-files")]
    Catalogues(CatalogueRequest),
    #[cfg(feature = "profiles")]
    Reading(ReadingRequest),
    #[cfg(feature = "profiles")]
    Profiles(ProfileRequest),
    #[cfg(feature = "profiles")]
    Reports(ReportRequest),
    #[cfg(feature = "command")]
    Command(CommandRequest),
}

/// The result of a request, under the same two names as the request.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "EngineResponse"))]
#[serde(rename_all = "camelCase")]
#[allow(clippy::large_enum_variant, reason = "a response is made once and never stored")]
pub(crate) enum Response {
    Objects(ObjectResponse),
    Calculator(CalculatorResponse),
    Devices(DeviceResponse),
    Registry(RegistryResponse),
    #[cfg(feature = "catalogue-files")]
    Catalogues(CatalogueResponse),
    #[cfg(feature = "profiles")]
    Reading(ReadingResponse),
    #[cfg(feature = "profiles")]
    Profiles(ProfileResponse),
    #[cfg(feature = "profiles")]
    Reports(ReportResponse),
    #[cfg(feature = "command")]
    Command(CommandResponse),
}

requests! {
    ObjectRequest -> ObjectResponse;

    /// Releases whatever a handle stands for. Freeing it again does nothing.
    Free { handle: Handle } -> ();
}

impl Request {
    /// Reads a request. A failure names the argument or the field at fault, as its caller spelled it.
    pub fn parse(json: &str) -> Result<Self, Failure> {
        let mut reader = serde_json::Deserializer::from_slice(json.as_bytes());
        serde_path_to_error::deserialize(&mut reader).map_err(|error| match reason_in(json, error.inner()) {
            Some(reason) => Failure::in_field(&field_at(error.path()), reason),
            None => Failure::in_field("request", error.inner().to_string()),
        })
    }
}

/// The caller wrote neither the request's names nor the name of an object that it passed, so
/// `calculator.occupancy.config.blockSize` becomes `blockSize`.
fn field_at(path: &Path) -> String {
    let path: Vec<_> = path.iter().collect();
    let start = path.iter().rposition(|part| matches!(part, Segment::Enum { .. })).map_or(0, |at| at + 1);
    let own = match &path[start..] {
        [] => &path[start.saturating_sub(1)..],
        [_, inside @ ..] if matches!(inside.first(), Some(Segment::Map { .. })) => inside,
        argument => argument,
    };
    let part_text = |part: &&Segment| match part {
        Segment::Seq { .. } => part.to_string(),
        _ => format!(".{part}"),
    };
    let text: String = own.iter().map(part_text).collect();
    text.strip_prefix('.').unwrap_or("request").to_owned()
}
