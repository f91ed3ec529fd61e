//! The tables that `nsys stats` and nvprof print: summaries with a row for each kernel, and traces with a row for
//! each launch. One log may hold many, of one run or of several.

mod joining;
mod measure;
mod summary;
mod trace;

use std::sync::Arc;

pub(super) use measure::Units;

use super::text::{Header, Row};
use crate::Result;
use crate::device::Catalogue;
use crate::limits::{LAUNCHES, TABLES};
use crate::profile::{Profile, Provenance};
use joining::Table;
use summary::Summary;
use trace::Trace;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Summary,
    Trace,
}

enum Open {
    Summary(Box<Summary>),
    Trace(Box<Trace>),
}

pub(super) struct Tables {
    provenance: Provenance,
    catalogue: Arc<Catalogue>,
    open: Option<(Open, Profile)>,
    closed: Vec<Table>,
    closed_rows: usize,
}

impl Tables {
    pub fn new(provenance: Provenance, catalogue: Arc<Catalogue>) -> Self {
        Self { provenance, catalogue, open: None, closed: Vec::new(), closed_rows: 0 }
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Does nothing while a table is open, since its header is then only repeated.
    pub fn begin(&mut self, kind: Kind, header: &Header, units: &Units) -> Result<()> {
        if self.open.is_none() {
            TABLES.check(self.closed.len() + 1)?;
            let open = match kind {
                Kind::Summary => Open::Summary(Box::new(Summary::new(header, units)?)),
                Kind::Trace => Open::Trace(Box::new(Trace::new(header, units)?)),
            };
            self.open = Some((open, Profile::new(self.provenance.clone(), self.catalogue.clone())));
        }
        Ok(())
    }

    pub fn row(&mut self, row: &Row) -> Result<()> {
        let Some((open, profile)) = &mut self.open else { return Ok(()) };
        match open {
            Open::Summary(summary) => summary.row(row, profile)?,
            Open::Trace(trace) => trace.row(row, profile)?,
        }
        LAUNCHES.check(self.closed_rows + profile.launches.len())
    }

    pub fn end(&mut self) {
        let Some((open, mut profile)) = self.open.take() else { return };
        let rounding_ns = match open {
            Open::Summary(summary) => summary.finish(&mut profile),
            Open::Trace(trace) => trace.finish(&mut profile),
        };
        self.closed_rows += profile.launches.len();
        self.closed.push(Table::new(profile, rounding_ns));
    }

    pub fn finish(mut self) -> Result<Profile> {
        self.end();
        joining::join(self.closed, Profile::new(self.provenance, self.catalogue))
    }
}
