//! The JSON report of trueno-explain: one kernel, judged from its text alone.

use serde::Deserialize;

use super::reader::Format;
use super::whole_json::{self, WholeJson};
use crate::Result;
use crate::device::Vendor;
use crate::profile::{Gpu, Profile, Remark, Setup, Shape, StaticEstimate};

pub(super) const FORMAT: Format = whole_json::format::<Report>();

#[derive(Deserialize)]
pub(super) struct Report {
    name: String,
    target: String,
    registers: Registers,
    memory: Memory,
    warnings: Vec<Remark>,
    instruction_count: u32,
    /// From 0 to 1; `null` is how the tool writes NaN.
    estimated_occupancy: Option<f32>,
}

#[derive(Deserialize)]
struct Registers {
    f32_regs: u32,
    f64_regs: u32,
    b32_regs: u32,
    b64_regs: u32,
    pred_regs: u32,
}

#[derive(Deserialize)]
struct Memory {
    coalesced_ratio: Option<f32>,
}

impl WholeJson for Report {
    const FORMAT: &str = "trueno-report";
    const DESCRIPTION: &str = "trueno-explain report";
    const KEYS: &[&str] = &["pred_regs", "coalesced_ratio", "estimated_occupancy"];

    fn fill(self, profile: &mut Profile) -> Result<()> {
        let Registers { f32_regs, f64_regs, b32_regs, b64_regs, pred_regs } = self.registers;
        let gpu = profile
            .add_gpu(Gpu { vendor: (self.target == "PTX").then_some(Vendor::Nvidia), ..Gpu::default() });
        // Virtual registers say nothing about real occupancy, so they stay out of the shape.
        profile.setups.intern(&Setup {
            kernel: profile.kernels.intern(&self.name),
            gpu,
            shape: Shape::default(),
        });
        profile.static_estimate = Some(StaticEstimate {
            registers: [f32_regs, f64_regs, b32_regs, b64_regs, pred_regs]
                .into_iter()
                .fold(0, u32::saturating_add),
            instructions: self.instruction_count,
            occupancy_pct: self.estimated_occupancy.map(|share| share * 100.0),
            coalescing_pct: self.memory.coalesced_ratio.map(|share| share * 100.0),
            remarks: self.warnings,
        });
        Ok(())
    }
}
