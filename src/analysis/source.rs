//! A launch's figures for each instruction, added up by source line.

use std::collections::BTreeMap;

use super::signals::Stall;
use crate::profile::{Figures, Instruction, Listing, is_toolkit_path};

/// A file, by its position in the listing, and a line of it.
pub(crate) type Line = (usize, u32);

/// Which line of a chain of inlined calls gets an instruction's figures.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Credit {
    Innermost,
    /// The nearest line outside the toolkit's headers, which is the one that the user can change.
    Own,
}

/// What a line can be blamed for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cost {
    Samples,
    Executed,
    ExcessiveSectors,
    ExcessiveWavefronts,
    LocalSectors,
    Stall(Stall),
}

impl Cost {
    /// `None` where it was not measured.
    pub fn of(self, figures: &Figures, listing: &Listing) -> Option<u64> {
        let measured = listing.measured;
        match self {
            Self::Samples => measured.samples.then_some(figures.samples),
            Self::Executed => measured.executions.then_some(figures.executed),
            Self::ExcessiveSectors => measured.memory.then_some(figures.excessive_sectors),
            Self::ExcessiveWavefronts => measured.memory.then_some(figures.excessive_wavefronts),
            Self::LocalSectors => measured.memory.then_some(figures.local_sectors),
            Self::Stall(stall) => {
                let reason =
                    listing.stall_reasons.iter().position(|name| Stall::of_reason(name) == Some(stall))?;
                Some(figures.stalled(reason))
            }
        }
    }
}

/// A listing's figures by line.
pub(crate) struct Lines<'a> {
    pub listing: &'a Listing,
    pub by_line: BTreeMap<Line, Figures>,
    /// Of everything, with a line or without.
    pub total: Figures,
    credit: Credit,
    is_toolkit: Vec<bool>,
}

impl<'a> Lines<'a> {
    pub fn of(listing: &'a Listing, credit: Credit) -> Self {
        let is_toolkit = listing.files.iter().map(|file| is_toolkit_path(&file.path)).collect();
        let mut lines =
            Self { listing, by_line: BTreeMap::new(), total: listing.total(), credit, is_toolkit };
        for instruction in &listing.instructions {
            if let Some(line) = lines.line_of(instruction) {
                *lines.by_line.entry(line).or_default() += &instruction.figures;
            }
        }
        lines
    }

    /// A kernel that lies wholly in the toolkit, as CUB's do, keeps its innermost lines.
    pub fn line_of(&self, instruction: &Instruction) -> Option<Line> {
        let chain = || self.listing.chain(instruction.place);
        let own = chain().find(|place| self.credit == Credit::Innermost || !self.is_toolkit[place.file]);
        own.or_else(|| chain().next()).map(|place| (place.file, place.line))
    }

    pub fn amount(&self, cost: Cost, figures: &Figures) -> u64 {
        cost.of(figures, self.listing).unwrap_or(0)
    }

    /// From 0 to 1. `None` where the launch has none of that cost.
    pub fn share(&self, cost: Cost, figures: &Figures) -> Option<f64> {
        let total = self.amount(cost, &self.total);
        (total > 0).then(|| self.amount(cost, figures) as f64 / total as f64)
    }

    /// What stands for time: samples or, in a report without them, executed instructions.
    pub fn main_cost(&self) -> Cost {
        if self.total.samples > 0 || !self.listing.measured.executions {
            Cost::Samples
        } else {
            Cost::Executed
        }
    }

    /// The sum of the instructions that have no line.
    pub fn unplaced(&self) -> Figures {
        let mut sum = Figures::default();
        self.listing.instructions.iter().filter(|it| it.place.is_none()).for_each(|it| sum += &it.figures);
        sum
    }

    /// All lines, with the most of `cost` first.
    pub fn ranked(&self, cost: Cost) -> Vec<(Line, &Figures)> {
        let all = self.by_line.iter().map(|(&line, figures)| (line, figures));
        super::heaviest_first(all, |(_, figures)| self.amount(cost, figures) as f64)
    }

    /// The line with the most of `cost`, and its share of it.
    pub fn culprit(&self, cost: Cost) -> Option<(Line, f64)> {
        let &(line, figures) = self.ranked(cost).first()?;
        Some((line, self.share(cost, figures).filter(|&share| share > 0.0)?))
    }

    /// The reasons for which warps were stalled, with the most samples first.
    pub fn stalls(&self, figures: &Figures) -> Vec<(&'a str, u64)> {
        let reasons = self.listing.stall_reasons.iter().map(String::as_str);
        let stalls = reasons.zip(figures.stalls.iter().copied()).filter(|&(_, samples)| samples > 0);
        super::heaviest_first(stalls, |&(_, samples)| samples as f64)
    }
}
