//! Merges the saved reports of a job's ranks. The result is the same in whatever order they came.

use std::sync::Arc;

use foldhash::HashSet;

use super::file::File;
use super::{NAMES_IN_A_MESSAGE, add_up, name_warnings};
use crate::device::Catalogue;
use crate::import::saved_report::Shelved;
use crate::profile::{Profile, WarningCode, Warnings};
use crate::text::listed_up_to;
use crate::{Error, ErrorCode, Result};

/// A report that waits for the others. There may be thousands, so it waits compressed.
pub(in crate::import) struct RankReport {
    name: Option<String>,
    label: String,
    is_summarised_trace: bool,
    has_ledger: bool,
    /// It has collectives, but not when its GPUs arrived at them.
    lacks_arrivals: bool,
    /// Ascending.
    ranks: Vec<u32>,
    warnings: Warnings,
    profile: Shelved,
}

impl RankReport {
    /// Whether the file is a report that says which ranks it is of.
    pub fn fits(File { profile, .. }: &File) -> bool {
        profile.summary.is_some()
            && !profile.gpus.is_empty()
            && profile.gpus.iter().all(|gpu| gpu.rank.is_some())
    }

    pub fn of(file: File) -> Self {
        let (label, File { name, mut profile }) = (file.label(), file);
        let mut ranks: Vec<_> = profile.gpus.iter().filter_map(|gpu| gpu.rank).collect();
        ranks.sort_unstable();
        ranks.dedup();
        let summary = profile.summary.as_ref();
        let ledger = summary.and_then(|it| it.ledger.as_ref());
        Self {
            has_ledger: ledger.is_some(),
            lacks_arrivals: ledger.is_some_and(|it| !it.collectives.is_empty())
                && summary.is_some_and(|it| it.arrivals.is_none()),
            name,
            label,
            is_summarised_trace: profile.provenance.is_summarised_trace,
            ranks,
            warnings: std::mem::take(&mut profile.warnings),
            profile: Shelved::of(profile),
        }
    }
}

/// The saved reports of different ranks add up. Any other report stands for a whole run, and joins nothing.
pub(super) fn join(
    files: Vec<File>,
    mut reports: Vec<RankReport>,
    catalogue: &Arc<Catalogue>,
) -> Result<File> {
    let (of_ranks, others): (Vec<_>, Vec<_>) = files.into_iter().partition(RankReport::fits);
    reports.extend(of_ranks.into_iter().map(RankReport::of));
    reports.sort_by(|a, b| a.ranks.cmp(&b.ranks));
    // A rank that ran no kernel has only a warning to add.
    let (mut empty, others): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|file| !reports.is_empty() && file.profile.configurations.len() == 0);
    check_they_join(&reports, &others)?;

    let losses = losses(&reports);
    let of_reports = reports.iter_mut().map(|it| (it.name.as_deref(), &mut it.warnings));
    name_warnings(
        of_reports.chain(empty.iter_mut().map(|it| (it.name.as_deref(), &mut it.profile.warnings))),
    );
    let mut whole = add_up(reports.into_iter().map(|RankReport { name, warnings, profile, .. }| {
        Ok(File { name, profile: Profile { warnings, ..profile.open(catalogue.clone())? } })
    }))?;
    whole.profile.warnings.append(losses);
    empty.into_iter().for_each(|file| whole.profile.warnings.append(file.profile.warnings));
    whole.profile.summary.iter_mut().flat_map(|it| &mut it.ledger).for_each(|ledger| ledger.add_up_entries());
    Ok(whole)
}

/// What one report lacks is lost for all.
fn losses(reports: &[RankReport]) -> Warnings {
    let mut warnings = Warnings::default();
    let mut warn = |lacks: fn(&RankReport) -> bool, what: &str| {
        let names: Vec<_> = reports.iter().filter(|it| lacks(it)).map(|it| it.label.clone()).collect();
        let count = names.len() as u64;
        warnings.add(
            WarningCode::Unused,
            format!("{}: {what}", listed_up_to(NAMES_IN_A_MESSAGE, names)),
            count,
        );
    };
    if reports.len() > 1 && reports.iter().any(|it| it.has_ledger) {
        warn(
            |it| !it.has_ledger,
            "A report that was saved with a filter or a limit, or by an earlier release, has no steps, idle causes or \
             places in the code. They are therefore left out for all ranks. Save it again without those options.",
        );
        warn(
            |it| it.lacks_arrivals,
            "A report of more than 16 GPUs does not keep when each arrived at a collective, so this merge cannot tell \
             waiting from transfer. Merge the reports of single ranks or nodes instead.",
        );
    }
    warnings
}

fn check_they_join(reports: &[RankReport], others: &[File]) -> Result<()> {
    let mixed = |message| Err(Error::new(ErrorCode::MixedRuns, message));
    let summarised = reports.iter().find(|it| it.is_summarised_trace);
    if let Some((trace, other)) = summarised.zip(others.first()) {
        return mixed(format!(
            "{} cannot be joined with the summary of {}. Only PyTorch traces that name their rank, and do not come \
             from a stream, can be summarised. Leave it out, or open the files without summarising them.",
            other.label(),
            trace.label
        ));
    }
    let (odd_reports, traces): (Vec<_>, Vec<_>) = others.iter().partition(|file| file.is_report());
    let mut labels = (reports.iter().take(1).map(|it| it.label.clone()))
        .chain(odd_reports.into_iter().chain(traces).map(File::label));
    if let Some((report, other)) = labels.next().zip(labels.next()) {
        return mixed(format!(
            "{report} is a report, which cannot be joined with {other}: only the reports of different ranks can. \
             Open one of them, and compare it with the other."
        ));
    }
    let mut seen = HashSet::default();
    for report in reports {
        let Some(rank) = report.ranks.iter().find(|&&rank| !seen.insert(rank)) else { continue };
        let first = reports.iter().find(|it| it.ranks.contains(rank)).unwrap_or(report);
        let advice = if summarised.is_some() {
            "summaries of different ranks can be joined. Leave one out, or open the files without summarising them"
        } else {
            "reports of different ranks can be joined. Open one of them, and compare it with the other"
        };
        return mixed(format!(
            "{} and {} both hold rank {rank}, and only the {advice}.",
            first.label, report.label
        ));
    }
    Ok(())
}
