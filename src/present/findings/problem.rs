//! What a rule gives when it finds something: the numbers first, and words only when they are asked for.

use super::Rule;
use crate::analysis::IndexedProfile;
use crate::analysis::configuration_facts::ConfigurationFacts;
use crate::analysis::saving::Saving;
use crate::device::{Terminology, Vendor};
use crate::profile::Activity;

pub(super) const LAUNCH_SECTION: &str = "warplens.LaunchStatistics";

pub(super) struct Words {
    pub title: String,
    pub evidence: String,
    pub next_step: String,
}

impl Words {
    pub fn new(title: impl Into<String>, evidence: impl Into<String>, next_step: impl Into<String>) -> Self {
        Self { title: title.into(), evidence: evidence.into(), next_step: next_step.into() }
    }
}

/// A problem of one configuration.
pub(super) trait KernelProblem {
    fn saving(&self, facts: &ConfigurationFacts) -> Option<Saving>;

    /// The id of the section that shows the figures behind it.
    fn section(&self, facts: &ConfigurationFacts) -> &'static str;

    /// The words are templates such as `{block.plural}`, so they must hold nothing from the profile but numbers.
    fn words(&self, facts: &ConfigurationFacts, terms: &Terminology) -> Words;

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
    /// The time that might go away, added up over the GPUs.
    fn stake_ns(&self) -> f64;

    /// The words may quote the profile, so they are finished text and not templates.
    fn words(&self, run: &RunFacts, terms: &Terminology) -> Words;
}

/// All that a rule on the whole run may know. Times add up over the GPUs, as kernel time does.
pub(super) struct RunFacts<'a> {
    pub profile: &'a IndexedProfile,
    pub activities: &'a [Activity],
    /// From the first work to the last. Where there is no timeline, it is the kernel time.
    pub span_ns: f64,
}

impl<'a> RunFacts<'a> {
    /// `None` for a profile without times.
    pub fn of(profile: &'a IndexedProfile) -> Option<Self> {
        let activities = profile.activities();
        let span_ns = activities.iter().map(|activity| activity.span_ns).reduce(|sum, ns| sum + ns);
        let span_ns = span_ns.or(profile.groups.totals.whole.total()).filter(|&ns| ns > 0.0)?;
        Some(Self { profile, activities, span_ns })
    }

    pub fn sum(&self, part: impl Fn(&Activity) -> f64) -> f64 {
        self.activities.iter().map(part).sum()
    }

    /// Whether so much time is worth a finding.
    pub fn is_notable(&self, ns: f64) -> bool {
        ns >= 0.05 * self.span_ns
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
