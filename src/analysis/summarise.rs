//! Reduces a profile to what a report stores: totals for each configuration, and a run summary.

use super::groups::Totals;
use super::statistics::Statistics;
use super::tallies::{self, COMPUTE_THROUGHPUT, GpuShare, MEMORY_THROUGHPUT};
use super::{IndexedProfile, distribution};
use crate::Result;
use crate::profile::{
    Adopter, Configuration, Digest, Foreign, GpuArrivals, Id, Launch, Profile, Provenance, RunSummary,
};
use crate::section::SectionRegistry;

/// Up to this many GPUs, a report has each one's totals for every configuration. Beyond it they are pooled, so that
/// the report of a large job stays small. Each GPU's totals over all kernels are always kept.
const MOST_GPUS_KEPT_APART: usize = 16;

/// Keeps only `kernels`, and of those the launches that `totals` counts.
pub(crate) fn summarise(
    profile: &IndexedProfile,
    registry: &SectionRegistry,
    totals: &Totals,
    kernels: &[usize],
) -> Result<Profile> {
    let source = &profile.provenance;
    let saved_from = source.saved_from.clone().or_else(|| Some(source.format.to_owned()));
    let mut kept = Profile {
        gpus: profile.gpus.clone(),
        operators: profile.operators.clone(),
        foreign: Foreign { occupancy_records: Vec::new(), ..profile.foreign.clone() },
        warnings: profile.warnings.clone(),
        ..Profile::new(Provenance { saved_from, ..source.clone() }, profile.catalogue.clone())
    };
    let mut summary = RunSummary {
        activities: profile.activities().to_vec(),
        gpus: (0..).map(Id::new).zip(tallies::by_gpu(profile)).collect(),
        operators: (0..).map(Id::new).zip(tallies::by_operator(profile)).collect(),
        ..RunSummary::default()
    };
    let mut usual = None;
    if kernels.len() == profile.groups.all.len()
        && totals.whole.count == profile.groups.totals.whole.count
        && profile.has_ledger()
    {
        // The ledger names kernels by their ids, so all are kept as they are.
        kept.kernels = profile.kernels.clone();
        usual = profile.usual();
        summary.usual_step_count = usual.as_ref().map(|usual| usual.step_count);
        summary.ledger = Some(profile.ledger().clone());
        summary.arrivals = arrivals_to_keep(profile);
        summary.adopt(&mut Adopter::new(&profile.host, &mut kept.host));
    }
    let mut ids: Vec<_> =
        kernels.iter().flat_map(|&id| totals.configurations_of(&profile.groups.all[id])).collect();
    // In this order, ids stay as they are.
    ids.sort_unstable();
    for id in ids {
        let usual = usual.as_ref().map(|usual| usual.by_configuration[id].stored()).filter(|it| it.count > 0);
        summary.digests.extend(
            keep_configuration(&mut kept, profile, registry, totals, id)?
                .map(|digest| Digest { usual, ..digest }),
        );
    }
    for (kernel, operators) in profile.summary.iter().flat_map(|summary| &summary.operators_of_kernels) {
        let kernel = kept.kernels.find(&profile.kernels[*kernel].raw_name);
        summary.operators_of_kernels.extend(kernel.map(|kernel| (kernel, operators.clone())));
    }
    let lacking_kernels = (profile.groups.all.len() - kernels.len()) as u64;
    kept.warnings
        .add_partial_report(lacking_kernels, profile.groups.totals.whole.count - kept.launches.count());
    kept.summary = Some(summary);
    Ok(kept)
}

/// They are needed only to merge the report with those of other ranks.
fn arrivals_to_keep(profile: &IndexedProfile) -> Option<Vec<GpuArrivals>> {
    let is_part_of_job = profile.gpus.iter().any(|gpu| gpu.rank.is_some())
        && (profile.provenance.world_size.is_none() || profile.missing_ranks().is_some());
    match &profile.summary {
        _ if !is_part_of_job || profile.gpus.len() > MOST_GPUS_KEPT_APART => None,
        Some(summary) => summary.arrivals.clone(),
        None => Some(profile.arrivals().to_vec()),
    }
}

/// Gives no digest for a configuration that was never launched.
fn keep_configuration(
    kept: &mut Profile,
    profile: &IndexedProfile,
    registry: &SectionRegistry,
    totals: &Totals,
    id: usize,
) -> Result<Option<Digest>> {
    let (original, launches) = (profile.configuration(id), &totals.launches_of_configuration[id]);
    let kernel = kept.kernels.intern(&profile.kernels[original.kernel].raw_name);
    let configuration = kept.configurations.intern(&Configuration { kernel, ..original.clone() });
    let spread = match profile.summary {
        Some(_) => *profile.distribution(id),
        None => distribution::of_launches(&profile.launches, launches),
    };
    let Some(median) = spread.median_launch.filter(|_| !launches.is_empty()) else { return Ok(None) };

    let shares = tallies::split_by_gpu(&profile.launches, launches.iter().copied());
    let gpu_count = tallies::pooled_gpus(profile, id).unwrap_or(shares.len());
    let parts: Vec<(usize, Statistics)> = if profile.gpus.len() <= MOST_GPUS_KEPT_APART {
        shares.iter().map(|&GpuShare { gpu, statistics, .. }| (gpu, statistics)).collect()
    } else {
        vec![(shares[0].gpu, totals.by_configuration[id])]
    };
    let launch = kept.launches.len();
    for (gpu, statistics) in parts {
        for aggregate in statistics.aggregates() {
            kept.launches.push(Launch::of(configuration, Id::new(gpu)).standing_for(aggregate))?;
        }
    }
    kept.take_measurements(launch, profile, median);

    let mean =
        |role: &str| (role.to_owned(), tallies::mean_of_configuration(profile, registry, role, totals, id));
    let means = [COMPUTE_THROUGHPUT, MEMORY_THROUGHPUT].map(mean);
    Ok(Some(Digest {
        launch,
        launch_count: totals.by_configuration[id].count,
        gpu_count,
        median_ns: spread.median_ns,
        quartiles_ns: spread.quartiles_ns,
        usual: None,
        operators: totals.operator_times[id].clone(),
        mean_metrics: means.into_iter().filter(|(_, mean)| mean.value().is_some()).collect(),
    }))
}
