//! What a rule gives when it finds something: the numbers first, and words only when they are asked for.

use super::{Rule, Tab};
use crate::analysis::configuration_facts::ConfigurationFacts;
use crate::analysis::run::steady::{Located, RunFacts};
use crate::analysis::saving::Saving;
use crate::analysis::source::Cost;
use crate::device::{Terminology, Vendor};

pub(super) const LAUNCH_SECTION: &str = "warplens.LaunchStatistics";

pub(super) struct Words {
    pub title: String,
    pub evidence: String,
    pub next_step: String,
    /// A line that makes the change in PyTorch. It is shown only for a trace of PyTorch.
    pub code: Option<&'static str>,
}

impl Words {
    pub fn new(title: impl Into<String>, evidence: impl Into<String>, next_step: impl Into<String>) -> Self {
        Self { title: title.into(), evidence: evidence.into(), next_step: next_step.into(), code: None }
    }

    pub fn with_code(self, code: &'static str) -> Self {
        Self { code: Some(code), ..self }
    }
}

/// A problem of one configuration.
pub(super) trait KernelProblem {
    fn saving(&self, facts: &ConfigurationFacts) -> Option<Saving>;

    /// The id of the section that shows the figures behind it.
    fn section(&self, facts: &ConfigurationFacts) -> &'static str;

    /// The words are templates such as `{block.plural}`, so they must hold nothing from the profile but numbers.
    fn words(&self, facts: &ConfigurationFacts, terms: &Terminology) -> Words;

    /// What the source line that causes most of it has most of.
    fn cost(&self) -> Option<Cost> {
        None
    }

    /// Whether its words have a next step of their own for a kernel that the user cannot edit.
    fn minds_libraries(&self) -> bool {
        false
    }

    /// Problems of one rule merge into one finding only if this is equal, as stalls do only for the same reason.
    fn variant(&self) -> u32 {
        0
    }

    /// Whether it only helps to read its section, given all rules that `fired`. The run's list leaves those out.
    fn is_footnote(&self, _facts: &ConfigurationFacts, _fired: &[Rule]) -> bool {
        false
    }

    /// Completes "but only 5% while …", for a saving that has a ceiling.
    fn reason_for_ceiling(&self) -> &'static str {
        "nothing else changes"
    }
}

/// A problem of the run as a whole.
pub(super) trait RunProblem {
    /// The time that might go away in the steady part of the run, added up over the GPUs.
    fn stake_ns(&self) -> Option<f64>;

    /// The words may quote the profile, so they are finished text and not templates.
    fn words(&self, run: &RunFacts, terms: &Terminology) -> Words;

    /// Its place in the code, and where a timeline shows it.
    fn located(&self) -> Option<Located> {
        None
    }

    fn tab(&self) -> Tab {
        Tab::Code
    }

    /// Whether one of the rules that `fired` says the same more exactly.
    fn is_footnote(&self, _fired: &[Rule]) -> bool {
        false
    }
}

/// The section with NVIDIA's figures, or the one with those derived for other vendors.
pub(super) fn section_by_vendor(
    facts: &ConfigurationFacts,
    nvidia: &'static str,
    derived: &'static str,
) -> &'static str {
    if matches!(facts.vendor, Some(Vendor::Amd | Vendor::Intel)) { derived } else { nvidia }
}

/// A sentence to follow the evidence of a problem that only shows in waiting.
pub(super) fn peak_caveat(facts: &ConfigurationFacts) -> &'static str {
    if facts.is_near_peak() {
        " The kernel is near a peak already, so this matters less than what loads that unit."
    } else {
        ""
    }
}
