//! From the problems of every configuration to the few findings that matter to the run.

use indexmap::{IndexMap, IndexSet};

use super::problem::KernelProblem;
use super::{Finding, Rule, of_run, problems, stake_ns, worded};
use crate::analysis::configuration_facts::ConfigurationFacts;
use crate::analysis::{IndexedProfile, heaviest_first};
use crate::present::Context;
use crate::present::compiled::target_label;
use crate::present::foreign::trueno;
use crate::profile::Stretch;
use crate::text::{counted, duration};

/// A finding is listed if it has this share of all kernel time at stake.
const LEAST_STAKE: f64 = 0.01;
/// Without an estimate of time, it is listed if its kernels take this share.
const LEAST_SHARE: f64 = 0.02;

/// One problem over several configurations.
struct Merged {
    rule: Rule,
    /// The problem as the costliest configuration has it, and that configuration.
    problem: Box<dyn KernelProblem>,
    costliest: usize,
    stake_ns: Option<f64>,
    covered_ns: f64,
    configurations: u64,
    kernels: IndexSet<usize>,
}

pub(super) fn of_run(context: Context) -> Vec<Finding> {
    let profile = context.profile;
    let whole_ns = profile.groups.totals.whole.total().unwrap_or(0.0);
    let matters = |merged: &Merged| match merged.stake_ns {
        Some(ns) => ns >= LEAST_STAKE * whole_ns,
        None => merged.covered_ns >= LEAST_SHARE * whole_ns,
    };
    let by_cost =
        heaviest_first(merged_problems(profile).into_iter().filter(matters), |merged| merged.covered_ns);
    let foreign = trueno::findings(profile).filter(|_| profile.configurations.len() == 1);
    let all = of_run::findings(context)
        .into_iter()
        .chain(by_cost.into_iter().map(|merged| merged.into_finding(context)))
        .chain(foreign.map(|finding| finding.placed_at(context, &ConfigurationFacts::of(profile, 0, None))));
    heaviest_first(all, |finding| finding.time_at_stake_ns.unwrap_or(-1.0))
}

/// For each kernel, the share of its time that is in the steady part of the run. Only that part is at stake.
fn steady_shares(profile: &IndexedProfile) -> Vec<f64> {
    let mut times = vec![(0.0, 0.0); profile.kernels.len()];
    for entry in &profile.ledger().work {
        let (steady_ns, all_ns) = &mut times[entry.kernel.index()];
        *steady_ns += if entry.stretch == Stretch::Steady { entry.tally.ns } else { 0.0 };
        *all_ns += entry.tally.ns;
    }
    times.into_iter().map(|(steady_ns, all_ns)| if all_ns > 0.0 { steady_ns / all_ns } else { 1.0 }).collect()
}

fn merged_problems(profile: &IndexedProfile) -> Vec<Merged> {
    let cost = |&id: &usize| profile.groups.totals.by_configuration[id].total().unwrap_or(0.0);
    let steady_shares = steady_shares(profile);
    let mut all: IndexMap<_, Merged> = IndexMap::new();
    for id in heaviest_first(0..profile.configurations.len(), cost) {
        let (facts, kernel) =
            (ConfigurationFacts::of(profile, id, None), profile.groups.group_of_configuration[id]);
        let found = problems(&facts);
        let fired: Vec<_> = found.iter().map(|&(rule, _)| rule).collect();
        for (rule, problem) in found.into_iter().filter(|(_, problem)| !problem.is_footnote(&facts, &fired)) {
            // Library kernels with one problem have one remedy, so they share a finding.
            let owner = facts.kind.is_users().then_some(kernel);
            let own_stake_ns = stake_ns(&*problem, &facts)
                .map(|ns| ns * steady_shares[profile.configuration(id).kernel.index()]);
            let merged = all.entry((owner, rule, problem.variant())).or_insert_with(|| Merged {
                rule,
                problem,
                costliest: id,
                stake_ns: None,
                covered_ns: 0.0,
                configurations: 0,
                kernels: IndexSet::new(),
            });
            merged.stake_ns = merged.stake_ns.into_iter().chain(own_stake_ns).reduce(|sum, ns| sum + ns);
            merged.covered_ns += cost(&id);
            merged.configurations += 1;
            merged.kernels.insert(kernel);
        }
    }
    all.into_values().collect()
}

impl Merged {
    fn into_finding(self, context: Context) -> Finding {
        let facts = ConfigurationFacts::of(context.profile, self.costliest, None);
        let finding = worded(context, &facts, self.rule, &*self.problem).with_stake(self.stake_ns);
        let more = match (self.kernels.len() as u64, self.configurations) {
            (1, count) if facts.shape.target.is_some() && context.profile.gpus.len() > 1 => {
                let target = target_label(context.profile, context.profile.configuration(self.costliest));
                format!(
                    ", on {target}{}",
                    if count > 1 { format!(" and {} more", count - 1) } else { String::new() }
                )
            }
            (1, 1) => String::new(),
            (1, count) => format!(", in {count} configurations"),
            (count, _) => {
                format!(" and {}", counted(count - 1, "more library kernel", "more library kernels"))
            }
        };
        let per_step_ns =
            self.stake_ns.zip(context.profile.steps().steady_count()).map(|(ns, count)| ns / count as f64);
        let over_gpus = |stake: String| match context.profile.gpus.len() as u64 {
            0 | 1 => stake,
            count => format!("{stake} over {}", counted(count, "GPU", "GPUs")),
        };
        Finding {
            place: finding.place.map(|place| place + &more),
            time_at_stake_per_step_ns: per_step_ns,
            stake: per_step_ns
                .map(|ns| format!("≈ {} per step", duration(ns)))
                .or(finding.stake.map(over_gpus)),
            ..finding
        }
    }
}
