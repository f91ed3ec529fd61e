//! A second profile that the table and the details show differences from.

use super::selection::Selection;
use super::shift::like_setups;
use super::{CompareOptions, Comparison, KernelChange, KernelComparison, compare};
use crate::Result;
use crate::analysis::{Analysis, Subject};
use crate::device::Terminology;

pub(in crate::analysis) struct Baseline {
    analysis: Analysis,
    pairs: Vec<[String; 2]>,
}

impl Analysis {
    /// `None` removes the baseline.
    pub fn set_baseline(&mut self, baseline: Option<Analysis>) {
        self.baseline = baseline.map(|analysis| Box::new(Baseline { analysis, pairs: Vec::new() }));
        self.lend_device();
        self.forget();
    }

    /// A baseline that names no GPU gets the one that the user chose, unless it is from another vendor's.
    pub(in crate::analysis) fn lend_device(&mut self) {
        if let Some((baseline, name)) = self.baseline.as_mut().zip(self.chosen_device.as_ref()) {
            _ = baseline.analysis.set_device(name);
        }
    }

    /// Matches a kernel with one of the baseline's, by their ids, in place of what either was paired with.
    pub fn pair_with_baseline(&mut self, base_kernel: usize, kernel: usize) -> Result<()> {
        let name = self.kernel_name(kernel)?.to_owned();
        if let Some(baseline) = &mut self.baseline {
            let pair = [baseline.analysis.kernel_name(base_kernel)?.to_owned(), name];
            baseline.pairs.retain(|other| other[0] != pair[0] && other[1] != pair[1]);
            baseline.pairs.push(pair);
        }
        self.forget();
        Ok(())
    }

    /// Their short names, by id.
    pub fn baseline_kernels(&self) -> Vec<String> {
        self.baseline()
            .into_iter()
            .flat_map(|it| &it.groups.all)
            .map(|group| group.short_name.whole())
            .collect()
    }

    fn baseline(&self) -> Option<&Analysis> {
        Some(&self.baseline.as_ref()?.analysis)
    }

    pub fn compare_with_baseline(&self, terminology: Option<String>) -> Result<Option<Comparison>> {
        let against = |baseline: &Baseline| {
            let options = CompareOptions {
                pairs: Some(baseline.pairs.clone()),
                terminology,
                ..CompareOptions::default()
            };
            compare(&baseline.analysis, self, &options)
        };
        self.baseline.as_deref().map(against).transpose()
    }

    pub(in crate::analysis) fn change_of(&self, kernel: usize) -> Option<&KernelChange> {
        let (changes, by_kernel) = self.memo.changes.get_or_init(|| {
            let comparison = self.compare_with_baseline(None).ok().flatten();
            let changes = comparison.map(|it| [it.changes, it.unchanged].concat()).unwrap_or_default();
            let mut by_kernel = vec![usize::MAX; self.groups.all.len()];
            for (at, change) in changes.iter().enumerate() {
                change.new_kernels.iter().for_each(|&id| by_kernel[id] = at);
            }
            (changes, by_kernel)
        });
        changes.get(by_kernel[kernel])
    }

    /// Against a pinned launch of this profile, or else against the baseline's kernel, at the same sizes if it has them.
    pub(in crate::analysis) fn comparison_for(
        &self,
        subject: Subject,
        pinned: Option<usize>,
        terms: &Terminology,
    ) -> Option<(&Analysis, KernelComparison)> {
        let new = Selection::of_subject(self, subject);
        if let Some(launch) = pinned {
            return Some((
                self,
                KernelComparison::of(&Selection::of_subject(self, Subject::Launch(launch)), &new, terms),
            ));
        }
        let baseline = self.baseline()?;
        let kernels = &self.change_of(self.groups.group_of_setup[new.setups[0]])?.base_kernels;
        let mut base = (!kernels.is_empty()).then(|| Selection::of_kernels(baseline, kernels))?;
        if !matches!(subject, Subject::Kernel(_)) {
            let [setups, _] = like_setups(&base, &new).swap_remove(0);
            base = Selection::of_setups(baseline, setups);
        }
        Some((baseline, KernelComparison::of(&base, &new, terms)))
    }
}
