use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Vendor;

/// One concept's word, in the four forms that labels need.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Term {
    /// Inside a sentence: "warp".
    pub name: String,
    /// Inside a sentence: "warps".
    pub plural: String,
    /// In a heading: "Warp".
    pub title: String,
    /// In a heading: "Warps".
    pub plural_title: String,
}

impl Term {
    fn new(name: &str, plural: &str, title: &str, plural_title: &str) -> Self {
        Self {
            name: name.into(),
            plural: plural.into(),
            title: title.into(),
            plural_title: plural_title.into(),
        }
    }

    fn regular(name: &str, title: &str) -> Self {
        Self::new(name, &format!("{name}s"), title, &format!("{title}s"))
    }

    fn uncountable(name: &str, title: &str) -> Self {
        Self::new(name, name, title, title)
    }

    /// The form that goes with a count.
    pub(crate) fn for_count(&self, count: impl Into<u64>) -> &str {
        if count.into() == 1 { &self.name } else { &self.plural }
    }

    fn form(&self, form: &str) -> Option<&str> {
        match form {
            "name" => Some(&self.name),
            "plural" => Some(&self.plural),
            "title" => Some(&self.title),
            "pluralTitle" => Some(&self.plural_title),
            _ => None,
        }
    }
}

/// The words of one programming model. The shape is that of Perfetto's compute plugin, plus `register`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Terminology {
    /// What a menu calls it.
    #[serde(default)]
    pub provider_name: String,
    /// The whole device.
    pub gpu: Term,
    /// One thread of a kernel.
    pub thread: Term,
    /// The threads that execute an instruction together.
    pub warp: Term,
    /// The threads that share a multiprocessor and its shared memory.
    pub block: Term,
    /// All threads of one launch.
    pub grid: Term,
    /// The short name of a multiprocessor.
    pub sm: Term,
    /// The full name of a multiprocessor.
    pub streaming_multiprocessor: Term,
    /// The fast memory that the threads of a block share.
    pub shared_mem: Term,
    /// The word for the units that multiply matrices.
    pub tensor: Term,
    /// One of a thread's registers.
    #[serde(default = "plain_register")]
    pub register: Term,
}

fn plain_register() -> Term {
    Term::regular("register", "Register")
}

static BUILTIN: LazyLock<IndexMap<String, Terminology>> = LazyLock::new(|| {
    let cuda = Terminology {
        provider_name: "CUDA".into(),
        gpu: Term::regular("GPU", "GPU"),
        thread: Term::regular("thread", "Thread"),
        warp: Term::regular("warp", "Warp"),
        block: Term::regular("block", "Block"),
        grid: Term::regular("grid", "Grid"),
        sm: Term::regular("SM", "SM"),
        streaming_multiprocessor: Term::regular("streaming multiprocessor", "Streaming Multiprocessor"),
        shared_mem: Term::uncountable("shared memory", "Shared Memory"),
        tensor: Term::regular("tensor", "Tensor"),
        register: plain_register(),
    };
    let opencl = Terminology {
        provider_name: "OpenCL".into(),
        thread: Term::regular("work-item", "Work-item"),
        warp: Term::regular("subgroup", "Subgroup"),
        block: Term::regular("work-group", "Work-group"),
        grid: Term::regular("NDRange", "NDRange"),
        sm: Term::regular("CU", "CU"),
        streaming_multiprocessor: Term::regular("compute unit", "Compute Unit"),
        shared_mem: Term::uncountable("local memory", "Local Memory"),
        tensor: Term::regular("matmul", "Matmul"),
        ..cuda.clone()
    };
    let matrix = Term::new("matrix", "matrices", "Matrix", "Matrices");
    let hip = Terminology {
        provider_name: "HIP".into(),
        warp: Term::regular("wavefront", "Wavefront"),
        grid: cuda.grid.clone(),
        shared_mem: Term::uncountable("LDS", "LDS"),
        tensor: matrix.clone(),
        register: Term::regular("VGPR", "VGPR"),
        ..opencl.clone()
    };
    let sycl = Terminology {
        provider_name: "SYCL".into(),
        warp: Term::regular("sub-group", "Sub-group"),
        grid: Term::regular("ND-range", "ND-range"),
        sm: Term::regular("Xe-core", "Xe-core"),
        streaming_multiprocessor: Term::regular("Xe-core", "Xe-core"),
        shared_mem: Term::uncountable("SLM", "SLM"),
        tensor: matrix,
        ..opencl.clone()
    };
    let all = [("cuda", cuda), ("hip", hip), ("opencl", opencl), ("sycl", sycl)];
    all.into_iter().map(|(id, terminology)| (id.to_owned(), terminology)).collect()
});

impl Terminology {
    pub(crate) fn builtin() -> &'static IndexMap<String, Terminology> {
        &BUILTIN
    }

    pub(crate) fn default_id(vendor: Option<Vendor>) -> &'static str {
        match vendor {
            Some(Vendor::Amd) => "hip",
            Some(Vendor::Intel) => "sycl",
            Some(Vendor::Nvidia) | None => "cuda",
        }
    }

    /// The words that a vendor's own tools use: CUDA's, HIP's or SYCL's.
    pub fn of_vendor(vendor: Vendor) -> &'static Self {
        &BUILTIN[Self::default_id(Some(vendor))]
    }

    /// For figures that count per work-group processor, which no programming model has a word for.
    pub(crate) fn per_wgp(&self) -> Self {
        Self { sm: Term::regular("WGP", "WGP"), ..self.clone() }
    }

    /// Fills in placeholders such as `{warp.pluralTitle}`, and leaves other braces alone.
    /// Text from a profile must never be part of the template.
    pub fn render(&self, template: &str) -> String {
        let mut pieces = template.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            // "1 {block.plural}" reads "1 block".
            let follows_one = text == "1 " || text.ends_with(" 1 ");
            let word =
                |key: &str| self.word(key.strip_suffix(".plural").filter(|_| follows_one).unwrap_or(key));
            match piece.split_once('}').and_then(|(key, rest)| Some((word(key)?, rest))) {
                Some((word, rest)) => text.extend([word, rest]),
                None => text.extend(["{", piece]),
            }
        }
        text
    }

    fn word(&self, placeholder: &str) -> Option<&str> {
        let (concept, form) = placeholder.split_once('.').unwrap_or((placeholder, "name"));
        let term = match concept {
            "gpu" => &self.gpu,
            "thread" => &self.thread,
            "warp" => &self.warp,
            "block" => &self.block,
            "grid" => &self.grid,
            "sm" => &self.sm,
            "streamingMultiprocessor" => &self.streaming_multiprocessor,
            "sharedMem" => &self.shared_mem,
            "tensor" => &self.tensor,
            "register" => &self.register,
            _ => return None,
        };
        term.form(form)
    }
}
