use std::sync::Arc;

use indexmap::IndexMap;

use crate::section::{Aggregation, SectionRegistry};

/// The counters that sections ask for, and how several samples of one become a kernel's value.
#[derive(Clone, Debug, Default)]
pub struct CounterRules(Arc<IndexMap<String, Option<Aggregation>>>);

impl CounterRules {
    /// The rules that a registry's sections declare.
    pub fn of(registry: &SectionRegistry) -> Self {
        let declared = registry.counter_metrics().into_iter().map(|id| (id.to_owned(), None));
        let stated = registry.counter_aggregations().into_iter().map(|(id, how)| (id.to_owned(), Some(how)));
        Self(Arc::new(declared.chain(stated).collect()))
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(super) fn wants(&self, id: &str) -> bool {
        self.0.contains_key(id)
    }

    /// Where no section says, a counter adds up unless its unit or its name shows it to be a rate.
    pub(super) fn is_mean(&self, id: &str, has_rate_unit: bool) -> bool {
        match self.0.get(id).copied().flatten() {
            Some(aggregation) => aggregation == Aggregation::Avg,
            None => {
                has_rate_unit
                    || ["pct", "per_second", "per_cycle", ".ratio"].iter().any(|mark| id.contains(mark))
            }
        }
    }
}
