//! How the time of the steady step changed.

use super::basis::{Only, Sides};
use crate::analysis::IndexedProfile;
use crate::analysis::run::ledger::Sums;
use crate::analysis::run::steady::RunFacts;
use crate::analysis::run::steps::RunStep;
use crate::profile::{Gpu, Id, IdleCause, TimeSplit};

/// Runs of one program differ by this much through clocks and temperature.
const FLOOR: f64 = 0.03;
/// The margin of a median in standard errors, times the standard error per median deviation of a normal distribution.
const MARGIN_PER_DEVIATION: f64 = 2.0 * 1.86;

pub(crate) struct StepDifference {
    /// Each adds up to its step's time.
    pub splits: [TimeSplit; 2],
    pub noise_ns: f64,
    pub waiting: Option<WaitingDifference>,
}

/// How much longer a GPU waits for other ranks in one step, with no compute beside it.
#[derive(Clone, Copy)]
pub(crate) struct WaitingDifference {
    pub delta_ns: f64,
    /// The new run's GPU for which the waiting has grown most.
    pub straggler: Id<Gpu>,
}

impl WaitingDifference {
    /// `None` unless the waiting is known in both runs.
    fn between(sides: &Sides) -> Option<Self> {
        let [base, new] = sides.profiles.map(StepWaiting::of);
        let (base, new) = (base?, new?);
        let rank_of = |side: usize, gpu: Id<Gpu>| {
            let gpu = &sides.profiles[side].gpus[gpu.index()];
            (gpu.rank, gpu.index.filter(|_| gpu.rank.is_none()))
        };
        let mut caused_before = Sums::<_, f64>::default();
        for (gpu, ns) in base.caused_ns {
            *caused_before.entry(rank_of(0, gpu)).or_default() += ns;
        }
        let rise =
            |(gpu, ns): (Id<Gpu>, f64)| (gpu, ns - caused_before.get(&rank_of(1, gpu)).unwrap_or(&0.0));
        let (straggler, _) = new.caused_ns.into_iter().map(rise).max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Self { delta_ns: new.exposed_ns - base.exposed_ns, straggler })
    }
}

/// The waiting in one step of a run, and how much of it each GPU causes.
struct StepWaiting {
    exposed_ns: f64,
    caused_ns: Vec<(Id<Gpu>, f64)>,
}

impl StepWaiting {
    fn of(profile: &IndexedProfile) -> Option<Self> {
        let run = RunFacts::of(profile)?;
        let gpus = &run.ledger.waiting.as_ref()?.gpus;
        let steps = profile.steps().steady_count()? as f64;
        Some(Self {
            exposed_ns: run.in_collectives(|it| it.exposed_waiting_ns) / steps,
            caused_ns: gpus.iter().map(|it| (it.gpu, it.caused_ns / steps)).collect(),
        })
    }
}

impl StepDifference {
    /// `None` unless both runs have steps that repeat one piece of work.
    pub fn between(sides: &Sides) -> Option<Self> {
        let [base, new] = sides.profiles.map(|profile| steady(profile, sides.only));
        let [(base, base_margin_ns), (new, new_margin_ns)] = [base?, new?];
        let floor_ns = FLOOR * base.total_ns().min(new.total_ns());
        Some(Self {
            splits: [base, new],
            noise_ns: base_margin_ns.hypot(new_margin_ns).max(floor_ns),
            waiting: WaitingDifference::between(sides).filter(|_| sides.only.is_none()),
        })
    }

    pub fn delta_ns(&self) -> f64 {
        self.splits[1].total_ns() - self.splits[0].total_ns()
    }

    pub fn delta_pct(&self) -> f64 {
        100.0 * self.delta_ns() / self.splits[0].total_ns()
    }

    pub fn is_beyond_noise(&self) -> bool {
        self.delta_ns().abs() > self.noise_ns
    }
}

/// The median step, and how far chance may have moved its time.
fn steady(profile: &IndexedProfile, only: Option<Only>) -> Option<(TimeSplit, f64)> {
    let steps = profile.steps();
    let split_of = |step: &RunStep| {
        let mut split = step.split();
        // This is the part of a first step that lies before the GPU's first work.
        split.idle_ns[IdleCause::Unknown as usize] += (step.duration_ns() - split.total_ns()).max(0.0);
        TimeSplit { communication_ns: if only.is_some() { 0.0 } else { split.communication_ns }, ..split }
    };
    let mut usual: Vec<_> = steps.all.iter().filter(|step| steps.are_alike && step.is_steady).collect();
    if usual.iter().any(|step| step.is_seen_whole()) {
        usual.retain(|step| step.is_seen_whole());
    }
    let mut splits: Vec<_> = usual.into_iter().map(split_of).collect();
    splits.sort_by(|a, b| a.total_ns().total_cmp(&b.total_ns()));
    let median = *splits.get(splits.len().checked_sub(1)? / 2).filter(|split| split.total_ns() > 0.0)?;
    let mut deviations: Vec<_> =
        splits.iter().map(|split| (split.total_ns() - median.total_ns()).abs()).collect();
    deviations.sort_by(f64::total_cmp);
    Some((median, MARGIN_PER_DEVIATION * deviations[(splits.len() - 1) / 2] / (splits.len() as f64).sqrt()))
}
