//! What all requests share.

use std::sync::{Arc, LazyLock};

use super::objects::{Handle, Objects};
use crate::Failure;
use crate::device::Catalogue;
use crate::section::SectionRegistry;

pub(super) struct State {
    /// The built-in GPUs, and those of the files that were loaded.
    pub catalogue: Arc<Catalogue>,
    pub objects: Objects,
}

impl Default for State {
    fn default() -> Self {
        Self { catalogue: Catalogue::builtin(), objects: Objects::default() }
    }
}

impl State {
    /// The registry that a request names, or the built-in one if it names none.
    pub fn registry(&self, handle: Option<Handle>) -> Result<&Arc<SectionRegistry>, Failure> {
        static BUILTIN: LazyLock<Arc<SectionRegistry>> = LazyLock::new(|| SectionRegistry::builtin().into());
        handle.map_or_else(|| Ok(&*BUILTIN), |handle| self.objects.get(handle))
    }
}
