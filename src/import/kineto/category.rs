use crate::import::host::SpanKind;

/// The kinds of event with a duration that we read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Category {
    Kernel,
    /// Counter mode: a kernel's counters, with a duration that is not the kernel's.
    Range,
    /// A call of the GPU's runtime or driver.
    Call,
    Span(SpanKind),
    Transfer,
}

impl Category {
    #[inline(always)]
    pub fn named(raw: &[u8]) -> Option<Self> {
        Some(match raw {
            b"python_function" => Self::Span(SpanKind::Python),
            b"cpu_op" | b"Operator" => Self::Span(SpanKind::Operator),
            b"kernel" | b"Kernel" => Self::Kernel,
            b"cuda_runtime" | b"cuda_driver" | b"xpu_runtime" | b"xpu_driver" | b"Runtime"
            | b"CudaRuntime" => Self::Call,
            b"user_annotation" => Self::Span(SpanKind::Annotation),
            b"overhead" => Self::Span(SpanKind::Overhead),
            b"gpu_memcpy" | b"gpu_memset" | b"Memcpy" | b"Memset" => Self::Transfer,
            b"cuda_profiler_range" => Self::Range,
            _ => return None,
        })
    }
}
