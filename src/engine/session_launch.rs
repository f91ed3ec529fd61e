//! The answers about one launch that need its counters or its code.

use serde::Deserialize;

use super::session::Session;
use crate::Result;
use crate::analysis::signals::{machine, signals};
use crate::analysis::source::Credit;
use crate::analysis::within;
use crate::present::source::{Annotated, InstructionList, SourceChoice, SourcePage};
use crate::present::tool_advice::tool_advice;
use crate::present::{KernelSource, MemoryChart, Roofline, ToolAdvice};

/// A source file that the user has.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub(crate) struct SuppliedSource {
    /// Its name, with as many of its folders as it takes to tell it from others.
    path: String,
    text: String,
}

impl Session {
    /// `None` where the launch's counters do not give both its arithmetic and its memory traffic.
    pub fn roofline(&self, launch: usize) -> Result<Option<Roofline>> {
        let (launch, terms) = (self.checked(launch)?, self.context(None)?.terms);
        Ok(Roofline::of(&signals(&self.profile, launch), &machine(&self.profile, launch), terms).ok())
    }

    /// How much data a launch moved between the levels of memory. `None` without counters of traffic.
    pub fn memory_chart(&self, launch: usize) -> Result<Option<MemoryChart>> {
        let machine = machine(&self.profile, self.checked(launch)?);
        Ok(MemoryChart::of(&machine, self.profile.vendor(), self.context(None)?.terms))
    }

    /// The results of the rules of the profiler that recorded the launch.
    pub fn tool_advice(&self, launch: usize) -> Result<Vec<ToolAdvice>> {
        Ok(tool_advice(&self.profile, self.checked(launch)?))
    }

    /// A launch's figures for each source line and instruction. `None` if the profile has none.
    pub fn source(&self, launch: usize) -> Result<Option<KernelSource>> {
        Ok(self.annotated(launch, Credit::Own)?.map(|source| source.data()))
    }

    /// Supplies the text of a source file that the profile only names. It stands for the file whose path ends most like `path`.
    pub fn add_source(&mut self, path: &str, text: &str) -> Result<()> {
        self.profile.supply_source(path, text)
    }

    pub(super) fn add_sources(&mut self, files: &[SuppliedSource]) -> Result<()> {
        files.iter().try_for_each(|file| self.add_source(&file.path, &file.text))
    }

    pub(crate) fn wanted_sources(&self, launch: usize, paths: &[String]) -> Result<Vec<usize>> {
        let code = self.profile.inspections.code.get(&self.checked(launch)?);
        Ok(code.map(|code| code.listing().wanted(paths)).unwrap_or_default())
    }

    /// Whether any kernel names this file without having its text.
    #[cfg(feature = "command")]
    pub(crate) fn lacks_source(&self, path: &str) -> bool {
        let paths = [path.to_owned()];
        self.profile.inspections.code.values().any(|code| !code.listing().wanted(&paths).is_empty())
    }

    pub(super) fn source_page(&self, launch: usize, choice: &SourceChoice) -> Result<Option<SourcePage>> {
        Ok(self.annotated(launch, choice.credit())?.map(|source| source.page(choice)))
    }

    pub(super) fn instructions(
        &self,
        launch: usize,
        choice: &SourceChoice,
        line: Option<u32>,
    ) -> Result<Option<InstructionList>> {
        Ok(self.annotated(launch, choice.credit())?.map(|source| source.instruction_list(choice, line)))
    }

    fn annotated(&self, launch: usize, credit: Credit) -> Result<Option<Annotated<'_>>> {
        Ok(Annotated::of(&self.profile, self.checked(launch)?, credit, self.context(None)?.terms))
    }

    fn checked(&self, launch: usize) -> Result<usize> {
        within("launch", launch, self.profile.launches.len())
    }
}
