//! From the start and end of each kernel and copy to how each GPU spent its time.

use super::IndexedProfile;
use super::kind::is_communication;
use crate::profile::{Activity, Configuration, Gaps, TransferKind};

/// A host needs up to about this long to issue one launch; a longer gap has another cause.
const SHORT_GAP_NS: f64 = 100e3;

/// In order of precedence where they overlap.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Work {
    Compute,
    Communication,
    Copy,
    PageableCopy,
}

struct Span {
    start_ns: i64,
    end_ns: i64,
    work: Work,
    launch: Option<u32>,
}

/// The length of the union of spans, which come in order of their start.
#[derive(Default)]
struct Union {
    end_ns: Option<i64>,
    length_ns: f64,
}

impl Union {
    fn add(&mut self, span: &Span) {
        let from = self.end_ns.map_or(span.start_ns, |end| end.max(span.start_ns));
        self.length_ns += span.end_ns.saturating_sub(from).max(0) as f64;
        self.end_ns = Some(from.max(span.end_ns));
    }
}

/// It is empty where launches have no start, or where the profiler itself made the gaps.
pub(super) fn activities(profile: &IndexedProfile) -> Vec<Activity> {
    let by_gpu = if profile.is_serialised() { Vec::new() } else { spans_by_gpu(profile) };
    by_gpu.into_iter().enumerate().filter_map(|(gpu, spans)| activity(profile, gpu, spans)).collect()
}

fn spans_by_gpu(profile: &IndexedProfile) -> Vec<Vec<Span>> {
    let launches = &profile.launches;
    let communicates =
        |configuration: &Configuration| is_communication(&profile.kernels[configuration.kernel].name);
    let work_of_configuration: Vec<_> = profile
        .configurations
        .iter()
        .map(|configuration| if communicates(configuration) { Work::Communication } else { Work::Compute })
        .collect();
    let mut spans: Vec<Vec<Span>> = profile.gpus.iter().map(|_| Vec::new()).collect();
    for index in (0..launches.len()).filter(|&index| launches.count_of(index) == 1) {
        if let Some((start_ns, ns)) = launches.starts_ns[index].zip(launches.durations_ns[index]) {
            let (work, launch) =
                (work_of_configuration[launches.configurations[index].index()], Some(index as u32));
            let span = Span { start_ns, end_ns: start_ns.saturating_add(ns), work, launch };
            spans[profile.launches.gpus[index].index()].push(span);
        }
    }
    for transfer in profile.transfers.iter().filter(|transfer| transfer.duration_ns >= 0) {
        let work = if transfer.kind == TransferKind::Pageable { Work::PageableCopy } else { Work::Copy };
        let (start_ns, end_ns) = (transfer.start_ns, transfer.start_ns.saturating_add(transfer.duration_ns));
        spans[transfer.gpu.index()].push(Span { start_ns, end_ns, work, launch: None });
    }
    spans
}

fn activity(profile: &IndexedProfile, device: usize, mut spans: Vec<Span>) -> Option<Activity> {
    spans.iter().find(|span| span.launch.is_some())?;
    spans.sort_by_key(|span| span.start_ns);
    // Each holds one kind of work and all that take precedence over it.
    let mut up_to: [Union; 4] = Default::default();
    let (mut communication, mut compute_sum_ns) = (Union::default(), 0.0);
    let (mut short_gaps, mut long_gaps) = (Gaps::default(), Gaps::default());
    for span in &spans {
        let gap_ns = up_to[3].end_ns.map_or(0, |end| span.start_ns.saturating_sub(end)) as f64;
        if gap_ns > 0.0 {
            add_gap(
                profile,
                if gap_ns < SHORT_GAP_NS { &mut short_gaps } else { &mut long_gaps },
                gap_ns,
                span,
            );
        }
        up_to[span.work as usize..].iter_mut().for_each(|union| union.add(span));
        match span.work {
            Work::Compute => compute_sum_ns += span.end_ns.saturating_sub(span.start_ns) as f64,
            Work::Communication => communication.add(span),
            Work::Copy | Work::PageableCopy => {}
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

fn add_gap(profile: &IndexedProfile, gaps: &mut Gaps, ns: f64, next: &Span) {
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
