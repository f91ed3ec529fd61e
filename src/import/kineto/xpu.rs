//! With metrics on, PyTorch on XPU follows each kernel with a second `kernel` event, which holds its counters.

use rustc_hash::FxHashMap as HashMap;

use crate::Result;
use crate::import::trace_json::{Event, number, text, unsigned};
use crate::limits::METRIC_VALUES;
use crate::profile::{Id, MetricValue, Metrics};

#[derive(Default)]
pub(super) struct Counters {
    /// Both by `kernel_id`.
    launches: HashMap<u64, usize>,
    values: Vec<(u64, Id<String>, f64)>,
}

impl Counters {
    #[inline(always)]
    pub fn are_in(event: &Event) -> bool {
        event.name.starts_with(b"metrics: ")
    }

    /// The launch of each `kernel_id`, unless there are counters too.
    pub fn into_launches(self) -> Option<Vec<(u64, usize)>> {
        self.values.is_empty().then(|| self.launches.into_iter().collect())
    }

    pub fn note_launch(&mut self, kernel_id: u64, launch: usize) {
        self.launches.insert(kernel_id, launch);
    }

    /// `XVE_ACTIVE::percent` takes unitrace's id for the same counter, `XVE_ACTIVE[%]`.
    pub fn add(&mut self, event: &Event, metrics: &mut Metrics) -> Result<()> {
        let kernel_id = event.args().find(|(key, _)| key == b"kernel_id").and_then(|(_, id)| unsigned(id));
        for (key, value) in event.args() {
            if let (Some(kernel_id), Some((name, unit)), Some(value)) =
                (kernel_id, text(key).split_once("::"), number(value))
            {
                let unit = if unit == "percent" { "%" } else { unit };
                self.values.push((kernel_id, metrics.intern(&format!("{name}[{unit}]")), value));
            }
        }
        METRIC_VALUES.check(self.values.len())?;
        metrics.check()
    }

    pub fn join(&self, metrics: &mut Metrics) {
        for &(kernel_id, id, value) in &self.values {
            if let Some(&launch) = self.launches.get(&kernel_id) {
                metrics.set_interned(launch, id, &MetricValue::Number(value));
            }
        }
    }
}
