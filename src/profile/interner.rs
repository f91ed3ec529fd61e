use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::Index;

use foldhash::fast::RandomState;
use indexmap::{Equivalent, IndexSet};
use serde::{Deserialize, Serialize};

/// A position in a list of `T`, which cannot be mistaken for one in another list.
#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub(crate) struct Id<T>(u32, PhantomData<T>);

impl<T> Id<T> {
    pub fn new(index: usize) -> Self {
        Self(index as u32, PhantomData)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

// Deriving these would demand them of `T` too.
impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Id<T> {}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Holds each value once, in order of first appearance.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent, bound(deserialize = "T: Deserialize<'de> + Hash + Eq"))]
pub(crate) struct Interner<T>(IndexSet<T, RandomState>);

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self(IndexSet::default())
    }
}

impl<T: Hash + Eq> Interner<T> {
    pub fn intern<Q: ?Sized + Hash + Equivalent<T> + ToOwned<Owned = T>>(&mut self, value: &Q) -> Id<T> {
        self.find(value).unwrap_or_else(|| Id::new(self.0.insert_full(value.to_owned()).0))
    }

    pub fn find<Q: ?Sized + Hash + Equivalent<T>>(&self, value: &Q) -> Option<Id<T>> {
        self.0.get_index_of(value).map(Id::new)
    }

    /// Interns all values of another, and returns what turns its ids into ours.
    pub fn absorb(&mut self, other: Self) -> impl Fn(Id<T>) -> Id<T> + use<T> {
        let ids: Vec<_> = other.0.into_iter().map(|value| Id::new(self.0.insert_full(value).0)).collect();
        move |id| ids[id.index()]
    }

    pub fn has(&self, id: Id<T>) -> bool {
        id.index() < self.len()
    }

    /// Whether the id is absent, or one of ours.
    pub fn has_any(&self, id: Option<Id<T>>) -> bool {
        id.is_none_or(|id| self.has(id))
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

impl<T> Index<Id<T>> for Interner<T> {
    type Output = T;

    fn index(&self, id: Id<T>) -> &T {
        &self.0[id.index()]
    }
}
