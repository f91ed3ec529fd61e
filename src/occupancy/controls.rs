//! The inputs that an architecture has, with their ranges: what a form needs.

use serde::Serialize;

use super::resources::{MAX_CLUSTER_SIZE, MAX_SCALAR_REGISTERS, warp_sizes};
use super::{Calculator, MissingInput as Missing};
use crate::device::{Agprs, Hardware, Terminology};

/// One input of the calculator, with what a form needs to show it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Control {
    /// The input's key in `OccupancyConfig`, such as `blockSize`.
    pub key: &'static str,
    /// The input's name for a person.
    pub label: String,
    /// `null` while it is unknown.
    pub value: Option<u32>,
    /// The lowest value to offer.
    pub min: u32,
    /// The highest value to offer.
    pub max: u32,
    /// The distance between the values to offer.
    pub step: u32,
    /// If not empty, the only values that are accepted.
    pub choices: Vec<u32>,
}

impl Calculator {
    /// The inputs that this architecture has, with this kernel's values.
    pub fn controls(&self, terms: &Terminology) -> Vec<Control> {
        let (kernel, most, hardware) = (&self.kernel, self.capacity(), &self.architecture.hardware);
        let known = |value: u32, input: Missing| (!self.missing.contains(&input)).then_some(value);
        let range = |key, label, value, (min, max, step)| Control {
            key,
            label: terms.render(label),
            value,
            min,
            max,
            step,
            choices: Vec::new(),
        };
        let choice = |control: Control, choices: Vec<u32>| Control {
            max: choices.last().copied().unwrap_or(0),
            choices,
            ..control
        };
        let (warp, bytes) = (kernel.warp_size, (0, most.shared_bytes, 128));
        let registers = known(kernel.registers, Missing::RegistersPerThread);
        let registers = range(
            "registersPerThread",
            "{register.pluralTitle} per {thread}",
            registers,
            (1, most.registers, 1),
        );
        let barriers = |max| {
            range("barriers", "Barriers per {block}", known(kernel.barriers, Missing::Barriers), (0, max, 1))
        };

        let mut controls = vec![range(
            "blockSize",
            "{thread.pluralTitle} per {block}",
            Some(kernel.block_size),
            (warp, most.block_size, warp),
        )];
        match hardware {
            Hardware::Nvidia(_) => controls.push(registers),
            Hardware::Amd(unit) => {
                let agprs = range(
                    "accumRegisters",
                    "AGPRs per {thread}",
                    known(kernel.accum_registers, Missing::AccumRegisters),
                    (0, 256, 1),
                );
                let sgprs = known(kernel.scalar_registers, Missing::ScalarRegisters);
                controls.push(registers);
                controls.extend((unit.agprs != Agprs::None).then_some(agprs));
                controls.extend(unit.sgprs.map(|_| {
                    range("scalarRegisters", "SGPRs per {warp}", sgprs, (0, MAX_SCALAR_REGISTERS, 1))
                }));
            }
            Hardware::Intel(core) => controls
                .push(choice(registers, core.register_modes.iter().map(|mode| mode.registers).collect())),
        }
        let (fixed, dynamic) = (
            known(kernel.static_bytes, Missing::SharedMemoryBytes),
            known(kernel.dynamic_bytes, Missing::DynamicSharedMemoryBytes),
        );
        controls.push(range("sharedMemoryBytes", "Bytes of {sharedMem}", fixed, bytes));
        controls.push(range("dynamicSharedMemoryBytes", "Further dynamic {sharedMem}", dynamic, bytes));
        match hardware {
            Hardware::Nvidia(sm) => controls.extend(sm.barrier_pool.map(|_| barriers(16))),
            Hardware::Intel(_) => controls.push(barriers(1)),
            Hardware::Amd(_) => {}
        }
        let sizes = warp_sizes(hardware);
        if sizes.len() > 1 {
            controls.push(choice(
                range("warpSize", "{warp.title} size", known(warp, Missing::WarpSize), (0, 0, 1)),
                sizes,
            ));
        }
        controls
    }

    /// The optional settings that this architecture has. A switch has the choices 0 and 1.
    pub fn settings(&self, terms: &Terminology) -> Vec<Control> {
        let setting = |key, label, value, max, choices| Control {
            key,
            label: terms.render(label),
            value,
            min: 0,
            max,
            step: 1,
            choices,
        };
        match self.architecture.hardware {
            Hardware::Nvidia(_) => {
                let (carveout, size) =
                    (self.kernel.carveout_pct, Some(self.kernel.cluster_size).filter(|&it| it > 0));
                let mut all = vec![
                    setting("carveoutPct", "Carve-out for {sharedMem}, in %", carveout, 100, Vec::new()),
                    setting(
                        "clusterSize",
                        "{block.pluralTitle} per cluster",
                        size,
                        MAX_CLUSTER_SIZE,
                        Vec::new(),
                    ),
                ];
                all.truncate(1 + usize::from(self.architecture.has_clusters()));
                all
            }
            _ if self.architecture.has_wgp() => {
                vec![setting("cuMode", "CU mode", Some(self.kernel.cu_mode.into()), 1, vec![0, 1])]
            }
            _ => Vec::new(),
        }
    }
}
