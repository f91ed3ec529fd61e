//! Checks a config against its architecture and fills in defaults.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::limits::steps_to;
use super::{Input, OccupancyConfig};
use crate::Failure;
use crate::device::{Agprs, Architecture, Hardware, Terminology};
use crate::text::{grouped, listed};

// Far above anything that can launch, and low enough that no arithmetic overflows.
const MAX_BLOCK_SIZE: u32 = 1 << 16;
const MAX_REGISTERS: u32 = 1 << 12;
const MAX_BYTES: u32 = 1 << 30;

pub(super) const MAX_SCALAR_REGISTERS: u32 = 128;
const MAX_BARRIERS: u32 = 32;
const MAX_NVIDIA_BARRIERS: u32 = 16;
pub(super) const MAX_CLUSTER_SIZE: u32 = 16;
const DEFAULT_GRF_COUNT: u32 = 128;

/// What a kernel asks of the hardware. An unknown input holds its most favourable value.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Resources {
    pub block_size: u32,
    pub warp_size: u32,
    pub registers: u32,
    pub accum_registers: u32,
    pub scalar_registers: u32,
    pub static_bytes: u32,
    pub dynamic_bytes: u32,
    pub barriers: u32,
    pub carveout_pct: Option<u32>,
    pub configured_pool_bytes: Option<u32>,
    pub cu_mode: bool,
    pub cluster_size: u32,
}

/// An input that would lower the result if it were known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum MissingInput {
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
}

impl MissingInput {
    pub(crate) fn label(self, terms: &Terminology) -> String {
        terms.render(match self {
            Self::RegistersPerThread => "{register.plural}",
            Self::AccumRegisters => "AGPRs",
            Self::ScalarRegisters => "SGPRs",
            Self::SharedMemoryBytes => "static {sharedMem}",
            Self::DynamicSharedMemoryBytes => "dynamic {sharedMem}",
            Self::Barriers => "barriers",
            Self::WarpSize => "{warp} size",
        })
    }
}

impl Resources {
    #[inline(always)]
    pub fn warps_per_block(&self) -> u32 {
        steps_to(self.block_size, self.warp_size)
    }

    pub fn shared_bytes(&self) -> u32 {
        self.static_bytes + self.dynamic_bytes
    }

    pub fn check(
        config: &OccupancyConfig,
        architecture: &Architecture,
    ) -> Result<(Self, Vec<MissingInput>), Failure> {
        reject_foreign_fields(config, architecture)?;
        let block_size = config
            .block_size
            .ok_or_else(|| Failure::invalid("blockSize", "nothing", "a whole number from 1"))?;
        let count = |field, input: Input, max| within(field, input.known().unwrap_or(0), 0..=max);
        let mut resources = Self {
            block_size: within("blockSize", block_size, 1..=MAX_BLOCK_SIZE)?,
            registers: count("registersPerThread", config.registers_per_thread, MAX_REGISTERS)?,
            accum_registers: count("accumRegisters", config.accum_registers, MAX_REGISTERS)?,
            scalar_registers: count("scalarRegisters", config.scalar_registers, MAX_SCALAR_REGISTERS)?,
            static_bytes: count("sharedMemoryBytes", config.shared_memory_bytes, MAX_BYTES)?,
            dynamic_bytes: count("dynamicSharedMemoryBytes", config.dynamic_shared_memory_bytes, MAX_BYTES)?,
            barriers: count("barriers", config.barriers, MAX_BARRIERS)?,
            carveout_pct: carveout(config.carveout_pct)?,
            configured_pool_bytes: config.configured_shared_memory_bytes,
            cu_mode: config.cu_mode == Some(true),
            cluster_size: count("clusterSize", config.cluster_size.into(), MAX_CLUSTER_SIZE)?,
            warp_size: 0,
        };
        let warp_sizes = warp_sizes(&architecture.hardware);
        resources.warp_size = one_of("warpSize", config.warp_size.known(), &warp_sizes)?;
        match &architecture.hardware {
            Hardware::Nvidia(_) if config.barriers == Input::Absent => resources.barriers = 1,
            Hardware::Nvidia(_) => _ = within("barriers", resources.barriers, 0..=MAX_NVIDIA_BARRIERS)?,
            Hardware::Amd(_) => {}
            Hardware::Intel(intel) => {
                let modes: Vec<u32> = intel.register_modes.iter().map(|mode| mode.registers).collect();
                let asked = match config.registers_per_thread {
                    Input::Absent => Some(DEFAULT_GRF_COUNT),
                    stated => stated.known(),
                };
                resources.registers = one_of("registersPerThread", asked, &modes)?;
            }
        }
        Ok((resources, missing_inputs(config, &architecture.hardware, warp_sizes.len() > 1)))
    }
}

/// The sizes that the hardware runs, its default first.
pub(super) fn warp_sizes(hardware: &Hardware) -> Vec<u32> {
    match hardware {
        Hardware::Nvidia(_) => vec![super::nvidia::WARP_SIZE],
        Hardware::Amd(amd) if amd.has_wgp => vec![amd.wave_size, 2 * amd.wave_size],
        Hardware::Amd(amd) => vec![amd.wave_size],
        Hardware::Intel(intel) => intel.sub_group_sizes.clone(),
    }
}

/// No kernel uses no registers, so there an absent count is as unknown as a `null` one.
fn missing_inputs(config: &OccupancyConfig, hardware: &Hardware, has_warp_choice: bool) -> Vec<MissingInput> {
    use MissingInput::*;
    let unknown = |input| input == Input::Unknown;
    let unstated = |input: Input| input.known().is_none();
    let mut inputs = match hardware {
        Hardware::Nvidia(nvidia) => vec![
            (RegistersPerThread, unstated(config.registers_per_thread)),
            (Barriers, nvidia.barrier_pool.is_some() && unknown(config.barriers)),
        ],
        Hardware::Amd(amd) => vec![
            (RegistersPerThread, unstated(config.registers_per_thread)),
            (AccumRegisters, amd.agprs != Agprs::None && unknown(config.accum_registers)),
            (ScalarRegisters, amd.sgprs.is_some() && unstated(config.scalar_registers)),
            (WarpSize, has_warp_choice && unknown(config.warp_size)),
        ],
        Hardware::Intel(intel) => vec![
            (RegistersPerThread, intel.register_modes.len() > 1 && unknown(config.registers_per_thread)),
            (Barriers, unknown(config.barriers)),
            (WarpSize, has_warp_choice && unstated(config.warp_size)),
        ],
    };
    inputs.push((SharedMemoryBytes, unknown(config.shared_memory_bytes)));
    inputs.push((DynamicSharedMemoryBytes, unknown(config.dynamic_shared_memory_bytes)));
    inputs.into_iter().filter_map(|(input, is_missing)| is_missing.then_some(input)).collect()
}

/// Ignoring a field that the architecture lacks would hide a wrong `arch`.
fn reject_foreign_fields(config: &OccupancyConfig, architecture: &Architecture) -> Result<(), Failure> {
    let is_nvidia = matches!(architecture.hardware, Hardware::Nvidia(_));
    let is_amd = matches!(architecture.hardware, Hardware::Amd(_));
    let has_agprs = matches!(&architecture.hardware, Hardware::Amd(amd) if amd.agprs != Agprs::None);
    let is_used = |input: Input| input.known().is_some_and(|count| count > 0);
    let foreign = [
        ("accumRegisters", is_used(config.accum_registers) && !has_agprs),
        ("scalarRegisters", is_used(config.scalar_registers) && !is_amd),
        ("cuMode", config.cu_mode == Some(true) && !is_amd),
        ("clusterSize", config.cluster_size > Some(1) && !architecture.has_clusters()),
        ("carveoutPct", config.carveout_pct.is_some() && !is_nvidia),
        ("configuredSharedMemoryBytes", config.configured_shared_memory_bytes.is_some() && !is_nvidia),
    ];
    match foreign.into_iter().find(|(_, is_foreign)| *is_foreign) {
        Some((field, _)) => Err(Failure::invalid(
            field,
            "a value",
            format!("none, as {} has no such thing", architecture.name),
        )),
        None => Ok(()),
    }
}

fn carveout(pct: Option<f64>) -> Result<Option<u32>, Failure> {
    match pct {
        None | Some(-1.0) => Ok(None),
        Some(pct @ 0.0..=100.0) if pct.fract() == 0.0 => Ok(Some(pct as u32)),
        Some(pct) => {
            Err(Failure::invalid("carveoutPct", pct, "a whole number from 0 to 100, or -1 for no preference"))
        }
    }
}

fn within(field: &str, value: u32, range: RangeInclusive<u32>) -> Result<u32, Failure> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(Failure::invalid(
        field,
        value,
        format!("a whole number from {} to {}", range.start(), grouped(*range.end())),
    ))
}

/// Without a value, the first that is accepted.
fn one_of(field: &str, value: Option<u32>, accepted: &[u32]) -> Result<u32, Failure> {
    let value = value.or(accepted.first().copied()).unwrap_or_default();
    if accepted.contains(&value) {
        Ok(value)
    } else {
        Err(Failure::invalid(field, value, listed(accepted, "or")))
    }
}
