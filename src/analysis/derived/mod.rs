//! Figures that AMD's and Intel's tools leave to be worked out from raw counters. They join a launch's metrics.

mod amd;
mod intel;

use crate::device::Vendor;
use crate::profile::{MetricValue, Metrics, Profile};

/// Starts the id of every derived metric.
pub(super) const PREFIX: &str = "derived.";

/// The counters of one launch, and what has been derived from them.
struct Sheet<'a> {
    metrics: &'a Metrics,
    launch: usize,
    derived: Vec<(String, f64)>,
}

impl Sheet<'_> {
    fn counter(&self, id: &str) -> Option<f64> {
        self.metrics.number(self.launch, id)
    }

    fn sum(&self, ids: &[&str]) -> Option<f64> {
        ids.iter().map(|id| self.counter(id)).sum()
    }

    /// Counters from different passes can contradict each other; a negative result is none.
    fn put(&mut self, name: &str, value: Option<f64>) -> Option<f64> {
        let value = value.filter(|value| value.is_finite() && *value >= 0.0)?;
        self.derived.push((format!("{PREFIX}{name}"), value));
        Some(value)
    }

    /// Returns its share of the peak.
    fn put_rate(
        &mut self,
        name: &str,
        amount: Option<f64>,
        seconds: Option<f64>,
        peak: Option<f64>,
    ) -> Option<f64> {
        let rate = self.put(&format!("{name}_per_second"), ratio(amount, seconds));
        self.put(&format!("{name}_pct"), share(rate, peak))
    }
}

fn ratio(part: Option<f64>, whole: Option<f64>) -> Option<f64> {
    Some(part? / whole.filter(|&whole| whole > 0.0)?)
}

fn share(part: Option<f64>, whole: Option<f64>) -> Option<f64> {
    Some(100.0 * ratio(part, whole)?)
}

/// Replaces earlier results, but for those that came with an attached profile.
pub(super) fn add_to(profile: &mut Profile) {
    for launch in 0..profile.metrics.launches() {
        let gpu = profile.gpu_of(profile.setup_of(launch));
        let is_borrowed =
            profile.borrowed.get(launch).copied().flatten().is_some_and(|borrowed| borrowed.counters);
        let mut sheet = Sheet { metrics: &profile.metrics, launch, derived: Vec::new() };
        match gpu.vendor {
            _ if is_borrowed => continue,
            Some(Vendor::Amd) => {
                let seconds = profile.launches.durations_ns[launch].map(|ns| ns as f64 / 1e9);
                amd::derive(&mut sheet, &amd::Machine::of(gpu, &profile.catalogue), seconds);
            }
            Some(Vendor::Intel) => intel::derive(&mut sheet),
            Some(Vendor::Nvidia) | None => continue,
        }
        let derived = sheet.derived;
        profile.metrics.retain(launch, |id| !id.starts_with(PREFIX));
        derived
            .into_iter()
            .for_each(|(id, value)| profile.metrics.set(launch, &id, &MetricValue::Number(value)));
    }
}
