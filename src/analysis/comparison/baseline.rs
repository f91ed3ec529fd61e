//! A second profile that the table and the details show differences from.

use std::sync::{Arc, OnceLock};

use super::basis::{Part, Sides};
use super::change::KernelDifference;
use super::runs::RunDifference;
use super::selection::Selection;
use super::shift::like_configurations;
use crate::Result;
use crate::analysis::groups::Subject;
use crate::analysis::usual::Durations;
use crate::analysis::{IndexedProfile, within};
use crate::profile::Gpu;

pub(crate) struct Baseline {
    pub profile: IndexedProfile,
    /// The names of kernels that the user has matched: the baseline's, and the new one's.
    pub pairs: Vec<[String; 2]>,
    /// The differences, and the position of each new kernel's among them.
    differences: OnceLock<(Vec<KernelDifference>, Vec<usize>)>,
}

impl Baseline {
    pub fn new(profile: IndexedProfile) -> Self {
        Self { profile, pairs: Vec::new(), differences: OnceLock::new() }
    }

    /// Call it after any change to either profile.
    pub fn forget_differences(&mut self) {
        self.differences.take();
    }

    /// Matches two kernels by their ids, in place of what either was paired with.
    pub fn pair(&mut self, base_kernel: usize, new: &IndexedProfile, new_kernel: usize) -> Result<()> {
        let pair = [name_of(&self.profile, base_kernel)?, name_of(new, new_kernel)?];
        self.pairs.retain(|other| other[0] != pair[0] && other[1] != pair[1]);
        self.pairs.push(pair);
        self.forget_differences();
        Ok(())
    }

    pub fn unpair(&mut self, new: &IndexedProfile, new_kernel: usize) -> Result<()> {
        let name = name_of(new, new_kernel)?;
        self.pairs.retain(|pair| pair[1] != name);
        self.forget_differences();
        Ok(())
    }

    pub fn difference_of(&self, new: &IndexedProfile, kernel: usize) -> Option<&KernelDifference> {
        let (differences, by_kernel) = self.differences.get_or_init(|| {
            let run = RunDifference::between(&Sides::of([&self.profile, new], None), &self.pairs);
            let differences = run.map(|run| run.kernels).unwrap_or_default();
            let mut by_kernel = vec![usize::MAX; new.groups.all.len()];
            for (at, difference) in differences.iter().enumerate() {
                difference.kernels[1].iter().for_each(|&id| by_kernel[id] = at);
            }
            (differences, by_kernel)
        });
        differences.get(by_kernel[kernel])
    }

    /// The baseline's launches to set against a row of the new profile, at the same sizes if it has them.
    pub fn counterpart(&self, new: &IndexedProfile, subject: Subject) -> Option<Selection<'_>> {
        let selected = Selection::of_subject(new, subject);
        let kernel = new.groups.group_of_configuration[selected.configurations[0]];
        let kernels = &self.difference_of(new, kernel)?.kernels[0];
        let whole = (!kernels.is_empty()).then(|| Selection::of_kernels(&self.profile, kernels))?;
        if matches!(subject, Subject::Kernel(_)) {
            return Some(whole);
        }
        let [alike, _] = like_configurations(&whole, &selected).swap_remove(0);
        let alike = Selection::of_configurations(&self.profile, alike);
        Some(selected.launch.and_then(|launch| on_same_gpu(&alike, new, launch)).unwrap_or(alike))
    }
}

fn name_of(profile: &IndexedProfile, kernel: usize) -> Result<String> {
    Ok(profile.kernel_name(within("kernel", kernel, profile.groups.all.len())?).to_owned())
}

/// Ranks differ for good reasons, so a launch is set against the launches of its own rank. If that rank made as many
/// in both runs, it is set against the one in the same position, so that a warm-up meets a warm-up.
fn on_same_gpu<'a>(base: &Selection<'a>, new: &IndexedProfile, launch: usize) -> Option<Selection<'a>> {
    let place = |gpu: &Gpu| gpu.rank.or(gpu.index);
    let launches_of = |profile: &IndexedProfile, configuration: usize| -> Vec<u32> {
        let all = profile.groups.totals.launches_of_configuration[configuration].iter().copied();
        all.filter(|&at| place(profile.gpu_of(at as usize)) == place(new.gpu_of(launch))).collect()
    };
    let ours = launches_of(new, new.launches.configurations[launch].index());
    let mut theirs: Vec<_> =
        base.configurations.iter().map(|&id| (id, launches_of(base.profile, id))).collect();
    theirs.retain(|(_, launches)| !launches.is_empty());
    match theirs.as_slice() {
        [] => None,
        [(_, launches)] if launches.len() == ours.len() => {
            let twin = launches[ours.iter().position(|&at| at as usize == launch)?];
            Some(Selection::of_subject(base.profile, Subject::Launch(twin as usize)))
        }
        _ => {
            let mut by_configuration = vec![Durations::default(); base.profile.configurations.len()];
            theirs
                .iter()
                .for_each(|(id, all)| by_configuration[*id] = Durations::of_launches(base.profile, all));
            let own =
                Selection { part: Some(Arc::new(Part { by_configuration, divisor: 1.0 })), ..base.clone() };
            Some(own.with_configurations(theirs.into_iter().map(|(id, _)| id).collect()))
        }
    }
}
