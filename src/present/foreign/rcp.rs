//! The rows of a CodeXL or RCP file, by host thread and index, as RCP's own library gives them.

use indexmap::IndexMap;
use serde::Serialize;

use crate::analysis::within;
use crate::profile::{OccupancyRecord, Profile};
use crate::{Error, Result};

/// A host thread of a CodeXL or RCP file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OccupancyThread {
    /// The id that the file gives it.
    pub thread_id: u64,
    /// How many kernels it launched.
    pub record_count: usize,
}

/// In file order. Empty for other formats.
pub(crate) fn threads(profile: &Profile) -> Vec<OccupancyThread> {
    let mut counts = IndexMap::<u64, usize>::new();
    profile
        .foreign
        .occupancy_records
        .iter()
        .for_each(|record| *counts.entry(record.thread_id).or_default() += 1);
    counts.into_iter().map(|(thread_id, record_count)| OccupancyThread { thread_id, record_count }).collect()
}

/// `index` counts from 0 within the thread.
pub(crate) fn record(profile: &Profile, thread_id: u64, index: usize) -> Result<&OccupancyRecord> {
    let records: Vec<_> =
        profile.foreign.occupancy_records.iter().filter(|record| record.thread_id == thread_id).collect();
    if records.is_empty() {
        return Err(Error::invalid("threadId", thread_id, "a thread of an .occupancy file"));
    }
    Ok(records[within("index", index, records.len())?])
}
