//! The smallest change of one resource that gains or loses a resident block.

use serde::Serialize;

use super::{Axis, Calculator, CurvePoint};
use crate::device::{Hardware, Terminology};
use crate::text::{counted, grouped, listed};

/// Whether a change gains or loses resident blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum CliffKind {
    /// Using less of the resource lets more blocks fit.
    Gain,
    /// Using more of the resource lets fewer blocks fit.
    Loss,
}

/// The smallest change of one resource that changes the number of resident blocks.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Cliff {
    /// Whether the change gains or loses blocks.
    pub kind: CliffKind,
    /// The resource that changes.
    pub axis: Axis,
    /// How much less (a gain) or more (a loss) it takes.
    pub distance: u32,
    /// The first value on the other side.
    pub beyond: CurvePoint,
    /// Where limiters are tied: the other resources that must fall too, and by how much.
    pub together_with: Vec<(Axis, u32)>,
    /// Such as "8 fewer registers gives 3 blocks instead of 2".
    pub message: String,
}

impl Calculator {
    /// Gains first. Block size has none: more and smaller blocks are not in themselves a gain.
    pub(super) fn cliffs(&self, terms: &Terminology) -> Vec<Cliff> {
        let blocks = self.active_blocks(&self.kernel);
        let resources = || self.axes().filter(|&axis| axis != Axis::BlockSize);
        let gains = resources()
            .filter_map(|axis| Some((CliffKind::Gain, axis, self.most_allowing(axis, blocks + 1)?)));
        let losses = resources().filter(|_| blocks > 0).filter_map(|axis| {
            Some((CliffKind::Loss, axis, self.next_value(axis, self.most_allowing(axis, blocks)?)?))
        });
        let alone = gains.chain(losses).map(|(kind, axis, value)| self.cliff(kind, axis, value, terms));
        self.joint_gain(terms).into_iter().chain(alone).collect()
    }

    /// For tied limiters, none of which gains a block alone.
    fn joint_gain(&self, terms: &Terminology) -> Option<Cliff> {
        let now = self.active_blocks(&self.kernel);
        let resources = || self.axes().filter(|&axis| axis != Axis::BlockSize);
        let least = resources()
            .fold(self.kernel, |kernel, axis| axis.set(kernel, axis.get(&kernel).min(axis.least())));
        let (mut kernel, mut cuts) = (self.kernel, Vec::new());
        for axis in resources() {
            let most = self.with(least).most_allowing(axis, now + 1)?;
            if most < axis.get(&kernel) {
                cuts.push((axis, axis.get(&kernel) - most));
                kernel = axis.set(kernel, most);
            }
        }
        let (&(axis, distance), others) = cuts.split_first().filter(|(_, others)| !others.is_empty())?;
        let beyond = self.with(kernel).point(axis, axis.get(&kernel));
        let changes =
            cuts.iter().map(|&(axis, by)| format!("{} fewer {}", grouped(by), amount_of(axis, by, terms)));
        let blocks = counted(beyond.active_blocks, &terms.block.name, &terms.block.plural);
        let message = format!("{} give {blocks} instead of {now}", listed(changes, "and"));
        Some(Cliff { kind: CliffKind::Gain, axis, distance, beyond, together_with: others.to_vec(), message })
    }

    /// The next that a kernel can ask for. Dynamic shared memory has no compiler to stop it at the limit.
    fn next_value(&self, axis: Axis, value: u32) -> Option<u32> {
        match (axis, &self.architecture.hardware) {
            (Axis::Registers, Hardware::Intel(core)) => {
                core.register_modes.iter().map(|mode| mode.registers).find(|&registers| registers > value)
            }
            _ => (axis == Axis::SharedMemory || value < self.largest(axis)).then_some(value + 1),
        }
    }

    fn cliff(&self, kind: CliffKind, axis: Axis, value: u32, terms: &Terminology) -> Cliff {
        let (beyond, now) = (self.point(axis, value), self.active_blocks(&self.kernel));
        let distance = value.abs_diff(axis.get(&self.kernel));
        let what = amount_of(axis, distance, terms);
        let (block, blocks, then) = (&terms.block.name, &terms.block.plural, beyond.active_blocks);
        let effect = match kind {
            CliffKind::Gain => {
                format!("fewer {what} gives {} instead of {now}", counted(then, block, blocks))
            }
            CliffKind::Loss if then == 0 => format!("more {what} makes the launch impossible"),
            CliffKind::Loss if then + 1 == now => format!("more {what} loses a {block}"),
            CliffKind::Loss => format!("more {what} loses {} {blocks}", now - then),
        };
        Cliff {
            kind,
            axis,
            distance,
            beyond,
            together_with: Vec::new(),
            message: format!("{} {effect}", grouped(distance)),
        }
    }
}

fn amount_of(axis: Axis, distance: u32, terms: &Terminology) -> String {
    match (axis, distance) {
        (Axis::SharedMemory, 1) => terms.render("byte of {sharedMem}"),
        (Axis::SharedMemory, _) => terms.render("bytes of {sharedMem}"),
        (Axis::ScalarRegisters, 1) => "SGPR".into(),
        (Axis::ScalarRegisters, _) => "SGPRs".into(),
        _ => terms.register.for_count(distance).into(),
    }
}
