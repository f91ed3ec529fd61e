//! Words for kernels that were compiled, but have not run.

use std::collections::BTreeSet;

use super::gpu::model_name;
use crate::analysis::IndexedProfile;
use crate::profile::{Compiled, Configuration, Profile, SpillUnit};
use crate::text::{bytes, counted, grouped, listed};

/// Such as `sm_90a`, or `gfx942 in KMPCCRFK` for a variant in Triton's cache.
pub(super) fn target_label(profile: &Profile, configuration: &Configuration) -> String {
    match configuration.shape.target.as_deref() {
        Some(target) => {
            target.variant.as_ref().map_or(target.name.clone(), |it| format!("{} in {it}", target.name))
        }
        None => model_name(profile.model_of(configuration)),
    }
}

pub(super) fn spills_text((count, unit): (u32, SpillUnit)) -> String {
    match unit {
        SpillUnit::Bytes => bytes(count),
        SpillUnit::Vgprs => counted(count, "VGPR", "VGPRs"),
        SpillUnit::Instructions if count == 0 => "none".into(),
        SpillUnit::Instructions => counted(count, "instruction", "instructions"),
    }
}

/// What stands in the overview in place of the time.
pub(super) fn build_sentence(profile: &IndexedProfile) -> String {
    // A GPU that the user chose may run code for an earlier one.
    let target = |id: usize| match &profile.configuration(id).shape.target {
        Some(own) if profile.part.is_for_chosen_gpu => Some(own.name.as_str()),
        _ => profile.model_of(profile.configuration(id)).target(),
    };
    let targets: BTreeSet<_> =
        (0..profile.configurations.len()).filter_map(target).map(|name| (name.len(), name)).collect();
    let targets = if targets.is_empty() {
        String::new()
    } else {
        format!(" for {}", listed(targets.iter().map(|(_, name)| name), "and"))
    };
    let count_with = |test: fn(Compiled) -> bool| {
        let passes = |&id: &usize| profile.configuration(id).shape.compiled.is_some_and(test);
        profile.groups.all.iter().filter(|group| group.configurations.iter().any(passes)).count() as u64
    };
    let spills = match (
        count_with(|it| it.spills().is_some_and(|it| it.0 > 0)),
        count_with(|it| it.spills().is_none()),
    ) {
        (0, 0) => "None spills.".into(),
        (0, unknown) => {
            format!("For {}, the file does not tell spills from arrays on the stack.", grouped(unknown))
        }
        (count, _) => format!("{}.", counted(count, "of them spills", "of them spill")),
    };
    let kernels = counted(profile.groups.all.len() as u64, "kernel was", "kernels were");
    format!("{kernels} compiled{targets}. {spills} Nothing has run, so there are no kernel times.")
}
