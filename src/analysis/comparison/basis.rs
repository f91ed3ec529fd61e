//! What two runs are compared on, so that like is set against like however long each was recorded.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::selection::Selection;
use crate::analysis::IndexedProfile;
use crate::analysis::usual::{Durations, is_usual};
use crate::profile::{Category, Id, Kernel, Ledger, Stretch};

/// The launches that a comparison of two runs counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Basis {
    /// Those of the steady steps. Times and counts are for one step on one GPU.
    Step,
    /// All that were launched while recording, as neither run has steps.
    Recording,
    /// All in the files, as only one run has steps, or one is a report that knows nothing of them.
    Everything,
}

/// A kind of kernel to compare alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Only {
    /// Everything but collectives, whose time is mostly waiting for other ranks.
    Compute,
}

/// The compared launches of one run.
pub(crate) struct Part {
    pub by_configuration: Vec<Durations>,
    /// What their totals are divided by: the steps on all GPUs, the GPUs, or 1.
    pub divisor: f64,
}

pub(crate) struct Sides<'a> {
    pub profiles: [&'a IndexedProfile; 2],
    pub basis: Basis,
    pub only: Option<Only>,
    pub parts: [Arc<Part>; 2],
}

impl<'a> Sides<'a> {
    pub fn of(profiles: [&'a IndexedProfile; 2], only: Option<Only>) -> Self {
        let usual = profiles.map(IndexedProfile::usual);
        let basis = match usual.map(|it| it.map(|it| it.step_count > 0)) {
            [Some(true), Some(true)] => Basis::Step,
            [Some(false), Some(false)] => Basis::Recording,
            _ => Basis::Everything,
        };
        let is_per_gpu = profiles[0].gpus.len() != profiles[1].gpus.len();
        let part = |side: usize| {
            let (profile, usual) = (profiles[side], usual[side].filter(|_| basis != Basis::Everything));
            let durations = |id: usize| match usual {
                _ if is_left_out(profile, profile.configuration(id).kernel, only) => Durations::default(),
                Some(usual) => usual.by_configuration[id],
                None => Durations::of_all(profile, id),
            };
            let gpus = if is_per_gpu { profile.gpus.len().max(1) as u64 } else { 1 };
            let divisor = usual.map(|it| it.step_count).filter(|&count| count > 0).unwrap_or(gpus) as f64;
            Arc::new(Part {
                by_configuration: (0..profile.configurations.len()).map(durations).collect(),
                divisor,
            })
        };
        Self { profiles, basis, only, parts: [0, 1].map(part) }
    }

    /// A kernel of a compiler's log has no launches at all, and is compared all the same.
    pub fn has_configuration(&self, side: usize, id: usize) -> bool {
        self.parts[side].by_configuration[id].statistics.count > 0
            || self.profiles[side].groups.totals.by_configuration[id].count == 0
    }

    pub fn select(&self, side: usize, kernels: &[usize]) -> Selection<'a> {
        let profile = self.profiles[side];
        let all = kernels.iter().flat_map(|&id| &profile.groups.all[id].configurations).copied();
        let empty = Selection { part: Some(self.parts[side].clone()), ..Selection::of_kernels(profile, &[]) };
        empty.with_configurations(all.filter(|&id| self.has_configuration(side, id)).collect())
    }

    pub fn select_all(&self, side: usize) -> Selection<'a> {
        self.select(side, &(0..self.profiles[side].groups.all.len()).collect::<Vec<_>>())
    }

    /// The compared kernels and operators of one run, by their place in the code.
    pub fn ledger(&self, side: usize) -> Ledger {
        let (profile, whole) = (self.profiles[side], self.profiles[side].ledger());
        let counts = |stretch: Stretch, kernel| {
            (self.basis == Basis::Everything || is_usual(stretch, self.basis == Basis::Step))
                && !is_left_out(profile, kernel, self.only)
        };
        Ledger {
            work: whole.work.iter().filter(|it| counts(it.stretch, it.kernel)).copied().collect(),
            workloads: whole.workloads.iter().filter(|it| counts(it.stretch, it.kernel)).copied().collect(),
            ..Ledger::default()
        }
    }
}

fn is_left_out(profile: &IndexedProfile, kernel: Id<Kernel>, only: Option<Only>) -> bool {
    only == Some(Only::Compute) && profile.kernels[kernel].category == Category::Communication
}
