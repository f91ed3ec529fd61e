use serde::{Deserialize, Serialize};

/// A column that most profiles leave empty. It takes no room beyond its last value.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "T: Deserialize<'de>"))]
pub(crate) struct Sparse<T>(Vec<Option<T>>);

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> FromIterator<Option<T>> for Sparse<T> {
    fn from_iter<I: IntoIterator<Item = Option<T>>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}

impl<T: Copy> Sparse<T> {
    pub fn get(&self, index: usize) -> Option<T> {
        *self.0.get(index)?
    }

    pub fn set(&mut self, index: usize, value: Option<T>) {
        if value.is_some() && self.0.len() <= index {
            self.0.resize(index + 1, None);
        }
        if let Some(slot) = self.0.get_mut(index) {
            *slot = value;
        }
    }

    /// The values that are set, each with its index.
    pub fn iter(&self) -> impl Iterator<Item = (usize, T)> {
        self.0.iter().enumerate().filter_map(|(index, value)| Some((index, (*value)?)))
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }
}
