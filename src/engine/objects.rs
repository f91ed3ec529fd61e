//! What the engine keeps for its host between requests, such as an open profile.

use std::any::Any;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::Failure;

/// Names an object in the engine until it is freed. No handle is given out twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Handle(u32);

impl From<u32> for Handle {
    fn from(number: u32) -> Self {
        Self(number)
    }
}

#[derive(Default)]
pub(super) struct Objects {
    by_handle: FxHashMap<Handle, Box<dyn Any + Send>>,
    count: u32,
}

impl Objects {
    pub fn add(&mut self, object: impl Any + Send) -> Handle {
        self.count += 1;
        self.by_handle.insert(Handle(self.count), Box::new(object));
        Handle(self.count)
    }

    pub fn get<T: Any>(&self, handle: Handle) -> Result<&T, Failure> {
        self.by_handle.get(&handle).and_then(|object| object.downcast_ref()).ok_or_else(|| unknown(handle))
    }

    pub fn get_mut<T: Any>(&mut self, handle: Handle) -> Result<&mut T, Failure> {
        let object = self.by_handle.get_mut(&handle);
        object.and_then(|object| object.downcast_mut()).ok_or_else(|| unknown(handle))
    }

    /// Frees the handle and gives its object away. An object of another kind stays.
    pub fn take<T: Any>(&mut self, handle: Handle) -> Result<T, Failure> {
        self.get::<T>(handle)?;
        let object = self.by_handle.remove(&handle).and_then(|object| object.downcast().ok());
        object.map(|object| *object).ok_or_else(|| unknown(handle))
    }

    pub fn free(&mut self, handle: Handle) {
        self.by_handle.remove(&handle);
    }
}

fn unknown(Handle(number): Handle) -> Failure {
    Failure::invalid("handle", number, "one that is of the right kind and has not been freed")
}
