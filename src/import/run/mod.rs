//! Makes one profile of the files of one run. `docs/runs.md` has the rules.

mod devices;
mod file;
mod merging;
mod reports;

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::device::Catalogue;
use crate::import::binary;
use crate::import::rocprof::{self, provenance::WORKLOAD};
use crate::import::xla::provenance as xla;
use crate::profile::{Profile, WarningCode, Warnings};
use crate::text::{counted, grouped, listed_up_to};
use crate::{Error, ErrorCode, Result};
use file::mixed_runs;
pub(super) use file::{File, Refused};
pub(super) use reports::RankReport;

const NAMES_IN_A_MESSAGE: usize = 4;
/// Among reports, a file that is skipped is probably a rank, which the user must be able to find.
const RANKS_IN_A_MESSAGE: usize = 64;

pub(super) fn combine(
    mut files: Vec<File>,
    reports: Vec<RankReport>,
    mut refused: Vec<Refused>,
    catalogue: &Arc<Catalogue>,
) -> Result<Profile> {
    drop_converted_traces(&mut files);
    if !reports.is_empty() || (files.len() > 1 && files.iter().any(File::is_report)) {
        let mut whole = reports::join(files, reports, catalogue)?.profile;
        warn_of_skipped(
            &mut whole.warnings,
            refused.iter().map(Refused::label).collect(),
            RANKS_IN_A_MESSAGE,
        );
        return Ok(whole);
    }
    if files.len() > 1 {
        name_warnings(files.iter_mut().map(|file| (file.name.as_deref(), &mut file.profile.warnings)));
    }
    binary::join_build(&mut files, &mut refused)?;
    let (lists, files): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| file.profile.part.is_device_list);
    let (mut files, empty): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| file.profile.configurations.len() > 0);
    let mut warnings = Warnings::default();
    let is_workload = lists.iter().chain(&files).any(|file| file.profile.provenance == WORKLOAD);
    let unexpected = refused.iter().filter(|file| !is_workload || file.is_named_like_counters());
    let mut skipped: Vec<_> = unexpected.map(Refused::label).collect();
    let mut empty = empty.into_iter();
    if files.is_empty() {
        files.push(empty.next().ok_or_else(|| nothing_to_open(&lists, refused))?);
    }
    empty.for_each(|file| warnings.append(file.profile.warnings));
    skipped.extend(devices::name_gpus(&mut files, lists, &mut warnings)?);

    let has_launches =
        files.iter().any(|file| file.profile.launches.len() > 0 && !file.profile.is_code_alone());
    let (logs, mut files): (Vec<_>, Vec<_>) = files
        .into_iter()
        .partition(|file| has_launches && (file.profile.is_compiled_only() || file.profile.is_code_alone()));

    // A workload's own table has the times that its analysis uses.
    files.sort_by_key(|file| !file.profile.part.holds_all_passes);
    let (summaries, files): (Vec<_>, Vec<_>) = files.into_iter().partition(File::is_summary);
    let files = merging::merge_all(files, merging::same_execution)?;
    let files = merging::merge_all(files, merging::repeated_execution)?;
    let mut whole = if files.is_empty() {
        add_up(merging::merge_all(summaries, merging::repeated_execution)?.into_iter().map(Ok))?
    } else {
        let sizes: Vec<_> = files.iter().map(|file| totals(&file.profile)).collect();
        let mut whole = add_up(files.into_iter().map(Ok))?;
        summaries.into_iter().try_for_each(|summary| take_summary(&mut whole, &sizes, summary))?;
        whole
    }
    .profile;

    for log in logs {
        // A run's folder may hold any program.
        if binary::is_binary(&log.profile) && !whole.could_have_run(&log.profile) {
            skipped.push(log.label());
            continue;
        }
        let attachment =
            whole.borrow_from(&log.profile).map_err(|error| error.in_file(log.name.as_deref()))?;
        warnings.add(
            WarningCode::Unused,
            format!("{}: {}", log.label(), attachment.message),
            attachment.unused_records,
        );
    }

    rocprof::csv::warn_of_static_lds(&mut whole);
    warn_of_skipped(&mut warnings, skipped, NAMES_IN_A_MESSAGE);
    whole.warnings.append(warnings);
    whole.share_configurations();
    Ok(whole)
}

/// JAX writes its trace JSON from the `.xplane.pb` beside it, on another clock and in some versions without sizes.
fn drop_converted_traces(files: &mut Vec<File>) {
    let is_original = |file: &&File| {
        file.profile.provenance.format == xla::XPLANE.format && file.profile.launches.len() > 0
    };
    let folders: HashSet<_> = files.iter().filter(is_original).map(|file| file.folder().to_owned()).collect();
    files.retain(|file| {
        file.profile.provenance.format != xla::JSON.format || !folders.contains(file.folder())
    });
}

fn warn_of_skipped(warnings: &mut Warnings, skipped: Vec<String>, most_names: usize) {
    let count = skipped.len() as u64;
    let message = format!(
        "Skipped {} with no kernels to read: {}.",
        counted(count, "file", "files"),
        listed_up_to(most_names, skipped)
    );
    warnings.add(WarningCode::Unused, message, count);
}

/// Puts each file's name before its warnings. A warning that many files have is given once, for all of them.
fn name_warnings<'a>(files: impl Iterator<Item = (Option<&'a str>, &'a mut Warnings)>) {
    let files: Vec<_> = files.filter_map(|(name, warnings)| Some((name?, warnings))).collect();
    let mut sharing = HashMap::<String, Vec<&str>>::default();
    for (name, warnings) in &files {
        warnings.messages().for_each(|message| sharing.entry(message.to_owned()).or_default().push(name));
    }
    for (name, warnings) in files {
        warnings.name_files(|warning| match &sharing[&warning.message][..] {
            few if few.len() <= NAMES_IN_A_MESSAGE => name.to_owned(),
            all if warning.code.is_damage() => {
                listed_up_to(RANKS_IN_A_MESSAGE, all.iter().map(|&it| it.to_owned()).collect())
            }
            all => format!("{} and {} other files", all[0], grouped(all.len() as u64 - 1)),
        });
    }
}

fn nothing_to_open(lists: &[File], refused: Vec<Refused>) -> Error {
    if let Some(list) = lists.first() {
        let message =
            "This only describes GPUs. Open it together with the kernel trace or counters of its run.";
        return Error::new(ErrorCode::NotAProfile, message).in_file(list.name.as_deref());
    }
    let count = refused.len();
    match refused.into_iter().next().map(|file| file.error.in_file(file.name.as_deref())) {
        Some(error) if count > 1 => {
            Error::new(error.code, format!("None of the {count} files is a profile. {error}"))
        }
        error => error.unwrap_or_else(|| Error::invalid("source", "no file", "at least one")),
    }
}

/// Files of different launches: the ranks or processes of one job, if they belong together at all.
fn add_up(mut files: impl Iterator<Item = Result<File>>) -> Result<File> {
    let mut whole = files.next().ok_or_else(|| Error::invalid("source", "no file", "at least one"))??;
    let mut ranks = HashSet::from_iter([whole.rank()]);
    let mut unrelated = Vec::new();
    let mut files_by_job_size =
        BTreeMap::from_iter(whole.profile.provenance.world_size.map(|size| (size, vec![whole.label()])));
    for file in files {
        let file = file?;
        let is_new_rank = ranks.insert(file.rank()) && file.rank().is_some();
        let objection = if whole.profile.part.holds_all_passes {
            Some("a workload holds all launches of its run, and these are others")
        } else if whole.profile.provenance.tool != file.profile.provenance.tool {
            Some("different tools recorded them")
        } else if is_new_rank {
            None
        } else if !whole.profile.could_share_a_gpu_with(&file.profile) {
            Some("they ran on different kinds of GPU")
        } else {
            (whole.has_counters() != file.has_counters())
                .then_some("only one has counters, and their launches differ")
        };
        if let Some(reason) = objection {
            return Err(mixed_runs(&whole, &file, reason));
        }
        if !is_new_rank {
            unrelated.push(file.label());
        }
        if let Some(size) = file.profile.provenance.world_size {
            files_by_job_size.entry(size).or_default().push(file.label());
        }
        whole.profile.append(file.profile)?;
    }
    let count = unrelated.len() as u64;
    let message = format!(
        "The kernels of {} were added to those of {}, though nothing shows that they are of one run. \
         If they are not, open them one at a time.",
        listed_up_to(NAMES_IN_A_MESSAGE, unrelated),
        whole.label()
    );
    whole.profile.warnings.add(WarningCode::RepeatedRank, message, count);
    warn_of_several_jobs(&mut whole.profile.warnings, files_by_job_size);
    Ok(whole)
}

/// A folder that a job writes to may still hold files of an earlier one.
fn warn_of_several_jobs(warnings: &mut Warnings, files_by_job_size: BTreeMap<u32, Vec<String>>) {
    let others = files_by_job_size.len().saturating_sub(1) as u64;
    let job =
        |(size, files)| format!("{} ranks in {}", grouped(size), listed_up_to(NAMES_IN_A_MESSAGE, files));
    let jobs: Vec<_> = files_by_job_size.into_iter().map(job).collect();
    let message = format!(
        "These files are of jobs of different sizes, so the straggler and the outliers mean nothing: {}.",
        jobs.join("; ")
    );
    warnings.add(WarningCode::RepeatedRank, message, others);
}

/// Launches and nanoseconds.
fn totals(profile: &Profile) -> (u64, f64) {
    (profile.launches.count(), profile.launches.total_duration_ns())
}

/// A summary never adds launches, but one of the same launches may know their resources.
fn take_summary(whole: &mut File, parts: &[(u64, f64)], summary: File) -> Result<()> {
    let (count, ns) = totals(&summary.profile);
    let agrees = |&(our_count, our_ns): &(u64, f64)| {
        our_count == count && (our_ns - ns).abs() <= 0.001 * ns + count as f64
    };
    if parts.iter().any(agrees) || agrees(&totals(&whole.profile)) {
        if summary.has_counters()
            || summary
                .profile
                .configurations
                .iter()
                .any(|configuration| configuration.shape.shared_memory.total().is_some())
        {
            whole.profile.borrow_from(&summary.profile)?;
        }
        return Ok(());
    }
    let ours: HashSet<_> = whole.profile.signatures().into_iter().map(|signature| signature.base).collect();
    if !summary.profile.signatures().iter().any(|signature| ours.contains(&signature.base)) {
        return Err(mixed_runs(whole, &summary, "they have no kernel in common"));
    }
    let message = format!(
        "The totals in {} differ from those of {}, so it was left out.",
        summary.label(),
        whole.label()
    );
    whole.profile.warnings.add(WarningCode::Unused, message, 1);
    Ok(())
}
