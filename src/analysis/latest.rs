//! Keeps what was worked out for the part of the run that was last asked about, as every view asks about the same one.

use std::sync::{Arc, Mutex, PoisonError};

use super::run::focus::Focus;

pub(super) struct Latest<T>(Mutex<Option<(Focus, Arc<T>)>>);

impl<T> Default for Latest<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Latest<T> {
    pub fn get_or(&self, focus: &Focus, work_out: impl FnOnce() -> T) -> Arc<T> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let same = kept.take().filter(|(of, _)| of == focus);
        kept.insert(same.unwrap_or_else(|| (focus.clone(), Arc::new(work_out())))).1.clone()
    }
}
