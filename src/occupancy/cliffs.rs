//! The smallest change of one resource that gains or loses a resident block.

use serde::Serialize;

use super::{Axis, Calculator, CurvePoint};
use crate::device::{Hardware, Terminology};
use crate::text::{counted, grouped};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum CliffKind {
    Gain,
    Loss,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Cliff {
    pub kind: CliffKind,
    pub axis: Axis,
    /// How much less (a gain) or more (a loss) it takes.
    pub distance: u32,
    /// The first value on the other side.
    pub beyond: CurvePoint,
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
        gains.chain(losses).map(|(kind, axis, value)| self.cliff(kind, axis, value, terms)).collect()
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
        let what = match (axis, distance) {
            (Axis::SharedMemory, 1) => terms.render("byte of {sharedMem}"),
            (Axis::SharedMemory, _) => terms.render("bytes of {sharedMem}"),
            (Axis::ScalarRegisters, 1) => "SGPR".into(),
            (Axis::ScalarRegisters, _) => "SGPRs".into(),
            _ => terms.register.for_count(distance).into(),
        };
        let (block, blocks, then) = (&terms.block.name, &terms.block.plural, beyond.active_blocks);
        let effect = match kind {
            CliffKind::Gain => {
                format!("fewer {what} gives {} instead of {now}", counted(then, block, blocks))
            }
            CliffKind::Loss if then == 0 => format!("more {what} makes the launch impossible"),
            CliffKind::Loss if then + 1 == now => format!("more {what} loses a {block}"),
            CliffKind::Loss => format!("more {what} loses {} {blocks}", now - then),
        };
        Cliff { kind, axis, distance, beyond, message: format!("{} {effect}", grouped(distance)) }
    }
}
