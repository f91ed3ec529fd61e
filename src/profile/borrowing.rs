//! Gives a timeline's launches what a profile of another execution knows of the same kernels.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::{Configuration, Gpu, GpuOrigin, Id, Profile, Shape, Signature};
use crate::device::Vendor;
use crate::text::{counted, grouped, listed};
use crate::{Error, ErrorCode, Result};

/// The launch keeps its own.
const DURATION: &str = "gpu__time_duration.sum";

/// What a launch took from an attached profile.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Borrowed {
    /// The launch's index in the attached profile, or the kernel's in a compiler's log.
    pub record: usize,
    /// The time that it took there, which its rates refer to.
    pub duration_ns: Option<f64>,
    /// Whether it took counters.
    pub counters: bool,
    /// Whether it took the number of registers.
    pub registers: bool,
    /// Whether it took the size of shared memory.
    pub shared_memory: bool,
    /// One of the two has no launch shape.
    pub is_by_name_alone: bool,
}

/// How well an attached profile fitted.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Attachment {
    /// The launches that found a record.
    pub matched_launches: u64,
    /// The launches that found none.
    pub unmatched_launches: u64,
    /// Records of the attached profile whose kernel and shape match no launch.
    pub unused_records: u64,
    /// The result in words.
    pub message: String,
}

impl Profile {
    pub(crate) fn borrow_from(&mut self, other: &Profile) -> Result<Attachment> {
        self.check_same_hardware(other)?;
        if self.launches.len() == 0 {
            return Err(Error::invalid("attach", "a profile without launches", "a trace to attach to"));
        } else if other.is_code_alone() {
            return Ok(self.take_code(other));
        } else if other.is_compiled_only() {
            return Ok(self.borrow_from_log(other));
        }
        let candidates = self.candidates_in(other);
        let (ours, theirs) = (self.launches_by_configuration(), other.launches_by_configuration());
        let mut records = vec![None; self.launches.len()];
        for (launches, configurations) in ours.iter().zip(&candidates) {
            let mut offered: Vec<_> =
                configurations.iter().flat_map(|&configuration| &theirs[configuration]).copied().collect();
            offered.sort_unstable();
            // With as many records as launches, the two runs are taken to be in step.
            if offered.len() != launches.len() && !offered.is_empty() {
                offered.sort_by_key(|&record| other.launches.durations_ns[record]);
                offered = vec![offered[offered.len() / 2]; launches.len()];
            }
            launches.iter().zip(offered).for_each(|(&launch, record)| records[launch] = Some(record));
        }
        let pairs: Vec<_> =
            records.iter().enumerate().filter_map(|(launch, record)| Some((launch, (*record)?))).collect();
        let had_counters = |&&(launch, _): &&(usize, usize)| {
            self.launches.borrowed.get(launch).is_some_and(|it| it.counters)
        };
        let attached_before = pairs.iter().filter(had_counters).count() as u64;
        self.mark_borrowed(other, &pairs);
        pairs.iter().for_each(|&(launch, record)| self.inspections.take(launch, &other.inspections, record));
        self.metrics.fill_from(&other.metrics, &pairs, |id| id != DURATION);
        self.fill_gpus(other, &pairs, Some(GpuOrigin::Attached));
        self.revise_configurations(|launch, configuration| {
            if let Some(record) = records[launch] {
                let lent = Shape { grid: None, block: None, ..other.configuration_of(record).shape.clone() };
                configuration.shape = configuration.shape.completed_by(&lent);
            }
        });

        let used: HashSet<_> = candidates.into_iter().flatten().collect();
        let unused = theirs.iter().enumerate().filter(|(configuration, _)| !used.contains(configuration));
        let unused_records = unused.map(|(_, records)| records.len() as u64).sum();
        let matched_launches: u64 = pairs.iter().map(|&(launch, _)| self.launches.count_of(launch)).sum();
        let all = self.launches.count();
        let mut message = format!(
            "Matched {} of {} by kernel name and launch shape.",
            grouped(matched_launches),
            counted(all, "launch", "launches")
        );
        if unused_records > 0 {
            message += &format!(
                " {} of the attached profile matched none.",
                counted(unused_records, "record", "records")
            );
        }
        if attached_before > 0 {
            message += &format!(
                " For {}, the counters of an earlier attachment stay in use, and this one adds only those that it lacked.",
                counted(attached_before, "launch", "launches")
            );
        }
        let names = |profile: &Profile| profile.gpus.iter().find_map(|gpu| gpu.name.clone());
        if let Some((ours, theirs)) = names(self).zip(names(other)).filter(|(ours, theirs)| ours != theirs) {
            message += &format!(" It was recorded on {theirs}, and this profile on {ours}.");
        }
        Ok(Attachment {
            matched_launches,
            unmatched_launches: all - matched_launches,
            unused_records,
            message,
        })
    }

    fn check_same_hardware(&self, other: &Profile) -> Result<()> {
        if self.could_share_a_gpu_with(other) || (other.is_compiled_only() && self.could_have_run(other)) {
            return Ok(());
        }
        let describe = |profile: &Profile| {
            let target = profile.gpus.iter().find_map(|gpu| Some(gpu.architecture.as_ref()?.name.clone()));
            target.or(profile.vendor().map(|vendor| format!("a GPU by {vendor}"))).unwrap_or_default()
        };
        let ours = describe(self);
        let targets = listed(other.gpus.iter().filter_map(Gpu::target), "and");
        let message = if other.is_compiled_only() && !targets.is_empty() {
            format!("The attached file was compiled for {targets}, but this profile ran on {ours}.")
        } else {
            format!(
                "The attached profile ran on {} and this one on {ours}, so its counters do not describe these launches.",
                describe(other)
            )
        };
        Err(Error::new(ErrorCode::MixedRuns, message))
    }

    pub(crate) fn could_share_a_gpu_with(&self, other: &Profile) -> bool {
        let could_be = |ours: &Gpu, theirs: &Gpu| match (&ours.architecture, &theirs.architecture) {
            // PyTorch leaves out the last digit of an AMD target.
            (Some(a), Some(b)) => a.name == b.name || (a.vendor() == Vendor::Amd && a.hardware == b.hardware),
            _ => ours.vendor.zip(theirs.vendor).is_none_or(|(a, b)| a == b),
        };
        self.gpus.is_empty()
            || other.gpus.is_empty()
            || self.gpus.iter().any(|ours| other.gpus.iter().any(|theirs| could_be(ours, theirs)))
    }

    pub(super) fn launches_by_configuration(&self) -> Vec<Vec<usize>> {
        let mut launches = vec![Vec::new(); self.configurations.len()];
        self.launches
            .configurations
            .iter()
            .enumerate()
            .for_each(|(launch, configuration)| launches[configuration.index()].push(launch));
        launches
    }

    pub(crate) fn signatures(&self) -> Vec<Signature> {
        self.configurations
            .iter()
            .map(|configuration| Signature::of(&self.kernels[configuration.kernel].name))
            .collect()
    }

    /// For each of our configurations, the other's that are the same kernel and shape. If a record fits two kernels equally well, it is attached to neither.
    fn candidates_in(&self, other: &Profile) -> Vec<Vec<usize>> {
        let (ours, theirs) = (self.signatures(), other.signatures());
        let by_base = Signature::by_base(&theirs);
        let their_configuration = |index: usize| &other.configurations[Id::new(index)];
        let their_name = |index: usize| &other.kernels[their_configuration(index).kernel].name;
        let find = |(configuration, signature): (&Configuration, &Signature)| {
            let mut found = by_base.get(signature.base.as_str()).cloned().unwrap_or_default();
            found.retain(|&index| {
                configuration.shape.fits(&their_configuration(index).shape) && signature.fits(&theirs[index])
            });
            let name = &self.kernels[configuration.kernel].name;
            if found.iter().any(|&index| their_name(index) == name) {
                found.retain(|&index| their_name(index) == name);
            }
            let identity = |index: usize| {
                let shape = &their_configuration(index).shape;
                (their_name(index), shape.grid_size(), shape.block_size(), shape.registers)
            };
            if found.iter().all(|&index| identity(index) == identity(found[0])) { found } else { Vec::new() }
        };
        let mut candidates: Vec<_> = self.configurations.iter().zip(&ours).map(find).collect();

        // A bare name may fit several of our kernels.
        let mut claimants: HashMap<usize, HashSet<&str>> = HashMap::default();
        for (configuration, found) in self.configurations.iter().zip(&candidates) {
            found.iter().for_each(|&index| {
                _ = claimants.entry(index).or_default().insert(&self.kernels[configuration.kernel].name)
            });
        }
        for (configuration, found) in self.configurations.iter().zip(&mut candidates) {
            found.retain(|index| {
                claimants[index].len() == 1 || *their_name(*index) == self.kernels[configuration.kernel].name
            });
        }
        candidates
    }

    fn mark_borrowed(&mut self, other: &Profile, pairs: &[(usize, usize)]) {
        for &(launch, record) in pairs {
            let (ours, theirs) =
                (&self.configuration_of(launch).shape, &other.configuration_of(record).shape);
            let earlier = self.launches.borrowed.get(launch);
            let had = |what: fn(Borrowed) -> bool| earlier.is_some_and(what);
            // Counters that were attached first stay, and so does the record that they are from.
            let first = earlier.filter(|it| it.counters);
            let borrowed = Borrowed {
                record: first.map_or(record, |it| it.record),
                duration_ns: first
                    .map_or(other.launches.durations_ns[record].map(|ns| ns as f64), |it| it.duration_ns),
                counters: had(|it| it.counters) || other.metrics.of(record).next().is_some(),
                registers: had(|it| it.registers) || (ours.registers.is_none() && theirs.registers.is_some()),
                shared_memory: had(|it| it.shared_memory)
                    || (ours.shared_memory.total().is_none() && theirs.shared_memory.total().is_some()),
                is_by_name_alone: ours.block.is_none() || theirs.block.is_none(),
            };
            self.launches.borrowed.set(launch, Some(borrowed));
        }
    }

    /// Unknown GPUs take the model of the GPU that ran the paired launch.
    pub(crate) fn fill_gpus(&mut self, other: &Profile, pairs: &[(usize, usize)], origin: Option<GpuOrigin>) {
        for &(launch, record) in pairs {
            let (index, theirs) = (self.launches.gpus[launch].index(), other.gpu_of(record));
            let ours = &mut self.gpus[index];
            if ours.architecture.is_none() && theirs.architecture.is_some() {
                ours.take_model(theirs, origin.unwrap_or(theirs.origin));
            }
        }
        self.share_configurations();
    }
}
