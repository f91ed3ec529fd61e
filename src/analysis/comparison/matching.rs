//! Which kernels of one run are which of another. Each step sees only those that earlier steps left.

use indexmap::IndexMap;
use serde::Serialize;

use super::basis::Sides;
use super::selection::find_kernel;
use super::variants::{family, generated_stem};
use std::collections::BTreeSet;

use crate::profile::Signature;
use crate::{Error, Result};

/// How a kernel of one run was found in the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum MatchedBy {
    /// The user paired them.
    User,
    /// They have the same name.
    Name,
    /// The same function as two tools print it.
    Spelling,
    /// The names differ in what an autotuner chooses.
    Variant,
    /// Each profile has no other.
    OnlyKernel,
}

/// Kernels by their ids, the base's first. A side is empty for one that is new or gone.
pub(crate) struct Match {
    pub kernels: [Vec<usize>; 2],
    pub by: Option<MatchedBy>,
}

struct Matcher {
    signatures: [Vec<Signature>; 2],
    is_taken: [Vec<bool>; 2],
    matches: Vec<Match>,
}

pub(crate) fn match_kernels(compared: &Sides, pairs: &[[String; 2]]) -> Result<Vec<Match>> {
    let sides = compared.profiles;
    let names = sides
        .map(|side| side.groups.all.iter().map(|group| &side.kernels[group.kernel].name).collect::<Vec<_>>());
    let mut matcher = Matcher {
        signatures: names.each_ref().map(|names| names.iter().map(|name| Signature::of(name)).collect()),
        is_taken: names.each_ref().map(|names| vec![false; names.len()]),
        matches: Vec::new(),
    };
    for [base, new] in pairs {
        let ids = [find_kernel(sides[0], "pair", base)?, find_kernel(sides[1], "pair", new)?];
        if matcher.is_taken[0][ids[0]] || matcher.is_taken[1][ids[1]] {
            return Err(Error::invalid(
                "pair",
                format!("{base:?} or {new:?} in two pairs"),
                "each kernel in one",
            ));
        }
        matcher.take(ids.map(|id| vec![id]), Some(MatchedBy::User));
    }
    // A kernel that runs only outside what is compared, as in warm-up, is neither new nor gone.
    for (side, is_taken) in matcher.is_taken.iter_mut().enumerate() {
        for (is_taken, group) in is_taken.iter_mut().zip(&sides[side].groups.all) {
            *is_taken |= !group.configurations.iter().any(|&id| compared.has_configuration(side, id));
        }
    }
    matcher.match_renumbered(compared, &names);
    let always = &|_: [Vec<&Signature>; 2]| true;
    matcher.step(MatchedBy::Name, &|side, id, _| names[side][id].clone(), always);
    matcher.step(MatchedBy::Spelling, &|_, _, signature| signature.instance(), always);
    // A bare name stands for all of a template's instances.
    let has_bare_side =
        |sides: [Vec<&Signature>; 2]| sides.iter().any(|side| side.iter().all(|it| it.is_bare()));
    matcher.step(MatchedBy::Spelling, &|_, _, signature| signature.base.clone(), &has_bare_side);
    matcher.step(MatchedBy::Variant, &|_, _, signature| family(signature), always);
    if names.iter().all(|names| names.len() == 1) {
        matcher.step(MatchedBy::OnlyKernel, &|_, _, _| String::new(), always);
    }
    matcher.open(0).into_iter().for_each(|id| matcher.take([vec![id], Vec::new()], None));
    matcher.open(1).into_iter().for_each(|id| matcher.take([Vec::new(), vec![id]], None));
    Ok(matcher.matches)
}

impl Matcher {
    fn open(&self, side: usize) -> Vec<usize> {
        (0..self.is_taken[side].len()).filter(|&id| !self.is_taken[side][id]).collect()
    }

    fn take(&mut self, kernels: [Vec<usize>; 2], by: Option<MatchedBy>) {
        for (ids, is_taken) in kernels.iter().zip(&mut self.is_taken) {
            ids.iter().for_each(|&id| is_taken[id] = true);
        }
        self.matches.push(Match { kernels, by });
    }

    /// A compiler numbers its kernels, and one more kernel shifts all later numbers. Where the numbers of one stem
    /// differ between the runs, they say nothing, so those kernels are matched by their sizes, and the rest are pooled.
    fn match_renumbered(&mut self, sides: &Sides, names: &[Vec<&String>; 2]) {
        let mut by_stem: IndexMap<&str, [Vec<usize>; 2]> = IndexMap::new();
        for side in [0, 1] {
            for id in self.open(side) {
                generated_stem(names[side][id])
                    .into_iter()
                    .for_each(|stem| by_stem.entry(stem).or_default()[side].push(id));
            }
        }
        let names_of = |ids: &[Vec<usize>; 2], side: usize| {
            ids[side].iter().map(|&id| names[side][id]).collect::<BTreeSet<_>>()
        };
        for ids in by_stem.into_values().filter(|ids| names_of(ids, 0) != names_of(ids, 1)) {
            let mut by_sizes: IndexMap<BTreeSet<_>, [Vec<usize>; 2]> = IndexMap::new();
            for (side, profile) in sides.profiles.into_iter().enumerate() {
                for &id in &ids[side] {
                    let shapes = profile.groups.all[id]
                        .configurations
                        .iter()
                        .map(|&id| &profile.configuration(id).shape);
                    by_sizes.entry(shapes.map(|shape| (shape.grid, shape.block)).collect()).or_default()
                        [side]
                        .push(id);
                }
            }
            let (alike, rest): (Vec<_>, Vec<_>) =
                by_sizes.into_values().partition(|ids| ids.iter().all(|it| !it.is_empty()));
            let rest = [0, 1].map(|side| rest.iter().flat_map(|ids| ids[side].iter().copied()).collect());
            for ids in alike.into_iter().chain([rest]).filter(|ids| ids.iter().all(|it| !it.is_empty())) {
                let is_one_name = ids[0].len() == 1 && names_of(&ids, 0) == names_of(&ids, 1);
                self.take(ids, Some(if is_one_name { MatchedBy::Name } else { MatchedBy::Variant }));
            }
        }
    }

    /// All kernels of one key form one match, as nothing says which of them became which.
    fn step(
        &mut self,
        by: MatchedBy,
        key: &dyn Fn(usize, usize, &Signature) -> String,
        is_accepted: &dyn Fn([Vec<&Signature>; 2]) -> bool,
    ) {
        let mut by_key: IndexMap<String, [Vec<usize>; 2]> = IndexMap::new();
        for side in [0, 1] {
            for id in self.open(side) {
                by_key.entry(key(side, id, &self.signatures[side][id])).or_default()[side].push(id);
            }
        }
        for kernels in by_key.into_values().filter(|kernels| kernels.iter().all(|ids| !ids.is_empty())) {
            if is_accepted(
                [0, 1].map(|side| kernels[side].iter().map(|&id| &self.signatures[side][id]).collect()),
            ) {
                self.take(kernels, Some(by));
            }
        }
    }
}
