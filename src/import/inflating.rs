//! Lets one of the host's threads inflate a gzip file while the importer's thread reads it, as WebAssembly has none.
//!
//! The helper inflates the file from its start, step by step, and the importer joins what each step held. If the
//! helper stops early, the host goes on feeding the file as though there had been none. Whatever both have inflated
//! is read only once.

use super::Importer;
use super::wrappers::Inflater;
use crate::Result;

impl Inflater {
    /// What a helper without an inflater of its own does with a step. It must stop if that holds over `most_bytes`,
    /// or is damaged.
    pub(crate) fn pieces_of(&mut self, step: &[u8], most_bytes: usize) -> Option<Vec<Vec<u8>>> {
        let (mut pieces, mut bytes) = (Vec::new(), 0);
        let keep = |piece: &[u8]| {
            pieces.push(piece.to_vec());
            bytes += piece.len();
            if bytes <= most_bytes { Ok(()) } else { Err(()) }
        };
        self.inflate(step, keep).ok().filter(|()| !self.is_broken).map(|()| pieces)
    }
}

impl Importer {
    /// Whether enough of the current file has been fed to tell that its outermost layer is gzip.
    pub(crate) fn is_gzip(&mut self) -> bool {
        self.open.as_mut().is_some_and(|file| file.gunzip().is_some())
    }

    /// Takes what a helper made of its next `step_bytes` of the file. The last step says whether the file `is_whole`.
    pub(crate) fn join_inflated(
        &mut self,
        step_bytes: usize,
        pieces: &[&[u8]],
        is_whole: bool,
    ) -> Result<()> {
        let Some(file) = &mut self.open else { return Ok(()) };
        file.source.expansion.add_packed_for_helper(step_bytes);
        file.join_inflated(pieces, is_whole).map_err(|error| error.in_file(file.source.name.as_deref()))?;
        self.is_file_refused = file.is_refused();
        Ok(())
    }
}
