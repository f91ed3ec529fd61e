//! How much data a launch moved between the levels of memory, and which link was the busiest.

use serde::Serialize;

use crate::analysis::signals::{Link, Machine, MemoryUnit};
use crate::device::{Terminology, Vendor};
use crate::text::{capitalised, prefixed, share, size};

/// Two loads that are further apart than this disagree by more than their passes do.
const DISAGREEMENT: f64 = 0.1;

/// How much data a launch moved between the levels of memory.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct MemoryChart {
    /// From the kernel outwards.
    pub links: Vec<MemoryLink>,
    /// Which link is the busiest.
    pub sentence: String,
    /// How to read the figures.
    pub notes: Vec<String>,
}

/// A kind of memory, and its traffic with the level that asks it for data.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MemoryLink {
    /// The level that asks; `null` for the kernel itself.
    pub from: Option<MemoryUnit>,
    /// The memory that is asked.
    pub to: MemoryUnit,
    /// Its name.
    pub label: String,
    /// The bytes that it delivered.
    pub read_bytes: Option<f64>,
    /// The bytes that it was given.
    pub written_bytes: Option<f64>,
    /// Both ways together.
    pub bytes_per_second: Option<f64>,
    /// Of the requests to a cache, those that it served itself.
    pub hit_pct: Option<f64>,
    /// Of the unit's peak.
    pub load_pct: Option<f64>,
    /// Whether no other has a higher load.
    pub is_busiest: bool,
    /// The traffic in words, such as "12 MiB read".
    pub traffic: Vec<String>,
    /// The load and the hit rate in words.
    pub text: String,
}

impl MemoryChart {
    /// `None` without counters of traffic.
    pub(crate) fn of(machine: &Machine, vendor: Option<Vendor>, terms: &Terminology) -> Option<Self> {
        let is_unused = |link: &Link| {
            link.to == MemoryUnit::Shared
                && link.load.or(link.instructions[0]).or(link.bytes_per_second) == Some(0.0)
        };
        let is_known = |link: &&Link| link.has_traffic() || link.load.or(link.hits).is_some();
        let known: Vec<_> = machine.links.iter().filter(is_known).filter(|link| !is_unused(link)).collect();
        let has_traffic = known.iter().any(|link| link.has_traffic());
        if !has_traffic && known.len() < 2 {
            return None;
        }
        let loads = known.iter().filter_map(|link| Some((link.to, link.load?)));
        let busiest = loads.clone().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| loads.count() > 1);
        let sentence = busiest.map_or(
            "The profile lacks the peaks that would tell which link is the busiest.".into(),
            |(to, load)| {
                format!(
                    "The busiest link is the one between {} and {}, at {} of its peak.",
                    asker(to).map_or("the kernel", name),
                    name(to),
                    share(load)
                )
            },
        );
        let is_nvidia = vendor != Some(Vendor::Amd);
        let disagreement =
            busiest.zip(machine.memory_load).filter(|((_, load), all)| load - all > DISAGREEMENT);
        let disagreement = disagreement.map(|((to, _), all)| {
            format!(
                "Nsight rates {0} higher than memory as a whole, which it puts at {1}. The findings go by the whole, so {0} may limit this kernel more than they say.",
                name(to),
                share(all)
            )
        });
        let notes = [
            disagreement.as_deref(),
            (!has_traffic && known.iter().any(|link| link.load.is_some()))
                .then_some("The profile has the loads of these units, but does not count their bytes."),
            (is_nvidia && known.iter().any(|link| link.to == MemoryUnit::Shared)).then_some(
                "L1 and {sharedMem} are one unit, so the load of L1 includes that of {sharedMem}.",
            ),
            (!is_nvidia && has_traffic).then_some(
                "The traffic of the caches is an estimate, in which each request counts as a whole line. So it can exceed the peak.",
            ),
        ];
        let link = |link: &&Link| MemoryLink::of(link, busiest.is_some_and(|(to, _)| to == link.to), terms);
        Some(Self {
            links: known.iter().map(link).collect(),
            sentence: terms.render(&sentence),
            notes: notes.into_iter().flatten().map(|note| terms.render(note)).collect(),
        })
    }
}

fn asker(unit: MemoryUnit) -> Option<MemoryUnit> {
    match unit {
        MemoryUnit::L1 | MemoryUnit::Shared => None,
        MemoryUnit::L2 => Some(MemoryUnit::L1),
        MemoryUnit::Dram | MemoryUnit::Host | MemoryUnit::Peer => Some(MemoryUnit::L2),
    }
}

fn name(unit: MemoryUnit) -> &'static str {
    match unit {
        MemoryUnit::L1 => "L1",
        MemoryUnit::Shared => "{sharedMem}",
        MemoryUnit::L2 => "L2",
        MemoryUnit::Dram => "device memory",
        MemoryUnit::Host => "host memory",
        MemoryUnit::Peer => "other {gpu.plural}",
    }
}

impl MemoryLink {
    fn of(link: &Link, is_busiest: bool, terms: &Terminology) -> Self {
        let way = |bytes: Option<f64>, verb: &str, count: Option<f64>, noun: &str| {
            let counted = count
                .filter(|&count| count > 0.0)
                .map(|count| format!("{} {noun}", prefixed(count).replace(' ', "")));
            bytes.map(|bytes| format!("{} {verb}", size(bytes))).or(counted)
        };
        let traffic = [
            way(link.read_bytes, "read", link.instructions[0], "loads"),
            way(link.written_bytes, "written", link.instructions[1], "stores"),
            link.bytes_per_second.map(|rate| format!("{}B/s", prefixed(rate))),
        ];
        let figures = [
            link.load.map(|load| format!("{} of its peak", share(load))),
            link.hits.map(|hits| format!("{} hits", share(hits))),
        ];
        Self {
            from: asker(link.to),
            to: link.to,
            label: capitalised(&terms.render(name(link.to))),
            read_bytes: link.read_bytes,
            written_bytes: link.written_bytes,
            bytes_per_second: link.bytes_per_second,
            hit_pct: link.hits.map(|hits| 100.0 * hits),
            load_pct: link.load.map(|load| 100.0 * load),
            is_busiest,
            traffic: traffic.into_iter().flatten().collect(),
            text: figures.into_iter().flatten().collect::<Vec<_>>().join(", "),
        }
    }
}
