//! A profile among the engine's objects.

use std::sync::Arc;

use super::objects::Handle;
use super::session::Session;
use super::state::State;
use crate::Failure;
use crate::profile::Profile;
use crate::section::SectionRegistry;

pub(super) struct OpenProfile {
    pub session: Session,
    /// The sections that the session shows.
    pub sections: Arc<SectionRegistry>,
    /// The registry that they came from, which the host may go on changing.
    registry: Option<Handle>,
}

impl State {
    /// `device` names the GPU, for a profile that does not.
    pub fn open(
        &mut self,
        profile: Profile,
        registry: Option<Handle>,
        device: Option<&str>,
    ) -> Result<Handle, Failure> {
        let mut session = Session::new(profile, self.registry(registry)?.clone());
        if let Some(device) = device {
            session.set_device(device)?;
        }
        self.keep(session, registry)
    }

    /// From now on, the session shows the sections of `registry`.
    pub fn keep(&mut self, mut session: Session, registry: Option<Handle>) -> Result<Handle, Failure> {
        let sections = self.registry(registry)?.clone();
        session.set_registry(sections.clone());
        Ok(self.objects.add(OpenProfile { session, sections, registry }))
    }

    /// The profile's session, which by now shows any section that was registered since the last request.
    pub fn session(&mut self, profile: Handle) -> Result<&mut Session, Failure> {
        // If the host has freed the registry, the profile keeps the sections that it has.
        let latest = self.registry(self.objects.get::<OpenProfile>(profile)?.registry).ok().cloned();
        let open = self.objects.get_mut::<OpenProfile>(profile)?;
        if let Some(latest) = latest.filter(|latest| !Arc::ptr_eq(latest, &open.sections)) {
            open.session.set_registry(latest.clone());
            open.sections = latest;
        }
        Ok(&mut open.session)
    }

    /// Two sessions at once, which may be the same one.
    pub fn sessions(&mut self, first: Handle, second: Handle) -> Result<(&Session, &Session), Failure> {
        self.session(first)?;
        self.session(second)?;
        let session = |handle| self.objects.get::<OpenProfile>(handle).map(|open| &open.session);
        Ok((session(first)?, session(second)?))
    }

    /// Frees the handle and gives its session away.
    pub fn take_session(&mut self, profile: Handle) -> Result<Session, Failure> {
        Ok(self.objects.take::<OpenProfile>(profile)?.session)
    }
}
