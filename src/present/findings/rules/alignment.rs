//! Matrix products whose rows the tensor cores cannot load 16 bytes at a time.

use crate::analysis::run::rates::shape_rates;
use crate::analysis::run::steady::{Located, RunFacts};
use crate::device::{Terminology, Vendor};
use crate::present::findings::problem::{RunProblem, Words};
use crate::present::run::shapes_text;
use crate::profile::{Id, Stretch, Workload, WorkloadEntry};
use crate::text::{duration, grouped};

/// A product that is this near a peak loses little to its alignment.
const FAST_ENOUGH: f64 = 0.5;

struct Unaligned {
    calls: Located,
    costliest: Id<Workload>,
    size: u64,
}

pub(super) fn find(run: &RunFacts) -> Option<impl RunProblem + use<>> {
    let size_of = |it: &WorkloadEntry| run.profile.host.workloads[it.workload].unaligned_size;
    let is_slow = |it| {
        shape_rates(run.profile, std::iter::once(it)).iter().all(|rate| rate.efficiency() < Some(FAST_ENOUGH))
    };
    let entries = run.ledger.workloads.iter().filter(|_| run.profile.vendor() == Some(Vendor::Nvidia));
    let slow: Vec<_> =
        entries.filter(|&it| it.stretch == Stretch::Steady && size_of(it).is_some() && is_slow(it)).collect();
    let costliest = slow.iter().max_by(|a, b| a.tally.ns.total_cmp(&b.tally.ns))?;
    let calls = Located::of(slow.iter().map(|it| (run.place_of(Some(it.origin)), it.tally, None)))?;
    let calls = Located { place: run.place_of(Some(costliest.origin)), ..calls };
    let problem = Unaligned { calls, costliest: costliest.workload, size: size_of(costliest)? };
    run.is_worth_a_line(problem.stake_ns()?).then_some(problem)
}

impl RunProblem for Unaligned {
    fn stake_ns(&self) -> Option<f64> {
        Some(self.calls.all.ns / 2.0)
    }

    fn located(&self) -> Option<Located> {
        Some(self.calls)
    }

    fn words(&self, run: &RunFacts, _: &Terminology) -> Words {
        let Workload { operator, shapes, .. } = &run.profile.host.workloads[self.costliest];
        let evidence = format!(
            "Products with rows that are no multiple of 16 bytes take {}. The costliest is {operator} on {}, with rows of {} elements. The estimate is for twice the speed.",
            duration(self.calls.all.ns),
            shapes_text(shapes),
            grouped(self.size)
        );
        let next_step = format!(
            "Pad that size to {}, the next multiple of 64, so that the tensor cores’ fast kernels can run. It is often the size of a vocabulary or the number of classes.",
            grouped(self.size.next_multiple_of(64))
        );
        Words::new("Matrix sizes miss the tensor cores’ alignment", evidence, next_step)
    }
}
