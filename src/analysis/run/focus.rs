//! The part of a run that a question is about.

use serde::Deserialize;

use crate::analysis::{IndexedProfile, within};
use crate::profile::{Call, Gpu, Id, Profile};
use crate::{Error, Result};

/// Narrows a question to a part of the run. With nothing set, it is about the whole profile.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Scope {
    /// Only the work that this step launched.
    pub step: Option<StepChoice>,
    /// Only the GPUs of this rank.
    pub rank: Option<u32>,
    /// Only this GPU, as an index into the summary's `devices`.
    pub device: Option<usize>,
    /// Only this time, on the clock of `launch.startNs`. A launch that overlaps it counts whole.
    pub range_ns: Option<[f64; 2]>,
}

/// A step's name, or the number that ends it: `"ProfilerStep#5"` or `5`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged, expecting = "expected a step's name or number")]
pub enum StepChoice {
    /// The number after the `#`.
    Number(u64),
    /// The whole name.
    Name(String),
}

/// A scope that has been checked against a profile.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Focus {
    /// The step's name.
    pub step: Option<Id<String>>,
    gpus: Option<Vec<bool>>,
    /// The slices of a hosting viewer's timeline whose launches count.
    pub slices: Option<foldhash::HashSet<u32>>,
    pub range_ns: Option<[f64; 2]>,
}

impl Focus {
    pub fn of(profile: &IndexedProfile, scope: &Scope) -> Result<Self> {
        scope.device.map(|device| within("device", device, profile.gpus.len())).transpose()?;
        if let Some(rank) = scope.rank.filter(|&rank| profile.gpus.iter().all(|gpu| gpu.rank != Some(rank))) {
            return Err(Error::invalid("rank", rank, "the rank of one of the profile's GPUs"));
        }
        if let Some([from, to]) = scope.range_ns.filter(|[from, to]| from > to) {
            return Err(Error::invalid(
                "rangeNs",
                format!("[{from}, {to}]"),
                "a start that is not after the end",
            ));
        }
        let is_chosen = |(index, gpu): (usize, &Gpu)| {
            scope.rank.is_none_or(|rank| gpu.rank == Some(rank))
                && scope.device.is_none_or(|device| device == index)
        };
        let names_gpus = scope.rank.is_some() || scope.device.is_some();
        Ok(Self {
            step: scope.step.as_ref().map(|choice| find_step(profile, choice)).transpose()?,
            gpus: names_gpus.then(|| profile.gpus.iter().enumerate().map(is_chosen).collect()),
            slices: None,
            range_ns: scope.range_ns,
        })
    }

    /// One that no work is in.
    pub fn nothing() -> Self {
        Self { gpus: Some(Vec::new()), ..Self::default() }
    }

    pub fn is_everything(&self) -> bool {
        *self == Self::default()
    }

    pub fn has_gpu(&self, gpu: usize) -> bool {
        self.gpus.as_ref().is_none_or(|gpus| gpus.get(gpu) == Some(&true))
    }

    /// For something that may belong to no GPU in particular.
    pub fn has_any_gpu(&self, gpu: Option<Id<Gpu>>) -> bool {
        gpu.map_or(self.gpus.is_none(), |gpu| self.has_gpu(gpu.index()))
    }

    pub fn has_call(&self, profile: &Profile, call: Option<Id<Call>>) -> bool {
        let name_of_step = || Some(profile.host.steps[profile.host.call(call?).step?.index()].name);
        self.step.is_none() || name_of_step() == self.step
    }

    pub fn overlaps(&self, [start, end]: [f64; 2]) -> bool {
        self.range_ns.is_none_or(|[from, to]| start < to && (end > from || start >= from))
    }

    /// `origin_ns` is the time on the file's clock that ranges count from.
    pub fn has_launch(&self, profile: &Profile, origin_ns: i64, launch: usize) -> bool {
        let launches = &profile.launches;
        let overlaps = |start_ns: i64| {
            let start = start_ns.saturating_sub(origin_ns) as f64;
            self.overlaps([start, start + launches.durations_ns[launch].unwrap_or(0) as f64])
        };
        self.has_gpu(launches.gpus[launch].index())
            && self.has_call(profile, launches.calls.get(launch))
            && self
                .slices
                .as_ref()
                .is_none_or(|ids| launches.timeline_ids.get(launch).is_some_and(|id| ids.contains(&id)))
            && (self.range_ns.is_none() || launches.starts_ns[launch].is_some_and(overlaps))
    }
}

fn find_step(profile: &IndexedProfile, choice: &StepChoice) -> Result<Id<String>> {
    let names = || profile.steps().all.iter().map(|step| (step.name, &profile.host.names[step.name]));
    let (found, written) = match choice {
        StepChoice::Name(wanted) => (names().find(|(_, name)| *name == wanted), format!("{wanted:?}")),
        StepChoice::Number(number) => {
            (names().find(|(_, name)| name.ends_with(&format!("#{number}"))), number.to_string())
        }
    };
    let expected = || {
        names()
            .next()
            .map_or("none, as the profile has no steps".into(), |(_, name)| format!("one such as {name:?}"))
    };
    found.map(|(id, _)| id).ok_or_else(|| Error::invalid("step", written, expected()))
}
