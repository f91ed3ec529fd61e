//! Kernels from a compiler's log, which have no block size: their occupancy is shown at the best one.

use super::Analysis;
use crate::device::Terminology;
use crate::occupancy::{Calculator, CurvePoint, Input, OccupancyConfig};
use crate::profile::{Setup, Shape};

impl Analysis {
    /// With no dynamic shared memory, which only a launch can tell.
    pub(super) fn at_best_block_size(&self, setup: &Setup) -> Option<(OccupancyConfig, Calculator)> {
        let gpu = self.profile.gpu_of(setup);
        setup.shape.compiled.filter(|_| setup.shape.block.is_none())?;
        let at = |size: u32| {
            let mut config =
                Shape { block: Some([size, 1, 1]), ..setup.shape.clone() }.occupancy_config(gpu)?;
            config.dynamic_shared_memory_bytes = Input::Absent;
            Some((Calculator::on(gpu.architecture.clone()?, &config).ok()?, config))
        };
        let (calculator, config) = at(at(1)?.0.best_block_size().0.max(1))?;
        Some((config, calculator))
    }

    pub(super) fn occupancy_by_block_size(&self, setup: &Setup) -> Option<Vec<CurvePoint>> {
        let calculator = self.at_best_block_size(setup)?.1;
        Some(calculator.advice(Terminology::of_vendor(calculator.vendor())).curves.into_iter().next()?.points)
    }
}
