//! Double precision on a GPU that is much faster in single precision.

use crate::analysis::configuration_facts::{ConfigurationFacts, NEAR_PEAK, UNDERUSED};
use crate::analysis::saving::Saving;
use crate::analysis::signals::{Arithmetic, Rate};
use crate::device::Terminology;
use crate::present::findings::problem::{KernelProblem, Words};
use crate::text::{share, trimmed};

/// The least load of the FP64 units that is a finding.
const NOTABLE: f64 = 0.15;

struct DoublePrecision {
    single: Rate,
    double: Rate,
    /// FP64's share of the arithmetic.
    part: f64,
}

pub(super) fn find(facts: &ConfigurationFacts) -> Option<impl KernelProblem + use<>> {
    let signals = &facts.signals;
    let (single, double) = (signals.flops(Arithmetic::Fp32)?, signals.flops(Arithmetic::Fp64)?);
    let is_open = signals.memory < Some(NEAR_PEAK);
    let part = double.achieved / (double.achieved + single.achieved);
    (is_open && double.share() > NOTABLE && single.share() < UNDERUSED && double.peak < single.peak)
        .then_some(DoublePrecision { single, double, part })
}

impl KernelProblem for DoublePrecision {
    fn saving(&self, facts: &ConfigurationFacts) -> Option<Saving> {
        Some(Saving::weighted(
            self.part * (1.0 - self.double.peak / self.single.peak),
            facts.signals.fp64_pipe,
        ))
    }

    fn section(&self, _: &ConfigurationFacts) -> &'static str {
        "warplens.WorkloadAnalysis"
    }

    fn words(&self, _: &ConfigurationFacts, _: &Terminology) -> Words {
        let evidence = format!(
            "FP64 is {} of its arithmetic and runs at {} of its peak; this {{gpu}} does FP32 {} times as fast.",
            share(self.part),
            share(self.double.share()),
            trimmed(self.single.peak / self.double.peak, 0)
        );
        let next_step = "Use float where the result allows it, and look for literals without an f and calls such as sqrt for sqrtf.";
        Words::new("Double precision costs time", evidence, next_step)
    }
}
