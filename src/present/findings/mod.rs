//! What to fix first. A rule turns the facts of the analysis into a typed problem. Problems are merged and ranked by
//! their numbers, and only those that are shown are put into words.

mod of_run;
mod problem;
mod ranking;
mod remedies;
mod rules;

use serde::{Deserialize, Serialize};

use super::foreign::trueno;
use super::source::Annotated;
use super::{Context, CostlyLine};
use crate::Result;
use crate::analysis::configuration_facts::ConfigurationFacts;
use crate::analysis::groups::Subject;
use crate::analysis::kind::Kind;
use crate::analysis::saving::{EstimateScope, Saving};
use crate::analysis::source::Credit;
use crate::analysis::{heaviest_first, within};
use crate::text::{capitalised, duration, share};
use problem::{KernelProblem, Words};
pub use rules::Rule;

const FOR_LIBRARIES: &str =
    " By its name this is a library’s kernel. If you cannot edit it, try other sizes, layouts or settings.";

/// One thing to fix, with its evidence and what it is worth.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Finding {
    /// The rule that found it. Branch on this, since the wording may change.
    pub rule: Rule,
    /// The problem in a few words.
    pub title: String,
    /// The kernel's readable name; `null` for a finding about the whole run.
    pub kernel: Option<String>,
    /// The kernel's short name, and how many more configurations or library kernels the finding covers. For a finding
    /// about the whole run, it is the function, module or annotation that has most of the problem.
    pub place: Option<String>,
    /// The row of the kernel table that the evidence is from.
    pub subject: Option<Subject>,
    /// The launch whose counters the evidence is from.
    pub launch: Option<usize>,
    /// The id of the section that shows the figures behind it.
    pub section: Option<&'static str>,
    /// The figures that show the problem.
    pub evidence: String,
    /// The source line that causes most of it, where the profile has figures by line.
    pub line: Option<CostlyLine>,
    /// What to change.
    pub next_step: String,
    /// A line of code that makes the change, for a trace of PyTorch.
    pub code: Option<&'static str>,
    /// What the change might gain.
    pub estimate: Option<Estimate>,
    /// The estimate over the steady part of the run and all GPUs; `null` for a local one. Findings overlap, so never add these.
    pub time_at_stake_ns: Option<f64>,
    /// The same for one step on one GPU; `null` without steps that are alike.
    pub time_at_stake_per_step_ns: Option<f64>,
    /// The time at stake in words.
    pub stake: Option<String>,
    /// One stretch in which a timeline shows the problem, on the clock of `launch.startNs`.
    pub range_ns: Option<[f64; 2]>,
    /// The GPU of that stretch, as an index into the summary's `devices`.
    pub device: Option<usize>,
    /// The part of the viewer that has the figures behind it.
    pub tab: Tab,
}

/// A part of the viewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "FindingTab"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Tab {
    /// Steps, idle time, modules, functions and operators.
    Code,
    /// The table of kernels.
    Kernels,
    /// Collectives and ranks.
    Communication,
}

/// What fixing a problem might gain.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Estimate {
    /// The gain, from 0 to 100.
    pub pct: f64,
    /// What `pct` is a share of.
    pub scope: EstimateScope,
    /// Both in a sentence.
    pub text: String,
}

/// Which findings to give, and in what words.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FindingOptions {
    /// Gives all findings of one launch, however small, rather than those that matter to the run.
    pub launch: Option<usize>,
    /// An id such as `hip`. Default: that of the GPU's vendor.
    pub terminology: Option<String>,
}

/// Gives those of one launch, or else those of the run: most time at stake first, then those without such an estimate.
pub(crate) fn findings(context: Context, launch: Option<usize>) -> Result<Vec<Finding>> {
    let Some(launch) = launch else { return Ok(ranking::of_run(context)) };
    let launches = &context.profile.launches;
    let id = launches.configurations[within("launch", launch, launches.len())?].index();
    Ok(of_configuration(context, &ConfigurationFacts::of(context.profile, id, Some(launch))))
}

/// Every finding of one configuration, however small. The time at stake is over all its launches.
pub(super) fn of_configuration(context: Context, facts: &ConfigurationFacts) -> Vec<Finding> {
    let ours = problems(facts).into_iter().map(|(rule, problem)| worded(context, facts, rule, &*problem));
    ours.chain(trueno::findings(context.profile).map(|finding| finding.placed_at(context, facts))).collect()
}

/// How many things are wrong with a configuration. Rules that only describe it do not count.
pub(super) fn problem_count(facts: &ConfigurationFacts) -> usize {
    problems(facts).iter().filter(|(rule, _)| !matches!(rule, Rule::Bottleneck | Rule::IssueSlots)).count()
}

/// The bottleneck comes first, and the others follow by the time that fixing them might save.
fn problems(facts: &ConfigurationFacts) -> Vec<(Rule, Box<dyn KernelProblem>)> {
    let rules = rules::OF_KERNELS.iter().filter(|_| facts.kind != Kind::Communication);
    heaviest_first(rules.filter_map(|&(rule, find)| Some((rule, find(facts)?))), |(rule, problem)| match rule
    {
        Rule::Bottleneck => f64::MAX,
        _ => problem.saving(facts).filter(|saving| saving.is_global()).map_or(0.0, |saving| saving.share),
    })
}

fn stake_ns(problem: &dyn KernelProblem, facts: &ConfigurationFacts) -> Option<f64> {
    problem.saving(facts)?.stake_ns(facts.statistics.total()?)
}

fn worded(context: Context, facts: &ConfigurationFacts, rule: Rule, problem: &dyn KernelProblem) -> Finding {
    let terms = context.terms_for(facts.id);
    let Words { title, evidence, next_step, .. } = problem.words(facts, &terms);
    let next_step = if facts.kind.is_users() || problem.minds_libraries() {
        next_step
    } else {
        next_step + FOR_LIBRARIES
    };
    let culprit = |cost| Annotated::of(context.profile, facts.launch?, Credit::Own, &terms)?.culprit(cost);
    let [title, evidence, next_step] = [title, evidence, next_step].map(|template| terms.render(&template));
    let finding = Finding {
        line: problem.cost().and_then(culprit),
        section: Some(problem.section(facts)),
        estimate: problem.saving(facts).map(|saving| Estimate::of(saving, problem.reason_for_ceiling())),
        ..Finding::new(rule, capitalised(&title), evidence, next_step)
    };
    finding.placed_at(context, facts).with_stake(stake_ns(problem, facts))
}

impl Estimate {
    fn of(saving: Saving, reason_for_ceiling: &str) -> Self {
        let gain = share(saving.share);
        let claim = match saving.scope {
            EstimateScope::Global => format!("{gain} of the kernel’s time might go away"),
            EstimateScope::Local => {
                format!("{gain} better use of this resource, with an unknown effect on time")
            }
            EstimateScope::Run => format!("{gain} of the run might go away"),
        };
        let ceiling =
            saving.ceiling.map(|most| format!(", but only {} while {reason_for_ceiling}", share(most)));
        let text = format!("Estimate: {claim}{}.", ceiling.unwrap_or_default());
        Self { pct: 100.0 * saving.share, scope: saving.scope, text }
    }
}

impl Finding {
    pub(super) fn new(rule: Rule, title: String, evidence: String, next_step: String) -> Self {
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
            code: None,
            line: None,
            time_at_stake_per_step_ns: None,
            range_ns: None,
            device: None,
            tab: Tab::Kernels,
        }
    }

    fn placed_at(self, context: Context, facts: &ConfigurationFacts) -> Self {
        Self {
            kernel: Some(facts.name.to_owned()),
            place: Some(context.profile.short_name(facts.id)),
            subject: Some(context.profile.row_of(facts.id)),
            launch: facts.launch,
            ..self
        }
    }

    fn with_stake(self, ns: Option<f64>) -> Self {
        Self { time_at_stake_ns: ns, stake: ns.map(|ns| format!("≈ {}", duration(ns))), ..self }
    }
}
