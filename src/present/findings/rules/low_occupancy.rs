//! Too few resident warps, and whether a small cut in one resource would make room for more.

use super::spills;
use crate::analysis::configuration_facts::ConfigurationFacts;
use crate::analysis::kind::Kind;
use crate::analysis::saving::Saving;
use crate::device::Terminology;
use crate::occupancy::{Axis, Cliff, Limiter};
use crate::present::findings::problem::{KernelProblem, Words};
use crate::text::{listed, share};

/// Above this, more warps seldom hide more latency.
const ENOUGH: f64 = 0.5;
/// The same where counters show that issue slots go unused.
const ENOUGH_WHILE_STARVED: f64 = 0.8;
/// This low, it is a finding even with no counters and no step within reach.
const VERY_LOW: f64 = 0.25;
/// A cut by this share of a resource counts as within reach.
const WITHIN_REACH: f64 = 0.125;

struct LowOccupancy {
    now: f64,
    /// The occupancy after a cut that is within reach.
    reachable: Option<f64>,
}

fn low_occupancy(facts: &ConfigurationFacts) -> Option<LowOccupancy> {
    // Without counters, nothing shows that a library's sizes or a large tile are badly chosen.
    let is_suspect = facts.kind == Kind::Own || facts.headroom().is_some();
    let is_open =
        is_suspect && !facts.signals.feeds_tensor_units() && !facts.is_brief() && !facts.is_near_peak();
    // More room is of no use to a grid that is resident already.
    let occupancy =
        facts.exact_occupancy().filter(|_| is_open && facts.waves().is_none_or(|waves| waves > 1.0))?;
    let now = occupancy.occupancy_pct / 100.0;
    let is_low = if facts.headroom().is_some() { now < ENOUGH_WHILE_STARVED } else { now <= ENOUGH };
    let gain =
        facts.nearest_gain(Terminology::of_vendor(facts.vendor.filter(|_| is_low)?)).filter(is_within_reach);
    Some(LowOccupancy { now, reachable: gain.map(|cliff| cliff.beyond.occupancy_pct / 100.0) })
}

fn is_within_reach(cliff: &Cliff) -> bool {
    let now = f64::from(cliff.beyond.value) + f64::from(cliff.distance);
    cliff.together_with.is_empty() && f64::from(cliff.distance) <= WITHIN_REACH * now
}

pub(super) fn find_cliff(facts: &ConfigurationFacts) -> Option<impl KernelProblem + use<>> {
    low_occupancy(facts).filter(|low| low.reachable.is_some())
}

pub(super) fn find(facts: &ConfigurationFacts) -> Option<impl KernelProblem + use<>> {
    low_occupancy(facts)
        .filter(|low| low.reachable.is_none() && (facts.headroom().is_some() || low.now <= VERY_LOW))
}

/// Whether one of the two rules asks for less of this resource.
pub(in crate::present::findings) fn is_caused_by(facts: &ConfigurationFacts, limiter: Limiter) -> bool {
    facts.exact_occupancy().is_some_and(|occupancy| occupancy.limiters.contains(&limiter))
        && (find_cliff(facts).is_some() || find(facts).is_some())
}

impl KernelProblem for LowOccupancy {
    fn saving(&self, facts: &ConfigurationFacts) -> Option<Saving> {
        Some(Saving::capped(1.0 - self.now / self.reachable.unwrap_or(1.0), facts.headroom()))
    }

    fn section(&self, _: &ConfigurationFacts) -> &'static str {
        "warplens.Occupancy"
    }

    fn words(&self, facts: &ConfigurationFacts, terms: &Terminology) -> Words {
        let gain = facts.nearest_gain(terms);
        let limiters = listed(
            facts.occupancy.iter().flat_map(|it| &it.limiters).map(|limiter| limiter.label(terms)),
            "and",
        );
        let way_out = gain
            .as_ref()
            .map(|cliff| format!("; {}, for {}", cliff.message, share(cliff.beyond.occupancy_pct / 100.0)));
        let evidence = format!(
            "Occupancy is {}, limited by {limiters}{}.",
            share(self.now),
            way_out.unwrap_or_default()
        );
        let next_step = match gain.map(|cliff| cliff.axis) {
            Some(Axis::SharedMemory) => "Shrink the tile in {sharedMem}, or use one pipeline stage less.",
            Some(_) if spills::find(facts).is_some() => {
                "Keep fewer values alive, so that it needs fewer {register.plural}. Some of its values are in memory already, and forcing the count down would add to them."
            }
            Some(_) => {
                "Cap the {register.plural} with launch bounds or less unrolling, and check that nothing spills."
            }
            None => "Try another {block} size; the curves show which fits best.",
        };
        let title = if self.reachable.is_some() {
            "An occupancy step within reach"
        } else {
            "Low theoretical occupancy"
        };
        Words::new(title, evidence, next_step)
    }
}
