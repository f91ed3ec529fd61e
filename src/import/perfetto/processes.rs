//! Tells apart the ranks of a PyTorch job that one Perfetto engine holds.
//!
//! Every rank counts its correlation ids from the same start, and a kernel's process in the engine is its GPU's
//! number. So the host process that launched a kernel has to be worked out from the ids and the times.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

/// The machine, and the engine's number for a process on it.
pub(super) type Process = (i64, i64);

/// A launch call, or work on a GPU.
pub(super) struct Event {
    pub process: Process,
    pub correlation: Option<u64>,
    pub start_ns: i64,
}

/// For each piece of work, the host process that launched it, or `None` where the evidence fits several.
pub(super) fn launchers(calls: &[Event], work: &[Event]) -> Vec<Option<Process>> {
    let mut by_correlation: HashMap<_, Vec<&Event>> = HashMap::default();
    for call in calls.iter().filter(|call| call.correlation.is_some()) {
        by_correlation.entry((call.process.0, call.correlation)).or_default().push(call);
    }
    // The calls that could have launched it, each with the delay that would follow.
    let delays = |event: &Event| {
        let (calls, start_ns) = (by_correlation.get(&(event.process.0, event.correlation)), event.start_ns);
        let all = calls
            .into_iter()
            .flatten()
            .map(move |call| (call.process, start_ns.saturating_sub(call.start_ns)));
        all.filter(|&(_, ns)| ns >= 0)
    };
    // By GPU and host process: the kernels that it could have launched, and the shortest delay, negated.
    let mut fits: BTreeMap<Process, BTreeMap<Process, (u64, i64)>> = BTreeMap::new();
    for event in work {
        for (host, ns) in delays(event) {
            let fit = fits.entry(event.process).or_default().entry(host).or_insert((0, -ns));
            *fit = (fit.0 + 1, fit.1.max(-ns));
        }
    }
    let best = |(&gpu, fits): (&Process, &BTreeMap<Process, _>)| {
        let most = fits.values().max()?;
        Some((gpu, only(fits.iter().filter(|&(_, fit)| fit == most).map(|(&host, _)| host))?))
    };
    let owners: BTreeMap<_, _> = fits.iter().filter_map(best).collect();
    // A host without a GPU of its own shares one's number, as ranks on different machines do.
    let hosts: BTreeSet<_> = calls.iter().map(|call| &call.process).collect();
    let is_one_each = owners.values().collect::<BTreeSet<_>>() == hosts;
    let launcher = |event: &Event| match is_one_each {
        true => owners.get(&event.process).copied(),
        false => only(delays(event).map(|(host, _)| host)),
    };
    work.iter().map(launcher).collect()
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each event is a process, a correlation and a time.
    fn hosts_of(calls: &[(i64, u64, i64)], work: &[(i64, u64, i64)]) -> Vec<Option<i64>> {
        let events = |all: &[(i64, u64, i64)]| -> Vec<_> {
            all.iter()
                .map(|&(id, correlation, start_ns)| Event {
                    process: (0, id),
                    correlation: Some(correlation),
                    start_ns,
                })
                .collect()
        };
        launchers(&events(calls), &events(work)).into_iter().map(|host| Some(host?.1)).collect()
    }

    #[test]
    fn a_gpu_belongs_to_the_process_whose_calls_it_follows_most_closely() {
        let calls = [(90, 1, 10), (90, 2, 20), (91, 1, 50), (91, 2, 60)];
        let work = [(0, 1, 15), (0, 2, 200), (1, 1, 55), (1, 2, 200)];
        assert_eq!(hosts_of(&calls, &work), [90, 90, 91, 91].map(Some));
    }

    #[test]
    fn on_one_gpu_number_a_kernel_that_two_calls_fit_has_no_process() {
        let calls = [(90, 1, 10), (91, 1, 12), (91, 2, 30)];
        assert_eq!(hosts_of(&calls, &[(0, 1, 100), (0, 1, 400), (0, 2, 500)]), [None, None, Some(91)]);
    }
}
