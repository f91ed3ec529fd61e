//! Reads bytes from the middle of an event list, without knowing what came before.
//!
//! Such a reading guesses where an event starts, and stops at anything but a whole event. The reader of the whole file
//! then checks the guess and reads all that was left, so damage is found and reported as it is on one thread.

use serde::{Deserialize, Serialize};

use super::boundary::{End, event_end, likely_event_start};
use super::splitter::take_events;
use super::{Dialect, TraceReader};
use crate::Result;

/// Where in a part its unbroken run of events lies.
#[derive(Serialize, Deserialize)]
pub(in crate::import) struct Seam {
    /// The part's bytes up to the closing brace of the run's first event. To end an event, a reader must see the next.
    lead: Vec<u8>,
    start: usize,
    end: usize,
}

impl Seam {
    /// Gives the run to `dialect`. `None` if there is none, or if it is past a limit.
    pub fn read(part: &[u8], dialect: &mut dyn Dialect) -> Option<Self> {
        let start = likely_event_start(part)?;
        let End::At(first_bytes) = event_end(&part[start..], false) else { return None };
        let mut end = start;
        take_events(part, &mut end, false, dialect).ok()?;
        Some(Self { lead: part[..start + first_bytes - 1].to_vec(), start, end })
    }
}

impl<D: Dialect> TraceReader<D> {
    /// Calls `append` for the run if it does start at an event. Returns how many of the part's bytes have been taken.
    pub fn join(&mut self, seam: &Seam, append: impl FnOnce(&mut D) -> Result<()>) -> Result<usize> {
        let Seam { lead, start, end } = seam;
        if !self.splitter.skip_run(lead, lead.len() - start, end - start, &mut self.dialect)? {
            return Ok(lead.len());
        }
        append(&mut self.dialect).map(|()| *end)
    }
}
