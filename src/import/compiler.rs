//! What compilers print of a kernel before it has run: `ptxas -v`, and LLVM's `kernel-resource-usage` remarks for AMD.
//!
//! Both come amid the rest of a build's log, with any prefix. They have kernels, and no launches.

use std::sync::Arc;

use super::reader::Format;
use super::text::{Line, LineFormat, LineReader, lines_of, warn_cut_off};
use crate::Result;
use crate::device::{Catalogue, Vendor};
use crate::limits::{DEVICES, LAUNCHES, NAME_BYTES};
use crate::profile::{
    Compiled, Configuration, Execution, Gpu, Profile, Provenance, Shape, SharedMemory, WarningCode,
};
use crate::text::counted;

pub(super) const FORMAT: Format =
    Format::bytes(recognises, |source| Box::new(LineReader::new(Log::new(source.catalogue.clone()))))
        .written_by("GPU compilers");

const PTXAS_KERNEL: &str = "Compiling entry function '";
const REMARK_KERNEL: &str = "Function Name: ";

fn recognises(head: &[u8]) -> bool {
    lines_of(head)
        .map(|line| with_plain_spaces(&line))
        .any(|line| line.contains(PTXAS_KERNEL) || (line.contains("remark:") && line.contains(REMARK_KERNEL)))
}

/// A log copied from a web page has no-break spaces.
fn with_plain_spaces(text: &str) -> String {
    text.replace('\u{a0}', " ")
}

struct Open {
    name: String,
    gpu: Gpu,
    shape: Shape,
    compiled: Compiled,
    /// ptxas prints the same properties for the functions that a kernel calls.
    owns_properties: bool,
}

struct Log {
    profile: Profile,
    open: Option<Open>,
    finished: Vec<Open>,
    /// How many were finished each time that a kernel began inside another.
    overlaps: Vec<usize>,
    unfinished: u64,
}

/// The number right before `unit`, as in `36992 bytes smem`.
fn number_before(text: &str, unit: &str) -> Option<u32> {
    text.split_once(unit)?.0.split_whitespace().next_back()?.parse().ok()
}

impl Log {
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        Self {
            profile: Profile::new(Provenance::new("ptxas-log", "ptxas", Execution::CompiledOnly), catalogue),
            open: None,
            finished: Vec::new(),
            overlaps: Vec::new(),
            unfinished: 0,
        }
    }

    fn begin(&mut self, name: &str, vendor: Vendor, arch: &str) -> Result<()> {
        NAME_BYTES.check(name.len())?;
        LAUNCHES.check(self.finished.len().max(self.overlaps.len()))?;
        let mut gpu = Gpu { vendor: Some(vendor), ..Gpu::default() };
        gpu.describe(&self.profile.catalogue, "", arch);
        let open = Open {
            name: name.to_owned(),
            gpu,
            shape: Shape::default(),
            compiled: Compiled::default(),
            owns_properties: false,
        };
        if self.open.replace(open).is_some() {
            self.unfinished += 1;
            self.overlaps.push(self.finished.len());
        }
        Ok(())
    }

    fn end(&mut self, static_bytes: Option<u32>) {
        if let Some(mut open) = self.open.take() {
            open.shape.shared_memory = SharedMemory::Split { fixed: static_bytes, dynamic: None };
            self.finished.push(open);
        } else if let Some(overlap) = self.overlaps.pop() {
            // The interrupted kernel did end, so those since may have each other's figures.
            self.unfinished += self.finished.drain(overlap..).count() as u64;
        }
    }

    /// Only kernels end in an LDS size. A block without one is an excerpt or, with no occupancy, another function's.
    fn end_without_lds(&mut self) {
        let block = self.open.take_if(|open| open.compiled.spilled_vgprs.is_some());
        if let Some(mut kernel) = block.filter(|open| open.compiled.waves_per_simd > Some(0)) {
            kernel.shape.shared_memory = SharedMemory::Split { fixed: None, dynamic: None };
            self.finished.push(kernel);
        }
    }

    fn add(&mut self, Open { name, gpu, shape, compiled, .. }: Open) -> Result<()> {
        let shape = Shape { compiled: Some(compiled), ..shape };
        let configuration = Configuration {
            kernel: self.profile.kernels.intern(&name),
            model: self.profile.add_gpu(gpu),
            shape,
        };
        self.profile.configurations.intern(&configuration);
        DEVICES.check(self.profile.gpus.len())
    }

    fn ptxas_line(&mut self, text: &str, is_whole: bool) {
        let registers = number_before(text, " registers").filter(|_| text.contains("Used ") && is_whole);
        if let Some(open) = &mut self.open {
            if let Some((_, name)) = text.split_once("Function properties for ") {
                open.owns_properties = name.trim() == open.name;
            } else if text.contains("bytes stack frame") && open.owns_properties {
                open.compiled.stack_bytes = number_before(text, " bytes stack frame");
                open.compiled.spill_store_bytes = number_before(text, " bytes spill stores");
                open.compiled.spill_load_bytes = number_before(text, " bytes spill loads");
            } else if registers.is_some() {
                open.shape.registers = registers;
                open.shape.barriers = number_before(text, " barriers");
            }
        }
        if registers.is_some() {
            self.end(if text.contains(" bytes smem") { number_before(text, " bytes smem") } else { Some(0) });
        }
    }

    fn remark_line(&mut self, text: &str) {
        let Some((key, value)) = text.rsplit_once(": ") else { return };
        let value = value.trim().parse().ok();
        let key = key.rsplit(": ").next().unwrap_or_default().trim();
        if key == "LDS Size [bytes/block]" {
            return self.end(value);
        }
        let Some(open) = &mut self.open else { return };
        match key {
            "TotalSGPRs" | "SGPRs" => open.shape.scalar_registers = value,
            "VGPRs" => open.shape.registers = value,
            "AGPRs" => open.shape.accum_registers = value,
            "ScratchSize [bytes/lane]" => open.compiled.stack_bytes = value,
            "Occupancy [waves/SIMD]" => open.compiled.waves_per_simd = value,
            "SGPRs Spill" => open.compiled.spilled_sgprs = value,
            "VGPRs Spill" => open.compiled.spilled_vgprs = value,
            _ => {}
        }
    }
}

impl LineFormat for Log {
    fn line(&mut self, line: Line) -> Result<()> {
        let whole = with_plain_spaces(line.text);
        let text = whole.split(" [-Rpass").next().unwrap_or_default();
        if let Some((_, quoted)) = text.split_once(PTXAS_KERNEL) {
            let mut parts = quoted.split('\'');
            self.begin(parts.next().unwrap_or_default(), Vendor::Nvidia, parts.nth(1).unwrap_or_default())
        } else if !text.contains("remark:") {
            // A last line without its end may have lost its shared memory, unless it ends as whole ones do.
            let ends_whole =
                ["]", "smem", "barriers", "size"].iter().any(|end| text.trim_end().ends_with(end));
            self.ptxas_line(text, line.is_ended || ends_whole);
            Ok(())
        } else if let Some((_, name)) = text.split_once(REMARK_KERNEL) {
            self.profile.provenance = Provenance::new("amdgpu-remarks", "amdgpu", Execution::CompiledOnly);
            self.end_without_lds();
            self.begin(name.trim(), Vendor::Amd, "")
        } else {
            self.remark_line(text);
            Ok(())
        }
    }

    fn finish(mut self) -> Result<Profile> {
        self.end_without_lds();
        std::mem::take(&mut self.finished).into_iter().try_for_each(|kernel| self.add(kernel))?;
        if self.open.is_some() {
            warn_cut_off(&mut self.profile);
        }
        let skipped = counted(self.unfinished, "kernel", "kernels");
        let message = format!(
            "Skipped {skipped} whose lines are missing or out of order. A parallel build mixes the lines of its compilers."
        );
        self.profile.warnings.add(WarningCode::Damaged, message, self.unfinished);
        Ok(self.profile)
    }
}
