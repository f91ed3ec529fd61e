use std::collections::BTreeMap;

use serde::Serialize;

use super::{Id, Setup};
use crate::Result;
use crate::limits::LAUNCHES;

/// The launches that one row of a tool's summary stands for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Aggregate {
    pub count: u32,
    pub total_duration_ns: Option<f64>,
    pub min_duration_ns: Option<f64>,
    pub max_duration_ns: Option<f64>,
    pub std_dev_duration_ns: Option<f64>,
}

impl Aggregate {
    pub(crate) fn mean_duration_ns(&self) -> Option<i64> {
        self.total_duration_ns.map(|ns| (ns / f64::from(self.count)).round() as i64)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Launch {
    pub setup: Id<Setup>,
    /// On the clock of the file.
    pub start_ns: Option<i64>,
    /// The mean, for an aggregate.
    pub duration_ns: Option<i64>,
    pub stream: Option<u32>,
    pub operator: Option<Id<String>>,
    /// The id that the recording tool gave the launch call.
    pub correlation: Option<u64>,
    pub aggregate_of: Option<Aggregate>,
}

impl Launch {
    pub fn of(setup: Id<Setup>) -> Self {
        let (start_ns, duration_ns) = (None, None);
        Self {
            setup,
            start_ns,
            duration_ns,
            stream: None,
            operator: None,
            correlation: None,
            aggregate_of: None,
        }
    }

    pub fn standing_for(aggregate: Aggregate, setup: Id<Setup>) -> Self {
        Self { duration_ns: aggregate.mean_duration_ns(), aggregate_of: Some(aggregate), ..Self::of(setup) }
    }
}

/// Launches in file order, by column.
#[derive(Clone, Debug, Default)]
pub(crate) struct Launches {
    pub setups: Vec<Id<Setup>>,
    pub starts_ns: Vec<Option<i64>>,
    pub durations_ns: Vec<Option<i64>>,
    pub streams: Vec<Option<u32>>,
    pub operators: Vec<Option<Id<String>>>,
    pub correlations: Vec<Option<u64>>,
    pub aggregates: BTreeMap<usize, Aggregate>,
}

impl Launches {
    pub fn len(&self) -> usize {
        self.setups.len()
    }

    /// How many launches one record stands for.
    pub fn count_of(&self, index: usize) -> u64 {
        self.aggregates.get(&index).map_or(1, |aggregate| aggregate.count.into())
    }

    pub fn count(&self) -> u64 {
        (0..self.len()).map(|index| self.count_of(index)).sum()
    }

    /// Returns the launch's index.
    pub fn push(&mut self, launch: Launch) -> Result<usize> {
        let index = self.len();
        LAUNCHES.check(index + 1)?;
        self.setups.push(launch.setup);
        self.starts_ns.push(launch.start_ns);
        self.durations_ns.push(launch.duration_ns);
        self.streams.push(launch.stream);
        self.operators.push(launch.operator);
        self.correlations.push(launch.correlation);
        self.aggregates.extend(launch.aggregate_of.map(|aggregate| (index, aggregate)));
        Ok(index)
    }

    pub fn get(&self, index: usize) -> Launch {
        Launch {
            setup: self.setups[index],
            start_ns: self.starts_ns[index],
            duration_ns: self.durations_ns[index],
            stream: self.streams[index],
            operator: self.operators[index],
            correlation: self.correlations[index],
            aggregate_of: self.aggregates.get(&index).copied(),
        }
    }
}
