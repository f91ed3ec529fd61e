//! The first thing shown of a profile: where the time went, and what to fix.

use serde::Serialize;

use super::findings::lagging_gpu;
use super::kind::is_communication;
use super::{Analysis, Finding, FindingOptions, Subject};
use crate::Result;
use crate::profile::{Activity, Id};
use crate::sort::descending;
use crate::text::{capitalised, counted, duration, percent};

const COSTLIEST: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Overview {
    pub sentence: String,
    /// Empty where the profile has no timeline.
    pub gpus: Vec<GpuTime>,
    /// The two parts of the kernel time, overlapped or not; `null` without durations.
    pub compute_ns: Option<f64>,
    pub communication_ns: Option<f64>,
    /// The costliest, most time first.
    pub kernels: Vec<Cost>,
    pub operators: Vec<Cost>,
    pub findings: Vec<Finding>,
    /// What to make of the list of findings, and what would add to it.
    pub findings_note: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct GpuTime {
    pub label: String,
    pub activity: Activity,
    /// Whether the others wait for it.
    pub is_lagging: bool,
    pub parts: Vec<TimePart>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TimePart {
    /// `Compute`, `Communication`, `Copies` or `Idle`.
    pub label: &'static str,
    /// Of the longest span of any GPU, from 0 to 1.
    pub fraction: f64,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Cost {
    /// A kernel's short name, or an operator's.
    pub name: String,
    pub subject: Option<Subject>,
    pub launch_count: u64,
    pub total_duration_ns: f64,
    /// Of the time of all kernels.
    pub share_pct: f64,
    pub text: String,
}

impl Analysis {
    pub fn overview(&self, terminology: Option<&str>) -> Result<Overview> {
        let totals = &self.groups.totals;
        let communicates =
            |&group: &usize| is_communication(&self.profile.kernels[self.groups.all[group].kernel].name);
        let groups = || 0..self.groups.all.len();
        let collectives = groups().filter(communicates).filter_map(|group| totals.by_group[group].total());
        let communication_ns = totals.whole.total().map(|_| collectives.fold(0.0, |sum, ns| sum + ns));
        let kernel = |id: usize| {
            let (name, statistics) = (self.groups.all[id].short_name.whole(), totals.by_group[id]);
            self.cost(name, Some(Subject::Kernel(id)), statistics.count, statistics.total()?)
        };
        let operator = |(id, count, ns): (Id<String>, _, _)| {
            self.cost(self.profile.operators[id].clone(), None, count, ns)
        };
        let by_cost = descending(groups().collect(), |&id| totals.by_group[id].total().unwrap_or(0.0));
        let findings =
            self.findings(&FindingOptions { terminology: terminology.map(str::to_owned), launch: None })?;
        Ok(Overview {
            sentence: self.terms(terminology)?.1.render(&self.time_sentence(communication_ns)),
            gpus: self.gpu_times(),
            compute_ns: totals.whole.total().zip(communication_ns).map(|(all, part)| all - part),
            communication_ns,
            kernels: by_cost.into_iter().take(COSTLIEST).filter_map(kernel).collect(),
            operators: self.operator_totals().into_iter().take(COSTLIEST).filter_map(operator).collect(),
            findings_note: self.findings_note(&findings),
            findings,
        })
    }

    fn cost(&self, name: String, subject: Option<Subject>, launch_count: u64, ns: f64) -> Option<Cost> {
        let share_pct = 100.0 * ns / self.groups.totals.whole.total().filter(|_| ns > 0.0)?;
        let text = format!("{} · {}", duration(ns), percent(share_pct));
        Some(Cost { name, subject, launch_count, total_duration_ns: ns, share_pct, text })
    }

    /// With launches and nanoseconds, costliest first.
    fn operator_totals(&self) -> Vec<(Id<String>, u64, f64)> {
        if let Some(saved) = &self.profile.saved {
            return saved.operator_totals.clone();
        }
        let launches = &self.profile.launches;
        let mut totals: Vec<_> =
            (0..self.profile.operators.len()).map(|index| (Id::new(index), 0, 0.0)).collect();
        for (operator, ns) in launches.operators.iter().zip(&launches.durations_ns) {
            if let Some((operator, ns)) = operator.zip(*ns) {
                let total = &mut totals[operator.index()];
                (total.1, total.2) = (total.1 + 1, total.2 + ns as f64);
            }
        }
        descending(totals, |total| total.2)
    }

    fn gpu_times(&self) -> Vec<GpuTime> {
        let activities = self.activities();
        let longest_ns = activities.iter().map(|activity| activity.span_ns).fold(1.0, f64::max);
        let lagging = lagging_gpu(activities).map(|(activity, _)| activity.device);
        let gpu_time = |activity: &Activity| {
            let parts = [
                ("Compute", activity.compute_ns),
                ("Communication", activity.communication_ns),
                ("Copies", activity.copy_ns.unwrap_or(0.0)),
                ("Idle", activity.idle_ns),
            ];
            let part = |(label, ns): (_, f64)| TimePart {
                label,
                fraction: ns / longest_ns,
                text: format!("{} · {}", duration(ns), percent(100.0 * ns / activity.span_ns)),
            };
            GpuTime {
                label: capitalised(&self.profile.gpus[activity.device].place()),
                activity: activity.clone(),
                is_lagging: lagging == Some(activity.device),
                parts: parts.into_iter().filter(|&(_, ns)| ns > 0.0).map(part).collect(),
            }
        };
        activities.iter().map(gpu_time).collect()
    }

    fn time_sentence(&self, communication_ns: Option<f64>) -> String {
        if let Some(estimate) = &self.profile.static_estimate {
            let (registers, instructions) = (estimate.registers, estimate.instructions);
            return format!(
                "trueno-explain counted {registers} virtual {{register.plural}} and {instructions} instructions in code that never ran."
            );
        }
        let Some(kernels_ns) = self.groups.totals.whole.total() else {
            return "This profile has no kernel times.".into();
        };
        let activities = self.activities();
        let sum = |part: fn(&Activity) -> f64| activities.iter().map(part).sum::<f64>();
        let (span_ns, count) = (sum(|activity| activity.span_ns), activities.len());
        let busy = percent(100.0 * sum(|activity| activity.busy_ns) / span_ns);
        let mut sentence = match count {
            0 if self.profile.is_serialised() => {
                format!(
                    "Kernels take {}. The profiler ran them one at a time, so idle time is unknown.",
                    duration(kernels_ns)
                )
            }
            0 => format!(
                "Kernels take {}. The profile does not say when they ran, so idle time is unknown.",
                duration(kernels_ns)
            ),
            1 => format!(
                "The {{gpu}} is busy for {busy} of the {} from its first work to its last.",
                duration(span_ns)
            ),
            _ => format!(
                "The {count} {{gpu.plural}} are busy for {busy} of a mean span of {}.",
                duration(span_ns / count as f64)
            ),
        };
        if let Some(ns) = communication_ns.filter(|&ns| ns > 0.0) {
            sentence +=
                &format!(" Communication is {} of the kernel time.", percent(100.0 * ns / kernels_ns));
        }
        if activities.iter().any(|activity| activity.copy_ns.is_none()) {
            sentence += " Copies were not read, and count as idle.";
        }
        sentence
    }

    fn findings_note(&self, findings: &[Finding]) -> String {
        let mut note = match findings.len() as u64 {
            0 => "No rule found anything that matters to this run.".to_owned(),
            count => format!(
                "{}. Times at stake are estimates and overlap, so they do not add up.",
                counted(count, "finding", "findings")
            ),
        };
        if self.profile.metrics.launches() == 0 && self.profile.launches.len() > 0 {
            note += " Attach a counter profile to learn what limits each kernel from the inside.";
        }
        note
    }
}
