//! Everything that the detail pane shows for one kernel, configuration or launch.

use serde::{Deserialize, Serialize};

use super::findings::Case;
use super::launch::within;
use super::readings::false_zero_reason;
use super::statistics::Statistics;
use super::{Analysis, Fact, Finding, KernelComparison, OccupancyView, Roofline, Subject};
use crate::Result;
use crate::device::Terminology;
use crate::profile::{Id, Setup};
use crate::section::{Renderer, SectionView};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SectionOptions {
    /// An id such as `hip`. Default: that of the GPU's vendor.
    pub terminology: Option<String>,
    /// Scales units for reading. Default: true.
    pub humanize: Option<bool>,
    /// The index of a launch to show differences from.
    pub baseline: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Details {
    pub subject: Subject,
    /// The rows that must be open for it to show in the table.
    pub ancestors: Vec<Subject>,
    /// The launch that the sections show: for a group, the median of its costliest configuration.
    pub launch: Option<usize>,
    pub name: String,
    pub short_name: String,
    pub sentence: String,
    pub facts: Vec<Fact>,
    pub occupancy: Option<OccupancyView>,
    /// Caveats, and what would supply the values that are missing.
    pub notes: Vec<String>,
    pub sections: Vec<SectionView>,
    pub findings: Vec<Finding>,
    pub roofline: Option<Roofline>,
    /// Against the pinned launch, or else against the baseline profile's kernel.
    pub comparison: Option<KernelComparison>,
}

impl Analysis {
    pub fn sections(&self, launch: usize, options: &SectionOptions) -> Result<Vec<SectionView>> {
        let setup = self.profile.setup_of(within("launch", launch, self.profile.launches.len())?);
        let baseline = self.pinned(options)?.map(|index| (self, index));
        self.render_sections(setup, Some(launch), baseline, options)
    }

    fn pinned(&self, options: &SectionOptions) -> Result<Option<usize>> {
        options.baseline.map(|index| within("baseline", index, self.profile.launches.len())).transpose()
    }

    fn render_sections(
        &self,
        setup: &Setup,
        launch: Option<usize>,
        baseline: Option<(&Analysis, usize)>,
        options: &SectionOptions,
    ) -> Result<Vec<SectionView>> {
        let (terminology_id, terms) = self.terms(options.terminology.as_deref())?;
        let terms = &self.terms_for(setup, terms);
        let baseline =
            baseline.map(|(other, index)| other.readings(other.profile.setup_of(index), Some(index), terms));
        let readings = &self.readings(setup, launch, terms);
        let humanize = options.humanize != Some(false);
        Ok(Renderer { terminology_id, terms, humanize, readings, baseline: baseline.as_ref() }
            .sections(&self.registry))
    }

    pub fn details(&self, subject: Subject, options: &SectionOptions) -> Result<Details> {
        let (profile, totals) = (&self.profile, &self.groups.totals);
        let (setup_id, statistics) = match subject {
            Subject::Kernel(id) => {
                let group = &self.groups.all[within("kernel", id, self.groups.all.len())?];
                (totals.setups_of(group).first().copied().unwrap_or(group.setups[0]), totals.by_group[id])
            }
            Subject::Configuration(id) => {
                (id, totals.by_setup[within("configuration", id, profile.setups.len())?])
            }
            Subject::Launch(index) => {
                within("launch", index, profile.launches.len())?;
                (profile.launches.setups[index].index(), Statistics::of_launch(&profile.launches, index))
            }
        };
        let launch =
            if let Subject::Launch(index) = subject { Some(index) } else { self.median_launch(setup_id) };
        let (setup, group_id) = (&profile.setups[Id::new(setup_id)], self.groups.group_of_setup[setup_id]);
        let terms = &self.terms_for(setup, self.terms(options.terminology.as_deref())?.1);
        let path = [Subject::Kernel(group_id), Subject::Configuration(setup_id)];
        let case = Case::new(self, setup_id, launch, terms);
        let comparison = self.comparison_for(subject, self.pinned(options)?, terms);
        // The comparison may be of another configuration than the one shown.
        let like = if launch.is_some() { Subject::Configuration(setup_id) } else { subject };
        let baseline = self
            .comparison_for(like, options.baseline, terms)
            .and_then(|(other, it)| Some((other, it.base.launch?)));
        Ok(Details {
            findings: self.findings_of(&case),
            roofline: Roofline::of(&case.signals, terms),
            comparison: comparison.map(|(_, comparison)| comparison),
            subject,
            ancestors: path.into_iter().take_while(|&ancestor| ancestor != subject).collect(),
            launch,
            name: profile.kernels[setup.kernel].name.clone(),
            short_name: self.groups.all[group_id].short_name.whole(),
            sentence: self.sentence(subject, &statistics, setup, terms),
            facts: self.facts(subject, &statistics, setup_id, launch, terms),
            occupancy: self.occupancy_view(setup, terms),
            notes: self.notes(setup, launch, terms),
            sections: self.render_sections(setup, launch, baseline, options)?,
        })
    }

    pub(super) fn median_launch(&self, setup: usize) -> Option<usize> {
        let launches = self.groups.totals.launches_of_setup[setup].as_slice();
        let middle = launches.len().checked_sub(1)? / 2;
        let durations = self.profile.launches.durations_ns.as_slice();
        let ranks =
            launches.iter().map(|&index| durations[index as usize].map_or(0, |ns| ns.max(0) as u64 + 1));
        Some(launches[crate::sort::positions(ranks.collect())[middle] as usize] as usize)
    }

    fn occupancy_view(&self, setup: &Setup, terms: &Terminology) -> Option<OccupancyView> {
        if let Some((config, calculator)) = self.at_best_block_size(setup) {
            let best = Fact::new(terms.render("Best {block} size"), config.block_size?.to_string());
            let mut view = OccupancyView::new(&calculator, config, terms);
            view.figures.insert(0, best);
            return Some(view);
        }
        let config = setup.shape.occupancy_config(self.profile.gpu_of(setup))?;
        let mut view = OccupancyView::new(&self.calculator(setup)?, config, terms);
        let estimate = setup.shape.framework_estimate_pct;
        view.figures.extend(estimate.map(|pct| Fact::new("PyTorch’s estimate", format!("{pct}%"))));
        view.explanation = view.explanation.or_else(|| false_zero_reason(&setup.shape, terms));
        Some(view)
    }
}
