use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Id, Interner};
use crate::Result;
use crate::limits::{METRIC_VALUES, METRICS, NAME_BYTES};
pub use crate::section::MetricValue;

/// How far counters from a timeline can be trusted to be one launch's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CounterQuality {
    /// Weighted by time from periodic samples, rather than measured for this launch.
    pub is_sampled: bool,
    /// Another kernel ran on the same GPU meanwhile.
    pub is_shared: bool,
}

#[derive(Clone, Copy, Debug)]
enum Stored {
    Number(f64),
    Text(Id<String>),
}

/// What was measured for each launch, by metric id. Launches without metrics cost nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Metrics {
    ids: Interner<String>,
    texts: Interner<String>,
    by_launch: Vec<Values>,
    values_set: usize,
    longest_id: usize,
}

/// Ascending by interned id. Launches that borrow from one record share them.
type Values = Arc<Vec<(Id<String>, Stored)>>;

impl Metrics {
    /// Fails past the limits. A reader calls it as it goes, so as to stop early.
    pub fn check(&self) -> Result<()> {
        METRICS.check(self.ids.len())?;
        NAME_BYTES.check(self.longest_id)?;
        METRIC_VALUES.check(self.values_set)
    }

    pub fn intern(&mut self, id: &str) -> Id<String> {
        self.longest_id = self.longest_id.max(id.len());
        self.ids.intern(id)
    }

    /// Replaces an earlier value.
    pub fn set(&mut self, launch: usize, id: &str, value: &MetricValue) {
        let id = self.intern(id);
        self.set_interned(launch, id, value);
    }

    /// A number that is not finite was not measured, and is left out.
    pub fn set_interned(&mut self, launch: usize, id: Id<String>, value: &MetricValue) {
        let stored = match value {
            MetricValue::Number(number) if !number.is_finite() => return,
            MetricValue::Number(number) => Stored::Number(*number),
            MetricValue::Text(text) => Stored::Text(self.texts.intern(text.as_str())),
        };
        if self.by_launch.len() <= launch {
            self.by_launch.resize(launch + 1, Values::default());
        }
        let values = Arc::make_mut(&mut self.by_launch[launch]);
        match values.binary_search_by_key(&id.index(), |(id, _)| id.index()) {
            Ok(at) => values[at].1 = stored,
            Err(at) => {
                values.insert(at, (id, stored));
                self.values_set = self.values_set.saturating_add(1);
            }
        }
    }

    /// Adds to each launch the wanted values that it lacks, from the other's launch that it is paired with.
    pub fn fill_from(&mut self, other: &Self, pairs: &[(usize, usize)], is_wanted: impl Fn(&str) -> bool) {
        // The old values are kept alive, so that their address stays theirs.
        let mut filled: HashMap<_, (Values, Values)> = HashMap::default();
        let last =
            pairs.iter().filter(|&&(_, record)| record < other.launches()).map(|&(launch, _)| launch).max();
        self.by_launch.resize(last.map_or(0, |last| last + 1).max(self.launches()), Values::default());
        for &(launch, record) in pairs.iter().filter(|&&(_, record)| record < other.launches()) {
            let old = self.by_launch[launch].clone();
            let key = ((!old.is_empty()).then_some(Arc::as_ptr(&old)), record);
            if let Some((_, new)) = filled.get(&key) {
                self.by_launch[launch] = new.clone();
                continue;
            }
            for (id, value) in other.of(record) {
                if is_wanted(id) && self.get(launch, id).is_none() {
                    self.set(launch, id, &value);
                }
            }
            filled.insert(key, (old, self.by_launch[launch].clone()));
        }
    }

    pub fn retain(&mut self, launch: usize, is_kept: impl Fn(&str) -> bool) {
        if let Some(values) = self.by_launch.get_mut(launch).filter(|values| !values.is_empty()) {
            Arc::make_mut(values).retain(|&(id, _)| is_kept(&self.ids[id]));
        }
    }

    /// No launch from this index on has a metric.
    pub fn launches(&self) -> usize {
        self.by_launch.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.ids.iter().map(String::as_str)
    }

    /// Whether any launch has it.
    pub fn has(&self, id: &str) -> bool {
        self.ids.find(id).is_some()
    }

    pub fn get(&self, launch: usize, id: &str) -> Option<MetricValue> {
        self.by_launch.get(launch)?;
        self.get_interned(launch, self.ids.find(id)?)
    }

    pub fn get_interned(&self, launch: usize, id: Id<String>) -> Option<MetricValue> {
        let values = self.by_launch.get(launch)?;
        let at = values.binary_search_by_key(&id.index(), |(id, _)| id.index()).ok()?;
        Some(self.value(values[at].1))
    }

    pub fn number(&self, launch: usize, id: &str) -> Option<f64> {
        self.get(launch, id)?.number()
    }

    pub fn of(&self, launch: usize) -> impl Iterator<Item = (&str, MetricValue)> {
        self.interned_of(launch).map(|(id, value)| (self.ids[id].as_str(), value))
    }

    /// The same with each id as its position among `ids`.
    pub fn interned_of(&self, launch: usize) -> impl Iterator<Item = (Id<String>, MetricValue)> {
        let values = self.by_launch.get(launch).into_iter().flat_map(|values| values.iter());
        values.map(|&(id, stored)| (id, self.value(stored)))
    }

    fn value(&self, stored: Stored) -> MetricValue {
        match stored {
            Stored::Number(number) => MetricValue::Number(number),
            Stored::Text(id) => MetricValue::Text(self.texts[id].clone()),
        }
    }
}
