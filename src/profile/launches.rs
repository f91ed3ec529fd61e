use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Borrowed, Call, Collective, Configuration, CounterQuality, Gpu, Id, Sparse};
use crate::Result;
use crate::limits::LAUNCHES;

/// The launches that one row of a tool's summary stands for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Aggregate {
    /// How many launches there were.
    pub count: u32,
    /// The sum of their durations.
    pub total_duration_ns: Option<f64>,
    /// The shortest launch.
    pub min_duration_ns: Option<f64>,
    /// The longest launch.
    pub max_duration_ns: Option<f64>,
    /// The sample standard deviation of their durations.
    pub std_dev_duration_ns: Option<f64>,
}

impl Aggregate {
    /// From the total, minimum, maximum and standard deviation in a file. A time that cannot be true is unknown.
    pub(crate) fn of_stored(count: u32, times_ns: [Option<f64>; 4]) -> Self {
        let [total_duration_ns, min_duration_ns, max_duration_ns, std_dev_duration_ns] =
            times_ns.map(|ns| ns.filter(|ns| (0.0..4e18).contains(ns)));
        Self { count, total_duration_ns, min_duration_ns, max_duration_ns, std_dev_duration_ns }
    }

    pub(crate) fn mean_duration_ns(&self) -> Option<i64> {
        self.total_duration_ns.map(|ns| (ns / f64::from(self.count)).round() as i64)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Launch {
    pub configuration: Id<Configuration>,
    pub gpu: Id<Gpu>,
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
    pub fn of(configuration: Id<Configuration>, gpu: Id<Gpu>) -> Self {
        let (start_ns, duration_ns) = (None, None);
        Self {
            configuration,
            gpu,
            start_ns,
            duration_ns,
            stream: None,
            operator: None,
            correlation: None,
            aggregate_of: None,
        }
    }

    pub fn standing_for(self, aggregate: Aggregate) -> Self {
        Self { duration_ns: aggregate.mean_duration_ns(), aggregate_of: Some(aggregate), ..self }
    }
}

/// Launches in file order, by column.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Launches {
    pub configurations: Vec<Id<Configuration>>,
    pub gpus: Vec<Id<Gpu>>,
    pub starts_ns: Vec<Option<i64>>,
    pub durations_ns: Vec<Option<i64>>,
    pub streams: Vec<Option<u32>>,
    pub operators: Vec<Option<Id<String>>>,
    pub correlations: Vec<Option<u64>>,
    /// The stored form has a shorter way to write these.
    #[serde(skip)]
    pub aggregates: BTreeMap<usize, Aggregate>,
    #[serde(default)]
    pub calls: Sparse<Id<Call>>,
    /// Set for a communication kernel of which more than the name is known.
    #[serde(default)]
    pub collectives: Sparse<Id<Collective>>,
    pub counter_qualities: Sparse<CounterQuality>,
    /// What each launch took from an attached profile.
    pub borrowed: Sparse<Borrowed>,
    /// The id of each launch's event on the timeline of the viewer that hosts us, if there is one.
    #[serde(skip)]
    pub timeline_ids: Sparse<u32>,
}

impl Launches {
    pub fn len(&self) -> usize {
        self.configurations.len()
    }

    pub fn has_even_columns(&self) -> bool {
        let Self { gpus, starts_ns, durations_ns, streams, operators, correlations, .. } = self;
        [gpus.len(), starts_ns.len(), durations_ns.len(), streams.len(), operators.len(), correlations.len()]
            == [self.len(); 6]
    }

    /// How many launches one record stands for.
    pub fn count_of(&self, index: usize) -> u64 {
        self.aggregates.get(&index).map_or(1, |aggregate| aggregate.count.into())
    }

    pub fn count(&self) -> u64 {
        (0..self.len()).map(|index| self.count_of(index)).sum()
    }

    /// Of all launches whose duration is known.
    pub fn total_duration_ns(&self) -> f64 {
        let ns = |index| match self.aggregates.get(&index) {
            Some(aggregate) => aggregate.total_duration_ns,
            None => self.durations_ns[index].map(|ns| ns as f64),
        };
        (0..self.len()).filter_map(ns).sum()
    }

    /// Returns the launch's index.
    pub fn push(&mut self, launch: Launch) -> Result<usize> {
        let index = self.len();
        LAUNCHES.check(index + 1)?;
        self.configurations.push(launch.configuration);
        self.gpus.push(launch.gpu);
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
            configuration: self.configurations[index],
            gpu: self.gpus[index],
            start_ns: self.starts_ns[index],
            duration_ns: self.durations_ns[index],
            stream: self.streams[index],
            operator: self.operators[index],
            correlation: self.correlations[index],
            aggregate_of: self.aggregates.get(&index).copied(),
        }
    }
}
