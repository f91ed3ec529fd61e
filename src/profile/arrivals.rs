//! When each GPU arrived at each collective. That is all it takes to find the straggler, so the report of one rank
//! stores it, and the reports of all ranks together name the same straggler as their traces would.

use serde::{Deserialize, Serialize};

use super::{Adopter, Collective, Gpu, Id, IdleCause, Path, Profile, Stretch};

/// For each cause of idle time before a collective, a report keeps only the costliest places.
const PLACES_STORED: usize = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GpuArrivals {
    pub gpu: Id<Gpu>,
    /// In order of their start.
    pub arrivals: Vec<Arrival>,
}

/// One GPU's kernel of a collective.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Arrival {
    #[serde(skip)]
    pub launch: Option<u32>,
    pub collective: Collective,
    /// The name of the step that launched it.
    pub step: Option<Id<String>>,
    pub stretch: Stretch,
    /// Its place among the GPU's collectives, in the order in which the host launched them.
    pub order: u32,
    pub start_ns: f64,
    pub duration_ns: f64,
    /// A few parts of the kernel, each as its start and end from `start_ns`, and its time with no compute beside it.
    pub exposed_ns: Vec<[f64; 3]>,
    /// Since the GPU arrived at the collective before: how long it computed or copied, and how long it was idle.
    pub busy_ns: f64,
    pub idle: Vec<IdleBefore>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct IdleBefore {
    pub cause: IdleCause,
    pub ns: f64,
    /// What the host was doing, costliest first.
    pub places: Vec<(Option<Id<Path>>, f64)>,
}

impl Arrival {
    /// How much of the kernel's first `ns` had no compute beside it. Within one part, that time is taken to be even.
    pub fn exposed_in_first(&self, ns: f64) -> f64 {
        let parts = self.exposed_ns.iter().filter(|&&[from, ..]| from < ns);
        parts
            .map(
                |&[from, to, exposed]| if to <= ns { exposed } else { (ns - from) * (exposed / (to - from)) },
            )
            .sum()
    }
}

impl GpuArrivals {
    /// As a report stores them: with few places, which are the adopter's copies.
    pub fn adopt(&mut self, adopter: &mut Adopter) {
        for arrival in &mut self.arrivals {
            (arrival.launch, arrival.step) = (None, arrival.step.map(|name| adopter.name(name)));
            for idle in &mut arrival.idle {
                idle.places.truncate(PLACES_STORED);
                idle.places.iter_mut().for_each(|(path, _)| *path = adopter.path(*path));
            }
        }
    }

    /// Whether every id points to something.
    pub(super) fn is_sound(&self, profile: &Profile) -> bool {
        let has_paths =
            |idle: &IdleBefore| idle.places.iter().all(|&(path, _)| profile.host.paths.has_any(path));
        self.gpu.index() < profile.gpus.len()
            && self
                .arrivals
                .iter()
                .all(|it| profile.host.names.has_any(it.step) && it.idle.iter().all(has_paths))
    }
}
