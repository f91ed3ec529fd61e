//! Which rank the others wait for. In a collective, the shortest kernel is that of the rank that arrived last, and
//! measures the transfer; the rest of every other rank's kernel is waiting. This needs no shared clock.

use rustc_hash::FxHashMap;

use super::focus::Focus;
use super::ledger::Sums;
use crate::profile::{
    Arrival, Collective, CollectiveKind, Delay, Evidence, Gpu, GpuArrivals, GpuWaiting, Id, IdleCause,
    Profile, TimeSplit, Waiting,
};

/// The straggler explains the waiting if it waits at most this share of what the others do on average.
const CULPRITS_WAIT: f64 = 0.75;
/// Less than this may be rounding.
const LEAST_DELAY_NS: f64 = 1000.0;

impl Waiting {
    /// The GPU that causes the most waiting.
    pub fn straggler(&self) -> Option<&GpuWaiting> {
        self.gpus.iter().max_by(|a, b| a.caused_ns.total_cmp(&b.caused_ns)).filter(|it| it.caused_ns > 0.0)
    }

    /// The straggler, unless the ranks take turns to be last. One of them then causes the most waiting by chance.
    pub fn culprit(&self) -> Option<&GpuWaiting> {
        self.straggler().filter(|straggler| {
            let others_ns = self.gpus.iter().map(|it| it.waited_ns).sum::<f64>() - straggler.waited_ns;
            straggler.waited_ns * (self.gpus.len() - 1) as f64 <= CULPRITS_WAIT * others_ns
        })
    }
}

/// One of a GPU's arrivals, with all the others.
#[derive(Clone, Copy)]
struct Party<'a> {
    of: &'a GpuArrivals,
    at: usize,
}

impl<'a> Party<'a> {
    fn arrival(self) -> &'a Arrival {
        &self.of.arrivals[self.at]
    }
}

/// Also gives how long each matched arrival waited. A focus on some GPUs changes nothing, as waiting takes them all.
pub(super) fn match_collectives<'a>(
    profile: &Profile,
    all: &'a [GpuArrivals],
    focus: &Focus,
) -> (Option<Waiting>, Vec<(&'a Arrival, f64)>) {
    // In the order of the ranks, so that the order of their files decides no tie.
    let mut all: Vec<_> = all.iter().collect();
    all.sort_by_key(|it| profile.gpus[it.gpu.index()].rank);
    let is_in_focus = |parties: &Vec<Party>| {
        let overlaps = |it: &Arrival| focus.overlaps([it.start_ns, it.start_ns + it.duration_ns]);
        (focus.step.is_none() || focus.step == parties[0].arrival().step)
            && parties.iter().map(|it| it.arrival()).any(overlaps)
    };
    // The first absorbs the different times at which the profilers started.
    let matched: Vec<_> =
        matches(&all, profile.may_lack_kernels()).into_iter().skip(1).filter(is_in_focus).collect();
    let blank = |gpu| (gpu, GpuWaiting { gpu, times_last: 0, waited_ns: 0.0, caused_ns: 0.0 });
    let mut gpus: Sums<_, _> = all.iter().map(|it| blank(it.gpu)).collect();
    let (mut waits, mut longest) = (Vec::new(), None::<Evidence>);
    for parties in &matched {
        let duration_ns = |it: &Party| it.arrival().duration_ns;
        let Some(last) = parties.iter().min_by(|a, b| duration_ns(a).total_cmp(&duration_ns(b))) else {
            continue;
        };
        gpus[&last.of.gpu].times_last += 1;
        for it in parties {
            let (arrival, ns) = (it.arrival(), duration_ns(it) - duration_ns(last));
            gpus[&it.of.gpu].waited_ns += ns;
            gpus[&last.of.gpu].caused_ns += ns;
            waits.push((arrival, ns));
            if longest.is_none_or(|longest| ns > longest.length_ns()) {
                longest =
                    Some(Evidence { gpu: it.of.gpu, range_ns: [arrival.start_ns, arrival.start_ns + ns] });
            }
        }
    }
    let matched_collectives = matched.len() as u64;
    let mut waiting =
        Waiting { matched_collectives, gpus: gpus.into_values().collect(), longest, delay: None };
    // The kernels that a file has lost would pass for idle time.
    waiting.delay =
        waiting.culprit().filter(|_| !profile.may_lack_kernels()).and_then(|it| delay_of(it.gpu, &matched));
    ((!matched.is_empty()).then_some(waiting), waits)
}

/// Works out who waits for whom in reports that were just merged, from the arrivals that each of them stored.
pub(crate) fn match_merged_reports(profile: &mut Profile) {
    let Some(mut summary) = profile.summary.take() else { return };
    if let Some((ledger, all)) =
        summary.ledger.as_mut().filter(|it| it.waiting.is_none()).zip(summary.arrivals.as_ref())
    {
        let (waiting, waits) = match_collectives(profile, all, &Focus::default());
        ledger.waiting = waiting;
        let mut entries: FxHashMap<_, _> =
            ledger.collectives.iter_mut().map(|it| ((it.stretch, it.collective), it)).collect();
        for (arrival, ns) in waits {
            if let Some(entry) =
                entries.get_mut(&(arrival.stretch, Collective { group: 0, ..arrival.collective }))
            {
                entry.matched_ns += arrival.duration_ns;
                entry.waiting_ns += ns;
                entry.exposed_waiting_ns += arrival.exposed_in_first(ns);
            }
        }
    }
    profile.summary = Some(summary);
}

/// Pairs the k-th collective of each step, group and kind across the GPUs, in the order of their launches.
fn matches<'a>(all: &[&'a GpuArrivals], may_lack_kernels: bool) -> Vec<Vec<Party<'a>>> {
    let peers: Vec<_> = all.iter().filter(|it| !it.arrivals.is_empty()).collect();
    // For each series: the position of the first GPU that has it, and each GPU's part.
    let mut series = Sums::<_, (usize, Vec<Vec<Party>>)>::default();
    for (position, &&of) in peers.iter().enumerate() {
        let mut parties: Vec<_> = (0..of.arrivals.len()).map(|at| Party { of, at }).collect();
        parties.sort_by_key(|it| it.arrival().order);
        for party in parties {
            let Arrival { step, collective, .. } = *party.arrival();
            let (_, by_gpu) =
                series.entry((step, collective.group, collective.kind)).or_insert((position, Vec::new()));
            match by_gpu.last_mut().filter(|own| own[0].of.gpu == of.gpu) {
                Some(own) => own.push(party),
                None => by_gpu.push(vec![party]),
            }
        }
    }
    let mut matched = Vec::new();
    for ((step, group, kind), (position, by_gpu)) in series {
        let common = by_gpu.iter().map(Vec::len).min().unwrap_or(0);
        // Outside a step, recordings that began at different times would pair different collectives. So would lost ones.
        let is_aligned =
            (step.is_some() && !may_lack_kernels) || by_gpu.iter().all(|own| own.len() == common);
        let is_complete = by_gpu.len() > 1 && (group != 0 || by_gpu.len() == peers.len());
        if is_aligned && is_complete && !matches!(kind, CollectiveKind::Send | CollectiveKind::Recv) {
            matched
                .extend((0..common).map(|k| (position, by_gpu.iter().map(|own| own[k]).collect::<Vec<_>>())));
        }
    }
    matched.sort_by_key(|(position, parties)| (*position, parties[0].arrival().order));
    matched.into_iter().map(|(_, parties)| parties).collect()
}

/// Compares what the straggler did before the collectives that it was last in with what the others did then.
fn delay_of(straggler: Id<Gpu>, matched: &[Vec<Party>]) -> Option<Delay> {
    // A rank that is behind has more compute left before any one collective, without computing more. So the ranks are
    // compared between two points of the program: their arrivals at the first collective and at the last.
    let firsts: FxHashMap<_, _> = matched.first()?.iter().map(|it| (it.of.gpu, it.at)).collect();
    let (mut own, mut others) = (None, Vec::new());
    for last in matched.last()? {
        let Some(first) = firsts.get(&last.of.gpu) else { continue };
        let between =
            last.of.arrivals.get(first + usize::from(matched.len() > 1)..=last.at).unwrap_or_default();
        if last.of.gpu == straggler { own = Some(between) } else { others.push(time_before(between)) }
    }
    let mut excess = time_before(own?);
    others.iter().for_each(|split| excess.add(split, -1.0 / others.len() as f64));
    let causes = IdleCause::ALL.into_iter().zip(excess.idle_ns).map(|(cause, ns)| (Some(cause), ns));
    let (cause, excess_ns) = causes.chain([(None, excess.compute_ns)]).max_by(|a, b| a.1.total_cmp(&b.1))?;
    let mut by_path = Sums::<_, f64>::default();
    for idle in own?.iter().flat_map(|it| &it.idle).filter(|idle| Some(idle.cause) == cause) {
        idle.places.iter().for_each(|&(path, ns)| *by_path.entry(path).or_default() += ns);
    }
    let path = by_path.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).and_then(|(path, _)| path);
    (excess_ns >= LEAST_DELAY_NS && !others.is_empty()).then_some(Delay { cause, excess_ns, path })
}

/// Copies count as compute here.
fn time_before(arrivals: &[Arrival]) -> TimeSplit {
    let mut split =
        TimeSplit { compute_ns: arrivals.iter().map(|it| it.busy_ns).sum(), ..TimeSplit::default() };
    arrivals.iter().flat_map(|it| &it.idle).for_each(|idle| split.idle_ns[idle.cause as usize] += idle.ns);
    split
}
