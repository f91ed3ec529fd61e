//! A second profile that the table and the details show differences from.

use std::sync::OnceLock;

use super::basis::Sides;
use super::change::KernelDifference;
use super::runs::RunDifference;
use super::selection::Selection;
use super::shift::like_configurations;
use crate::Result;
use crate::analysis::groups::Subject;
use crate::analysis::{IndexedProfile, within};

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
        let name = |side: &IndexedProfile, id| -> Result<String> {
            Ok(side.kernel_name(within("kernel", id, side.groups.all.len())?).to_owned())
        };
        let pair: [String; 2] = [name(&self.profile, base_kernel)?, name(new, new_kernel)?];
        self.pairs.retain(|other| other[0] != pair[0] && other[1] != pair[1]);
        self.pairs.push(pair);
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
        Some(Selection::of_configurations(&self.profile, alike))
    }
}
