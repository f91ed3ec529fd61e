//! What a kernel does, as its name tells. Names are all there is for the kernels of a graph.

use serde::Serialize;

/// The kind of work that a kernel does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Category {
    /// A collective, or a send or receive between GPUs.
    Communication,
    /// Fused attention.
    Attention,
    /// It transposes, copies or converts a tensor.
    Layout,
    /// A convolution or one of its gradients.
    Convolution,
    /// A matrix product.
    Gemm,
    /// A batch, layer or similar norm.
    Norm,
    /// An optimizer's update of many tensors at once.
    Optimizer,
    /// A sum, a maximum or a softmax.
    Reduction,
    /// One operation on each element.
    Elementwise,
    /// Its name fits none of these.
    Other,
}

/// The first category with a word in the name is taken. A word that starts with `^` must start the name.
#[rustfmt::skip]
const WORDS: [(Category, &[&str]); 8] = [
    (Category::Attention, &["flash_fwd", "flash_bwd", "flashfwd", "flashbwd", "fmha", "attn", "attention", "sdpa"]),
    (Category::Layout, &["transpose", "nchwtonhwc", "nhwctonchw", "direct_copy", "_copy_kernel", "batchedcopy"]),
    (Category::Convolution, &["conv", "dgrad", "wgrad", "fprop", "winograd", "scudnn", "igemm"]),
    (Category::Gemm, &["gemm", "gemv", "matmul", "nvjet", "^cijk_", "^custom_cijk_", "^bmm_", "^triton_tem"]),
    (Category::Norm, &["norm", "^bn_", ":bn_", " bn_", "^ln_", ":ln_", " ln_"]),
    (Category::Optimizer, &["multi_tensor_apply"]),
    (Category::Reduction, &["reduce", "softmax", "^triton_red", "^triton_per"]),
    (Category::Elementwise, &["elementwise", "^triton_poi"]),
];

#[rustfmt::skip]
const COLLECTIVES: &[&str] = &[
    "nccl", "rccl", "oneccl", "msccl", "nvshmem", "rocshmem", "deepep", "allreduce", "allgather", "reducescatter",
    "alltoall", "crossdevicereduce", "quickreduce", "internode::", "intranode::", "internodell::",
];

impl Category {
    pub(crate) fn of(name: &str) -> Self {
        if is_communication(name) {
            return Self::Communication;
        }
        let name = format!("^{}", name.to_ascii_lowercase().replace("convert", ""));
        let found = WORDS.into_iter().find(|(_, words)| words.iter().any(|word| name.contains(word)));
        found.map_or(Self::Other, |(category, _)| category)
    }
}

pub(crate) fn is_communication(name: &str) -> bool {
    // Template arguments may name a collective that is only fused in.
    let function = name.split('<').next().unwrap_or(name).as_bytes();
    let starts_word = |at: usize| {
        at == 0
            || !function[at - 1].is_ascii_alphabetic()
            || (function[at].is_ascii_uppercase() && function[at - 1].is_ascii_lowercase())
    };
    let letters = |at: usize| function[at..].iter().filter(|&&byte| byte != b'_').map(u8::to_ascii_lowercase);
    let mut words = (0..function.len()).filter(|&at| function[at] != b'_' && starts_word(at));
    words.any(|at| COLLECTIVES.iter().any(|mark| letters(at).take(mark.len()).eq(mark.bytes())))
}
