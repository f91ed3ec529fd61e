//! PaddlePaddle writes PyTorch's layout of 2021, but ends every name in its own duration.

use crate::profile::{Execution, Provenance};

pub(super) const PROVENANCE: Provenance = Provenance::new("paddle", "paddle", Execution::Normal);

/// `softmax` for `softmax[12.500 us]`, and `None` for a name without such an end.
#[inline(always)]
pub(super) fn without_duration(name: &[u8]) -> Option<&[u8]> {
    let [front @ .., b' ', b'u' | b'm', b's', b']'] = name else { return None };
    let open = memchr::memrchr(b'[', front)?;
    let is_number = front[open + 1..].iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.'));
    is_number.then(|| front[..open].trim_ascii_end())
}
