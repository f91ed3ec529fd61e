use crate::import::trace_json::{Event, find, is_at};

/// The kinds of event that we read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Category {
    Kernel,
    /// Counter mode: a kernel's counters, with a duration that is not the kernel's.
    Range,
    /// A call that may start a kernel.
    Launch,
    OtherCall,
    Operator,
    Transfer,
}

impl Category {
    #[inline(always)]
    pub fn of(event: &Event) -> Option<Self> {
        match Self::named(event.category)? {
            Self::OtherCall if is_launch(event.name) => Some(Self::Launch),
            category => Some(category),
        }
    }

    /// Takes every call for `OtherCall`.
    #[inline(always)]
    pub fn named(raw: &[u8]) -> Option<Self> {
        match raw {
            b"kernel" | b"Kernel" => Some(Self::Kernel),
            b"cuda_profiler_range" => Some(Self::Range),
            b"cuda_runtime" | b"cuda_driver" | b"xpu_runtime" | b"xpu_driver" | b"Runtime"
            | b"CudaRuntime" => Some(Self::OtherCall),
            b"cpu_op" | b"user_annotation" | b"Operator" => Some(Self::Operator),
            b"gpu_memcpy" | b"gpu_memset" | b"Memcpy" | b"Memset" => Some(Self::Transfer),
            _ => None,
        }
    }
}

fn is_launch(call: &[u8]) -> bool {
    let mut from = 0;
    while let Some(at) = find(call, from, *b"KL") {
        if is_at(call, at, b"Launch") || is_at(call, at, b"Kernel") {
            return true;
        }
        from = at + 1;
    }
    false
}
