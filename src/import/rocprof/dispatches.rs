//! Builds the profile from dispatches, whichever format they came in.

use std::sync::Arc;

use foldhash::HashMap;

use super::agents::unnamed_gpu;
use crate::Result;
use crate::device::Catalogue;
use crate::limits::{DEVICES, NAME_BYTES};
use crate::profile::{Gpu, Id, MetricValue, Profile, Provenance, Shape, WarningCode};
use crate::text::counted;

/// Sums, over all cycles, whichever of `LEVELS` was collected in the same pass.
const ACCUMULATOR: &str = "SQ_ACCUM_PREV_HIRES";
const LEVELS: [&str; 5] =
    ["SQ_LEVEL_WAVES", "SQ_IFETCH_LEVEL", "SQ_INST_LEVEL_LDS", "SQ_INST_LEVEL_SMEM", "SQ_INST_LEVEL_VMEM"];
const SECOND_NS: i64 = 1_000_000_000;

#[derive(Clone, Copy)]
pub(super) enum Times {
    Absent,
    Destroyed,
    Known { start_ns: i64, duration_ns: i64 },
}

impl Times {
    pub fn between(start: Option<i64>, end: Option<i64>) -> Self {
        let Some((start, end)) = start.zip(end).filter(|&(start, end)| 0 <= start && start < end) else {
            return Self::Destroyed;
        };
        // rocprofv2 leaves a start of 0 or 7 in counter runs; a spreadsheet keeps six digits.
        let is_unset = start < 1000 && end > SECOND_NS;
        let is_rounded = start % SECOND_NS == 0 && end % SECOND_NS == 0;
        if is_unset || is_rounded {
            Self::Destroyed
        } else {
            Self::Known { start_ns: start, duration_ns: end - start }
        }
    }
}

pub(super) struct Dispatch<'a> {
    pub name: &'a str,
    pub id: Option<u64>,
    pub process: Option<u64>,
    pub gpu: Option<u32>,
    pub stream: Option<u32>,
    pub times: Times,
    pub shape: Shape,
}

type Sizes = Option<[u32; 3]>;

/// The grid and the work-group, from AMD's sizes in work-items.
pub(super) fn grid_in_groups(items: Option<[u64; 3]>, group: Option<[u64; 3]>) -> (Sizes, Sizes) {
    let narrow = |sizes: [u64; 3]| {
        let [x, y, z] = sizes.map(|size| u32::try_from(size).ok().filter(|&size| size > 0));
        Some([x?, y?, z?])
    };
    let block = group.and_then(narrow);
    let grid = items.zip(block).map(|(items, block)| [0, 1, 2].map(|i| items[i].div_ceil(block[i].into())));
    (grid.and_then(narrow), block)
}

pub(super) struct Dispatches {
    pub profile: Profile,
    gpus: HashMap<Option<u32>, Id<Gpu>>,
    by_id: HashMap<(Option<u64>, Option<u32>, u64), usize>,
    /// The start of the dispatch that `find_or_add` saw last, if it is a replay of its launch.
    replay_ns: Option<i64>,
    /// For each counter that a launch got from a replay, the start of that replay.
    replayed: HashMap<(usize, Id<String>), i64>,
    untimed: u64,
    destroyed: u64,
    pub unreadable: u64,
}

impl Dispatches {
    pub fn new(provenance: Provenance, catalogue: Arc<Catalogue>) -> Self {
        let (profile, gpus, by_id) =
            (Profile::new(provenance, catalogue), HashMap::default(), HashMap::default());
        Self {
            profile,
            gpus,
            by_id,
            replay_ns: None,
            replayed: HashMap::default(),
            untimed: 0,
            destroyed: 0,
            unreadable: 0,
        }
    }

    /// Returns the launch's index.
    pub fn add(&mut self, dispatch: Dispatch) -> Result<usize> {
        NAME_BYTES.check(dispatch.name.len())?;
        self.profile.metrics.check()?;
        let profile = &mut self.profile;
        let gpu =
            *self.gpus.entry(dispatch.gpu).or_insert_with(|| profile.add_gpu(unnamed_gpu(dispatch.gpu)));
        DEVICES.check(self.gpus.len())?;
        let kernel_id = profile.kernels.intern(dispatch.name);
        let mut launch = profile.new_launch(kernel_id, gpu, dispatch.shape);

        (launch.stream, launch.correlation) = (dispatch.stream, dispatch.id);
        match dispatch.times {
            Times::Absent => self.untimed += 1,
            Times::Destroyed => self.destroyed += 1,
            Times::Known { start_ns, duration_ns } => {
                (launch.start_ns, launch.duration_ns) = (Some(start_ns), Some(duration_ns));
            }
        }
        profile.launches.push(launch)
    }

    pub fn gpu_numbered(&self, number: Option<u32>) -> Option<Id<Gpu>> {
        self.gpus.get(&number).copied()
    }

    /// For formats that repeat a dispatch, once for each of its counters.
    pub fn find_or_add(&mut self, dispatch: Dispatch) -> Result<usize> {
        self.replay_ns = None;
        let Some(key) = dispatch.id.map(|id| (dispatch.process, dispatch.gpu, id)) else {
            return self.add(dispatch);
        };
        // Files that were put together may use an id twice.
        let is_same = |&&launch: &&usize| match dispatch.times {
            Times::Known { start_ns, .. } if self.profile.launches.starts_ns[launch] == Some(start_ns) => {
                true
            }
            _ => self.profile.kernels[self.profile.configuration_of(launch).kernel].raw_name == dispatch.name,
        };
        if let Some(&launch) = self.by_id.get(&key).filter(is_same) {
            if let Times::Known { start_ns, .. } = dispatch.times {
                self.replay_ns =
                    Some(start_ns).filter(|&ns| self.profile.launches.starts_ns[launch] != Some(ns));
            }
            return Ok(launch);
        }
        let launch = self.add(dispatch)?;
        self.by_id.insert(key, launch);
        Ok(launch)
    }

    /// A counter comes once for each instance of its hardware block, or already summed. Kernel replay repeats a
    /// dispatch with new timestamps for each pass, and a counter is taken from the first pass that has it.
    pub fn count(&mut self, launch: usize, counter: &str, value: f64) -> Result<()> {
        let metrics = &mut self.profile.metrics;
        let id = metrics.intern(counter);
        let so_far = metrics.get_interned(launch, id).and_then(|value| value.number());
        if so_far.is_none() {
            self.replayed.extend(self.replay_ns.map(|ns| ((launch, id), ns)));
        } else if self.replayed.get(&(launch, id)).copied() != self.replay_ns {
            return Ok(());
        }
        metrics.set_interned(launch, id, &MetricValue::Number(so_far.unwrap_or(0.0) + value));
        metrics.check()
    }

    /// Only one pass shows what the accumulator summed; a table joined from many does not.
    fn name_accumulator(&mut self) {
        let metrics = &mut self.profile.metrics;
        let levels: Vec<_> = LEVELS.into_iter().filter(|level| metrics.has(level)).collect();
        let [level] = levels[..] else { return };
        let id = metrics.intern(&format!("{level}_ACCUM"));
        for launch in 0..self.profile.launches.len() {
            if let Some(value) = metrics.get(launch, ACCUMULATOR) {
                metrics.set_interned(launch, id, &value);
            }
        }
    }

    pub fn finish(mut self) -> Profile {
        if self.profile.metrics.has(ACCUMULATOR) && !self.profile.part.holds_all_passes {
            self.name_accumulator();
        }
        let mut profile = self.profile;
        profile.judge_register_counts();
        let listed = std::mem::take(&mut profile.part.listed_gpus);
        profile.name_gpus(&listed, true);
        let launches = |count: u64| counted(count, "launch", "launches");
        let warnings = &mut profile.warnings;
        let message = format!(
            "The timestamps of {} are unreadable, out of order, or rounded as a spreadsheet leaves them, so the duration is unknown.",
            launches(self.destroyed)
        );
        warnings.add(WarningCode::NoDuration, message, self.destroyed);
        let message = format!(
            "No timestamps were recorded for {}. `rocprofv3 --kernel-trace` and `rocprof --timestamp on` record them.",
            launches(self.untimed)
        );
        warnings.add(WarningCode::NoDuration, message, self.untimed);
        let message =
            format!("Skipped {} that could not be read.", counted(self.unreadable, "record", "records"));
        warnings.add(WarningCode::Damaged, message, self.unreadable);
        let message = "This file has no kernel dispatches. `rocprofv3 --kernel-trace` records them.";
        warnings.add(WarningCode::NoKernels, message, u64::from(profile.launches.len() == 0));
        profile
    }
}
