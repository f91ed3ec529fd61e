//! The findings about the run as a whole, each with its place in the code and what it is worth in one step.

use super::problem::{RunProblem, Words};
use super::{Estimate, Finding, Rule, rules};
use crate::analysis::run::steady::RunFacts;
use crate::analysis::saving::{EstimateScope, Saving};
use crate::present::Context;
use crate::present::run::code_place;
use crate::text::{duration, grouped};

pub(super) fn findings(context: Context) -> Vec<Finding> {
    let Some(run) = RunFacts::of(context.profile) else { return Vec::new() };
    let found: Vec<_> = rules::OF_RUNS.iter().filter_map(|&(rule, find)| Some((rule, find(&run)?))).collect();
    let fired: Vec<_> = found.iter().map(|&(rule, _)| rule).collect();
    let shown = found.iter().filter(|(_, problem)| !problem.is_footnote(&fired));
    shown.map(|(rule, problem)| worded(context, &run, *rule, &**problem)).collect()
}

fn worded(context: Context, run: &RunFacts, rule: Rule, problem: &dyn RunProblem) -> Finding {
    let Words { title, evidence, next_step, code } = problem.words(run, context.terms);
    let (stake_ns, located) = (problem.stake_ns(), problem.located());
    let per_step_ns = stake_ns.and_then(|ns| run.per_step_ns(ns, located.map_or(0.0, |it| it.opening_ns)));
    let stake = |ns: f64| match (per_step_ns, run.activities.len() as u64) {
        (Some(ns), _) => format!("≈ {} per step", duration(ns)),
        (None, 0 | 1) => format!("≈ {}", duration(ns)),
        (None, gpus) => format!("≈ {} over {} GPUs", duration(ns), grouped(gpus)),
    };
    let sums_gpus = run.activities.len() > 1 && rule != Rule::LaggingRank;
    let evidence = if sums_gpus { evidence + " These times are added up over the GPUs." } else { evidence };
    let seen = located.and_then(|it| it.evidence);
    Finding {
        place: located.and_then(|it| code_place(run.profile, it.place)),
        code: code.filter(|_| run.profile.is_from_pytorch()),
        estimate: stake_ns.map(|ns| {
            Estimate::of(
                Saving::new(
                    per_step_ns.map_or(ns / run.span_ns, |ns| ns / run.mean_step_ns()).min(1.0),
                    EstimateScope::Run,
                ),
                "",
            )
        }),
        time_at_stake_ns: stake_ns,
        time_at_stake_per_step_ns: per_step_ns,
        stake: stake_ns.map(stake),
        range_ns: seen.map(|it| it.range_ns),
        device: seen.map(|it| it.gpu.index()),
        tab: problem.tab(),
        ..Finding::new(rule, title, evidence, next_step)
    }
}
