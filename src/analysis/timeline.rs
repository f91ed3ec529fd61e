//! From the start and end of each kernel and copy to how each GPU spent its time.

use super::IndexedProfile;
use super::run::segments::{Work, WorkKind};
use crate::profile::{Activity, Gaps, SHORT_GAP_NS};

/// The length of the union of spans, which come in order of their start.
#[derive(Default)]
struct Union {
    end_ns: Option<i64>,
    length_ns: f64,
}

impl Union {
    fn add(&mut self, span: &Work) {
        let from = self.end_ns.map_or(span.start_ns, |end| end.max(span.start_ns));
        self.length_ns += span.end_ns.saturating_sub(from).max(0) as f64;
        self.end_ns = Some(from.max(span.end_ns));
    }
}

/// It is empty where launches have no start, or where the profiler itself made the gaps.
pub(super) fn activities(profile: &IndexedProfile) -> Vec<Activity> {
    let timelines = profile.timelines().iter().enumerate();
    timelines.filter_map(|(gpu, timeline)| activity(profile, gpu, &timeline.work)).collect()
}

fn activity(profile: &IndexedProfile, device: usize, spans: &[Work]) -> Option<Activity> {
    spans.iter().find(|span| span.launch.is_some())?;

    // Each holds one kind of work and all that take precedence over it.
    let mut up_to: [Union; 4] = Default::default();
    let (mut communication, mut compute_sum_ns) = (Union::default(), 0.0);
    let (mut short_gaps, mut long_gaps) = (Gaps::default(), Gaps::default());
    for span in spans {
        let gap_ns = up_to[3].end_ns.map_or(0, |end| span.start_ns.saturating_sub(end)) as f64;
        if gap_ns > 0.0 {
            add_gap(
                profile,
                if gap_ns < SHORT_GAP_NS as f64 { &mut short_gaps } else { &mut long_gaps },
                gap_ns,
                span,
            );
        }
        up_to[span.kind as usize..].iter_mut().for_each(|union| union.add(span));
        match span.kind {
            WorkKind::Compute => compute_sum_ns += span.end_ns.saturating_sub(span.start_ns) as f64,
            WorkKind::Communication => communication.add(span),
            WorkKind::Copy | WorkKind::PageableCopy => {}
        }
    }
    let [compute_ns, kernels_ns, direct_ns, busy_ns] = up_to.map(|union| union.length_ns);
    let idle_ns = short_gaps.total_ns + long_gaps.total_ns;
    (busy_ns > 0.0).then(|| Activity {
        device,
        span_ns: busy_ns + idle_ns,
        busy_ns,
        compute_ns,
        communication_ns: kernels_ns - compute_ns,
        copy_ns: profile.provenance.has_copies.then_some(busy_ns - kernels_ns),
        idle_ns,
        hidden_communication_ns: communication.length_ns - (kernels_ns - compute_ns),
        pageable_copy_ns: busy_ns - direct_ns,
        concurrency: compute_sum_ns / compute_ns.max(1.0),
        short_gaps,
        long_gaps,
    })
}

fn add_gap(profile: &IndexedProfile, gaps: &mut Gaps, ns: f64, next: &Work) {
    gaps.count += 1;
    gaps.total_ns += ns;
    if ns > gaps.longest_ns {
        let launches = &profile.launches;
        let name = |launch: u32| match launches.operators[launch as usize] {
            Some(operator) => profile.operators[operator].clone(),
            None => profile.short_name(launches.configurations[launch as usize].index()),
        };
        gaps.longest_ns = ns;
        gaps.longest_before = next.launch.map(name);
    }
}

/// The others must wait for this share of the run before a rank is said to lag.
const LAG: f64 = 0.02;

fn in_collectives(activity: &Activity) -> f64 {
    activity.communication_ns + activity.hidden_communication_ns
}

/// The GPUs that run collectives. One that runs none waits for no other.
pub(crate) fn peers(activities: &[Activity]) -> Vec<&Activity> {
    activities.iter().filter(|activity| in_collectives(activity) > 0.0).collect()
}

/// The GPU that the others wait for, and how long they do in all. It arrives last, so it spends least in collectives.
pub(crate) fn lagging_gpu(activities: &[Activity]) -> Option<(&Activity, f64)> {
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
