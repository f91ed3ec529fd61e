//! From the start and end of each kernel and copy to how each GPU spent its time.

use super::Analysis;
use super::kind::is_communication;
use crate::profile::{Activity, Gaps, Setup, TransferKind};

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

impl Analysis {
    /// Empty where launches have no start, or where the profiler itself made the gaps.
    pub(super) fn activities(&self) -> &[Activity] {
        if let Some(saved) = &self.profile.saved {
            return &saved.activities;
        }
        self.memo.activities.get_or_init(|| {
            let by_gpu = if self.profile.is_serialised() { Vec::new() } else { self.spans_by_gpu() };
            by_gpu.into_iter().enumerate().filter_map(|(gpu, spans)| self.activity(gpu, spans)).collect()
        })
    }

    fn spans_by_gpu(&self) -> Vec<Vec<Span>> {
        let (profile, launches) = (&self.profile, &self.profile.launches);
        let communicates = |setup: &Setup| is_communication(&profile.kernels[setup.kernel].name);
        let work_of_setup: Vec<_> = profile
            .setups
            .iter()
            .map(|setup| if communicates(setup) { Work::Communication } else { Work::Compute })
            .collect();
        let mut spans: Vec<Vec<Span>> = profile.gpus.iter().map(|_| Vec::new()).collect();
        for index in (0..launches.len()).filter(|&index| launches.count_of(index) == 1) {
            if let Some((start_ns, ns)) = launches.starts_ns[index].zip(launches.durations_ns[index]) {
                let (work, launch) = (work_of_setup[launches.setups[index].index()], Some(index as u32));
                let span = Span { start_ns, end_ns: start_ns.saturating_add(ns), work, launch };
                spans[profile.setup_of(index).gpu.index()].push(span);
            }
        }
        for transfer in profile.transfers.iter().flatten().filter(|transfer| transfer.duration_ns >= 0) {
            let work = if transfer.kind == TransferKind::Pageable { Work::PageableCopy } else { Work::Copy };
            let (start_ns, end_ns) =
                (transfer.start_ns, transfer.start_ns.saturating_add(transfer.duration_ns));
            spans[transfer.gpu.index()].push(Span { start_ns, end_ns, work, launch: None });
        }
        spans
    }

    fn activity(&self, device: usize, mut spans: Vec<Span>) -> Option<Activity> {
        spans.iter().find(|span| span.launch.is_some())?;
        crate::sort::by_key(&mut spans, |span| span.start_ns);
        // Each holds one kind of work and all that take precedence over it.
        let mut up_to: [Union; 4] = Default::default();
        let (mut communication, mut compute_sum_ns) = (Union::default(), 0.0);
        let (mut short_gaps, mut long_gaps) = (Gaps::default(), Gaps::default());
        for span in &spans {
            let gap_ns = up_to[3].end_ns.map_or(0, |end| span.start_ns.saturating_sub(end)) as f64;
            if gap_ns > 0.0 {
                self.add_gap(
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
            copy_ns: self.profile.transfers.as_ref().map(|_| busy_ns - kernels_ns),
            idle_ns,
            hidden_communication_ns: communication.length_ns - (kernels_ns - compute_ns),
            pageable_copy_ns: busy_ns - direct_ns,
            concurrency: compute_sum_ns / compute_ns.max(1.0),
            short_gaps,
            long_gaps,
        })
    }

    fn add_gap(&self, gaps: &mut Gaps, ns: f64, next: &Span) {
        gaps.count += 1;
        gaps.total_ns += ns;
        if ns > gaps.longest_ns {
            let launches = &self.profile.launches;
            let name = |launch: u32| match launches.operators[launch as usize] {
                Some(operator) => self.profile.operators[operator].clone(),
                None => self.short_name(launches.setups[launch as usize].index()),
            };
            gaps.longest_ns = ns;
            gaps.longest_before = Some(next.launch.map_or_else(|| "a copy".into(), name));
        }
    }
}
