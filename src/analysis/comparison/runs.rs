//! Two runs, kernel by kernel.

use super::basis::Sides;
use super::causes::is_other_work;
use super::change::{KernelDifference, Status, TimeDifference};
use super::matching::match_kernels;
use super::shift::Shift;
use crate::Result;

/// Runs are called unlike when other amounts of work touch this share of the time of both.
const OTHER_WORK: f64 = 0.05;

pub(crate) struct RunDifference {
    /// Of all kernel time.
    pub total: TimeDifference,
    pub kernels: Vec<KernelDifference>,
}

/// Why two runs are not like for like.
pub(crate) enum OtherWork {
    /// The kernels that both have were launched another number of times, which accounts for `ns`.
    LaunchCounts { counts: [u64; 2], ns: f64 },
    /// In kernels with this share of the time, each launch does another amount of work.
    Inputs { share: f64 },
}

impl RunDifference {
    /// `pairs` are the names of kernels that the user has matched.
    pub fn between(sides: &Sides, pairs: &[[String; 2]]) -> Result<Self> {
        let matches = match_kernels(sides, pairs)?.into_iter();
        let kernels: Vec<_> = matches.map(|matched| KernelDifference::of(sides, matched)).collect();
        let mut shift = Shift::default();
        kernels.iter().for_each(|kernel| shift.add(&kernel.time.shift));
        let mut total = TimeDifference::of([&sides.select_all(0), &sides.select_all(1)], shift, None);
        total.status = match total.delta_ns {
            None => Status::Untimed,
            Some(_) if !total.is_beyond_noise() && shift.is_large() => Status::Uncertain,
            Some(_) if !total.is_beyond_noise() => Status::Unchanged,
            Some(ns) if ns > 0.0 => Status::Slower,
            Some(_) => Status::Faster,
        };
        Ok(Self { total, kernels })
    }

    /// Kernels that are new or gone may do the same work in another way, so they do not count.
    pub fn other_work(&self) -> Option<OtherWork> {
        self.total.delta_ns?;
        let both_ns = |time: &TimeDifference| time.totals_ns.into_iter().flatten().sum::<f64>();
        let matched = || self.kernels.iter().filter(|kernel| kernel.matched_by.is_some());
        let timed = matched().filter(|kernel| kernel.time.delta_ns.is_some());
        let by_count: f64 = timed.map(|kernel| kernel.time.shift.by_count).sum();
        let on_other_input: f64 = matched()
            .filter(|kernel| is_other_work(&kernel.causes))
            .map(|kernel| both_ns(&kernel.time))
            .sum();
        let least = OTHER_WORK * both_ns(&self.total);
        if 2.0 * by_count.abs() > least {
            let counts = [0, 1]
                .map(|side| matched().map(|kernel| kernel.time.counts[side]).sum::<f64>().round() as u64);
            return Some(OtherWork::LaunchCounts { counts, ns: by_count });
        }
        (on_other_input > least).then(|| OtherWork::Inputs { share: on_other_input / both_ns(&self.total) })
    }
}
