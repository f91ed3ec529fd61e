//! The values that sections can show for a launch: its metrics, its shape, and what we compute from that.
//!
//! Ids are those of Perfetto's compute plugin, so that a section written for it finds its data in any profile.

use super::Analysis;
use crate::device::{Terminology, Vendor};
use crate::occupancy::Occupancy;
use crate::profile::{MetricValue, Setup, Shape};
use crate::section::ValueOrigin::{self, Assumed, Computed, Recorded, UpperBound};
use crate::section::{Reading, Readings};

pub(super) const THEORETICAL_OCCUPANCY: &str = "sm__maximum_warps_per_active_cycle_pct";
const DURATION: &str = "gpu__time_duration.sum";
const FRAMEWORK_ESTIMATE: &str = "framework_occupancy_estimate_pct";
/// What a kernel may use without opting in.
const DEFAULT_SHARED_MEMORY_BYTES: u32 = 48 << 10;
/// Tools print two decimals.
const PRINTED_PRECISION: f64 = 0.0051;

impl Analysis {
    pub(super) fn readings(&self, setup: &Setup, launch: Option<usize>, terms: &Terminology) -> Readings {
        let mut sheet = Sheet(Readings::new());
        if let Some(launch) = launch {
            for (id, value) in self.profile.metrics.of(launch) {
                sheet.0.insert(id.to_owned(), Reading { is_metric: true, ..Reading::new(value, Recorded) });
            }
            sheet.put(DURATION, self.profile.launches.durations_ns[launch].map(|ns| ns as f64), Recorded);
        }
        sheet.put_shape(&setup.shape);
        let occupancy = self.occupancy(setup);
        let units = occupancy.as_ref().and_then(|occupancy| occupancy.grid).map(|grid| grid.units);
        sheet.put("multiprocessor_count", units.or(self.profile.gpu_of(setup).units), Recorded);
        if let Some(occupancy) = &occupancy {
            sheet.put_occupancy(occupancy);
            if self.profile.gpu_of(setup).vendor == Some(Vendor::Nvidia)
                && occupancy.limits.barriers.is_some()
            {
                sheet.put("barriers_per_block", setup.shape.barriers.is_none().then_some(1), Assumed);
            }
        }
        if let Some(estimate) = sheet.0.get_mut(FRAMEWORK_ESTIMATE) {
            estimate.note = false_zero_reason(&setup.shape, terms);
        }
        sheet.0
    }
}

/// Why the framework's estimate is 0 for a kernel that ran.
pub(super) fn false_zero_reason(shape: &Shape, terms: &Terminology) -> Option<String> {
    let is_large = shape.shared_memory.total()? > DEFAULT_SHARED_MEMORY_BYTES;
    (shape.framework_estimate_pct? == 0).then(|| {
        terms.render(if is_large {
            "A false 0: PyTorch assumes that no {block} can have more than 48 KiB of {sharedMem}, but this kernel opted in to more."
        } else {
            "PyTorch rounds what this small {grid} reaches down to 0."
        })
    })
}

struct Sheet(Readings);

impl Sheet {
    /// A recorded metric stays, with a computed figure beside it if the two differ.
    fn put(&mut self, id: &str, value: Option<impl Into<f64>>, origin: ValueOrigin) {
        let Some(value) = value.map(Into::into) else { return };
        match self.0.get_mut(id) {
            Some(recorded) => {
                let differs =
                    recorded.value.number().is_some_and(|number| (number - value).abs() > PRINTED_PRECISION);
                recorded.computed = (differs && origin == Computed).then_some(value);
            }
            None => _ = self.0.insert(id.to_owned(), Reading::new(MetricValue::Number(value), origin)),
        }
    }

    fn put_shape(&mut self, shape: &Shape) {
        let blocks = shape.grid_size().map(|blocks| blocks as f64);
        let (fixed, dynamic) = shape.shared_memory.parts();
        self.put("grid_size", blocks, Recorded);
        self.put(
            "thread_count",
            blocks.zip(shape.block_size()).map(|(blocks, size)| blocks * f64::from(size)),
            Computed,
        );
        for (id, value) in [
            ("workgroup_size", shape.block_size()),
            ("registers_per_thread", shape.registers),
            ("accum_registers_per_thread", shape.accum_registers),
            ("scalar_registers_per_warp", shape.scalar_registers),
            ("shared_mem_per_block", shape.shared_memory.total()),
            ("shared_mem_static", fixed),
            ("shared_mem_dynamic", dynamic),
            ("barriers_per_block", shape.barriers),
            (FRAMEWORK_ESTIMATE, shape.framework_estimate_pct),
        ] {
            self.put(id, value, Recorded);
        }
    }

    fn put_occupancy(&mut self, occupancy: &Occupancy) {
        let origin = if occupancy.is_upper_bound { UpperBound } else { Computed };
        let (limits, compiler) = (occupancy.limits, occupancy.waves_per_simd_limits);
        self.put(THEORETICAL_OCCUPANCY, Some(occupancy.occupancy_pct), origin);
        self.put("reachable_occupancy_pct", occupancy.grid.map(|grid| grid.reachable_occupancy_pct), origin);
        // Fewer resident blocks would mean more waves, so with unknown inputs this is no upper bound.
        self.put(
            "waves_per_multiprocessor",
            occupancy.grid.filter(|_| origin == Computed).map(|grid| grid.waves),
            origin,
        );
        for (id, value, origin) in [
            ("sm__maximum_warps_avg_per_active_cycle", Some(occupancy.active_warps), origin),
            ("occupancy_limit_registers", limits.registers, origin),
            ("occupancy_limit_shared_mem", limits.shared_memory, origin),
            ("occupancy_limit_warps", Some(limits.warps), Computed),
            ("occupancy_limit_blocks", limits.blocks, Computed),
            ("occupancy_limit_barriers", limits.barriers, Computed),
            ("compiler_waves_per_simd", occupancy.waves_per_simd, origin),
            ("compiler_limit_vgpr", compiler.map(|limits| limits.vgpr), origin),
            ("compiler_limit_sgpr", compiler.and_then(|limits| limits.sgpr), origin),
            ("compiler_limit_lds", compiler.and_then(|limits| limits.lds), origin),
            ("compiler_limit_work_group_size", compiler.map(|limits| limits.work_group_size), Computed),
        ] {
            self.put(id, value, origin);
        }
    }
}
