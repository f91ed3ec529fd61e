use std::ops::Index;

use serde::{Deserialize, Serialize};

const BLOCK_LENGTH: usize = 1 << 14;

/// A list of millions, kept in blocks, since WebAssembly never gives back the memory that a growing list leaves behind.
#[derive(Serialize, Deserialize)]
pub(super) struct Blocks<T> {
    full: Vec<Vec<T>>,
    last: Vec<T>,
}

impl<T> Default for Blocks<T> {
    fn default() -> Self {
        Self { full: Vec::new(), last: Vec::new() }
    }
}

impl<T> Blocks<T> {
    pub fn len(&self) -> usize {
        self.full.len() * BLOCK_LENGTH + self.last.len()
    }

    /// Returns the item's index.
    pub fn push(&mut self, item: T) -> u32 {
        if self.last.len() == BLOCK_LENGTH {
            self.full.push(std::mem::replace(&mut self.last, Vec::with_capacity(BLOCK_LENGTH)));
        }
        self.last.push(item);
        self.len() as u32 - 1
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.full.iter().flatten().chain(&self.last)
    }
}

impl<T> Index<u32> for Blocks<T> {
    type Output = T;

    fn index(&self, index: u32) -> &T {
        let index = index as usize;
        &self.full.get(index / BLOCK_LENGTH).unwrap_or(&self.last)[index % BLOCK_LENGTH]
    }
}
