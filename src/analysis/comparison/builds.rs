//! Two builds, target by target. Nothing has run, so what counts is the room for blocks, and spills.

use indexmap::IndexMap;

use super::runs::RunDifference;
use crate::analysis::IndexedProfile;
use crate::analysis::occupancy::{at_block_size, result_of};
use crate::profile::{Compiled, Shape};

/// A kernel that states no block size is tried at these, the most usual first.
const USUAL_BLOCK_SIZES: [u32; 5] = [256, 128, 512, 1024, 64];
/// Of a kernel's variants for one target, this many are searched for the nearest.
const MOST_VARIANTS: usize = 1024;

#[derive(Default)]
pub(crate) struct BuildDifference {
    /// Those that fail the gate come first.
    pub changes: Vec<ResourceDifference>,
    /// How many kernels and targets both builds have.
    pub compared_count: u64,
    /// Of those, the ones that changed on a target whose limits are unknown.
    pub unchecked_count: u64,
    /// Variants that came beside all the old ones, and so have nothing to be set against.
    pub added_variant_count: u64,
}

/// One kernel on one target.
pub(crate) struct ResourceDifference {
    /// Its position among the run's kernels.
    pub kernel: usize,
    /// One side has none if it is new or gone.
    pub configurations: [Option<usize>; 2],
    pub room: Option<Room>,
    pub spilling: Option<Spilling>,
}

/// What is resident on one multiprocessor, on each side.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    pub block_sizes: [u32; 2],
    pub blocks: [u32; 2],
    pub warps: [u32; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spilling {
    More,
    /// The stack grew, and the file does not tell spills from arrays.
    Possibly,
}

impl ResourceDifference {
    pub fn loses_block(&self) -> bool {
        self.room.is_some_and(|room| room.warps[1] < room.warps[0])
    }

    pub fn is_regression(&self) -> bool {
        self.loses_block() || self.spilling.is_some()
    }
}

impl BuildDifference {
    /// `None` unless both sides are compiled files or compilers' logs.
    pub fn between(sides: [&IndexedProfile; 2], run: &RunDifference) -> Option<Self> {
        let mut build = sides.iter().all(|side| side.is_compiled_only()).then(Self::default)?;
        for (kernel, difference) in run.kernels.iter().enumerate() {
            let mut by_target: IndexMap<_, [Vec<usize>; 2]> = IndexMap::new();
            for (side, profile) in sides.into_iter().enumerate() {
                for &id in
                    difference.kernels[side].iter().flat_map(|&id| &profile.groups.all[id].configurations)
                {
                    by_target.entry(profile.model_of(profile.configuration(id)).target()).or_default()[side]
                        .push(id);
                }
            }
            by_target.into_values().for_each(|ids| build.add(sides, kernel, ids));
        }
        build.changes.sort_by_key(|change| (!change.is_regression(), change.configurations.contains(&None)));
        Some(build)
    }

    /// Triton's variants have no names that outlast a build. Those that stayed the same are set aside, and each of
    /// the others is set against the nearest one that is left.
    fn add(&mut self, sides: [&IndexedProfile; 2], kernel: usize, ids: [Vec<usize>; 2]) {
        let shape = |side: usize, id: usize| &sides[side].configuration(id).shape;
        let resources = |side: usize, id: usize| Shape { target: None, ..shape(side, id).clone() };
        let known = [0, 1]
            .map(|side| ids[side].iter().map(|&id| resources(side, id)).collect::<foldhash::HashSet<_>>());
        let [base, new] = [0, 1].map(|side| {
            ids[side]
                .iter()
                .copied()
                .filter(|&id| !known[1 - side].contains(&resources(side, id)))
                .collect::<Vec<_>>()
        });
        self.compared_count += (ids[1].len() - new.len()) as u64;
        // A variant that changed may have been the same as another that did not.
        let candidates = if base.is_empty() && ids[0].len() >= ids[1].len() { &ids[0] } else { &base };
        let mut paired = foldhash::HashSet::default();
        for id in new {
            let nearest =
                candidates.iter().take(MOST_VARIANTS).min_by_key(|&&it| distance(shape(0, it), shape(1, id)));
            let room = nearest.and_then(|&base| room(sides, [base, id]));
            let before = nearest.map(|&base| shape(0, base).compiled.unwrap_or_default());
            let spilling = spilling(before, shape(1, id).compiled.unwrap_or_default());
            paired.extend(nearest.copied());
            self.compared_count += u64::from(nearest.is_some());
            self.unchecked_count += u64::from(nearest.is_some() && room.is_none());
            self.added_variant_count += u64::from(nearest.is_none() && !ids[0].is_empty());
            self.changes.push(ResourceDifference {
                kernel,
                configurations: [nearest.copied(), Some(id)],
                room,
                spilling,
            });
        }
        let gone =
            |id| ResourceDifference { kernel, configurations: [Some(id), None], room: None, spilling: None };
        self.changes.extend(base.iter().copied().filter(|id| !paired.contains(id)).map(gone));
    }
}

fn distance(one: &Shape, other: &Shape) -> impl Ord + use<> {
    let apart =
        |value: fn(&Shape) -> Option<u32>| value(one).unwrap_or(0).abs_diff(value(other).unwrap_or(0));
    let [one_target, other_target] = [one, other].map(|shape| shape.target.as_ref().map(|it| &it.name));
    let sizes = [apart(Shape::block_size), apart(|it| it.shared_memory.at_least()), apart(|it| it.registers)];
    (one_target != other_target, sizes)
}

/// At the size that the kernel requires, or else at its launch bound, or else at a usual size that loses a block.
fn room(sides: [&IndexedProfile; 2], ids: [usize; 2]) -> Option<Room> {
    let configurations = [0, 1].map(|side| sides[side].configuration(ids[side]));
    let stated = configurations.map(|it| it.shape.block_size().or(it.shape.compiled?.max_block_size));
    let at = |usual: u32| {
        let block_sizes = [0, 1].map(|side| stated[side].or(stated[1 - side]).unwrap_or(usual));
        let [base, new] =
            [0, 1].map(|side| at_block_size(sides[side], configurations[side], block_sizes[side]));
        let results = [result_of(&base?.1), result_of(&new?.1)];
        let (blocks, warps) =
            (results.each_ref().map(|it| it.active_blocks), results.each_ref().map(|it| it.active_warps));
        Some(Room { block_sizes, blocks, warps })
    };
    let rooms = USUAL_BLOCK_SIZES.into_iter().filter_map(at);
    rooms.min_by_key(|Room { warps: [base, new], .. }| (new >= base, new == base))
}

fn spilling(base: Option<Compiled>, new: Compiled) -> Option<Spilling> {
    let Some(base) = base else { return (new.spills()?.0 > 0).then_some(Spilling::More) };
    match (base.spills(), new.spills()) {
        (_, Some((0, _))) => None,
        (Some((from, unit)), Some((to, other))) if unit == other || from == 0 => {
            (to > from).then_some(Spilling::More)
        }
        _ => (new.stack_bytes? > base.stack_bytes?).then_some(Spilling::Possibly),
    }
}
