use std::collections::BTreeSet;

use crate::analysis::Analysis;
use crate::analysis::summary::model_of;
use crate::profile::WarningCode;
use crate::text::listed;

pub(super) const SIDES: [&str; 2] = ["The base", "The new run"];

/// Why two profiles may not be comparable.
pub(super) fn warnings(sides: [&Analysis; 2]) -> Vec<String> {
    let profiles = sides.map(|side| &side.profile);
    let [base, new] = profiles;
    let mut warnings = Vec::new();
    let models =
        profiles.map(|profile| listed(profile.gpus.iter().map(model_of).collect::<BTreeSet<_>>(), "and"));
    // Tools spell one product differently, so its figures decide where both have them.
    let is_same = base.could_share_a_gpu_with(new)
        && base.gpus.first().zip(new.gpus.first()).is_none_or(|(ours, theirs)| {
            let product =
                |name: &String| base.catalogue.product(name).map_or(name.clone(), |it| it.name.clone());
            ours.name
                .as_ref()
                .zip(theirs.name.as_ref())
                .is_none_or(|(ours, theirs)| product(ours) == product(theirs))
                && ours.units.zip(theirs.units).is_none_or(|(ours, theirs)| ours == theirs)
        });
    if !is_same {
        warnings.push(format!("The GPUs differ: {} in the base, {} in the new run.", models[0], models[1]));
    }
    if base.gpus.len() != new.gpus.len() {
        let (from, to) = (base.gpus.len(), new.gpus.len());
        warnings
            .push(format!("The number of GPUs differs, {from} → {to}, and times add up over all of them."));
    }
    if base.tool() != new.tool() {
        let (from, to) = (base.tool(), new.tool());
        warnings.push(format!("The tools differ: {from} recorded the base and {to} the new run, and each times kernels in its own way."));
    }
    for (profile, side) in profiles.into_iter().zip(SIDES).skip(usize::from(std::ptr::eq(base, new))) {
        use WarningCode::{Damaged, Incomplete, NoDuration, NoKernels, Truncated};
        let all = profile.warnings.clone().into_vec().into_iter();
        let gaps = all.filter(|warning| {
            matches!(warning.code, Truncated | Damaged | Incomplete | NoDuration | NoKernels)
        });
        warnings.extend(gaps.map(|warning| format!("{side}: {}", warning.message)));
    }
    warnings
}
