//! Triton's cache. Each compiled variant of a kernel has a folder, with `NAME.json` beside `NAME.cubin` or
//! `NAME.hsaco`. The JSON adds what only a launch would tell otherwise: the block size and the dynamic shared memory.

use serde::Deserialize;

use super::provenance;
use crate::import::reader::Format;
use crate::import::whole_json::{self, WholeJson};
use crate::profile::{Profile, Provenance, Shape, SharedMemory};
use crate::{Error, ErrorCode, Result};

pub(in crate::import) const FORMAT: Format = whole_json::format::<Metadata>();
pub(super) const CACHE: Provenance = provenance("triton-cache");

/// Of a folder's long hash, this much is enough to find it.
const VARIANT_CHARS: usize = 8;

#[derive(Deserialize)]
struct Metadata {
    target: Backend,
    num_warps: u32,
    num_ctas: Option<u32>,
    shared: u32,
}

#[derive(Deserialize)]
struct Backend {
    warp_size: u32,
}

impl WholeJson for Metadata {
    const PROVENANCE: Provenance = CACHE;
    const DESCRIPTION: &str = "description of a Triton kernel";
    const KEYS: &[&str] = &["enable_fp_fusion"];

    fn read(json: &str, profile: &mut Profile) -> Result<()> {
        // Other files have the same key, such as the results of autotuning, which lie in the cache too.
        let metadata: Self =
            Self::parse(json).map_err(|error| Error::new(ErrorCode::NotAProfile, error.message))?;
        profile.part.stated_launch = Some(Shape {
            block: metadata.num_warps.checked_mul(metadata.target.warp_size).map(|size| [size, 1, 1]),
            shared_memory: SharedMemory::Split { fixed: None, dynamic: Some(metadata.shared) },
            cluster_size: metadata.num_ctas.filter(|&count| count > 1),
            ..Shape::default()
        });
        Ok(())
    }
}

/// Gives the kernel of a binary the launch that the JSON beside it states.
pub(super) fn complete(binary: &mut Profile, launch: &Shape, folder: &str) {
    let name = folder.rsplit(['/', '\\']).next().filter(|name| !name.is_empty());
    let variant = name.map(|name| name.chars().take(VARIANT_CHARS).collect::<String>());
    binary.provenance = CACHE;
    for mut configuration in std::mem::take(&mut binary.configurations).iter().cloned() {
        let shape = &mut configuration.shape;
        // Warp specialisation adds warps, which only the binary counts.
        shape.block = shape.block.or(launch.block);
        shape.shared_memory = SharedMemory::Split {
            fixed: shape.shared_memory.parts().0,
            dynamic: launch.shared_memory.parts().1,
        };
        shape.cluster_size = shape.cluster_size.or(launch.cluster_size);
        shape.target.iter_mut().for_each(|target| target.variant = variant.clone());
        binary.configurations.intern(&configuration);
    }
}
