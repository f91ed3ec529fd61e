//! What only a compiler knows of a kernel.

use serde::{Deserialize, Serialize};

use crate::device::Architecture;

/// What else a compiler said of a kernel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Compiled {
    /// Per thread: the stack frame, or AMD's scratch.
    pub stack_bytes: Option<u32>,
    /// AMD: the stack can grow at run time, so `stackBytes` is only the least.
    pub has_dynamic_stack: bool,
    /// NVIDIA: the bytes that a thread stores to spill registers. Only a compiler's log has them.
    pub spill_store_bytes: Option<u32>,
    /// NVIDIA: the bytes that a thread loads back.
    pub spill_load_bytes: Option<u32>,
    /// NVIDIA: the instructions that spill a register or load it back. A cubin marks them from CUDA 13.2 on.
    pub spill_instructions: Option<u32>,
    /// AMD: the vector registers that were spilled.
    pub spilled_vgprs: Option<u32>,
    /// AMD: the scalar registers that were spilled.
    pub spilled_sgprs: Option<u32>,
    /// AMD: the occupancy that the compiler printed.
    pub waves_per_simd: Option<u32>,
    /// The most threads per block that its launch bounds allow.
    pub max_block_size: Option<u32>,
    /// It was compiled with `-rdc` and is not linked yet, so its figures may still grow.
    pub is_unlinked: bool,
}

/// What a spill count counts, which depends on where it is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SpillUnit {
    Bytes,
    Vgprs,
    Instructions,
}

impl Compiled {
    pub(crate) fn spills(&self) -> Option<(u32, SpillUnit)> {
        let counts = [
            (self.spill_store_bytes, SpillUnit::Bytes),
            (self.spilled_vgprs, SpillUnit::Vgprs),
            (self.spill_instructions, SpillUnit::Instructions),
        ];
        counts.into_iter().find_map(|(count, unit)| Some((count?, unit)))
    }
}

/// What a kernel in a compiled file was built for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Target {
    /// As the compiler spells it, such as `sm_90a` or `gfx90a:xnack-`.
    pub name: String,
    /// In Triton's cache, the start of the name of its folder.
    pub variant: Option<String>,
}

impl Target {
    /// NVIDIA's machine code also runs on later GPUs of its generation, unless its target ends in `a`.
    pub fn runs_on(name: &str, gpu: &Architecture) -> bool {
        let number = |name: &str| name.strip_prefix("sm_")?.trim_end_matches(['a', 'f']).parse::<u32>().ok();
        match number(name).zip(number(&gpu.name)) {
            Some((code, gpu)) => code == gpu || (!name.ends_with('a') && code / 10 == gpu / 10 && code < gpu),
            None => name.split(':').next() == Some(&gpu.name),
        }
    }
}
