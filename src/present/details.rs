//! Everything that the detail pane shows for one kernel, configuration or launch.

use serde::{Deserialize, Serialize};

use super::description::{Described, notes};
use super::readings::{false_zero_reason, readings};
use super::roofline::HOW_TO_RECORD;
use super::run::{Caller, callers};
use super::source::Annotated;
use super::tool_advice::tool_advice;
use super::{
    Context, CostlyLine, Fact, Finding, KernelComparison, KernelQuery, MemoryChart, OccupancyView, Roofline,
    ToolAdvice, findings,
};
use crate::Result;
use crate::analysis::comparison::selection::Selection;
use crate::analysis::configuration_facts::ConfigurationFacts;
use crate::analysis::groups::Subject;
use crate::analysis::occupancy::{at_best_block_size, calculator};
use crate::analysis::run::focus::Focus;
use crate::analysis::signals::machine;
use crate::analysis::source::Credit;
use crate::analysis::{IndexedProfile, within};
use crate::device::Terminology;
use crate::profile::{Category, Configuration};
use crate::section::{Renderer, SectionView};

const CALLERS_SHOWN: usize = 20;

/// How to show the sections of a launch.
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
    /// The row that the details are compared with, as a whole. Default: the launch of `baseline`.
    pub pinned: Option<Subject>,
}

/// Everything that the detail pane shows for one row of the kernel table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Details {
    /// The row.
    pub subject: Subject,
    /// The rows that must be open for it to show in the table.
    pub ancestors: Vec<Subject>,
    /// The launch that the sections show: for a group, the median of its costliest configuration.
    pub launch: Option<usize>,
    /// The kernel's readable name.
    pub name: String,
    /// Its name as the table has it.
    pub short_name: String,
    /// What it costs and what limits its occupancy.
    pub sentence: String,
    /// Its operator, launches, grid and GPU.
    pub facts: Vec<Fact>,
    /// `null` without an architecture or a block size.
    pub occupancy: Option<OccupancyView>,
    /// Caveats, and what would supply the values that are missing.
    pub notes: Vec<String>,
    /// The sections that have data for the launch.
    pub sections: Vec<SectionView>,
    /// Every finding of the configuration that is shown, however small.
    pub findings: Vec<Finding>,
    /// `null` without counters for both arithmetic and memory traffic.
    pub roofline: Option<Roofline>,
    /// Why a launch with counters has no roofline.
    pub no_roofline: Option<String>,
    /// `null` without counters of memory traffic.
    pub memory_chart: Option<MemoryChart>,
    /// Why a launch with counters has no memory chart.
    pub no_memory_chart: Option<String>,
    /// Whether the launch has figures for single instructions.
    pub has_source: bool,
    /// The few source lines with the most samples.
    pub hottest_lines: Vec<CostlyLine>,
    /// What the vendor's profiler stored about the launch.
    pub tool_advice: Vec<ToolAdvice>,
    /// Against the pinned row, or else against the baseline profile's kernel.
    pub comparison: Option<KernelComparison>,
    /// The product that ran it, as the calculator names it; `null` where only the architecture is known.
    pub product: Option<String>,
    /// The call paths that launch the kernel, most time first. At most 20 are given.
    pub callers: Vec<Caller>,
}

pub(crate) fn sections(
    context: Context,
    launch: usize,
    options: &SectionOptions,
) -> Result<Vec<SectionView>> {
    let launches = &context.profile.launches;
    let id = launches.configurations[within("launch", launch, launches.len())?].index();
    let pinned = pinned(context, options)?.map(|index| (context.profile, index));
    Ok(render_sections(context, id, Some(launch), pinned, options))
}

fn pinned(context: Context, options: &SectionOptions) -> Result<Option<usize>> {
    options.baseline.map(|index| within("baseline", index, context.profile.launches.len())).transpose()
}

/// `base` is the launch, of this profile or another, that differences are shown from.
fn render_sections(
    context: Context,
    configuration: usize,
    launch: Option<usize>,
    base: Option<(&IndexedProfile, usize)>,
    options: &SectionOptions,
) -> Vec<SectionView> {
    let Context { profile, terminology_id, .. } = context;
    let terms = &context.terms_for(configuration);
    let baseline =
        base.map(|(other, index)| readings(other, other.configuration_of(index), Some(index), terms));
    let readings = &readings(profile, profile.configuration(configuration), launch, terms);
    let humanize = options.humanize != Some(false);
    Renderer { terminology_id, terms, humanize, readings, baseline: baseline.as_ref() }
        .sections(context.registry)
}

impl Details {
    pub(crate) fn of(context: Context, subject: Subject, options: &SectionOptions) -> Result<Self> {
        Self::in_part(context, subject, options, &KernelQuery::default())
    }

    /// Describes the row's launches in the part of the run that `query` chooses or, if it has none there, all of them.
    pub(crate) fn in_part(
        context: Context,
        subject: Subject,
        options: &SectionOptions,
        query: &KernelQuery,
    ) -> Result<Self> {
        let (profile, groups) = (context.profile, &context.profile.groups);
        let selection = Selection::of_subject(profile, checked(profile, subject)?);
        let focus = query.focus(profile);
        let totals = groups.totals_in(profile, &focus);
        let narrowed = if focus.is_everything() { None } else { selection.narrowed(&totals) };
        let part = narrowed.is_some().then_some(&*totals);
        let (statistics, facts) = narrowed.unwrap_or_else(|| (selection.statistics(), selection.facts()));
        let shown = &facts;
        let (configuration, terms) = (profile.configuration(shown.id), &context.terms_for(shown.id));
        let described = Described { profile, subject, statistics, part, shown, terms };
        let pinned = pinned(context, options)?.map(Subject::Launch);
        let pinned_row = options.pinned.map(|row| checked(profile, row)).transpose()?.or(pinned);
        let ledger = profile.ledger_in(&if part.is_some() { focus } else { Focus::default() })?;
        let path =
            [Subject::Kernel(groups.group_of_configuration[shown.id]), Subject::Configuration(shown.id)];
        let machine = shown.launch.map(|launch| machine(profile, launch)).unwrap_or_default();
        let (roofline, memory_chart) =
            (Roofline::of(&shown.signals, &machine, terms), MemoryChart::of(&machine, shown.vendor, terms));
        let has_counters = shown.launch.is_some_and(|launch| profile.metrics.of(launch).next().is_some());
        let source = shown.launch.and_then(|launch| Annotated::of(profile, launch, Credit::Own, terms));
        Ok(Self {
            subject,
            ancestors: path.into_iter().take_while(|&ancestor| ancestor != subject).collect(),
            launch: shown.launch,
            name: shown.name.to_owned(),
            short_name: profile.short_name(shown.id),
            sentence: described.sentence(),
            facts: described.facts(),
            occupancy: occupancy_view(profile, configuration, terms),
            notes: notes(profile, configuration, shown.launch, terms),
            sections: render_sections(
                context,
                shown.id,
                shown.launch,
                base_launch(context, subject, shown, pinned.or(pinned_row)),
                options,
            ),
            findings: findings::of_configuration(context, shown),
            product: profile.model_of(configuration).name.as_deref().and_then(|name| {
                let product = profile.catalogue.product(name)?;
                let arch = &profile.model_of(configuration).architecture.as_ref()?.name;
                (product.arch == *arch).then(|| product.name.clone())
            }),
            callers: callers(profile, &ledger, groups.group_of_configuration[shown.id])?
                .into_iter()
                .take(CALLERS_SHOWN)
                .collect(),
            no_roofline: roofline.as_ref().err().filter(|_| has_counters).cloned(),
            roofline: roofline.ok(),
            no_memory_chart: (has_counters && memory_chart.is_none()).then(|| {
                format!(
                    "There is no memory chart, as the profile lacks this launch’s traffic. {HOW_TO_RECORD}"
                )
            }),
            memory_chart,
            has_source: source.is_some(),
            hottest_lines: source.map(|source| source.hottest()).unwrap_or_default(),
            tool_advice: shown.launch.map(|launch| tool_advice(profile, launch)).unwrap_or_default(),
            comparison: counterpart(context, subject, pinned_row)
                .map(|base| KernelComparison::of(context, [base, selection])),
        })
    }
}

fn checked(profile: &IndexedProfile, subject: Subject) -> Result<Subject> {
    match subject {
        Subject::Kernel(id) => within("kernel", id, profile.groups.all.len()),
        Subject::Configuration(id) => within("configuration", id, profile.configurations.len()),
        Subject::Launch(index) => within("launch", index, profile.launches.len()),
    }
    .map(|_| subject)
}

/// What a row is compared with: the pinned row, or else the same kernel of the baseline.
fn counterpart(context: Context<'_>, subject: Subject, pinned: Option<Subject>) -> Option<Selection<'_>> {
    match pinned {
        Some(row) => Some(Selection::of_subject(context.profile, row)),
        None => context.baseline?.counterpart(context.profile, subject),
    }
}

/// The sections show one configuration, so their base is that one's counterpart and not the whole kernel's.
fn base_launch<'a>(
    context: Context<'a>,
    subject: Subject,
    shown: &ConfigurationFacts,
    pinned: Option<Subject>,
) -> Option<(&'a IndexedProfile, usize)> {
    let row = if matches!(subject, Subject::Launch(_)) { subject } else { Subject::Configuration(shown.id) };
    let base = counterpart(context, row, pinned)?;
    Some((
        base.profile,
        base.launch.or(base.profile.distribution(*base.configurations.first()?).median_launch)?,
    ))
}

fn occupancy_view(
    profile: &IndexedProfile,
    configuration: &Configuration,
    terms: &Terminology,
) -> Option<OccupancyView> {
    if let Some((config, calculator)) = at_best_block_size(profile, configuration) {
        let best = Fact::new(terms.render("Best {block} size"), config.block_size?.to_string());
        let mut view = OccupancyView::new(&calculator, config, terms);
        view.figures.insert(0, best);
        return Some(view);
    }
    let config = configuration.shape.occupancy_config(profile.model_of(configuration))?;
    let mut view = OccupancyView::new(&calculator(profile, configuration)?, config, terms);
    // A collective takes few multiprocessors on purpose, so room for more blocks would gain it nothing.
    if profile.kernels[configuration.kernel].category == Category::Communication {
        view.advice.cliffs.clear();
    }
    let estimate = configuration.shape.framework_estimate_pct;
    view.figures.extend(estimate.map(|pct| Fact::new("PyTorch’s estimate", format!("{pct}%"))));
    view.explanation = view.explanation.or_else(|| false_zero_reason(&configuration.shape, terms));
    Some(view)
}
