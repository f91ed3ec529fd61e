//! The advice that a vendor's profiler stored with a launch. It is passed on as it is, and marked as the vendor's.

use serde::Serialize;

use super::EstimateScope;
use crate::analysis::heaviest_first;
use crate::profile::{Profile, RecordedAdvice};
use crate::text::percent;

/// The result of one of the profiler's own rules.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ToolAdvice {
    /// Whose advice it is.
    pub tool: &'static str,
    /// The tool's id for the rule.
    pub rule: String,
    /// The tool's heading.
    pub title: String,
    /// The tool's words.
    pub text: String,
    /// What the tool thinks might be gained, from 0 to 100.
    pub speedup_pct: Option<f64>,
    /// What that is a share of.
    pub scope: Option<EstimateScope>,
    /// Both in a few words.
    pub gain: Option<String>,
}

/// Those that estimate a gain in time come first, with the largest gain first.
pub(crate) fn tool_advice(profile: &Profile, launch: usize) -> Vec<ToolAdvice> {
    let recorded = profile.inspections.advice.get(&launch).into_iter().flat_map(|all| all.iter());
    let time_gained = |it: &&RecordedAdvice| it.speedup_pct.filter(|_| it.is_speedup_global).unwrap_or(-1.0);
    let worded = |advice: &RecordedAdvice| {
        let (scope, of) = if advice.is_speedup_global {
            (EstimateScope::Global, "of the time")
        } else {
            (EstimateScope::Local, "of one unit")
        };
        ToolAdvice {
            tool: "Nsight Compute",
            rule: advice.rule.clone(),
            title: advice.title.clone(),
            text: advice.text.clone(),
            speedup_pct: advice.speedup_pct,
            scope: advice.speedup_pct.map(|_| scope),
            gain: advice.speedup_pct.map(|pct| format!("{} {of}", percent(pct))),
        }
    };
    heaviest_first(recorded, time_gained).into_iter().map(worded).collect()
}
