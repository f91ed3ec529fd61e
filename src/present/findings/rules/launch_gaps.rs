//! Short gaps before many kernels, which a graph would close.

use crate::device::{Terminology, Vendor};
use crate::present::findings::problem::{RunFacts, RunProblem, Words};
use crate::text::{duration, grouped};

/// Kernels of one graph or one full queue still start about this far apart.
const LEAST_GAP_NS: f64 = 1.5e3;
/// Fewer gaps are no pattern that a graph would fix.
const MANY: f64 = 20.0;

struct LaunchGaps {
    count: f64,
    ns: f64,
}

pub(super) fn find(run: &RunFacts) -> Option<impl RunProblem + use<>> {
    let gaps = LaunchGaps {
        count: run.sum(|it| it.short_gaps.count as f64),
        ns: run.sum(|it| it.short_gaps.total_ns),
    };
    (gaps.count >= MANY && run.is_notable(gaps.stake_ns())).then_some(gaps)
}

impl RunProblem for LaunchGaps {
    fn stake_ns(&self) -> f64 {
        self.ns - self.count * LEAST_GAP_NS
    }

    fn words(&self, run: &RunFacts, terms: &Terminology) -> Words {
        let evidence = format!(
            "{} gaps under 100 µs, of {} on average, add up to {}. Profiling slows the host, so they are wider here than without it.",
            grouped(self.count as u64),
            duration(self.ns / self.count),
            duration(self.ns)
        );
        let next_step = match run.profile.vendor() {
            Some(Vendor::Amd) => "Capture the steady part in a HIP graph, so that one call launches it all.",
            Some(Vendor::Intel) => {
                "Record the steady part in a SYCL graph, so that one call launches it all."
            }
            _ => "Capture the steady part in a CUDA graph, so that one call launches it all.",
        };
        Words::new(terms.render("The {gpu} waits between launches"), evidence, next_step)
    }
}
