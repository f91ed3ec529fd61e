//! Many kernels that take no longer than launching them does.

use crate::analysis::run::steady::RunFacts;
use crate::device::Terminology;
use crate::present::findings::problem::{RunProblem, Words};
use crate::present::findings::{Rule, Tab};
use crate::text::{duration, grouped, share};

const TINY_NS: f64 = 5e3;
const MANY: u64 = 100;

struct TinyKernels {
    count: u64,
    /// Their share of all launches.
    part: f64,
    /// Their time, and that of the gaps before them.
    ns: f64,
}

pub(super) fn find(run: &RunFacts) -> Option<impl RunProblem + use<>> {
    let totals = &run.profile.groups.totals;
    let tiny = || totals.by_configuration.iter().filter(|it| it.mean().is_some_and(|ns| ns < TINY_NS));
    let count: u64 = tiny().map(|it| it.count).sum();
    let part = count as f64 / totals.whole.count as f64;
    let ns = tiny().filter_map(|it| it.total()).sum::<f64>()
        + part * run.sum(|activity| activity.short_gaps.total_ns);
    // The totals are of the whole recording, and a stake is of its steady part.
    let ns =
        ns * totals.whole.total().filter(|_| run.has_calls).map_or(1.0, |all_ns| run.kernel_ns() / all_ns);
    (count >= MANY && run.is_notable(ns)).then_some(TinyKernels { count, part, ns })
}

impl RunProblem for TinyKernels {
    fn stake_ns(&self) -> Option<f64> {
        // Fusing them in pairs would save half.
        Some(self.ns / 2.0)
    }

    fn tab(&self) -> Tab {
        Tab::Kernels
    }

    fn is_footnote(&self, fired: &[Rule]) -> bool {
        fired.contains(&Rule::ElementwiseChains)
    }

    fn words(&self, _: &RunFacts, _: &Terminology) -> Words {
        let evidence = format!(
            "{} launches, {} of all, are of kernels that take under {}. The estimate is for fusing them in pairs.",
            grouped(self.count),
            share(self.part),
            duration(TINY_NS)
        );
        let next_step = "Fuse chains of small operators into one kernel, by hand or with a compiler such as torch.compile.";
        Words::new("A flood of tiny kernels", evidence, next_step)
    }
}
