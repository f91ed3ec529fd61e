//! A trueno-explain report in our views. It has no launches, so its own figures stand in for ours.

use crate::analysis::comparison::measures::{Contestant, Measure};
use crate::device::Terminology;
use crate::present::Fact;
use crate::present::findings::{Finding, Rule};
use crate::profile::{Profile, Remark, StaticEstimate};
use crate::text::{grouped, percent};

pub(in crate::present) const KERNEL_SENTENCE: &str =
    "trueno-explain read these figures off the kernel’s code, which was neither compiled nor run.";

/// `None` for any profile that trueno-explain did not write.
pub(in crate::present) fn estimate(profile: &Profile) -> Option<&StaticEstimate> {
    profile.foreign.static_estimate.as_ref()
}

pub(in crate::present) fn overview_sentence(estimate: &StaticEstimate, terms: &Terminology) -> String {
    let (registers, instructions, word) = (estimate.registers, estimate.instructions, &terms.register.plural);
    format!(
        "trueno-explain counted {registers} virtual {word} and {instructions} instructions in code that never ran."
    )
}

pub(in crate::present) fn facts(estimate: &StaticEstimate, terms: &Terminology) -> Vec<Fact> {
    let guess = |pct: Option<f32>| pct.map_or("unknown".into(), |pct| percent(pct.into()));
    vec![
        Fact::new(terms.render("Virtual {register.plural}"), grouped(estimate.registers)),
        Fact::new("Instructions in the text", grouped(estimate.instructions)),
        Fact::new("Its guess at occupancy", guess(estimate.occupancy_pct)),
        Fact::new("Its guess at coalescing", guess(estimate.coalescing_pct)),
    ]
}

/// The tool's warnings, in its own words.
pub(in crate::present) fn findings(profile: &Profile) -> impl Iterator<Item = Finding> {
    let finding = |Remark { description, impact, suggestion }: &Remark| {
        let step = suggestion.as_deref().unwrap_or("Profile the kernel to see whether it costs time.");
        Finding::new(Rule::ToolWarning, description.clone(), impact.clone(), step.into())
    };
    estimate(profile).into_iter().flat_map(|estimate| &estimate.remarks).map(finding)
}

pub(in crate::present) fn contestant(estimate: &StaticEstimate) -> Contestant {
    Contestant::estimated(|measure| match measure {
        Measure::Registers => Some(estimate.registers.into()),
        Measure::Instructions => Some(estimate.instructions.into()),
        Measure::OccupancyPct => estimate.occupancy_pct.map(f64::from),
        Measure::Findings => Some(estimate.remarks.len() as f64),
        Measure::CoalescingPct => estimate.coalescing_pct.map(f64::from),
        _ => None,
    })
}
