//! From the findings of every configuration to the few that matter to the run.

use indexmap::{IndexMap, IndexSet};

use super::{Case, EstimateScope, Finding, Rule};
use crate::analysis::Analysis;
use crate::analysis::kind::Kind;
use crate::device::Terminology;
use crate::sort::descending;
use crate::text::counted;

/// Of all kernel time: the least at stake, and the least that a kernel takes where no stake is known.
const LEAST_STAKE: f64 = 0.01;
const LEAST_SHARE: f64 = 0.02;

/// One finding over several configurations.
struct Merged {
    /// That of the costliest.
    finding: Finding,
    stake_ns: Option<f64>,
    covered_ns: f64,
    configurations: u64,
    kernels: IndexSet<usize>,
}

impl Analysis {
    pub(super) fn ranked_findings(&self, terms: &Terminology) -> Vec<Finding> {
        let whole_ns = self.groups.totals.whole.total().unwrap_or(0.0);
        let matters = |merged: &Merged| match merged.stake_ns {
            Some(ns) => ns >= LEAST_STAKE * whole_ns,
            None => merged.covered_ns >= LEAST_SHARE * whole_ns,
        };
        let by_cost =
            descending(self.merged_findings(terms).into_iter().filter(matters).collect(), |it| it.covered_ns);
        let all = self.run_findings(terms).into_iter().chain(by_cost.into_iter().map(Merged::into_finding));
        descending(all.collect(), |finding| finding.time_at_stake_ns.unwrap_or(-1.0))
    }

    fn merged_findings(&self, terms: &Terminology) -> Vec<Merged> {
        let cost = |&setup: &usize| self.groups.totals.by_setup[setup].total().unwrap_or(0.0);
        let mut all: IndexMap<_, Merged> = IndexMap::new();
        for setup in descending((0..self.profile.setups.len()).collect(), cost) {
            let (case, group) =
                (Case::new(self, setup, self.median_launch(setup), terms), self.groups.group_of_setup[setup]);
            let findings = self.findings_of(&case);
            let rules: Vec<_> = findings.iter().map(|finding| finding.rule).collect();
            for finding in findings.into_iter().filter(|finding| !is_footnote(finding, &case, &rules)) {
                // Library kernels with one flaw have one remedy.
                let owner = (case.kind == Kind::Own).then_some(group);
                let stake_ns = finding.time_at_stake_ns;
                let merged = all.entry((owner, finding.title.clone())).or_insert_with(|| Merged {
                    finding,
                    stake_ns: None,
                    covered_ns: 0.0,
                    configurations: 0,
                    kernels: IndexSet::new(),
                });
                merged.stake_ns = merged.stake_ns.into_iter().chain(stake_ns).reduce(|sum, ns| sum + ns);
                merged.covered_ns += cost(&setup);
                merged.configurations += 1;
                merged.kernels.insert(group);
            }
        }
        all.into_values().collect()
    }
}

/// Such a finding helps to read its section, but is nothing more to fix: the grid is why no peak is reached,
/// the stall is why issue slots go unused,
/// and a kernel near a peak gains no time from using something else better.
fn is_footnote(finding: &Finding, case: &Case, rules: &[Rule]) -> bool {
    let is_local = finding.estimate.as_ref().is_some_and(|estimate| estimate.scope == EstimateScope::Local);
    match finding.rule {
        Rule::Bottleneck => rules.contains(&Rule::SmallGrid) && !case.is_near_peak(),
        Rule::IssueSlots => rules.contains(&Rule::Stall) || case.is_near_peak(),
        Rule::AchievedOccupancy => is_local && case.is_near_peak(),
        _ => false,
    }
}

impl Merged {
    fn into_finding(self) -> Finding {
        let mut finding = self.finding;
        let more = match (self.kernels.len() as u64, self.configurations) {
            (1, 1) => String::new(),
            (1, count) => format!(", in {count} configurations"),
            (count, _) => {
                format!(" and {}", counted(count - 1, "more library kernel", "more library kernels"))
            }
        };
        finding.place = finding.place.map(|place| place + &more);
        finding.set_stake(self.stake_ns);
        finding
    }
}
