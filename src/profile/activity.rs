use serde::{Deserialize, Serialize};

/// How one GPU spent the time from the start of its first work to the end of its last.
/// Compute, communication, copies and idle time add up to the span: a moment counts for the first that applies.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Activity {
    /// An index into the summary's `devices`.
    pub device: usize,
    pub span_ns: f64,
    pub busy_ns: f64,
    pub compute_ns: f64,
    pub communication_ns: f64,
    /// Copies and fills; `null` where the format has none, so that they count as idle.
    pub copy_ns: Option<f64>,
    pub idle_ns: f64,
    /// Communication that ran beside compute, and so counts as that.
    pub hidden_communication_ns: f64,
    /// The part of `copyNs` with only pageable host memory being copied.
    pub pageable_copy_ns: f64,
    /// The mean number of compute kernels that ran at once, while any did.
    pub concurrency: f64,
    /// Idle stretches under 100 µs.
    pub short_gaps: Gaps,
    pub long_gaps: Gaps,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Gaps {
    pub count: u64,
    pub total_ns: f64,
    pub longest_ns: f64,
    /// The operator, kernel or copy that ended the longest.
    pub longest_before: Option<String>,
}
