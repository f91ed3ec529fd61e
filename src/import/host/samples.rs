//! Chooses the moments at which to note what the host was running while a GPU waited for it. The spans are dropped
//! after reading, so this cannot wait for the analysis.

use crate::profile::{Host, Profile, SHORT_GAP_NS, Sample};

const SPACING_NS: i64 = SHORT_GAP_NS / 2;
const MOST_IN_ONE_GAP: i64 = 64;

/// Evenly spaced over the part of each long gap that comes before the next launch call returned. Paths are left empty.
pub(super) fn moments(profile: &Profile, host: &Host) -> Vec<Sample> {
    let launches = &profile.launches;
    let kernel = |at: usize| {
        Some((
            launches.gpus[at].index(),
            launches.starts_ns[at]?,
            launches.durations_ns[at]?,
            launches.calls.get(at),
        ))
    };
    let copies = profile.transfers.iter().map(|it| (it.gpu.index(), it.start_ns, it.duration_ns, it.call));
    let mut work: Vec<_> = (0..launches.len()).filter_map(kernel).chain(copies).collect();
    work.sort_by_key(|&(gpu, start_ns, _, call)| (gpu, start_ns, call.map(|id| id.index())));
    let mut samples = Vec::new();
    for of_gpu in work.chunk_by(|one, next| one.0 == next.0) {
        let mut idle_from = of_gpu[0].1;
        for &(_, start_ns, duration_ns, call) in of_gpu {
            if let Some(call) = call.map(|id| host.call(id)) {
                let length = call.end_ns.min(start_ns).saturating_sub(idle_from);
                let count =
                    if length >= SHORT_GAP_NS { (length / SPACING_NS).min(MOST_IN_ONE_GAP) } else { 0 };
                let at_ns = |number: i64| idle_from + length / (2 * count) * (2 * number + 1);
                samples.extend((0..count).map(|number| Sample {
                    thread: call.thread,
                    at_ns: at_ns(number),
                    path: None,
                }));
            }
            idle_from = idle_from.max(start_ns.saturating_add(duration_ns));
        }
    }
    samples.sort_by_key(|sample| (sample.thread, sample.at_ns));
    samples
}
