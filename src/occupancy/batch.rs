//! Many kernels on one architecture at once.

use serde::Deserialize;

use super::resources::Resources;
use super::{Calculator, Input, OccupancyConfig};
use crate::device::{Catalogue, Vendor};
use crate::{Error, Result};

/// An input that may differ within a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum BatchInput {
    /// Threads per block.
    BlockSize,
    /// Registers per thread.
    RegistersPerThread,
    /// AMD's AGPRs per thread.
    AccumRegisters,
    /// AMD's SGPRs per wave.
    ScalarRegisters,
    /// Static shared memory per block.
    SharedMemoryBytes,
    /// Dynamic shared memory per block.
    DynamicSharedMemoryBytes,
    /// Barriers per block.
    Barriers,
    /// The wave size on AMD, or the sub-group size on Intel.
    WarpSize,
    /// NVIDIA's preferred shared-memory carve-out.
    CarveoutPct,
}

/// One entry for each kernel.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct OccupancyBatch {
    /// The blocks that are resident on one multiprocessor.
    pub active_blocks: Vec<u32>,
    /// The warps of those blocks.
    pub active_warps: Vec<u32>,
    /// Those warps as a percentage of the multiprocessor's warp slots.
    pub occupancy_pct: Vec<f64>,
    /// An input is unknown for all of them.
    pub is_upper_bound: bool,
}

impl OccupancyBatch {
    /// Each column, all of one length, takes the place of that input of `config`.
    pub fn new(
        catalogue: &Catalogue,
        config: &OccupancyConfig,
        columns: &[(BatchInput, &[f64])],
    ) -> Result<Self> {
        let Some(count) = columns.first().map(|(_, values)| values.len()) else {
            return Err(Error::invalid("columns", "none", "at least one"));
        };
        if let Some((_, values)) = columns.iter().find(|(_, values)| values.len() != count) {
            return Err(Error::invalid(
                "columns",
                format!("lengths {count} and {}", values.len()),
                "one length",
            ));
        }
        if count == 0 {
            for name in config.device.iter().chain(&config.arch) {
                catalogue.resolve(name)?;
            }
            return Ok(Self::default());
        }
        let config_of = |row: usize| {
            let mut config = config.clone();
            columns
                .iter()
                .try_for_each(|(input, values)| input.state(&mut config, values[row]))
                .map(|()| config)
        };
        let check_row = |row: usize| {
            config_of(row)
                .and_then(|config| Calculator::new(catalogue, &config))
                .map_err(|error| Error::new(error.code, format!("row {row}: {error}")))
        };
        let (calculator, first) = (check_row(0)?, config_of(0)?);
        let mut checked = Columns::default();
        for &(input, values) in columns {
            let accepts = |value: i32| {
                let mut config = first.clone();
                input.state(&mut config, value.into()).is_ok()
                    && Resources::check(&config, &calculator.architecture).is_ok()
            };
            let has_gaps = input == BatchInput::WarpSize
                || (input == BatchInput::RegistersPerThread && calculator.vendor() == Vendor::Intel);
            let (wholes, ends) = whole_numbers(values);
            if has_gaps || !ends.is_some_and(|ends| ends.into_iter().all(accepts)) {
                check_each_value(values, &check_row)?;
            }
            checked.0[input as usize] = wholes;
        }
        Ok(Self::of_checked(&calculator, &checked, count))
    }

    fn of_checked(calculator: &Calculator, columns: &Columns, count: usize) -> Self {
        let (mut active_blocks, mut active_warps, mut occupancy_pct) =
            (vec![0; count], vec![0; count], vec![0.0; count]);
        let (blocks, warps, pct) = (&mut *active_blocks, &mut *active_warps, &mut *occupancy_pct);
        let (mut kernel, max_warps) = (calculator.kernel, f64::from(calculator.max_warps()));
        let is_warp_size_open = calculator.is_warp_size_open();
        for row in 0..count {
            columns.set(&mut kernel, row);
            if is_warp_size_open {
                kernel = calculator.at_best_warp_size(kernel);
            }
            blocks[row] = calculator.limits_of(&kernel).active_blocks();
            warps[row] = blocks[row] * kernel.warps_per_block();
            pct[row] = 100.0 * f64::from(warps[row]) / max_warps;
        }
        Self { active_blocks, active_warps, occupancy_pct, is_upper_bound: !calculator.missing.is_empty() }
    }
}

/// Checked values by `BatchInput`; empty for an input that does not vary.
#[derive(Default)]
struct Columns([Vec<i32>; 9]);

impl Columns {
    #[inline(always)]
    fn set(&self, kernel: &mut Resources, row: usize) {
        self.copy(BatchInput::BlockSize, row, &mut kernel.block_size);
        self.copy(BatchInput::RegistersPerThread, row, &mut kernel.registers);
        self.copy(BatchInput::AccumRegisters, row, &mut kernel.accum_registers);
        self.copy(BatchInput::ScalarRegisters, row, &mut kernel.scalar_registers);
        self.copy(BatchInput::SharedMemoryBytes, row, &mut kernel.static_bytes);
        self.copy(BatchInput::DynamicSharedMemoryBytes, row, &mut kernel.dynamic_bytes);
        self.copy(BatchInput::Barriers, row, &mut kernel.barriers);
        self.copy(BatchInput::WarpSize, row, &mut kernel.warp_size);
        if let Some(&pct) = self.0[BatchInput::CarveoutPct as usize].get(row) {
            kernel.carveout_pct = u32::try_from(pct).ok();
        }
    }

    #[inline(always)]
    fn copy(&self, input: BatchInput, row: usize, field: &mut u32) {
        if let Some(value) = self.0[input as usize].get(row) {
            *field = value.cast_unsigned();
        }
    }
}

/// Also gives the lowest and the highest value, unless one is no `i32`.
fn whole_numbers(values: &[f64]) -> (Vec<i32>, Option<[i32; 2]>) {
    /// Adding this leaves a whole number in the low bits, at a fraction of the cost of `as`, which saturates.
    const SHIFT: f64 = (3_u64 << 51) as f64;
    let mut wholes = vec![0; values.len()];
    let (mut lowest, mut highest, mut are_whole) = (i32::MAX, i32::MIN, true);
    let slots = wholes.as_mut_slice();
    // With no branch, so that it is vectorised.
    for row in 0..values.len() {
        let whole = (values[row] + SHIFT).to_bits() as i32;
        are_whole &= f64::from(whole) == values[row];
        slots[row] = whole;
        lowest = if whole < lowest { whole } else { lowest };
        highest = if whole > highest { whole } else { highest };
    }
    (wholes, are_whole.then_some([lowest, highest]))
}

/// For an input that takes only a few values, or to find the row at fault.
fn check_each_value(values: &[f64], check_row: &dyn Fn(usize) -> Result<Calculator>) -> Result<()> {
    let mut last_accepted = [f64::NAN; 8];
    for (row, value) in values.iter().enumerate() {
        if !last_accepted.contains(value) {
            check_row(row)?;
            last_accepted.rotate_right(1);
            last_accepted[0] = *value;
        }
    }
    Ok(())
}

impl BatchInput {
    fn state(self, config: &mut OccupancyConfig, value: f64) -> Result<()> {
        let whole = |field| match value as u32 {
            whole if f64::from(whole) == value => Ok(whole),
            _ => Err(Error::invalid(field, value, "a whole number from 0")),
        };
        let known = |field| whole(field).map(Input::Known);
        match self {
            Self::BlockSize => config.block_size = Some(whole("blockSize")?),
            Self::RegistersPerThread => config.registers_per_thread = known("registersPerThread")?,
            Self::AccumRegisters => config.accum_registers = known("accumRegisters")?,
            Self::ScalarRegisters => config.scalar_registers = known("scalarRegisters")?,
            Self::SharedMemoryBytes => config.shared_memory_bytes = known("sharedMemoryBytes")?,
            Self::DynamicSharedMemoryBytes => {
                config.dynamic_shared_memory_bytes = known("dynamicSharedMemoryBytes")?
            }
            Self::Barriers => config.barriers = known("barriers")?,
            Self::WarpSize => config.warp_size = known("warpSize")?,
            Self::CarveoutPct => config.carveout_pct = Some(value),
        }
        Ok(())
    }
}
