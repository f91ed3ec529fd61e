//! Kernel time by step, phase, place in the code, operator or category.

use serde::{Deserialize, Serialize};

use super::names::{BEFORE_RECORDING, FROM_GRAPH, WITHOUT_CALL, category_name, phase_name};
use crate::analysis::run::ledger::sums;
use crate::analysis::{IndexedProfile, heaviest_first};
use crate::profile::{Id, Ledger, Stretch, Tally, WorkEntry};
use crate::text::{duration, percent};

/// What to group kernel time by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Breakdown {
    /// The step that launched it or, without steps, the outermost annotation.
    Step,
    /// Forward, backward or optimizer.
    Phase,
    /// The innermost range that the program named.
    Annotation,
    /// The class of the innermost `nn.Module`.
    Module,
    /// The innermost Python function that is not a library's.
    Function,
    /// The innermost operator.
    Operator,
    /// The kind of work that the kernel's name tells.
    Category,
}

/// The kernels of one step, phase, place, operator or category.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct BreakdownRow {
    /// A row for what is left over has its name in round brackets.
    pub name: String,
    /// How many kernels it launched.
    pub launch_count: u64,
    /// The time of those kernels.
    pub total_duration_ns: f64,
    /// Of the kernel time that was launched while recording. It is `null` for the row of what was launched before.
    pub share_pct: Option<f64>,
}

/// One kernel's part of a row or a node.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct KernelShare {
    /// Its id, as in `kernels()`.
    pub kernel: usize,
    /// Its name as the kernel table has it.
    pub short_name: String,
    /// Its launches there.
    pub launch_count: u64,
    /// The time of those launches.
    pub total_duration_ns: f64,
    /// That time, and its share of the row or node, in words.
    pub text: String,
}

/// The kernel time that shares are taken of.
pub(super) fn recorded_ns(ledger: &Ledger) -> f64 {
    ledger
        .work
        .iter()
        .filter(|entry| entry.stretch != Stretch::BeforeRecording)
        .map(|entry| entry.tally.ns)
        .sum()
}

/// The name of an entry's row. By step, all linked work is outside steps here, and the steps are then taken off that.
fn row_name<'a>(profile: &'a IndexedProfile, entry: &WorkEntry, by: Breakdown) -> &'a str {
    let origin = entry.origin.map(|id| &profile.host.origins[id]);
    let place = origin.map(|origin| profile.places().of_origin(origin)).unwrap_or_default();
    let name = |id: Option<Id<String>>, otherwise| id.map_or(otherwise, |id| profile.host.names[id].as_str());
    match (by, entry.stretch) {
        // A name is known of every kernel, whenever it was launched.
        (Breakdown::Category, _) => category_name(profile.kernels[entry.kernel].category),
        (_, Stretch::BeforeRecording) => BEFORE_RECORDING,
        (Breakdown::Operator, _) if origin.is_some_and(|origin| origin.is_graph) => FROM_GRAPH,
        (Breakdown::Operator, _) => entry.operator.map_or("(no operator)", |id| &profile.operators[id]),
        (_, Stretch::WithoutCall) => WITHOUT_CALL,
        (Breakdown::Step, _) => OUTSIDE_STEPS,
        (Breakdown::Phase, _) => origin.map_or("(phase not recorded)", |origin| phase_name(origin.phase)),
        (Breakdown::Annotation, _) => name(place.annotation, "(no annotation)"),
        (Breakdown::Module, _) => name(place.module, "(no module)"),
        (Breakdown::Function, _) => name(place.function, "(no user function)"),
    }
}

const OUTSIDE_STEPS: &str = "(outside steps)";

/// The rows add up to the kernel time. Steps come in order, and all else with the most time first.
pub(crate) fn breakdown(profile: &IndexedProfile, ledger: &Ledger, by: Breakdown) -> Vec<BreakdownRow> {
    let mut rest = sums(ledger.work.iter().map(|entry| (row_name(profile, entry, by), entry.tally)));
    let steps = sums(
        ledger
            .steps
            .iter()
            .filter(|_| by == Breakdown::Step)
            .map(|it| (profile.host.names[it.name].as_str(), it.kernels)),
    );
    if let Some(outside) = rest.get_mut(OUTSIDE_STEPS) {
        for inside in steps.values() {
            *outside = Tally {
                count: outside.count.saturating_sub(inside.count),
                ns: (outside.ns - inside.ns).max(0.0),
            };
        }
    }
    let whole_ns = if by == Breakdown::Category {
        rest.values().map(|tally| tally.ns).sum()
    } else {
        recorded_ns(ledger)
    };
    let rest = heaviest_first(rest.into_iter().filter(|(_, tally)| tally.count > 0), |(_, tally)| tally.ns);
    let row = |(name, Tally { count, ns }): (&str, Tally)| BreakdownRow {
        name: name.to_owned(),
        launch_count: count,
        total_duration_ns: ns,
        share_pct: (whole_ns > 0.0 && name != BEFORE_RECORDING).then(|| 100.0 * ns / whole_ns),
    };
    steps.into_iter().chain(rest).map(row).collect()
}

pub(crate) fn kernels_of_all(profile: &IndexedProfile, ledger: &Ledger) -> Vec<KernelShare> {
    kernel_shares(
        profile,
        ledger
            .work
            .iter()
            .filter_map(|entry| Some((profile.groups.group_of_kernel(entry.kernel)?, entry.tally))),
    )
}

/// The kernels of the row called `name`, most time first. For a step, narrow the ledger to it instead.
pub(crate) fn kernels_of_row(
    profile: &IndexedProfile,
    ledger: &Ledger,
    by: Breakdown,
    name: &str,
) -> Vec<KernelShare> {
    let is_in_step = |entry: &WorkEntry| {
        by == Breakdown::Step
            && matches!(entry.stretch, Stretch::Steady | Stretch::SetAside)
            && profile.steps().are_marked()
    };
    let entries =
        ledger.work.iter().filter(|entry| row_name(profile, entry, by) == name && !is_in_step(entry));
    kernel_shares(
        profile,
        entries.filter_map(|entry| Some((profile.groups.group_of_kernel(entry.kernel)?, entry.tally))),
    )
}

pub(super) fn kernel_shares(
    profile: &IndexedProfile,
    tallies: impl Iterator<Item = (usize, Tally)>,
) -> Vec<KernelShare> {
    let tallies = heaviest_first(sums(tallies), |(_, tally)| tally.ns);
    let whole_ns = tallies.iter().map(|(_, tally)| tally.ns).sum::<f64>().max(1.0);
    let share = |(kernel, Tally { count, ns }): (usize, Tally)| KernelShare {
        kernel,
        short_name: profile.groups.all[kernel].short_name.whole(),
        launch_count: count,
        total_duration_ns: ns,
        text: format!("{} · {}", duration(ns), percent(100.0 * ns / whole_ns)),
    };
    tallies.into_iter().map(share).collect()
}
