//! Which rank a slower step waits for. A slower network lengthens every rank's collectives, but a slower rank lengthens
//! only those of the others.

use super::basis::Sides;
use crate::analysis::IndexedProfile;
use crate::analysis::run::ledger::Sums;
use crate::analysis::run::steps::median;
use crate::profile::{Gpu, Id};

/// A GPU whose own wait has grown by less than this share of the mean holds the others up too.
const HARDLY_WAITS: f64 = 0.1;

pub(crate) struct WaitingDifference {
    /// How much longer a GPU waits for other ranks in a usual step, with no compute beside it.
    pub delta_ns: f64,
    /// The new run's GPU whose collectives have grown least.
    pub straggler: Id<Gpu>,
    /// How many other GPUs have become about as slow.
    pub equals: usize,
}

impl WaitingDifference {
    /// `None` unless the waiting of the same ranks is known in both runs.
    pub fn between(sides: &Sides) -> Option<Self> {
        let [base, new] = sides.profiles.map(exposed_ns_by_gpu);
        let rank_of = |side: usize, gpu: Id<Gpu>| {
            let gpu = &sides.profiles[side].gpus[gpu.index()];
            (gpu.rank, gpu.index.filter(|_| gpu.rank.is_none()))
        };
        let before: Sums<_, _> = base?.into_iter().map(|(gpu, ns)| (rank_of(0, gpu), ns)).collect();
        let rise = |(gpu, ns): (Id<Gpu>, f64)| Some((gpu, ns - before.get(&rank_of(1, gpu))?));
        let rises: Vec<_> = new?.into_iter().map(rise).collect::<Option<_>>()?;
        let &(straggler, least_ns) = rises.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let waits_ns = || rises.iter().map(|(_, ns)| ns - least_ns);
        let delta_ns = waits_ns().sum::<f64>() / rises.len() as f64;
        let equals = waits_ns().filter(|&ns| ns <= HARDLY_WAITS * delta_ns).count() - 1;
        Some(Self { delta_ns, straggler, equals })
    }
}

/// Each GPU's exposed communication in a step. It is a median, as the step's time is, so that one stall blames nobody.
fn exposed_ns_by_gpu(profile: &IndexedProfile) -> Option<Vec<(Id<Gpu>, f64)>> {
    let waiting = profile.ledger().waiting.as_ref().filter(|_| !profile.may_lack_kernels())?;
    let mut by_gpu = Sums::<_, Vec<f64>>::default();
    for entry in profile.steps().comparable().into_iter().flat_map(|step| &step.entries) {
        by_gpu.entry(entry.gpu).or_default().push(entry.split.communication_ns);
    }
    waiting
        .gpus
        .iter()
        .map(|it| Some((it.gpu, median(by_gpu.get(&Some(it.gpu))?.iter().copied())?)))
        .collect()
}
