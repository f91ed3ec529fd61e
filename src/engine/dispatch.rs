use serde::Serialize;

use super::bulk::Buffers;
use super::protocol::{ObjectRequest, ObjectResponse, Request, Response};
use super::state::State;
#[cfg(feature = "python")]
use super::{Session, objects::Handle};
use crate::Failure;

/// Holds what a host has opened, and answers its requests. A binding for a language is a thin layer over this.
///
/// ```
/// use warplens::engine::Engine;
///
/// let request = r#"{"calculator": {"occupancy": {"config": {"arch": "sm_90", "blockSize": 1024}, "words": {}}}}"#;
/// let response = serde_json::to_value(Engine::default().answer(request, Vec::new())?)?;
/// assert_eq!(response["calculator"]["occupancy"]["activeBlocks"], 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Engine(State);

// A host may read a profile on one thread and ask about it on another.
const _: () = {
    const fn is_send<T: Send>() {}
    is_send::<Engine>();
};

impl Engine {
    /// Answers one request, given as JSON with the buffers that it refers to.
    ///
    /// The protocol is for this project's own bindings, and may change from one release to the next.
    pub fn answer(
        &mut self,
        request: &str,
        buffers: Vec<Vec<u8>>,
    ) -> Result<impl Serialize + use<>, Failure> {
        let (state, buffers) = (&mut self.0, &Buffers(buffers));
        Ok(match Request::parse(request)? {
            Request::Objects(ObjectRequest::Free { handle }) => {
                state.objects.free(handle);
                Response::Objects(ObjectResponse::Free(()))
            }
            Request::Calculator(request) => Response::Calculator(request.answer(state, buffers)?),
            Request::Devices(request) => Response::Devices(request.answer(&state.catalogue)?),
            Request::Registry(request) => Response::Registry(request.answer(state)?),
            #[cfg(feature = "catalogue-files")]
            Request::Catalogues(request) => Response::Catalogues(request.answer(state, buffers)?),
            #[cfg(feature = "profiles")]
            Request::Reading(request) => Response::Reading(request.answer(state, buffers)?),
            #[cfg(feature = "profiles")]
            Request::Profiles(request) => Response::Profiles(request.answer(state)?),
            #[cfg(feature = "profiles")]
            Request::Reports(request) => Response::Reports(request.answer(state)?),
            #[cfg(feature = "command")]
            Request::Command(request) => Response::Command(request.answer(state, buffers)?),
        })
    }
}

/// What the command asks, which has no need of JSON.
#[cfg(feature = "command")]
impl Engine {
    pub(crate) fn load_catalogue(&mut self, file: &[u8]) -> crate::Result<String> {
        std::sync::Arc::make_mut(&mut self.0.catalogue).load(file)
    }

    pub(crate) fn report(&self, request: super::ReportRequest) -> Result<String, Failure> {
        use super::requests::reports::ReportResponse::{Chart, Devices, Occupancy};
        let (Occupancy(text) | Chart(text) | Devices(text)) = request.answer(&self.0)?;
        Ok(text)
    }
}

/// Python reads each profile in an engine of its own, so that threads do not wait for each other.
#[cfg(feature = "python")]
impl Engine {
    pub(crate) fn release(&mut self, profile: Handle) -> Result<Session, Failure> {
        self.0.take_session(profile)
    }

    pub(crate) fn adopt(&mut self, session: Session, registry: Option<Handle>) -> Result<Handle, Failure> {
        self.0.keep(session, registry)
    }
}
