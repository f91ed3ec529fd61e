//! Why the GPUs were idle.

use serde::Serialize;

use super::names::{cause_words, code_place};
use crate::analysis::run::ledger::sums;
use crate::analysis::run::places::Place;
use crate::analysis::{IndexedProfile, heaviest_first};
use crate::profile::{IdleCause, IdleEntry, Ledger, Tally};
use crate::text::{duration, share};

const CULPRITS_SHOWN: usize = 10;

/// The idle time with one cause, added up over the GPUs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct IdleRow {
    /// The cause.
    pub cause: IdleCause,
    /// The cause in a few words.
    pub label: &'static str,
    /// What the cause means.
    pub description: &'static str,
    /// How long the GPUs were idle for it.
    pub total_ns: f64,
    /// Its share of all idle time.
    pub share_pct: f64,
    /// The time and the share in words.
    pub text: String,
    /// How many gaps it has a part in.
    pub gap_count: u64,
    /// The longest of those gaps, on the clock of `launch.startNs`.
    pub longest_range_ns: [f64; 2],
    /// The GPU of that gap, as an index into the summary's `devices`.
    pub longest_device: usize,
    /// The ten places in the code with the most of this time. Where the host is not to blame, they launched the next work.
    pub culprits: Vec<Culprit>,
}

/// What the host was doing during some idle time. A part that was not recorded is `null`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Culprit {
    /// The operator that the code called.
    pub operator: Option<String>,
    /// The innermost Python function that is not a library's.
    pub function: Option<String>,
    /// The class of the innermost `nn.Module`.
    pub module: Option<String>,
    /// The innermost range that the program named.
    pub annotation: Option<String>,
    /// The function of the runtime, such as `cudaStreamSynchronize`.
    pub call: Option<String>,
    /// The idle time that it accounts for.
    pub total_ns: f64,
    /// What and where it is, in words.
    pub label: String,
}

pub(crate) fn idle(profile: &IndexedProfile, ledger: &Ledger) -> Vec<IdleRow> {
    let whole_ns: f64 = ledger.idle.iter().map(|entry| entry.tally.ns).sum();
    let row = |cause: IdleCause| {
        let entries = || ledger.idle.iter().filter(|entry| entry.cause == cause);
        let longest =
            entries().map(|entry| entry.longest).max_by(|a, b| a.length_ns().total_cmp(&b.length_ns()))?;
        let (total_ns, (label, description)) =
            (entries().map(|entry| entry.tally.ns).sum::<f64>(), cause_words(cause));
        Some(IdleRow {
            cause,
            label,
            description,
            total_ns,
            share_pct: 100.0 * total_ns / whole_ns,
            text: format!("{} · {}", duration(total_ns), share(total_ns / whole_ns)),
            gap_count: entries().fold(0, |count, entry| entry.tally.count.saturating_add(count)),
            longest_range_ns: longest.range_ns,
            longest_device: longest.gpu.index(),
            culprits: if cause == IdleCause::Unknown { Vec::new() } else { culprits(profile, entries()) },
        })
    };
    heaviest_first(IdleCause::ALL.into_iter().filter_map(row), |row| row.total_ns)
}

fn culprits<'a>(profile: &IndexedProfile, entries: impl Iterator<Item = &'a IdleEntry>) -> Vec<Culprit> {
    let by_place =
        sums(entries.map(|entry| ((profile.places().of_path(entry.path), entry.api), entry.tally)));
    let name = |id: Option<_>| id.map(|id| profile.host.names[id].clone());
    let culprit = |((place, api), tally): ((Place, _), Tally)| Culprit {
        operator: name(place.operator),
        function: name(place.function),
        module: name(place.module),
        annotation: name(place.annotation),
        call: name(api),
        total_ns: tally.ns,
        label: culprit_label(name(place.operator).or(name(api)), code_place(profile, place)),
    };
    heaviest_first(by_place, |(_, tally)| tally.ns).into_iter().take(CULPRITS_SHOWN).map(culprit).collect()
}

pub(super) fn culprit_label(what: Option<String>, place: Option<String>) -> String {
    match (what, place) {
        (Some(what), Some(place)) if what != place => format!("{what} at {place}"),
        (what, place) => what.or(place).unwrap_or("code outside any recorded operator".into()),
    }
}
