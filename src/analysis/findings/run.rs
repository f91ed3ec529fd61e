//! Rules on the run as a whole. Times add up over its GPUs, as kernel time does.

use super::{Estimate, EstimateScope, Finding, Rule};
use crate::analysis::Analysis;
use crate::device::{Terminology, Vendor};
use crate::profile::{Activity, Gaps};
use crate::text::{capitalised, counted, duration, grouped, share};

/// Of the run, the least that is worth a word.
const NOTABLE: f64 = 0.05;
/// The same for copies and communication, some of which every run needs.
const NOTABLE_PART: f64 = 0.1;
/// Of the run, the least that the others must wait for a rank to lag.
const LAG: f64 = 0.02;
/// A kernel this short takes no longer than launching it does.
const TINY_NS: f64 = 5e3;
const FLOOD: u64 = 100;
/// Fewer gaps are no pattern that a graph would mend.
const MANY_GAPS: u64 = 20;

struct Run<'a> {
    analysis: &'a Analysis,
    activities: &'a [Activity],
    terms: &'a Terminology,
    /// Kernel time, where there is no timeline.
    span_ns: f64,
}

impl Analysis {
    pub(super) fn run_findings(&self, terms: &Terminology) -> Vec<Finding> {
        let activities = self.activities();
        let span_ns = activities.iter().map(|activity| activity.span_ns).reduce(|sum, ns| sum + ns);
        let Some(span_ns) = span_ns.or(self.groups.totals.whole.total()).filter(|&ns| ns > 0.0) else {
            return Vec::new();
        };
        let run = Run { analysis: self, activities, terms, span_ns };
        let all = [
            run.tiny_kernels(),
            run.launch_gaps(),
            run.idle(),
            run.copies(),
            run.communication(),
            run.lagging_rank(),
        ];
        all.into_iter().flatten().collect()
    }
}

fn in_collectives(activity: &Activity) -> f64 {
    activity.communication_ns + activity.hidden_communication_ns
}

/// A GPU without collectives waits for no other.
fn peers(activities: &[Activity]) -> Vec<&Activity> {
    activities.iter().filter(|activity| in_collectives(activity) > 0.0).collect()
}

/// The GPU that the others wait for, and how long they do in all. It arrives last, so it spends least in collectives.
pub(in crate::analysis) fn lagging_gpu(activities: &[Activity]) -> Option<(&Activity, f64)> {
    let peers = peers(activities);
    let last = *peers.iter().min_by(|a, b| in_collectives(a).total_cmp(&in_collectives(b)))?;
    // A shorter recording has less communication too, but without more of anything else.
    let waited = |peer: &&Activity| {
        let lead_ns = (last.span_ns - last.communication_ns) - (peer.span_ns - peer.communication_ns);
        (peer.communication_ns - last.communication_ns).min(lead_ns).max(0.0)
    };
    let waited_ns: f64 = peers.iter().map(waited).sum();
    (waited_ns > LAG * last.span_ns * (peers.len() - 1) as f64).then_some((last, waited_ns))
}

impl Run<'_> {
    fn sum(&self, part: impl Fn(&Activity) -> f64) -> f64 {
        self.activities.iter().map(part).sum()
    }

    /// `evidence` may quote the profile, so it is no template.
    fn finding(&self, rule: Rule, title: &str, evidence: String, next_step: &str, stake_ns: f64) -> Finding {
        let mut finding =
            Finding::of_run(rule, self.terms.render(title), evidence, self.terms.render(next_step));
        finding.estimate = Some(Estimate::new(stake_ns / self.span_ns, EstimateScope::Run));
        finding.set_stake(Some(stake_ns));
        finding
    }

    fn tiny_kernels(&self) -> Option<Finding> {
        let totals = &self.analysis.groups.totals;
        let tiny = || totals.by_setup.iter().filter(|it| it.mean().is_some_and(|ns| ns < TINY_NS));
        let (count, ns) =
            (tiny().map(|it| it.count).sum::<u64>(), tiny().filter_map(|it| it.total()).sum::<f64>());
        let part = count as f64 / totals.whole.count as f64;
        // Fusing them in pairs would save half of them, and the gaps before those.
        let stake_ns = (ns + part * self.sum(|activity| activity.short_gaps.total_ns)) / 2.0;
        (count >= FLOOD && 2.0 * stake_ns >= NOTABLE * self.span_ns).then(|| {
            let evidence = format!(
                "{} launches, {} of all, are of kernels that take under {}. The estimate is for fusing them in pairs.",
                grouped(count),
                share(part),
                duration(TINY_NS)
            );
            let step = "Fuse chains of small operators into one kernel, by hand or with a compiler such as torch.compile.";
            self.finding(Rule::TinyKernels, "A flood of tiny kernels", evidence, step, stake_ns)
        })
    }

    fn launch_gaps(&self) -> Option<Finding> {
        /// Kernels of one graph or one full queue still start about this far apart.
        const LEAST_GAP_NS: f64 = 1.5e3;
        let (count, ns) = (self.sum(|it| it.short_gaps.count as f64), self.sum(|it| it.short_gaps.total_ns));
        let stake_ns = ns - count * LEAST_GAP_NS;
        (count >= MANY_GAPS as f64 && stake_ns >= NOTABLE * self.span_ns).then(|| {
            let evidence = format!(
                "{} gaps under 100 µs, of {} on average, add up to {}. Profiling slows the host, so they are wider here than without it.",
                grouped(count as u64),
                duration(ns / count),
                duration(ns)
            );
            let step = match self.analysis.profile.vendor() {
                Some(Vendor::Amd) => "Capture the steady part in a HIP graph, so that one call launches it all.",
                Some(Vendor::Intel) => "Record the steady part in a SYCL graph, so that one call launches it all.",
                _ => "Capture the steady part in a CUDA graph, so that one call launches it all.",
            };
            self.finding(Rule::LaunchGaps, "The {gpu} waits between launches", evidence, step, stake_ns)
        })
    }

    fn idle(&self) -> Option<Finding> {
        let (count, ns) = (self.sum(|it| it.long_gaps.count as f64), self.sum(|it| it.long_gaps.total_ns));
        let all = self.activities.iter().map(|activity| &activity.long_gaps);
        let Gaps { longest_ns, longest_before, .. } =
            all.max_by(|a, b| a.longest_ns.total_cmp(&b.longest_ns))?;
        let has_copies = self.activities.iter().all(|activity| activity.copy_ns.is_some());
        let evidence = format!(
            "{} of 100 µs or more, {} in all; the longest is {}, before {}.{}",
            counted(count as u64, "pause", "pauses"),
            duration(ns),
            duration(*longest_ns),
            longest_before.as_ref()?,
            if has_copies { "" } else { " Copies were not read, and may fill some of that." }
        );
        let step = if *longest_ns > ns / 2.0 {
            "One pause is most of it. If that is start-up or compilation, warm up before profiling; otherwise see what the host does then."
        } else {
            "See what the host does in those pauses on a timeline: data loading, synchronising calls and slow Python are the usual causes."
        };
        (ns >= NOTABLE * self.span_ns)
            .then(|| self.finding(Rule::Idle, "The {gpu} waits for the host", evidence, step, ns))
    }

    fn copies(&self) -> Option<Finding> {
        let (ns, pageable_ns) =
            (self.sum(|it| it.copy_ns.unwrap_or(0.0)), self.sum(|it| it.pageable_copy_ns));
        let (title, step) = if pageable_ns > ns / 2.0 {
            (
                "Copies use pageable host memory",
                "Pin the host buffers and copy asynchronously (in PyTorch, pin_memory=True and non_blocking=True), so that copies overlap kernels.",
            )
        } else {
            (
                "Copies do not overlap kernels",
                "Keep data on the {gpu} between kernels, or copy the next batch on a second stream while this one computes.",
            )
        };
        let part = ns / self.sum(|activity| activity.busy_ns);
        let evidence =
            format!("Copies take {} while no kernel runs, {} of the busy time.", duration(ns), share(part));
        (part >= NOTABLE_PART).then(|| self.finding(Rule::Copies, title, evidence, step, ns))
    }

    fn communication(&self) -> Option<Finding> {
        let (exposed_ns, hidden_ns) =
            (self.sum(|it| it.communication_ns), self.sum(|it| it.hidden_communication_ns));
        (exposed_ns >= NOTABLE_PART * self.span_ns).then(|| {
            let evidence = format!(
                "Collectives run for {} with no compute beside them, {} of their time. That includes waiting for other ranks.",
                duration(exposed_ns),
                share(exposed_ns / (exposed_ns + hidden_ns))
            );
            let step = if exposed_ns + hidden_ns > self.sum(|activity| activity.compute_ns) {
                "There is too little compute to hide them: send less (a narrower type, gradient accumulation), or mend the rank that the others wait for."
            } else {
                "Start each collective as soon as its input is ready, on a stream of its own, so that it runs beside compute."
            };
            self.finding(Rule::ExposedCommunication, "Communication is not hidden behind compute", evidence, step, exposed_ns)
        })
    }

    fn lagging_rank(&self) -> Option<Finding> {
        let (last, waited_ns) = lagging_gpu(self.activities)?;
        let peers = peers(self.activities);
        let others = (peers.len() - 1) as f64;
        let excess = |part: fn(&Activity) -> f64| {
            peers.iter().map(|peer| part(last) - part(peer)).sum::<f64>() / others
        };
        let (computing_ns, idle_ns) =
            (excess(|it| it.compute_ns), excess(|it| it.idle_ns + it.copy_ns.unwrap_or(0.0)));
        let (cause, step) = if computing_ns >= idle_ns {
            (
                format!("it computes {} longer", duration(computing_ns)),
                "Compare its trace with another rank’s, to see whether it gets more work or runs the same work slower.",
            )
        } else {
            (
                format!("it idles or copies {} longer", duration(idle_ns)),
                "See what its host does that the others’ do not, such as loading data, logging or saving.",
            )
        };
        let evidence = format!(
            "The others spend {} more in collectives on average, while {cause}.",
            duration(waited_ns / others)
        );
        let title = format!("{} lags", capitalised(&self.analysis.profile.gpus[last.device].place()));
        Some(self.finding(Rule::LaggingRank, &title, evidence, step, waited_ns))
    }
}
