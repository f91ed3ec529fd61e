//! The hardware metrics of kernel instances.

use indexmap::IndexMap;

const TIME: &str = "GpuTime[ns]";
const ADDITIVE_UNITS: [&str; 4] = ["[ns]", "[cycles]", "[events]", "[bytes]"];

pub(super) struct Instance {
    pub label: String,
    pub values: IndexMap<String, f64>,
}

impl Instance {
    pub fn duration_ns(&self) -> Option<i64> {
        self.values.get(TIME).filter(|&&ns| ns >= 0.0).map(|&ns| ns as i64)
    }

    /// Adds a later sample of the same instance: counts add up, and rates are averaged over time.
    pub fn add_sample(&mut self, sample: &Instance) {
        let [ours, theirs] =
            [&*self, sample].map(|instance| instance.duration_ns().unwrap_or(1).max(1) as f64);
        for (id, value) in &mut self.values {
            let Some(more) = sample.values.get(id) else { continue };
            if ADDITIVE_UNITS.iter().any(|unit| id.ends_with(unit)) && !id.starts_with("QueryBeginTime") {
                *value += more;
            } else if id.ends_with("[%]") || id.ends_with("[MHz]") {
                *value = (*value * ours + more * theirs) / (ours + theirs);
            }
        }
    }
}

/// Which instance speaks for each record of one kernel and shape, given the records' durations.
pub(super) fn assign(
    mut records: Vec<(usize, Option<i64>)>,
    mut instances: Vec<&Instance>,
    is_timeline: bool,
) -> Vec<(usize, &Instance)> {
    // A summary is sorted by time, so there only the durations show which row is which instance.
    if !is_timeline {
        records.sort_by_key(|&(_, ns)| ns);
        instances.sort_by_key(|instance| instance.duration_ns());
    }
    let launches = records.iter().map(|&(launch, _)| launch);
    match instances.get(instances.len() / 2) {
        Some(&median) if !is_timeline && records.len() != instances.len() => {
            launches.map(|launch| (launch, median)).collect()
        }
        _ => launches.zip(instances).collect(),
    }
}
