//! What each step costs, and which steps are the usual ones.

use indexmap::IndexMap;

use crate::analysis::IndexedProfile;
use crate::analysis::statistics::Statistics;
use crate::profile::{Host, Id, StepEntry, Stretch, Tally, TimeSplit};

/// A step whose launch count is off by more than this share does something else, and is set aside.
const OTHER_WORK: f64 = 0.1;
/// A first step is warm-up if its time, or that of its kernels, is this many times that of the later ones.
const WARM_UP: [f64; 2] = [1.2, 1.1];
const SLOW: f64 = 1.5;

/// Why a step is not like the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum StepFlag {
    /// It launched no kernel, as when recording stopped within it.
    Empty,
    /// It is at the start, and much slower than the later steps.
    WarmUp,
    /// It launched another number of kernels than most steps do.
    OtherLaunchCount,
    /// It took half as long again as the median step.
    Slow,
}

/// One step over all GPUs that ran it.
pub(crate) struct RunStep {
    pub name: Id<String>,
    pub entries: Vec<StepEntry>,
    pub flag: Option<StepFlag>,
    pub is_steady: bool,
}

impl RunStep {
    pub fn gpu_count(&self) -> usize {
        self.entries.iter().filter(|entry| entry.gpu.is_some()).count()
    }

    /// The mean of a figure over the GPUs that ran the step.
    pub fn mean(&self, figure: impl Fn(&StepEntry) -> f64) -> f64 {
        let counted = self.entries.iter().filter(|entry| entry.gpu.is_some() || self.gpu_count() == 0);
        let (count, sum) = counted.fold((0.0, 0.0), |(count, sum), entry| (count + 1.0, sum + figure(entry)));
        sum / f64::max(count, 1.0)
    }

    pub fn duration_ns(&self) -> f64 {
        self.mean(|entry| entry.duration_ns)
    }

    pub fn is_seen_whole(&self) -> bool {
        self.entries.iter().all(|entry| entry.follows_work || entry.gpu.is_none())
    }

    pub fn split(&self) -> TimeSplit {
        let mut split = TimeSplit::default();
        self.entries.iter().for_each(|entry| split.add(&entry.split, 1.0 / self.gpu_count().max(1) as f64));
        split
    }
}

/// The steps of a run, in order.
pub(crate) struct Steps {
    pub all: Vec<RunStep>,
    /// The position of the median of the usual steps.
    pub steady: Option<usize>,
    /// Whether the steps repeat one piece of work, so that a figure per step means something. Annotations may not.
    pub are_alike: bool,
    pub are_annotations: bool,
    position_of_name: rustc_hash::FxHashMap<Id<String>, usize>,
}

pub(crate) fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len().checked_sub(1)? / 2).copied()
}

impl Steps {
    pub fn of(host: &Host, entries: &[StepEntry]) -> Self {
        let mut by_name: IndexMap<_, Vec<StepEntry>> = IndexMap::new();
        entries.iter().for_each(|entry| by_name.entry(entry.name).or_default().push(*entry));
        let mut all: Vec<_> = by_name
            .into_iter()
            .map(|(name, entries)| RunStep { name, entries, flag: None, is_steady: true })
            .collect();
        let are_annotations = entries.iter().any(|entry| entry.is_annotation);
        let family = |step: &RunStep| host.names[step.name].replace(|c: char| c.is_ascii_digit(), "");
        // A serving engine's steps differ for good reasons, so annotations are never called odd.
        if !are_annotations {
            flag(&mut all);
        }
        let mut families: IndexMap<String, f64> = IndexMap::new();
        all.iter()
            .for_each(|step| *families.entry(family(step)).or_default() += step.mean(|it| it.kernels.ns));
        let main = families.iter().max_by(|a, b| a.1.total_cmp(b.1)).map(|(family, _)| family);
        let mut usual: Vec<_> =
            (0..all.len()).filter(|&at| all[at].is_steady && Some(&family(&all[at])) == main).collect();
        usual.sort_by(|&a, &b| all[a].duration_ns().total_cmp(&all[b].duration_ns()));
        Self {
            steady: usual.len().checked_sub(1).map(|last| usual[last / 2]),
            are_alike: families.len() == 1 && usual.len() > usize::from(are_annotations),
            are_annotations,
            position_of_name: all.iter().enumerate().map(|(at, step)| (step.name, at)).collect(),
            all,
        }
    }

    pub fn named(&self, name: Id<String>) -> Option<&RunStep> {
        Some(&self.all[*self.position_of_name.get(&name)?])
    }

    /// Whether the profiler marked steps that launched something. Only then is any work set aside.
    pub fn are_marked(&self) -> bool {
        !self.are_annotations && self.steady.is_some()
    }

    /// For work with a launch call, by the name of its step.
    pub fn stretch_of(&self, step: Option<Id<String>>) -> Stretch {
        match step.and_then(|name| self.named(name)) {
            _ if !self.are_marked() => Stretch::Steady,
            Some(step) if step.is_steady => Stretch::Steady,
            Some(_) => Stretch::SetAside,
            None => Stretch::OutsideSteps,
        }
    }

    /// The steady steps, without those that the recording has only partly unless there are no others.
    pub fn comparable(&self) -> Vec<&RunStep> {
        let mut usual: Vec<_> = self.all.iter().filter(|step| self.are_alike && step.is_steady).collect();
        if usual.iter().any(|step| step.is_seen_whole()) {
            usual.retain(|step| step.is_seen_whole());
        }
        usual
    }

    /// What a total over the steady steps and all GPUs must be divided by, to give that of one step on one GPU.
    pub fn steady_count(&self) -> Option<usize> {
        self.are_alike.then(|| self.all.iter().filter(|step| step.is_steady).map(RunStep::gpu_count).sum())
    }
}

fn flag(steps: &mut [RunStep]) {
    let count_of = |step: &RunStep| step.mean(|entry| entry.kernels.count as f64);
    // Of two different counts the later is taken, since it is the first step that warms up.
    let mut tallies: IndexMap<u64, usize> = IndexMap::new();
    steps
        .iter()
        .map(count_of)
        .filter(|&count| count > 0.0)
        .for_each(|count| *tallies.entry(count.to_bits()).or_default() += 1);
    let commonest = tallies
        .iter()
        .max_by_key(|(_, times)| **times)
        .filter(|(_, times)| **times > 1 || tallies.len() <= 2);
    let counts = steps.iter().map(count_of).filter(|&count| count > 0.0);
    let usual_count = commonest.map(|(&bits, _)| f64::from_bits(bits)).or(median(counts)).unwrap_or(0.0);
    for step in steps.iter_mut() {
        let count = count_of(step);
        step.flag = if count == 0.0 {
            Some(StepFlag::Empty)
        } else {
            (count != usual_count).then_some(StepFlag::OtherLaunchCount)
        };
        step.is_steady = count > 0.0 && (count - usual_count).abs() <= OTHER_WORK * usual_count;
    }
    let figures: [fn(&StepEntry) -> f64; 2] = [|entry| entry.duration_ns, |entry| entry.kernels.ns];
    let usual = |steps: &[RunStep], figure| {
        median(steps.iter().filter(|step| step.is_steady).map(|step| step.mean(figure)))
    };
    // Warm-up may take several steps, but never more than half of them.
    for at in 0..(steps.len() / 2).min(16) {
        let is_warm_up = |(figure, factor): (_, f64)| {
            usual(&steps[at + 1..], figure).is_some_and(|ns| steps[at].mean(figure) > factor * ns)
        };
        if figures.into_iter().zip(WARM_UP).any(is_warm_up) && steps[at].flag != Some(StepFlag::Empty) {
            (steps[at].flag, steps[at].is_steady) = (Some(StepFlag::WarmUp), false);
        } else if steps[at].is_steady {
            break;
        }
    }
    let usual_ns = usual(steps, figures[0]).unwrap_or(f64::MAX);
    for step in steps.iter_mut().filter(|step| step.flag.is_none() && step.duration_ns() > SLOW * usual_ns) {
        step.flag = Some(StepFlag::Slow);
    }
}

/// One for each step on each GPU, in the order of the steps.
pub(crate) fn entries(profile: &IndexedProfile) -> Vec<StepEntry> {
    let (host, launches) = (&profile.host, &profile.launches);
    let mut by_step: Vec<IndexMap<usize, Gathered>> = host.steps.iter().map(|_| IndexMap::new()).collect();
    for (launch, call) in launches.calls.iter().map(|(launch, call)| (launch, host.call(call))) {
        let Some(step) = call.step else { continue };
        let gathered = by_step[step.index()].entry(launches.gpus[launch].index()).or_default();
        let ns = Statistics::of_launch(launches, launch).total().unwrap_or(0.0);
        gathered.kernels += Tally { count: 1, ns };
        gathered.phases_ns[host.origins[call.origin].phase as usize] += ns;
    }
    for (gpu, timeline) in profile.timelines().iter().enumerate() {
        for work in &timeline.work {
            let step = work.call.and_then(|call| host.call(call).step);
            if let Some(gathered) = step.and_then(|step| by_step[step.index()].get_mut(&gpu)) {
                let [_, end_ns] = gathered.work_ns.get_or_insert([work.start_ns, work.end_ns]);
                *end_ns = work.end_ns.max(*end_ns);
            }
        }
    }
    let mut entries = Vec::new();
    // For each GPU: when its latest step began on the host, and when that step's work ended.
    let mut latest: Vec<Option<(i64, i64)>> = vec![None; profile.gpus.len()];
    for (step, gpus) in host.steps.iter().zip(by_step) {
        let host_ns = step.end_ns.saturating_sub(step.start_ns) as f64;
        let bare = StepEntry {
            name: step.name,
            is_annotation: step.is_annotation,
            gpu: None,
            host_range_ns: profile.relative_range([step.start_ns, step.end_ns]),
            gpu_range_ns: None,
            duration_ns: host_ns,
            follows_work: false,
            kernels: Tally::default(),
            phases_ns: [0.0; 3],
            split: TimeSplit::default(),
        };
        entries.extend(gpus.is_empty().then_some(bare));
        for (gpu, Gathered { kernels, phases_ns, work_ns }) in gpus {
            let timeline = &profile.timelines()[gpu];
            // The pause between two annotations belongs to neither.
            let earliest =
                |first_ns: i64| if step.is_annotation { step.start_ns.min(first_ns) } else { i64::MIN };
            // A step may prefetch on another stream long before the last one ends, and that time must not count twice.
            let taken_until =
                latest[gpu].filter(|&(began, _)| began < step.start_ns).map_or(i64::MIN, |(_, end)| end);
            let range_ns = work_ns.map(|[first_ns, end_ns]| {
                let from = timeline.idle_since(first_ns).max(earliest(first_ns)).max(taken_until);
                [from, end_ns.max(from)]
            });
            latest[gpu] = range_ns.map(|[_, end]| (step.start_ns, end)).or(latest[gpu]);
            let split = range_ns.map(|range| timeline.split(range)).unwrap_or_default();
            // Before a GPU's first work nothing is known of it, so the host's time is all there is to go by.
            let follows_work = range_ns
                .zip(timeline.segments.first())
                .is_some_and(|([from, _], first)| from > first.start_ns);
            entries.push(StepEntry {
                gpu: Some(Id::new(gpu)),
                gpu_range_ns: range_ns.map(|range| profile.relative_range(range)),
                duration_ns: if follows_work { split.total_ns() } else { split.total_ns().max(host_ns) },
                follows_work,
                kernels,
                phases_ns,
                split,
                ..bare
            });
        }
    }
    entries
}

#[derive(Default)]
struct Gathered {
    kernels: Tally,
    phases_ns: [f64; 3],
    /// From the start of the step's first work to the end of its last.
    work_ns: Option<[i64; 2]>,
}
