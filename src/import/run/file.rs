//! One file of a run, once it has been read.

use crate::import::rocprof::provenance;
use crate::profile::{Execution, Profile};
use crate::{Error, ErrorCode};

pub(in crate::import) struct File {
    pub name: Option<String>,
    pub profile: Profile,
}

/// A file that is not a profile. That is an error only if none is.
pub(in crate::import) struct Refused {
    pub name: Option<String>,
    pub error: Error,
}

impl Refused {
    /// A workload's folder also holds logs, settings, plots and results. Only a table of counters is missed if it is bad.
    pub(super) fn is_named_like_counters(&self) -> bool {
        let name = self.name.as_deref().and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or_default();
        name.contains(".csv")
            && ["pmc_perf", "results_", "SQ_", "sysinfo"].iter().any(|start| name.starts_with(start))
    }

    pub(super) fn label(&self) -> String {
        self.name.clone().unwrap_or("an unnamed file".into())
    }
}

impl File {
    pub(super) fn is_report(&self) -> bool {
        self.profile.summary.is_some() || self.profile.provenance.execution == Execution::NotCompiled
    }

    pub fn path(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }

    pub(super) fn label(&self) -> String {
        self.name
            .clone()
            .unwrap_or_else(|| format!("a file in the format {}", self.profile.provenance.format))
    }

    pub fn folder(&self) -> &str {
        self.path().rsplit_once(['/', '\\']).map_or("", |(folder, _)| folder)
    }

    pub(super) fn is_from_rocprof(&self) -> bool {
        provenance::is_from_rocprof(&self.profile.provenance)
    }

    pub(super) fn has_counters(&self) -> bool {
        self.profile.metrics.ids().next().is_some()
    }

    pub(super) fn is_summary(&self) -> bool {
        self.profile.launches.len() > 0
            && self.profile.launches.aggregates.len() == self.profile.launches.len()
    }

    pub(super) fn rank(&self) -> Option<u32> {
        self.profile.gpus.first()?.rank
    }
}

pub(super) fn mixed_runs(one: &File, other: &File, reason: &str) -> Error {
    let message = format!(
        "{} and {} are not of one run: {reason}. Open one of them; a counter profile can then be attached to it.",
        one.label(),
        other.label()
    );
    Error::new(ErrorCode::MixedRuns, message)
}
