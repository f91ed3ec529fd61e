//! What compilers print of a kernel before it has run: `ptxas -v`, and LLVM's `kernel-resource-usage` remarks for AMD.
//!
//! Both come amid the rest of a build's log, with any prefix. They have kernels, and no launches.

use std::sync::Arc;

use super::text::{Line, LineFormat, lines_of, warn_cut_off};
use crate::Result;
use crate::device::{Catalogue, Vendor};
use crate::limits::{DEVICES, NAME_BYTES};
use crate::profile::{Compiled, Gpu, Profile, Setup, Shape, SharedMemory, WarningCode};
use crate::text::counted;

const PTXAS_KERNEL: &str = "Compiling entry function '";
const REMARK_KERNEL: &str = "Function Name: ";

pub(super) fn recognises(head: &[u8]) -> bool {
    lines_of(head)
        .any(|line| line.contains(PTXAS_KERNEL) || (line.contains("remark:") && line.contains(REMARK_KERNEL)))
}

struct Open {
    name: String,
    gpu: Gpu,
    shape: Shape,
    compiled: Compiled,
    /// ptxas prints the same properties for the functions that a kernel calls.
    owns_properties: bool,
}

pub(super) struct Log {
    profile: Profile,
    open: Option<Open>,
    unfinished: u64,
}

/// The number right before `unit`, as in `36992 bytes smem`.
fn number_before(text: &str, unit: &str) -> Option<u32> {
    text.split_once(unit)?.0.split_whitespace().next_back()?.parse().ok()
}

impl Log {
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        Self { profile: Profile::new("ptxas-log", catalogue), open: None, unfinished: 0 }
    }

    fn begin(&mut self, name: &str, vendor: Vendor, arch: &str) -> Result<()> {
        NAME_BYTES.check(name.len())?;
        let mut gpu = Gpu { vendor: Some(vendor), ..Gpu::default() };
        gpu.describe(&self.profile.catalogue, "", arch);
        let open = Open {
            name: name.to_owned(),
            gpu,
            shape: Shape::default(),
            compiled: Compiled::default(),
            owns_properties: false,
        };
        self.unfinished += u64::from(self.open.replace(open).is_some());
        Ok(())
    }

    fn end(&mut self, static_bytes: Option<u32>) -> Result<()> {
        let Some(Open { name, gpu, shape, compiled, .. }) = self.open.take() else { return Ok(()) };
        let shape = Shape {
            shared_memory: SharedMemory::Split { fixed: static_bytes, dynamic: None },
            compiled: Some(compiled),
            ..shape
        };
        let setup =
            Setup { kernel: self.profile.kernels.intern(&name), gpu: self.profile.add_gpu(gpu), shape };
        self.profile.setups.intern(&setup);
        DEVICES.check(self.profile.gpus.len())
    }

    fn ptxas_line(&mut self, text: &str, is_whole: bool) -> Result<()> {
        let Some(open) = &mut self.open else { return Ok(()) };
        if let Some((_, name)) = text.split_once("Function properties for ") {
            open.owns_properties = name.trim() == open.name;
        } else if text.contains("bytes stack frame") && open.owns_properties {
            open.compiled.stack_bytes = number_before(text, " bytes stack frame");
            open.compiled.spill_store_bytes = number_before(text, " bytes spill stores");
            open.compiled.spill_load_bytes = number_before(text, " bytes spill loads");
        } else if let Some(registers) =
            number_before(text, " registers").filter(|_| text.contains("Used ") && is_whole)
        {
            open.shape.registers = Some(registers);
            open.shape.barriers = number_before(text, " barriers");
            return self.end(number_before(text, " bytes smem").or(Some(0)));
        }
        Ok(())
    }

    fn remark_line(&mut self, text: &str) -> Result<()> {
        let Some((open, (key, value))) = self.open.as_mut().zip(text.rsplit_once(": ")) else {
            return Ok(());
        };
        let value = value.trim().parse().ok();
        match key.rsplit(": ").next().unwrap_or_default().trim() {
            "TotalSGPRs" | "SGPRs" => open.shape.scalar_registers = value,
            "VGPRs" => open.shape.registers = value,
            "AGPRs" => open.shape.accum_registers = value,
            "ScratchSize [bytes/lane]" => open.compiled.stack_bytes = value,
            "Occupancy [waves/SIMD]" => open.compiled.waves_per_simd = value,
            "SGPRs Spill" => open.compiled.spilled_sgprs = value,
            "VGPRs Spill" => open.compiled.spilled_vgprs = value,
            "LDS Size [bytes/block]" => return self.end(value),
            _ => {}
        }
        Ok(())
    }
}

impl LineFormat for Log {
    fn line(&mut self, line: Line) -> Result<()> {
        let text = line.text.split(" [-Rpass").next().unwrap_or_default();
        if let Some((_, quoted)) = text.split_once(PTXAS_KERNEL) {
            let mut parts = quoted.split('\'');
            self.begin(parts.next().unwrap_or_default(), Vendor::Nvidia, parts.nth(1).unwrap_or_default())
        } else if !text.contains("remark:") {
            // A last line without its end may have lost its shared memory, unless it ends as whole ones do.
            let ends_whole =
                ["]", "smem", "barriers", "size"].iter().any(|end| text.trim_end().ends_with(end));
            self.ptxas_line(text, line.is_ended || ends_whole)
        } else if let Some((_, name)) = text.split_once(REMARK_KERNEL) {
            self.profile.format = "amdgpu-remarks";
            // Only kernels end in an LDS size; the blocks of other functions are dropped here.
            self.open.take_if(|open| open.compiled.spilled_vgprs.is_some());
            self.begin(name.trim(), Vendor::Amd, "")
        } else {
            self.remark_line(text)
        }
    }

    fn finish(mut self) -> Result<Profile> {
        if self.open.is_some_and(|open| open.compiled.spilled_vgprs.is_none()) {
            warn_cut_off(&mut self.profile);
        }
        let skipped = counted(self.unfinished, "kernel", "kernels");
        let message = format!(
            "Skipped {skipped} whose lines are missing. A parallel build mixes the lines of its compilers."
        );
        self.profile.warnings.add(WarningCode::Damaged, message, self.unfinished);
        Ok(self.profile)
    }
}
