//! What changed between two builds.

use serde::Serialize;

use super::change::label;
use crate::analysis::IndexedProfile;
use crate::analysis::comparison::builds::{BuildDifference, ResourceDifference, Room, Spilling};
use crate::analysis::comparison::runs::RunDifference;
use crate::present::Context;
use crate::present::compiled::{spills_text, target_label};
use crate::present::text_table::{TableBuilder, TextTable};
use crate::profile::Shape;
use crate::text::{bytes, counted, grouped, listed};

/// What became of one kernel on one target, from one build to the next.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResourceChange {
    /// The kernel's short name, with the base's if that differs.
    pub label: String,
    /// Such as `sm_90a`.
    pub target: String,
    /// The id of its configuration in the base and in the new build; `null` in one that lacks it.
    pub configurations: [Option<usize>; 2],
    /// The blocks that fit on one multiprocessor, before and after.
    pub blocks: Option<[u32; 2]>,
    /// The threads per block that `blocks` is for.
    pub block_sizes: Option<[u32; 2]>,
    /// Whether fewer warps fit than before.
    pub loses_block: bool,
    /// Whether it spills more or, where the file does not tell spills, has a larger stack.
    pub spills_more: bool,
    /// The result in a few words, such as "loses a block".
    pub status_text: String,
    /// What changed, such as "registers 64 → 72".
    pub explanation: String,
}

type Describe = fn(&Shape) -> Option<String>;

const RESOURCES: [(&str, Describe); 10] = [
    ("{register.plural}", |it| it.registers.map(grouped)),
    ("AGPRs", |it| it.accum_registers.map(grouped)),
    ("SGPRs", |it| it.scalar_registers.map(grouped)),
    ("{sharedMem}", |it| it.shared_memory.at_least().map(|count| format!("{} B", grouped(count)))),
    ("stack", |it| it.compiled?.stack_bytes.map(bytes)),
    ("spills", |it| it.compiled?.spills().map(spills_text)),
    ("spilled SGPRs", |it| it.compiled?.spilled_sgprs.map(grouped)),
    ("barriers", |it| it.barriers.map(grouped)),
    ("{block} size", |it| it.block_size().map(grouped)),
    ("launch bound", |it| it.compiled?.max_block_size.map(grouped)),
];

impl ResourceChange {
    /// The `context` is the new build's.
    pub(super) fn of(
        base: &IndexedProfile,
        context: Context,
        run: &RunDifference,
        change: &ResourceDifference,
    ) -> Self {
        let (sides, ResourceDifference { configurations, room, .. }) = ([base, context.profile], change);
        let [before, after] = [0, 1].map(|side| Some(sides[side].configuration(configurations[side]?)));
        let text = |(name, describe): (&str, Describe)| match [before, after]
            .map(|it| it.map(|it| describe(&it.shape)))
        {
            [Some(Some(from)), Some(Some(to))] => (from != to).then(|| format!("{name} {from} → {to}")),
            [None, Some(to)] if name == "spills" && change.spilling.is_some() => {
                Some(format!("{name} {}", to?))
            }
            _ => None,
        };
        let parts = RESOURCES.into_iter().filter_map(text).chain(room.and_then(room_text));
        let mut parts: Vec<_> = parts.collect();
        // Then they differ only in what their files record, as those of two toolkits do.
        if let (true, Some(before), Some(after)) = (parts.is_empty(), before, after) {
            parts.extend(RESOURCES.into_iter().filter_map(|(name, describe)| {
                let [from, to] =
                    [before, after].map(|it| describe(&it.shape).unwrap_or("not recorded".into()));
                (from != to).then(|| format!("{name} {from} → {to}"))
            }));
        }
        let explanation = parts.join("; ");
        let target = after.map(|it| target_label(sides[1], it)).or(before.map(|it| target_label(base, it)));
        Self {
            label: label(sides, &run.kernels[change.kernel]),
            target: target.unwrap_or_default(),
            configurations: *configurations,
            blocks: room.map(|room| room.blocks),
            block_sizes: room.map(|room| room.block_sizes),
            loses_block: change.loses_block(),
            spills_more: change.spilling.is_some(),
            status_text: context.terms.render(&status_text(change)),
            explanation: match configurations[1] {
                Some(id) => context.terms_for(id).render(&explanation),
                None => explanation,
            },
        }
    }
}

fn room_text(Room { block_sizes: [from, to], blocks, warps }: Room) -> Option<String> {
    let size = if from == to { grouped(to) } else { format!("{} → {}", grouped(from), grouped(to)) };
    let blocks = format!("{} → {}", blocks[0], counted(blocks[1], "{block}", "{block.plural}"));
    (warps[0] != warps[1]).then(|| format!("{blocks} of {size} per {{sm}}"))
}

fn status_text(change: &ResourceDifference) -> String {
    let parts = [
        change.configurations[0].is_none().then_some("new"),
        change.configurations[1].is_none().then_some("gone"),
        change.loses_block().then_some("fewer {block.plural}"),
        change.room.filter(|room| room.warps[1] > room.warps[0]).map(|_| "more {block.plural}"),
        change.spilling.map(|it| if it == Spilling::More { "more spills" } else { "may spill more" }),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    if parts.is_empty() { "changed".into() } else { parts.join(", ") }
}

/// `None` if nothing changed.
pub(super) fn resource_table(changes: &[ResourceChange]) -> Option<TextTable> {
    let table = TableBuilder::new("Resources that changed", changes, |_| 0.0)
        .text("name", "Kernel", |row| row.label.clone())
        .text("target", "Target", |row| row.target.clone())
        .text("status", "Status", |row| row.status_text.clone())
        .text("explanation", "What changed", |row| row.explanation.clone())
        .table;
    (!changes.is_empty()).then(|| TextTable { bars: Vec::new(), ..table })
}

/// Such as "2 kernels lose a block and 1 kernel spills more". `None` if none does either.
pub(super) fn regressions_text(build: &BuildDifference) -> Option<String> {
    type Test = fn(&ResourceDifference) -> bool;
    let kinds: [(Test, _, _); 3] = [
        (ResourceDifference::loses_block, "kernel loses a block", "kernels lose a block"),
        (|it| it.spilling == Some(Spilling::More), "kernel spills more", "kernels spill more"),
        (
            |it| it.spilling == Some(Spilling::Possibly),
            "kernel has a larger stack, which may be spills",
            "kernels have a larger stack, which may be spills",
        ),
    ];
    let part = |(test, one, many): (Test, _, _)| {
        let count = kernel_count(build.changes.iter().filter(|it| test(it)));
        (count > 0).then(|| counted(count, one, many))
    };
    Some(listed(kinds.into_iter().filter_map(part), "and")).filter(|text| !text.is_empty())
}

fn kernel_count<'a>(changes: impl Iterator<Item = &'a ResourceDifference>) -> u64 {
    changes.map(|change| change.kernel).collect::<foldhash::HashSet<_>>().len() as u64
}

pub(super) fn build_sentence(build: &BuildDifference) -> String {
    let changed = counted(kernel_count(build.changes.iter()), "kernel", "kernels");
    match regressions_text(build) {
        _ if build.compared_count == 0 => "The builds have no kernel for the same target in common.".into(),
        _ if build.changes.is_empty() => "Every kernel has the same resources in both builds.".into(),
        Some(regressions) => format!("The builds differ in {changed}: {regressions}."),
        None if build.unchecked_count > 0 => format!("The builds differ in {changed}, and none spills more."),
        None => format!("The builds differ in {changed}, but none loses a block or spills more."),
    }
}
