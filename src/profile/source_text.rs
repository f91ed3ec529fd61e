//! The text of a listing's files: embedded in the profile, or supplied by the user under some part of its path.

use std::sync::Arc;

use super::{Inspections, Listing, normal_path};
use crate::Result;
use crate::limits::{LINE_FILES, SOURCE_BYTES};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TextOrigin {
    Embedded,
    /// `fits` says whether it has the size that the compiler noted, if it noted one.
    Supplied {
        fits: Option<bool>,
    },
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// How many names two paths have in common, counted from the file's own. Windows ignores their case.
fn common_tail(one: &str, other: &str) -> usize {
    one.rsplit('/').zip(other.rsplit('/')).take_while(|(one, other)| one.eq_ignore_ascii_case(other)).count()
}

/// The position of the one candidate that shares the longest tail with `path`. A tie gives none.
fn closest<'a>(path: &str, candidates: impl Iterator<Item = &'a str>) -> Option<usize> {
    let tails: Vec<_> = candidates.map(|candidate| common_tail(path, candidate)).collect();
    let longest = *tails.iter().max().filter(|&&longest| longest > 0)?;
    let mut best = (0..tails.len()).filter(|&at| tails[at] == longest);
    best.next().filter(|_| best.next().is_none())
}

impl Listing {
    /// Which of `paths` is one of our files. Each must be the other's closest, so that one `util.h` never stands for two.
    pub fn counterpart(&self, file: usize, paths: &[&str]) -> Option<usize> {
        let at = closest(&self.files[file].path, paths.iter().copied())?;
        (closest(paths[at], self.files.iter().map(|file| file.path.as_str())) == Some(file)).then_some(at)
    }

    /// The positions of those of `paths` that would supply a file's missing text.
    pub fn wanted(&self, paths: &[String]) -> Vec<usize> {
        let paths: Vec<_> = paths.iter().map(|path| normal_path(path)).collect();
        let paths: Vec<_> = paths.iter().map(String::as_str).collect();
        let missing = (0..self.files.len()).filter(|&file| self.files[file].text.is_none());
        missing.filter_map(|file| self.counterpart(file, &paths)).collect()
    }
}

impl Inspections {
    /// Replaces what was supplied under the same path.
    pub fn supply(&mut self, path: &str, text: &str) -> Result<()> {
        SOURCE_BYTES.check(text.len())?;
        LINE_FILES.check(self.supplied_sources.len() + 1)?;
        self.supplied_sources.insert(normal_path(path), text.into());
        Ok(())
    }

    pub fn text_of<'a>(&'a self, listing: &'a Listing, file: usize) -> Option<(&'a Arc<str>, TextOrigin)> {
        if let Some(text) = &listing.files[file].text {
            return Some((text, TextOrigin::Embedded));
        }
        let paths: Vec<_> = self.supplied_sources.keys().map(String::as_str).collect();
        let text = &self.supplied_sources[paths[listing.counterpart(file, &paths)?]];
        // Git may have changed the line ends since.
        let [feeds, returns] = ['\n', '\r'].map(|end| text.matches(end).count());
        let sizes = [text.len(), text.len() - returns, text.len() - returns + feeds];
        let fits = listing.files[file].stamp.map(|[_, size]| sizes.iter().any(|&ours| ours as u64 == size));
        Some((text, TextOrigin::Supplied { fits }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::SourceFile;

    #[test]
    fn a_supplied_file_stands_for_the_one_file_that_it_fits_best() {
        let file = |path: &str| SourceFile { path: path.into(), text: None, stamp: None };
        let files = ["/src/a/util.h", "/src/b/util.h", "C:/src/K.cu"].map(file).into();
        let listing = Listing { files, ..Listing::default() };
        let wanted = |paths: &[&str]| listing.wanted(&paths.iter().map(|&it| it.into()).collect::<Vec<_>>());
        assert_eq!(wanted(&["notes.md", r"repo\b\util.h", "k.cu"]), [1, 2]);
        assert!(wanted(&["util.h"]).is_empty());
        assert!(wanted(&["old/k.cu", "new/k.cu"]).is_empty());
    }
}
