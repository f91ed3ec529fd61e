//! The kernels of a large trace, ahead of the slow work of linking them to the code that launched them.

use super::{Importer, times};
use crate::profile::Profile;

impl Importer {
    /// The GPU's work in the current file, with the times that `finish` will give if no other file follows. Ask once
    /// the file has been fed. There is none unless it is the first file, and a PyTorch trace that is slow to link.
    /// A damaged file has none either, as its figures need their warnings.
    pub(crate) fn preview(&mut self) -> Option<Profile> {
        let is_first = self.files.is_empty() && self.reports.is_empty();
        let mut profile = self.open.as_mut().filter(|_| is_first)?.preview()?;
        times::check(&mut profile);
        Some(profile).filter(|profile| profile.launches.len() > 0)
    }
}
