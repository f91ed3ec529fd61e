//! Why two profiles may not be comparable.

use crate::profile::{Profile, Warning, WarningCode};

pub(crate) enum Caveat {
    OtherGpus,
    OtherGpuCount,
    OtherTools,
    /// How many of its job's ranks a side has, and how many there are.
    MissingRanks {
        side: usize,
        counts: (u32, u32),
    },

    /// A reader's warning that bears on this side's times.
    Warning {
        side: usize,
        warning: Warning,
    },
}

impl Caveat {
    /// Whether some of a run's work is missing.
    pub fn is_gap(&self) -> bool {
        use WarningCode::{Damaged, Incomplete, NoDuration, NoKernels, Truncated};
        match self {
            Self::Warning { warning, .. } => {
                matches!(warning.code, Truncated | Damaged | Incomplete | NoDuration | NoKernels)
            }
            other => matches!(other, Self::MissingRanks { .. }),
        }
    }
}

pub(crate) fn caveats([base, new]: [&Profile; 2]) -> Vec<Caveat> {
    use WarningCode::{
        Damaged, ImpossibleTimes, Incomplete, NoDuration, NoKernels, RepeatedRank, Truncated, Unlinked,
        Unused,
    };
    // Builds have no times, and are compared target by target.
    let are_runs = !(base.is_compiled_only() && new.is_compiled_only());
    let differences = [
        (!are_on_one_model(base, new)).then_some(Caveat::OtherGpus),
        (are_runs && base.gpus.len() != new.gpus.len()).then_some(Caveat::OtherGpuCount),
        (are_runs && base.provenance.tool != new.provenance.tool).then_some(Caveat::OtherTools),
    ];
    // A profile that is compared with itself has its warnings listed once.
    let sides = [base, new].into_iter().enumerate().skip(usize::from(std::ptr::eq(base, new)));
    let ranks = sides
        .clone()
        .filter_map(|(side, it)| Some(Caveat::MissingRanks { side, counts: it.missing_ranks()? }));
    let gaps = sides.flat_map(|(side, profile)| {
        let all = profile.warnings.clone().into_vec().into_iter();
        all.filter(|warning| {
            matches!(
                warning.code,
                Truncated
                    | Damaged
                    | Incomplete
                    | NoDuration
                    | NoKernels
                    | ImpossibleTimes
                    | RepeatedRank
                    | Unlinked
                    | Unused
            )
        })
        .map(move |warning| Caveat::Warning { side, warning })
    });
    differences.into_iter().flatten().chain(ranks).chain(gaps).collect()
}

/// Tools spell one product differently, so the catalogue and the number of units decide where both have them.
fn are_on_one_model(base: &Profile, new: &Profile) -> bool {
    let product = |name: &String| base.catalogue.product(name).map_or(name.clone(), |it| it.name.clone());
    base.could_share_a_gpu_with(new)
        && base.gpus.first().zip(new.gpus.first()).is_none_or(|(ours, theirs)| {
            ours.name
                .as_ref()
                .zip(theirs.name.as_ref())
                .is_none_or(|(ours, theirs)| product(ours) == product(theirs))
                && ours.units.zip(theirs.units).is_none_or(|(ours, theirs)| ours == theirs)
        })
}
