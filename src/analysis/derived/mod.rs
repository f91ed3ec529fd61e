//! Figures that AMD's and Intel's tools leave to be worked out from raw counters. They join a launch's metrics.

mod amd;
mod intel;

use crate::device::Vendor;
use crate::profile::{GpuOrigin, MetricValue, Metrics, Profile};

/// Starts the id of every derived metric.
pub(crate) const PREFIX: &str = "derived.";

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

/// Replaces earlier results. Those that came with an attached profile stay until the user chooses the GPU.
pub(super) fn add_to(profile: &mut Profile) {
    let machines: Vec<_> = profile.gpus.iter().map(|gpu| amd::Machine::of(gpu, &profile.catalogue)).collect();
    // A saved report has the results, but not the duration of the launch that they were derived for.
    for launch in (0..profile.metrics.launches()).filter(|_| profile.summary.is_none()) {
        let gpu = profile.gpu_of(launch);
        let borrowed = profile.launches.borrowed.get(launch).filter(|borrowed| borrowed.counters);
        let mut sheet = Sheet { metrics: &profile.metrics, launch, derived: Vec::new() };
        match gpu.architecture.as_ref().map(|architecture| architecture.vendor()).or(gpu.vendor) {
            _ if borrowed.is_some() && gpu.origin != GpuOrigin::Chosen => continue,
            Some(Vendor::Amd) => {
                let own_ns = profile.launches.durations_ns[launch].map(|ns| ns as f64);
                let seconds = borrowed.map_or(own_ns, |borrowed| borrowed.duration_ns).map(|ns| ns / 1e9);
                amd::derive(&mut sheet, &machines[profile.launches.gpus[launch].index()], seconds);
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
