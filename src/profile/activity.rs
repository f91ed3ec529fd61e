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
    /// From the start of the first work to the end of the last.
    pub span_ns: f64,
    /// The time in which any work ran.
    pub busy_ns: f64,
    /// The time in which a kernel ran that is not a collective.
    pub compute_ns: f64,
    /// The time in which a collective ran, with no compute beside it.
    pub communication_ns: f64,
    /// Copies and fills; `null` where the format has none, so that they count as idle.
    pub copy_ns: Option<f64>,
    /// The time in which nothing ran.
    pub idle_ns: f64,
    /// Communication that ran beside compute, and so counts as that.
    pub hidden_communication_ns: f64,
    /// The part of `copyNs` with only pageable host memory being copied.
    pub pageable_copy_ns: f64,
    /// The mean number of compute kernels that ran at once, while any did.
    pub concurrency: f64,
    /// Idle stretches under 100 µs.
    pub short_gaps: Gaps,
    /// Idle stretches of 100 µs or more.
    pub long_gaps: Gaps,
}

/// The stretches in which a GPU was idle.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Gaps {
    /// How many there are.
    pub count: u64,
    /// Their total length.
    pub total_ns: f64,
    /// The length of the longest.
    pub longest_ns: f64,
    /// The operator, kernel or copy that ended the longest.
    pub longest_before: Option<String>,
}
