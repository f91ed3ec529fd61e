use std::fmt;
use std::ops::Index;

use foldhash::HashMap;

use super::{Category, Id};
use crate::limits::NAME_BYTES;

#[derive(Clone, Debug)]
pub(crate) struct Kernel {
    /// The file's own spelling.
    pub raw_name: String,
    /// Demangled, and without the suffixes that AMD's tools add.
    pub name: String,
    pub category: Category,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Kernels {
    all: Vec<Kernel>,
    by_raw_name: HashMap<String, Id<Kernel>>,
}

impl Kernels {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Kernel> {
        self.all.iter()
    }

    pub fn find(&self, raw_name: &str) -> Option<Id<Kernel>> {
        self.by_raw_name.get(raw_name).copied()
    }

    pub fn intern(&mut self, raw_name: &str) -> Id<Kernel> {
        if let Some(id) = self.find(raw_name) {
            return id;
        }
        let id = Id::new(self.all.len());
        let name = readable(raw_name);
        self.all.push(Kernel { raw_name: raw_name.to_owned(), category: Category::of(&name), name });
        self.by_raw_name.insert(raw_name.to_owned(), id);
        id
    }
}

impl Index<Id<Kernel>> for Kernels {
    type Output = Kernel;

    fn index(&self, id: Id<Kernel>) -> &Kernel {
        &self.all[id.index()]
    }
}

fn readable(raw_name: &str) -> String {
    let suffixes = [" [clone .kd]", " (.kd)", ".kd"];
    let name = suffixes.iter().find_map(|suffix| raw_name.strip_suffix(suffix)).unwrap_or(raw_name);
    // Without the prefix, the demangler would read a kernel called `f` as the type `float`.
    let symbol = name.starts_with("_Z").then(|| cpp_demangle::Symbol::new(name).ok()).flatten();
    let mut demangled = BoundedName::default();
    match symbol.map(|symbol| symbol.structured_demangle(&mut demangled, &Default::default())) {
        Some(Ok(())) => demangled.0,
        _ => name.to_owned(),
    }
}

/// Each back-reference of a mangled name can double its length.
#[derive(Default)]
struct BoundedName(String);

impl fmt::Write for BoundedName {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        NAME_BYTES.check(self.0.len()).map_err(|_| fmt::Error)
    }
}
