//! Finds files that hold the same launches, and makes one of them.

use std::collections::VecDeque;
use std::hash::Hash;

use foldhash::HashMap;

use super::file::File;
use crate::Result;
use crate::import::rocprof::provenance;
use crate::profile::{Profile, WarningCode};
use crate::text::counted;

/// How far a printed duration may be from the recorded one.
const PRINTED_PRECISION: f64 = 0.01;

/// Our launch and theirs.
type Pairs = Vec<(usize, usize)>;

pub(super) struct Overlap {
    pairs: Pairs,
    /// Otherwise the program ran again, and the other's times and extra launches do not count.
    is_one_execution: bool,
}

pub(super) fn merge_all(files: Vec<File>, overlap: fn(&File, &File) -> Option<Overlap>) -> Result<Vec<File>> {
    let mut merged: Vec<File> = Vec::new();
    for file in files {
        let could_be = |known: &&mut File| {
            known.rank() == file.rank() && known.profile.could_share_a_gpu_with(&file.profile)
        };
        match merged.iter_mut().filter(could_be).find_map(|known| Some((overlap(known, &file)?, known))) {
            Some((overlap, known)) => merge(known, file, overlap)?,
            None => merged.push(file),
        }
    }
    Ok(merged)
}

/// Pairs the nth launch of each key with the other's nth, in the order of dispatch.
fn pair_by<K: Hash + Eq>(
    ours: &Profile,
    theirs: &Profile,
    key: impl Fn(&Profile, usize) -> Option<K>,
) -> Pairs {
    let in_order = |profile: &Profile| {
        let mut launches: Vec<_> = (0..profile.launches.len()).collect();
        launches.sort_by_key(|&launch| profile.launches.correlations[launch]);
        launches
    };
    let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::default();
    for launch in in_order(theirs) {
        key(theirs, launch).into_iter().for_each(|key| waiting.entry(key).or_default().push_back(launch));
    }
    in_order(ours)
        .into_iter()
        .filter_map(|launch| Some((launch, waiting.get_mut(&key(ours, launch)?)?.pop_front()?)))
        .collect()
}

/// The same timestamps: one execution in two formats, or its trace and its counters.
pub(super) fn same_execution(ours: &File, theirs: &File) -> Option<Overlap> {
    let (ours, theirs) = (&ours.profile, &theirs.profile);
    let pairs = pair_by(ours, theirs, |profile, launch| {
        profile.launches.starts_ns[launch].zip(profile.launches.durations_ns[launch])
    });
    if pairs.is_empty() {
        return None;
    }
    let (our_names, their_names) = (ours.signatures(), theirs.signatures());
    let agreeing = pairs.iter().filter(|&&(launch, record)| {
        our_names[ours.launches.configurations[launch].index()].base
            == their_names[theirs.launches.configurations[record].index()].base
    });
    (2 * agreeing.count() > ours.launches.len().min(theirs.launches.len()))
        .then_some(Overlap { pairs, is_one_execution: true })
}

/// The same kernels and shapes: another counter pass, or an export without timestamps.
pub(super) fn repeated_execution(ours: &File, theirs: &File) -> Option<Overlap> {
    let is_one_tool = ours.profile.provenance.tool == theirs.profile.provenance.tool
        || (ours.is_from_rocprof() && theirs.is_from_rocprof());
    let is_workload =
        [ours, theirs].iter().all(|file| file.profile.provenance.format == provenance::WORKLOAD.format);
    let has_new_counters =
        |one: &File, other: &File| one.profile.metrics.ids().any(|id| !other.profile.metrics.has(id));
    let is_pass = has_new_counters(theirs, ours) || (ours.has_counters() && !theirs.has_counters());
    let is_export = ours.profile.provenance.format != theirs.profile.provenance.format;
    let (our_file, ours, theirs) = (ours, &ours.profile, &theirs.profile);
    if !is_one_tool || !(is_workload || is_pass || is_export) || theirs.part.holds_all_passes {
        return None;
    }
    let (our_names, their_names) = (ours.signatures(), theirs.signatures());
    // Every rank of a job may run the same kernels; its GPU tells it from the others.
    let by_gpu = !is_workload && !is_export;
    let mut pairs = pair_by(ours, theirs, |profile, launch| {
        let names = if std::ptr::eq(profile, ours) { &our_names } else { &their_names };
        let configuration = profile.configuration_of(launch);
        let gpu = profile.gpu_of(launch).index.filter(|_| by_gpu);
        Some((
            &names[profile.launches.configurations[launch].index()].base,
            configuration.shape.grid_size(),
            configuration.shape.block_size(),
            gpu,
        ))
    });
    pairs.retain(|&(launch, record)| {
        our_names[ours.launches.configurations[launch].index()]
            .fits(&their_names[theirs.launches.configurations[record].index()])
    });
    let (fewer, more) =
        (ours.launches.len().min(theirs.launches.len()), ours.launches.len().max(theirs.launches.len()));
    let is_as_long = |&(launch, record): &(usize, usize)| {
        let durations = ours.launches.durations_ns[launch].zip(theirs.launches.durations_ns[record]);
        durations.is_none_or(|(a, b)| a.abs_diff(b) as f64 <= PRINTED_PRECISION * a as f64)
    };
    let is_one_execution = is_export && pairs.len() == more && pairs.iter().all(is_as_long);
    let are_both_counted = our_file.has_counters() && theirs.metrics.ids().next().is_some();
    let is_repeated = if is_workload || (is_pass && are_both_counted) {
        pairs.len() == fewer || 2 * pairs.len() > more
    } else {
        is_pass && pairs.len() == more
    };
    (!pairs.is_empty() && (is_one_execution || is_repeated)).then_some(Overlap { pairs, is_one_execution })
}

fn merge(ours: &mut File, theirs: File, Overlap { pairs, is_one_execution }: Overlap) -> Result<()> {
    let (our_label, their_label) = (ours.label(), theirs.label());
    let is_copy = ours.profile.provenance.format == theirs.profile.provenance.format
        && !ours.has_counters()
        && !theirs.has_counters();
    let (ours, mut theirs) = (&mut ours.profile, theirs.profile);
    let (mut records, mut is_extra) = (vec![None; ours.launches.len()], vec![true; theirs.launches.len()]);
    for &(launch, record) in &pairs {
        (records[launch], is_extra[record]) = (Some(record), false);
        if ours.launches.durations_ns[launch].is_none() {
            ours.launches.starts_ns[launch] = theirs.launches.starts_ns[record];
            ours.launches.durations_ns[launch] = theirs.launches.durations_ns[record];
        }
    }
    ours.metrics.fill_from(&theirs.metrics, &pairs, |_| true);
    pairs.iter().for_each(|&(launch, record)| ours.inspections.take(launch, &theirs.inspections, record));
    ours.fill_gpus(&theirs, &pairs, None);
    ours.revise_configurations(|launch, configuration| {
        if let Some(record) = records[launch] {
            configuration.shape = configuration.shape.completed_by(&theirs.configuration_of(record).shape);
        }
    });
    // Only our own times count, so only their absence is worth a warning.
    theirs.warnings.remove(WarningCode::NoDuration);
    if ours.launches.durations_ns.iter().all(Option::is_some) {
        ours.warnings.remove(WarningCode::NoDuration);
    }
    if is_one_execution {
        let message = format!("{their_label} repeats the launches of {our_label}, which count once.");
        ours.warnings.add(WarningCode::Joined, message, u64::from(is_copy));
        return ours.append_some(theirs, |record| is_extra[record]);
    }
    if ours.provenance.format != provenance::WORKLOAD.format {
        let message = format!(
            "Counter passes, each a fresh execution, were joined with {our_label}. Times are from the first that has them."
        );
        ours.warnings.add(WarningCode::Joined, message, 1);
    }
    let extra = (theirs.launches.len() - pairs.len()) as u64;
    let message = format!(
        "{their_label} has {} that {our_label} lacks; they were left out.",
        counted(extra, "launch", "launches")
    );
    ours.warnings.add(WarningCode::Unused, message, extra);
    ours.warnings.append(theirs.warnings);
    Ok(())
}
