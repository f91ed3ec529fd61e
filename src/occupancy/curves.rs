//! Occupancy as one input varies and the others stay.

use serde::Serialize;

use super::resources::{MAX_SCALAR_REGISTERS, Resources};
use super::{Calculator, Limiter, MissingInput};
use crate::device::{Hardware, Terminology};

/// An input that the author of a kernel can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Axis {
    /// Threads per block.
    BlockSize,
    /// Registers per thread.
    Registers,
    /// AMD's SGPRs per wave.
    ScalarRegisters,
    /// Static plus dynamic bytes.
    SharedMemory,
}

impl Axis {
    pub(super) fn get(self, kernel: &Resources) -> u32 {
        match self {
            Self::BlockSize => kernel.block_size,
            Self::Registers => kernel.registers,
            Self::ScalarRegisters => kernel.scalar_registers,
            Self::SharedMemory => kernel.shared_bytes(),
        }
    }

    /// The least that a kernel can use.
    pub(super) fn least(self) -> u32 {
        u32::from(self != Self::SharedMemory)
    }

    pub(super) fn set(self, kernel: Resources, value: u32) -> Resources {
        match self {
            Self::BlockSize => Resources { block_size: value, ..kernel },
            Self::Registers => Resources { registers: value, ..kernel },
            Self::ScalarRegisters => Resources { scalar_registers: value, ..kernel },
            Self::SharedMemory => Resources { static_bytes: value, dynamic_bytes: 0, ..kernel },
        }
    }
}

/// Occupancy as one input varies and the others stay.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Curve {
    /// The input that varies.
    pub axis: Axis,
    /// That input's name for a person.
    pub label: String,
    /// Steps, ascending: each holds for the values above the one before, up to and including its own.
    pub points: Vec<CurvePoint>,
    /// This kernel, where its value is known.
    pub current: Option<CurvePoint>,
    /// Whether this input is one of those that hold occupancy below 100%.
    pub is_limiting: bool,
}

/// The occupancy at one value of an input.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CurvePoint {
    /// The input's value.
    pub value: u32,
    /// The blocks that are then resident on one multiprocessor.
    pub active_blocks: u32,
    /// The warps of those blocks.
    pub active_warps: u32,
    /// Those warps as a percentage of the multiprocessor's warp slots.
    pub occupancy_pct: f64,
}

impl Calculator {
    pub(super) fn axes(&self) -> impl Iterator<Item = Axis> {
        let has_sgpr_limit = matches!(&self.architecture.hardware, Hardware::Amd(amd) if amd.sgprs.is_some());
        [Axis::BlockSize, Axis::Registers, Axis::ScalarRegisters, Axis::SharedMemory]
            .into_iter()
            .filter(move |&axis| has_sgpr_limit || axis != Axis::ScalarRegisters)
    }

    /// Whole warps: a size in between takes the room of the next one.
    pub(super) fn block_sizes(&self) -> impl Iterator<Item = u32> + use<> {
        (self.kernel.warp_size..=self.capacity().block_size).step_by(self.kernel.warp_size as usize)
    }

    /// At each block size up to `most`, which is the last.
    #[cfg(feature = "profiles")]
    pub(crate) fn by_block_size(&self, most: u32) -> impl Iterator<Item = CurvePoint> {
        let most = most.min(self.capacity().block_size).max(1);
        let sizes = self.block_sizes().take_while(move |&size| size < most).chain([most]);
        sizes.map(|size| self.point(Axis::BlockSize, size))
    }

    pub(super) fn largest(&self, axis: Axis) -> u32 {
        match axis {
            Axis::BlockSize => self.capacity().block_size,
            Axis::Registers => self.capacity().registers,
            Axis::ScalarRegisters => MAX_SCALAR_REGISTERS,
            Axis::SharedMemory => self.capacity().shared_bytes,
        }
    }

    pub(super) fn point(&self, axis: Axis, value: u32) -> CurvePoint {
        let kernel = axis.set(self.kernel, value);
        let active_blocks = self.active_blocks(&kernel);
        let active_warps = active_blocks * kernel.warps_per_block();
        CurvePoint { value, active_blocks, active_warps, occupancy_pct: self.occupancy_pct(&kernel) }
    }

    /// The largest value that leaves room for `blocks`. More of a resource never fits more blocks, so this bisects.
    pub(super) fn most_allowing(&self, axis: Axis, blocks: u32) -> Option<u32> {
        let fits = |value| self.active_blocks(&axis.set(self.kernel, value)) >= blocks;
        let (mut low, mut high) = (axis.least(), self.largest(axis));
        if !fits(low) {
            return None;
        }
        while low < high {
            let middle = (low + high).div_ceil(2);
            if fits(middle) { low = middle } else { high = middle - 1 }
        }
        Some(low)
    }

    fn step_ends(&self, axis: Axis) -> Vec<u32> {
        let mut ends = vec![self.largest(axis)];
        while let Some(end) = self.most_allowing(axis, self.point(axis, ends[0]).active_blocks + 1) {
            ends.insert(0, end);
        }
        ends
    }

    pub(super) fn curve(&self, axis: Axis, terms: &Terminology) -> Curve {
        use {Limiter as L, MissingInput as M};
        let (label, limiters, inputs): (_, &[L], &[M]) = match axis {
            Axis::BlockSize => ("{thread.pluralTitle} per {block}", &[L::Warps, L::Blocks, L::Barriers], &[]),
            Axis::Registers => {
                ("{register.pluralTitle} per {thread}", &[L::Registers], &[M::RegistersPerThread])
            }
            Axis::ScalarRegisters => ("SGPRs per {warp}", &[L::ScalarRegisters], &[M::ScalarRegisters]),
            Axis::SharedMemory => (
                "Bytes of {sharedMem} per {block}",
                &[L::SharedMemory],
                &[M::SharedMemoryBytes, M::DynamicSharedMemoryBytes],
            ),
        };
        let values =
            if axis == Axis::BlockSize { self.block_sizes().collect() } else { self.step_ends(axis) };
        let current = self.point(axis, axis.get(&self.kernel));
        Curve {
            axis,
            label: terms.render(label),
            points: values.into_iter().map(|value| self.point(axis, value)).collect(),
            current: (!inputs.iter().any(|input| self.missing.contains(input))).then_some(current),
            is_limiting: current.occupancy_pct < 100.0
                && self.limits().limiters().iter().any(|limiter| limiters.contains(limiter)),
        }
    }
}
