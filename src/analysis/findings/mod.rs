//! What to fix first. A rule looks at one launch configuration, or at the run, and stays silent without its inputs.

mod bottleneck;
mod case;
mod counters;
mod launch;
mod ranking;
mod run;
mod stalls;

use serde::{Deserialize, Serialize};

use super::kind::Kind;
use super::launch::within;
use super::{Analysis, Subject};
use crate::Result;
use crate::device::Terminology;
use crate::sort::descending;
use crate::text::{capitalised, duration, percent};
pub(super) use case::Case;
pub(super) use run::lagging_gpu;

/// Each adds what it finds.
const RULES: &[fn(&Case) -> Option<Draft>] = &[
    bottleneck::verdict,
    launch::small_grid,
    launch::tail,
    launch::partial_warp,
    launch::low_occupancy,
    launch::spills,
    counters::achieved_occupancy,
    counters::uncoalesced,
    counters::bank_conflicts,
    counters::divergence,
    counters::double_precision,
    stalls::issue_slots,
    stalls::main_stall,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Rule {
    Bottleneck,
    SmallGrid,
    Tail,
    PartialWarp,
    OccupancyCliff,
    LowOccupancy,
    Spills,
    AchievedOccupancy,
    Uncoalesced,
    BankConflicts,
    Divergence,
    Fp64,
    IssueSlots,
    Stall,
    TinyKernels,
    LaunchGaps,
    Idle,
    Copies,
    ExposedCommunication,
    LaggingRank,
    /// A warning of the tool that wrote the file.
    ToolWarning,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Finding {
    pub rule: Rule,
    pub title: String,
    /// Its readable name; `null` for a finding about the whole run.
    pub kernel: Option<String>,
    /// The kernel's short name, and how many more configurations or library kernels the finding covers.
    pub place: Option<String>,
    /// The row of the kernel table that the evidence is from.
    pub subject: Option<Subject>,
    pub launch: Option<usize>,
    /// The id of the section that shows the figures behind it.
    pub section: Option<&'static str>,
    pub evidence: String,
    pub next_step: String,
    pub estimate: Option<Estimate>,
    /// The estimate over all launches that it covers; `null` for a local one. Findings overlap, so never add these.
    pub time_at_stake_ns: Option<f64>,
    /// The time at stake in words.
    pub stake: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Estimate {
    pub pct: f64,
    pub scope: EstimateScope,
    pub text: String,
    /// The share that counts as at stake, from 0 to 1.
    #[serde(skip)]
    likely: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum EstimateScope {
    /// A share of the kernel's time that might go away.
    Global,
    /// The efficiency that one unit might gain, which says nothing about time.
    Local,
    /// A share of the whole run.
    Run,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FindingOptions {
    /// Gives all findings of one launch, however small, rather than those that matter to the run.
    pub launch: Option<usize>,
    pub terminology: Option<String>,
}

/// A finding as a rule writes it. Its texts are templates, so they hold nothing from the profile but numbers.
struct Draft {
    rule: Rule,
    section: &'static str,
    title: String,
    evidence: String,
    next_step: &'static str,
    estimate: Option<Estimate>,
}

impl Estimate {
    fn new(share: f64, scope: EstimateScope) -> Self {
        let pct = 100.0 * share.clamp(0.0, 1.0);
        let text = match scope {
            EstimateScope::Global => {
                format!("Estimate: {} of the kernel’s time might go away.", percent(pct))
            }
            EstimateScope::Local => {
                format!(
                    "Estimate: {} better use of this resource, with an unknown effect on time.",
                    percent(pct)
                )
            }
            EstimateScope::Run => format!("Estimate: {} of the run might go away.", percent(pct)),
        };
        Self { pct, scope, text, likely: pct / 100.0 }
    }

    /// For a flaw that cannot cost more than `most` of the time while `condition` holds.
    fn at_most(mut self, most: f64, condition: &str) -> Self {
        if self.scope == EstimateScope::Global && most < self.likely {
            self.text = format!(
                "{}, but only {} while {condition}.",
                self.text.trim_end_matches('.'),
                percent(100.0 * most)
            );
            self.likely = most;
        }
        self
    }

    fn global(share: f64) -> Option<Self> {
        Some(Self::new(share, EstimateScope::Global))
    }

    /// Local without the weight that would make it a share of time.
    fn weighted(share: f64, weight: Option<f64>) -> Option<Self> {
        Some(weight.map_or(Self::new(share, EstimateScope::Local), |weight| {
            Self::new(share * weight, EstimateScope::Global)
        }))
    }

    /// Local without the headroom that bounds what time can be gained.
    fn capped(share: f64, headroom: Option<f64>) -> Option<Self> {
        Self::weighted(headroom.map_or(share, |headroom| headroom.min(share)), headroom.and(Some(1.0)))
    }
}

impl Finding {
    fn of_run(rule: Rule, title: String, evidence: String, next_step: String) -> Self {
        Self {
            rule,
            title,
            kernel: None,
            place: None,
            subject: None,
            launch: None,
            section: None,
            evidence,
            next_step,
            estimate: None,
            time_at_stake_ns: None,
            stake: None,
        }
    }

    fn set_stake(&mut self, ns: Option<f64>) {
        self.time_at_stake_ns = ns;
        self.stake = ns.map(|ns| format!("≈ {}", duration(ns)));
    }
}

impl Analysis {
    /// Most time at stake first, then those that have no such estimate.
    pub fn findings(&self, options: &FindingOptions) -> Result<Vec<Finding>> {
        let terms = self.terms(options.terminology.as_deref())?.1;
        let Some(launch) = options.launch else { return Ok(self.ranked_findings(terms)) };
        let setup = self.profile.launches.setups[within("launch", launch, self.profile.launches.len())?];
        Ok(self.findings_of(&Case::new(self, setup.index(), Some(launch), terms)))
    }

    /// The verdict first, then by time at stake, which is over all launches of the configuration.
    pub(super) fn findings_of(&self, case: &Case) -> Vec<Finding> {
        let placed = |finding: Finding| Finding {
            kernel: Some(self.profile.kernels[case.setup.kernel].name.clone()),
            place: Some(self.short_name(case.setup_id)),
            subject: Some(self.row_of_setup(case.setup_id)),
            launch: case.launch,
            ..finding
        };
        let rules = RULES.iter().filter(|_| case.kind != Kind::Communication);
        let drafts = rules.filter_map(|rule| rule(case)).map(|draft| draft.finish(case, &case.terms));
        let remarks =
            self.profile.static_estimate.iter().flat_map(|estimate| &estimate.remarks).map(|remark| {
                let step = remark
                    .suggestion
                    .as_deref()
                    .unwrap_or("Profile the kernel to see whether it costs time.");
                Finding::of_run(
                    Rule::ToolWarning,
                    remark.description.clone(),
                    remark.impact.clone(),
                    step.into(),
                )
            });
        let findings = drafts.chain(remarks).map(placed).collect();
        descending(findings, |finding| match (&finding.estimate, finding.rule) {
            (_, Rule::Bottleneck) => f64::MAX,
            (Some(Estimate { pct, scope: EstimateScope::Global, .. }), _) => *pct,
            _ => 0.0,
        })
    }
}

impl Draft {
    fn finish(self, case: &Case, terms: &Terminology) -> Finding {
        let global = self.estimate.as_ref().filter(|estimate| estimate.scope == EstimateScope::Global);
        let stake_ns = global.zip(case.statistics.total()).map(|(estimate, ns)| ns * estimate.likely);
        let [title, evidence, next_step] =
            [&self.title, &self.evidence, self.next_step].map(|text| terms.render(text));
        let mut finding = Finding {
            section: Some(self.section),
            estimate: self.estimate,
            ..Finding::of_run(self.rule, capitalised(&title), evidence, next_step)
        };
        finding.set_stake(stake_ns);
        finding
    }
}
