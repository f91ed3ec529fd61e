//! Two runs, kernel by kernel.

use serde::{Deserialize, Serialize};

use super::builds::{ResourceChange, build_sentence, resource_table};
use super::caveats::warnings;
use super::tables::{change_tables, memory_text};
use super::{
    CodeChanges, Gate, KernelChange, KernelComparison, NOISE_RULE, StepChange, TimeChange, status_text,
};
use crate::Result;
use crate::analysis::comparison::basis::{Basis, Only, Sides};
use crate::analysis::comparison::builds::BuildDifference;
use crate::analysis::comparison::change::{KernelDifference, Status};
use crate::analysis::comparison::runs::{OtherWork, RunDifference};
use crate::analysis::comparison::step::StepDifference;

use crate::analysis::comparison::shift::Shift;
use crate::analysis::{IndexedProfile, heaviest_first};
use crate::present::Context;
use crate::present::summary::headline;
use crate::present::text_table::TextTable;
use crate::text::{duration, exact_percent, grouped, share, signed, trimmed};

const BUILD_BASIS: &str = "Each kernel is compared target by target: at the block size that it requires, or else at \
    its launch bound, or else at each power of two from 64 to 1,024.";

/// How to compare two runs, and what fails the gate.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CompareOptions {
    /// Kernels to match whatever their names: each the base's and the new one's, whole or a part that no other has.
    pub pairs: Option<Vec<[String; 2]>>,
    /// The gate fails if total kernel time rises by more than this, and beyond noise.
    pub fail_above_pct: Option<f64>,
    /// The same for the time of any one kernel.
    pub fail_kernel_above_pct: Option<f64>,
    /// The same for the time of the steady step, which includes idle time.
    pub fail_step_above_pct: Option<f64>,
    /// For two builds: the gate fails if, on any target, a kernel loses a block or spills more.
    pub fail_on_resources: Option<bool>,
    /// With `compute`, collectives are left out of the kernels and of the step.
    pub only: Option<Only>,
    /// What to call the base and the new run in a report, such as the names of their files.
    pub names: Option<[String; 2]>,
    /// An id such as `hip`. Default: that of the new run's vendor.
    pub terminology: Option<String>,
}

/// What changed from one run to the next.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Comparison {
    /// The run that is compared against.
    pub base: RunSide,
    /// The run that is compared with it.
    pub new: RunSide,
    /// Which launches were compared.
    pub basis: Basis,
    /// The same in a sentence.
    pub basis_text: String,
    /// `null` unless both runs have steps.
    pub step: Option<StepChange>,
    /// What changed by module, function, operator and shape, and in memory.
    pub code: CodeChanges,
    /// For two builds: each kernel and target that changed, regressions first. `null` for anything else.
    pub resources: Option<Vec<ResourceChange>>,
    /// The largest changes of `step` and `code`, or all of `resources`, ready to draw.
    pub tables: Vec<TextTable>,
    /// How the peak of memory changed, in a sentence. `null` if it did not, or is unknown.
    pub memory_text: Option<String>,
    /// The change of all kernel time.
    pub total: TimeChange,
    /// The result in a sentence or two.
    pub sentence: String,
    /// Whether the runs did different amounts of work. A warning then says how.
    pub is_work_different: bool,
    /// Why the two may not be comparable.
    pub warnings: Vec<String>,
    /// The kernels that changed, most time gained or lost first.
    pub changes: Vec<KernelChange>,
    /// Those within noise, costliest first.
    pub unchanged: Vec<KernelChange>,
    /// Where each run has one kernel, those two in detail.
    pub only_pair: Option<KernelComparison>,
    /// `null` without a threshold.
    pub gate: Option<Gate>,
    /// How a change is told from noise, in a sentence.
    pub noise_rule: &'static str,
}

/// One of two compared runs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct RunSide {
    /// What the option `names` calls it.
    pub name: Option<String>,
    /// Its GPUs, kernels and time in one line.
    pub headline: String,
}

/// The `context` is the new run's.
pub(crate) fn compare(
    base: &IndexedProfile,
    context: Context,
    options: &CompareOptions,
) -> Result<Comparison> {
    let sides = [base, context.profile];
    let compared = Sides::of(sides, options.only);
    let step = StepDifference::between(&compared);
    let run = RunDifference::between(&compared, options.pairs.as_deref().unwrap_or_default())?;
    let build = BuildDifference::between(sides, &run);
    let only_pair = match run.kernels.as_slice() {
        _ if build.is_some() && sides.iter().any(|side| side.configurations.len() > 1) => None,
        [KernelDifference { kernels, explained_configuration: Some(_), .. }] => {
            Some(KernelComparison::of(context, [0, 1].map(|side| compared.select(side, &kernels[side]))))
        }
        _ => None,
    };
    let mut is_quiet: Vec<_> = run.kernels.iter().map(KernelDifference::is_quiet).collect();
    build.iter().flat_map(|build| &build.changes).for_each(|change| is_quiet[change.kernel] = false);
    let [quiet, changed] = [true, false].map(|wanted| {
        run.kernels
            .iter()
            .zip(&is_quiet)
            .filter(|(_, is)| **is == wanted)
            .map(|(kernel, _)| kernel)
            .collect::<Vec<_>>()
    });
    let resources: Option<Vec<_>> = build.as_ref().map(|build| {
        build.changes.iter().map(|change| ResourceChange::of(base, context, &run, change)).collect()
    });
    let changed = heaviest_first(changed, |kernel| kernel.time.delta_ns.map_or(0.0, f64::abs));
    let quiet = heaviest_first(quiet, |kernel| kernel.time.totals_ns[1].unwrap_or(0.0));
    let worded = |kernels: &[&KernelDifference]| {
        kernels.iter().map(|it| KernelChange::of(base, context, it)).collect()
    };
    let (total, other_work) = (TimeChange::of(&run.total), run.other_work());
    let gate = Gate::of(sides, &run, &changed, step.as_ref(), options)?;
    let gate = match options.fail_on_resources {
        Some(true) => Some(Gate::of_builds(sides, build.as_ref().zip(resources.as_deref()))?),
        _ => gate,
    };
    let step = step.as_ref().map(|step| StepChange::of(step, context.profile));
    let lead = step.as_ref().map(|step| format!("{} ", step.sentence)).unwrap_or_default();
    let code = CodeChanges::of(&compared);
    let side = |at: usize| RunSide {
        name: options.names.as_ref().map(|names| names[at].clone()),
        headline: headline(sides[at]),
    };
    Ok(Comparison {
        tables: match &resources {
            Some(changes) => resource_table(changes).into_iter().collect(),
            None => change_tables(step.as_ref(), &code, total.base_duration_ns.unwrap_or(0.0)),
        },
        resources,
        memory_text: memory_text(&code),
        gate,
        step,
        basis: compared.basis,
        basis_text: if build.is_some() { BUILD_BASIS.into() } else { basis_text(&compared) },
        code,
        base: side(0),
        new: side(1),
        sentence: match &build {
            Some(build) => build_sentence(build),
            None => lead + &total_sentence(&total, only_pair.as_ref()) + &tally(&changed),
        },
        total,
        is_work_different: other_work.is_some(),
        warnings: warnings(sides.map(|side| &**side))
            .into_iter()
            .chain(other_work.map(|work| other_work_sentence(&work, &run.total.shift)))
            .collect(),
        changes: worded(&changed),
        unchanged: worded(&quiet),
        only_pair,
        noise_rule: NOISE_RULE,
    })
}

fn basis_text(sides: &Sides) -> String {
    let [base, new] =
        [0, 1].map(|side| trimmed(sides.parts[side].divisor / sides.profiles[side].gpus.len() as f64, 1));
    let has_unusable_steps = |it: &&IndexedProfile| {
        it.steps().are_marked() && it.usual().is_some_and(|usual| usual.step_count == 0)
    };
    let why = |otherwise| match sides.profiles.iter().any(has_unusable_steps) {
        true => "too many kernels lack the launch call that tells their step",
        false => otherwise,
    };
    let what = match sides.basis {
        Basis::Step => format!(
            "Times are for one step on one GPU, from {base} of the base’s steps and {new} of the new run’s. Warm-up and work outside the steps are left out."
        ),
        Basis::Recording => format!(
            "Times are for all that was launched while recording, as {}.",
            why("neither run marks its steps")
        ),
        Basis::Everything => format!(
            "Times are for all launches, warm-up included, as {}.",
            why("one of the runs has no steps or is a report without them")
        ),
    };
    what + if sides.only.is_some() { " Collectives are left out." } else { "" }
}

fn other_work_sentence(work: &OtherWork, shift: &Shift) -> String {
    let how = match *work {
        OtherWork::LaunchCounts { counts: [from, to], ns } => {
            let like_for_like = match shift.direction().and(shift.duration_pct()) {
                Some(pct) => format!("their time changed by {}", signed(pct, exact_percent)),
                None => "their time is within noise".into(),
            };
            let (from, to, time) = (grouped(from), grouped(to), signed(ns, duration));
            format!(
                "the kernels of both have {from} → {to} launches, which accounts for {time}. Launch for launch, {like_for_like}"
            )
        }
        OtherWork::Inputs { share: part } => {
            format!("in kernels with {} of the time, the work per launch differs", share(part))
        }
    };
    format!("The runs did different amounts of work: {how}.")
}

fn total_sentence(total: &TimeChange, only_pair: Option<&KernelComparison>) -> String {
    let TimeChange { base_text, new_text, delta_text, .. } = total;
    let claim = match total.status {
        Status::Untimed => {
            return only_pair.map_or("Kernel time is not known for both runs.".into(), |pair| {
                pair.recommendation.clone()
            });
        }
        Status::Unchanged if total.delta_ns == Some(0.0) => {
            return format!("No change in kernel time: {new_text} in both runs.");
        }
        Status::Unchanged => "No change in kernel time beyond noise",
        Status::Uncertain => "Kernel time is too noisy to tell",
        Status::Slower => "Kernel time rose",
        _ => "Kernel time fell",
    };
    format!("{claim}: {base_text} → {new_text}, {delta_text}.")
}

/// Such as " Kernels: 2 slower, 1 new."
fn tally(changed: &[&KernelDifference]) -> String {
    use Status::{Faster, FewerLaunches, Gone, MoreLaunches, New, Slower, Uncertain};
    let part = |status| {
        let count = changed.iter().filter(|kernel| kernel.time.status == status).count() as u64;
        let link = if matches!(status, MoreLaunches | FewerLaunches) { "with " } else { "" };
        (count > 0).then(|| format!("{} {link}{}", grouped(count), status_text(status)))
    };
    let parts: Vec<_> = [Slower, Faster, MoreLaunches, FewerLaunches, New, Gone, Uncertain]
        .into_iter()
        .filter_map(part)
        .collect();
    if parts.is_empty() { String::new() } else { format!(" Kernels: {}.", parts.join(", ")) }
}
