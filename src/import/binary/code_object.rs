//! AMD's code object: an ELF file with a note in MessagePack, as LLVM's "User Guide for AMDGPU Backend" defines it.

use object::LittleEndian as LE;
use object::read::elf::{FileHeader, SectionHeader};
use serde::Deserialize;

use super::elf::{Budget, Header};
use super::modules::Module;
use crate::profile::{Compiled, Shape, SharedMemory};

const METADATA_NOTE: u32 = 32;
/// A kernel's arguments lie five levels down.
const MOST_LEVELS: usize = 16;
/// What a kernel without launch bounds states.
const UNBOUNDED: u32 = 1024;
/// The one target whose AGPRs have a file of their own. Its `.vgpr_count` is the larger of the two counts.
const SEPARATE_AGPRS: &str = "gfx908";

#[derive(Deserialize)]
struct Metadata {
    /// Absent before version 4.
    #[serde(rename = "amdhsa.target", default)]
    target: String,
    #[serde(rename = "amdhsa.kernels", default)]
    kernels: Vec<Kernel>,
}

#[derive(Deserialize)]
struct Kernel {
    #[serde(rename = ".name")]
    name: String,
    #[serde(rename = ".vgpr_count")]
    vgprs: u32,
    #[serde(rename = ".agpr_count")]
    agprs: Option<u32>,
    #[serde(rename = ".sgpr_count")]
    sgprs: u32,
    #[serde(rename = ".group_segment_fixed_size")]
    lds_bytes: u32,
    #[serde(rename = ".private_segment_fixed_size")]
    scratch_bytes: u32,
    #[serde(rename = ".uses_dynamic_stack")]
    has_dynamic_stack: Option<Flag>,
    #[serde(rename = ".vgpr_spill_count")]
    spilled_vgprs: Option<u32>,
    #[serde(rename = ".sgpr_spill_count")]
    spilled_sgprs: Option<u32>,
    #[serde(rename = ".max_flat_workgroup_size")]
    largest_block: Option<u32>,
    #[serde(rename = ".reqd_workgroup_size")]
    required_block: Option<[u32; 3]>,
    #[serde(rename = ".wavefront_size")]
    wave_size: Option<u32>,
    #[serde(rename = ".workgroup_processor_mode")]
    uses_wgp: Option<Flag>,
}

/// LLVM writes some as booleans and some as numbers.
#[derive(Deserialize)]
#[serde(untagged)]
enum Flag {
    Boolean(bool),
    Number(u8),
}

impl Flag {
    fn is_set(&self) -> bool {
        matches!(self, Self::Boolean(true) | Self::Number(1..))
    }
}

/// `None` if it is damaged. `bundled_as` is its target in a bundle, for one that states none itself.
pub(super) fn read(bytes: &[u8], bundled_as: &str) -> Option<Module> {
    let (mut module, mut budget) = (None, Budget::of(bytes));
    for section in Header::parse(bytes).ok()?.section_headers(LE, bytes).ok()? {
        let Some(mut notes) = section.notes(LE, bytes).ok()? else { continue };
        budget.spend(section.data(LE, bytes).ok()?)?;
        while let Some(note) = notes.next().ok()? {
            if note.name() != b"AMDGPU" || note.n_type(LE).0 != METADATA_NOTE {
                continue;
            }
            let mut reader = rmp_serde::Deserializer::from_read_ref(note.desc());
            reader.set_max_depth(MOST_LEVELS);
            let metadata = Metadata::deserialize(&mut reader).ok()?;
            // A linker keeps the note of each object that it joins.
            let Module { target, kernels } = module.get_or_insert_with(|| Module {
                target: target_in(&metadata.target).unwrap_or(bundled_as).to_owned(),
                kernels: Vec::new(),
            });
            kernels.extend(metadata.kernels.into_iter().map(|kernel| kernel.named_shape(target)));
        }
    }
    module
}

/// The `gfx90a:xnack-` of `amdgcn-amd-amdhsa--gfx90a:xnack-`.
pub(super) fn target_in(triple: &str) -> Option<&str> {
    const MOST_BYTES: usize = 64;
    let is_plain =
        |target: &&str| target.len() <= MOST_BYTES && target.bytes().all(|it| it.is_ascii_graphic());
    triple.find("gfx").map(|start| &triple[start..]).filter(is_plain)
}

impl Kernel {
    fn named_shape(self, target: &str) -> (String, Shape) {
        let included_agprs = self.agprs.filter(|_| !target.starts_with(SEPARATE_AGPRS));
        let shape = Shape {
            block: self.required_block.filter(|axes| !axes.contains(&0)),
            registers: Some(self.vgprs.saturating_sub(included_agprs.unwrap_or(0))),
            accum_registers: self.agprs,
            scalar_registers: Some(self.sgprs),
            shared_memory: SharedMemory::Split { fixed: Some(self.lds_bytes), dynamic: None },
            warp_size: self.wave_size,
            is_cu_mode: self.uses_wgp.is_some_and(|flag| !flag.is_set()),
            compiled: Some(Compiled {
                stack_bytes: Some(self.scratch_bytes),
                has_dynamic_stack: self.has_dynamic_stack.is_some_and(|flag| flag.is_set()),
                spilled_vgprs: self.spilled_vgprs,
                spilled_sgprs: self.spilled_sgprs,
                max_block_size: self.largest_block.filter(|size| (1..UNBOUNDED).contains(size)),
                ..Compiled::default()
            }),
            ..Shape::default()
        };
        (self.name, shape)
    }
}
