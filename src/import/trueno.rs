//! The JSON report of trueno-explain: one kernel, judged from its text alone.

use serde::Deserialize;

use super::reader::Format;
use super::whole_json::{self, WholeJson};
use crate::Result;
use crate::device::Vendor;
use crate::profile::{Configuration, Execution, Gpu, Profile, Provenance, Remark, Shape, StaticEstimate};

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
    const PROVENANCE: Provenance = Provenance::new("trueno-report", "trueno", Execution::NotCompiled);
    const DESCRIPTION: &str = "trueno-explain report";
    const KEYS: &[&str] = &["pred_regs", "coalesced_ratio", "estimated_occupancy"];

    fn read(json: &str, profile: &mut Profile) -> Result<()> {
        let report: Self = Self::parse(json)?;
        let Registers { f32_regs, f64_regs, b32_regs, b64_regs, pred_regs } = report.registers;
        let gpu = profile
            .add_gpu(Gpu { vendor: (report.target == "PTX").then_some(Vendor::Nvidia), ..Gpu::default() });
        // Virtual registers say nothing about real occupancy, so they stay out of the shape.
        profile.configurations.intern(&Configuration {
            kernel: profile.kernels.intern(&report.name),
            model: gpu,
            shape: Shape::default(),
        });
        profile.foreign.static_estimate = Some(StaticEstimate {
            registers: [f32_regs, f64_regs, b32_regs, b64_regs, pred_regs]
                .into_iter()
                .fold(0, u32::saturating_add),
            instructions: report.instruction_count,
            occupancy_pct: report.estimated_occupancy.map(|share| share * 100.0),
            coalescing_pct: report.memory.coalesced_ratio.map(|share| share * 100.0),
            remarks: report.warnings,
        });
        Ok(())
    }
}
