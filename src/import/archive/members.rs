//! The files of one archive, which come one after another.

use std::sync::Arc;

use crate::import::open_file::{OpenFile, Opener};
use crate::import::reader::{ClosedFile, Contents, Source};
use crate::limits::{MEMBERS, NAME_BYTES};
use crate::profile::{Profile, WarningCode};
use crate::{Error, ErrorCode, Result};

pub(in crate::import) struct Members {
    archive: Arc<Source>,
    opener: Opener,
    /// With its path in the archive. `None` while a member is skipped.
    current: Option<(String, OpenFile)>,
    closed: Vec<ClosedFile>,
    count: usize,
}

/// Folders, hidden files, and what macOS adds to an archive.
fn is_skipped(path: &str) -> bool {
    let mut parts = path.rsplit(['/', '\\']);
    parts.next().is_some_and(|name| name.is_empty() || name.starts_with('.'))
        || parts.any(|folder| matches!(folder, "__MACOSX" | ".ipynb_checkpoints" | ".git"))
}

impl Members {
    pub fn new(archive: &Arc<Source>, opener: Opener) -> Self {
        Self { archive: archive.clone(), opener, current: None, closed: Vec::new(), count: 0 }
    }

    /// `obstacle` says why the member cannot be unpacked, if it cannot.
    pub(super) fn begin(&mut self, path: &[u8], obstacle: Option<&str>) -> Result<()> {
        self.count += 1;
        MEMBERS.check(self.count)?;
        NAME_BYTES.check(path.len())?;
        let path = String::from_utf8_lossy(path).replace(char::is_control, "\u{fffd}");
        let path = path.trim_start_matches("./");
        if is_skipped(path) {
            return Ok(());
        }
        let name = self.archive.name.as_ref().map_or(path.to_owned(), |archive| format!("{archive}/{path}"));
        let source = self.archive.member(name);
        let file = match obstacle {
            Some(obstacle) => OpenFile::new(source, Err(Error::new(ErrorCode::NotAProfile, obstacle))),
            None => (self.opener)(source),
        };
        self.current = Some((path.to_owned(), file));
        Ok(())
    }

    pub(super) fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        match &mut self.current {
            Some((path, file)) if !file.is_refused() => {
                file.feed(bytes).map_err(|error| error.in_file(Some(path)))
            }
            // A bomb takes time to skip, too.
            _ => self.archive.expansion.add_unpacked(bytes.len()),
        }
    }

    /// `is_whole` is false if the archive ends or is damaged inside the member.
    pub(super) fn end(&mut self, is_whole: bool) -> Result<()> {
        let Some((path, file)) = self.current.take() else { return Ok(()) };
        let source = file.source.clone();
        let mut file = match file.close() {
            Err(error) if !is_whole && error.code == ErrorCode::Malformed => {
                ClosedFile { source, profile: Err(Error::new(ErrorCode::NotAProfile, error.message)) }
            }
            file => file.map_err(|error| error.in_file(Some(&path)))?,
        };
        if let (Ok(profile), false) = (&mut file.profile, is_whole) {
            let message =
                "The archive is cut off or damaged inside this file, so values may be missing or wrong.";
            profile.warnings.add(WarningCode::Truncated, message, 1);
        }
        self.closed.push(file);
        Ok(())
    }

    /// `is_whole` is false if the archive does not end where it should.
    pub(super) fn finish(mut self, is_whole: bool) -> Result<Profile> {
        self.end(false)?;
        if !is_whole && self.closed.iter().all(|file| file.profile.is_err()) {
            let message = "The archive is cut off or damaged before any profile in it. Copy it again.";
            return Err(Error::new(ErrorCode::Malformed, message));
        }
        if self.closed.is_empty() {
            return Err(self.archive.not_a_profile("an archive without files"));
        }
        // In the order of a folder, whatever order the archiver chose.
        self.closed.sort_by(|one, other| one.source.name.cmp(&other.source.name));
        let mut container = self.archive.holding(Contents::Members(self.closed));
        let message = "The archive is cut off or damaged, so later files of it may be missing.";
        container.warnings.add(WarningCode::Truncated, message, u64::from(!is_whole));
        Ok(container)
    }
}
