use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use super::{Aggregation, Section};
use crate::device::{Terminology, Vendor};
use crate::text::listed;
use crate::{Error, Result};

const BUILTIN_SECTIONS: &[&str] = &[
    include_str!("builtin/speed_of_light.json"),
    include_str!("builtin/launch_statistics.json"),
    include_str!("builtin/compiler.json"),
    include_str!("builtin/occupancy.json"),
    include_str!("builtin/workload_analysis.json"),
    include_str!("builtin/memory_workload.json"),
    include_str!("builtin/scheduler.json"),
    include_str!("builtin/warp_stalls.json"),
    include_str!("builtin/derived_throughput.json"),
    include_str!("builtin/derived_occupancy.json"),
    include_str!("builtin/derived_memory.json"),
];

const BUILTIN_ROLES: &[(&str, &[&str])] = &[
    ("duration", &["gpu__time_duration.sum", "GRBM_TIME_DUR_max"]),
    ("cycles", &["gpc__cycles_elapsed.max", "GRBM_GUI_ACTIVE_avr"]),
    ("frequency", &["gpc__cycles_elapsed.avg.per_second", "GRBM_GUI_ACTIVE_avr_per_second"]),
    (
        "compute_throughput",
        &["sm__throughput.avg.pct_of_peak_sustained_elapsed", "derived.compute_throughput_pct"],
    ),
    (
        "memory_throughput",
        &[
            "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed",
            "derived.memory_throughput_pct",
        ],
    ),
];

/// Sections, well-known metrics and terminologies. The default has no sections or metrics.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SectionRegistry {
    /// As registered.
    sections: Vec<Section>,
    well_known: IndexMap<String, IndexSet<String>>,
    terminologies: IndexMap<String, Terminology>,
}

impl Default for SectionRegistry {
    fn default() -> Self {
        Self {
            sections: Vec::new(),
            well_known: IndexMap::new(),
            terminologies: Terminology::builtin().clone(),
        }
    }
}

impl SectionRegistry {
    /// A registry with our own sections and well-known metrics.
    pub fn builtin() -> Self {
        let mut registry = Self::default();
        for json in BUILTIN_SECTIONS {
            registry.register_section(Section::from_json(json).expect("the built-in sections are valid"));
        }
        for (role, ids) in BUILTIN_ROLES {
            registry.register_well_known_metric(role, ids.iter().map(|&id| id.to_owned()));
        }
        registry
    }

    /// The first section with an id stays. Returns whether this one was taken.
    pub fn register_section(&mut self, section: Section) -> bool {
        let is_new = self.sections.iter().all(|known| known.id != section.id);
        if is_new {
            self.sections.push(section);
        }
        is_new
    }

    /// Replaces the section with the same id, in its place: for wording in a terminology that came later.
    pub fn reword_section(&mut self, section: Section) {
        if let Some(known) = self.sections.iter_mut().find(|known| known.id == section.id) {
            *known = section;
        }
    }

    /// Ascending by order, ties as registered; those without an order last.
    pub fn sections(&self) -> Vec<&Section> {
        let mut sections: Vec<_> = self.sections.iter().collect();
        // Adding 0 turns -0 into 0, so that the two tie.
        let order = |section: &Section| section.order.unwrap_or(f64::INFINITY) + 0.0;
        sections.sort_by(|a, b| order(a).total_cmp(&order(b)));
        sections
    }

    /// The launch metrics of all sections, each once, in order of registration.
    pub fn launch_metrics(&self) -> Vec<&str> {
        self.unique(|section| &section.launch_metrics)
    }

    /// The counters of all sections, each once, in order of registration.
    pub fn counter_metrics(&self) -> Vec<&str> {
        self.unique(|section| &section.counter_metrics)
    }

    fn unique<'a>(&'a self, ids: impl Fn(&'a Section) -> &'a Vec<String>) -> Vec<&'a str> {
        self.sections.iter().flat_map(ids).map(String::as_str).collect::<IndexSet<_>>().into_iter().collect()
    }

    /// For the rows that state one; the last registered wins.
    pub fn counter_aggregations(&self) -> Vec<(&str, Aggregation)> {
        let rows = self.sections.iter().flat_map(Section::rows);
        let stated = rows.filter_map(|row| Some((row.id.as_str(), row.aggregation?)));
        stated.collect::<IndexMap<_, _>>().into_iter().collect()
    }

    /// The analysis prompt of the first section that has this title.
    pub fn system_prompt(&self, title: &str) -> Option<&str> {
        self.sections.iter().find(|section| section.title == title)?.analysis_prompt.as_deref()
    }

    /// Adds metrics that can fill a role, such as `duration`. An id that the role already has is not added again.
    pub fn register_well_known_metric(&mut self, role: &str, ids: impl IntoIterator<Item = String>) {
        self.well_known.entry(role.to_owned()).or_default().extend(ids);
    }

    /// The metrics that can fill a role, in order of registration.
    pub fn well_known_metric_ids(&self, role: &str) -> impl Iterator<Item = &str> {
        self.well_known.get(role).into_iter().flatten().map(String::as_str)
    }

    /// The first metric of a role that is available.
    pub fn well_known_metric_id(&self, role: &str, is_available: impl Fn(&str) -> bool) -> Option<&str> {
        self.well_known_metric_ids(role).find(|id| is_available(id))
    }

    /// Replaces a terminology with the same id.
    pub fn register_terminology(&mut self, id: &str, mut terminology: Terminology) {
        if terminology.provider_name.is_empty() {
            terminology.provider_name = id.to_owned();
        }
        self.terminologies.insert(id.to_owned(), terminology);
    }

    /// Every terminology, with its id.
    pub fn terminologies(&self) -> impl Iterator<Item = (&str, &Terminology)> {
        self.terminologies.iter().map(|(id, terminology)| (id.as_str(), terminology))
    }

    /// The one asked for, in any letter case, or else the vendor's own.
    pub fn terminology(&self, id: Option<&str>, vendor: Option<Vendor>) -> Result<(&str, &Terminology)> {
        let id = id.unwrap_or(Terminology::default_id(vendor));
        let exact = self.terminologies().find(|(known, _)| *known == id);
        exact.or_else(|| self.terminologies().find(|(known, _)| known.eq_ignore_ascii_case(id))).ok_or_else(
            || Error::invalid("terminology", format!("{id:?}"), listed(self.terminologies.keys(), "or")),
        )
    }
}
