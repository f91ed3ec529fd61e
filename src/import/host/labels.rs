//! What the name of a span or of a runtime call says about it.

use crate::profile::{FrameKind, WaitKind, is_communication};

/// What a file says that a span is.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::import) enum SpanKind {
    Operator,
    Annotation,
    Python,
    /// The profiler's own work.
    Overhead,
}

impl SpanKind {
    pub(super) const ALL: [Self; 4] = [Self::Operator, Self::Annotation, Self::Python, Self::Overhead];
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Plain,
    Step,
    DataLoader,
    Optimizer,
    /// The autograd engine's wrapper around a backward node.
    BackwardEngine,
    /// A backward node itself. Traces of 2021 have no wrapper around it.
    BackwardNode,
    /// An operator whose arithmetic follows from its shapes.
    Modelled,
    Collective,
    Overhead,
}

pub(super) struct Label {
    pub name: String,
    /// `None` for a span that is left out of call paths.
    pub frame: Option<FrameKind>,
    pub role: Role,
}

/// PyTorch before 2.0 filed its own annotations among the operators.
const ANNOTATIONS: [&str; 6] =
    ["Optimizer.", "enumerate(DataLoader)", "nccl:", "gloo:", "## ", "DistributedDataParallel."];

impl Label {
    /// `None` for a span that tells nothing, such as a call of one of Python's built-in functions.
    pub fn of(kind: SpanKind, name: &str) -> Option<Self> {
        let label = |name: &str, frame, role| Some(Self { name: name.to_owned(), frame, role });
        match kind {
            SpanKind::Overhead => label(name, None, Role::Overhead),
            SpanKind::Python => match name.strip_prefix("nn.Module: ") {
                Some(instance) => label(class_of(instance), Some(FrameKind::Module), Role::Plain),
                None => label(name, Some(FrameKind::Function), Role::Plain).filter(|_| name.contains(".py(")),
            },
            _ if name.starts_with("ProfilerStep#") => label(name, None, Role::Step),
            _ if name == "record_param_comms" => label(name, None, Role::Collective),
            _ => {
                let is_annotation =
                    kind == SpanKind::Annotation || ANNOTATIONS.iter().any(|it| name.starts_with(it));
                label(
                    name,
                    Some(if is_annotation { FrameKind::Annotation } else { FrameKind::Operator }),
                    role_of(name),
                )
            }
        }
    }
}

/// `Linear_12` is the thirteenth instance of `Linear`.
fn class_of(instance: &str) -> &str {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    instance.rsplit_once('_').filter(|(_, number)| is_number(number)).map_or(instance, |(class, _)| class)
}

fn role_of(name: &str) -> Role {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    match name {
        _ if name.starts_with("autograd::engine::evaluate_function") => Role::BackwardEngine,
        _ if stem.ends_with("Backward") || name.ends_with("::AccumulateGrad") => Role::BackwardNode,
        _ if name.starts_with("Optimizer.") => Role::Optimizer,
        _ if name.starts_with("enumerate(DataLoader)") => Role::DataLoader,
        _ if super::workload::is_modelled(name) => Role::Modelled,
        _ if name.starts_with("c10d::") || is_communication(name) => Role::Collective,
        _ => Role::Plain,
    }
}

/// A function of the GPU's runtime or driver.
pub(super) struct Api {
    pub name: String,
    pub may_launch: bool,
    pub launches_graph: bool,
    pub wait: Option<WaitKind>,
}

impl Api {
    pub fn of(name: &str) -> Self {
        let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let is_blocking = has(&["Synchronize"]) || (has(&["Memcpy"]) && !has(&["Async"]));
        let is_allocation = has(&["Malloc", "Free", "HostAlloc", "MemAlloc"]);
        Self {
            name: name.to_owned(),
            may_launch: has(&["Launch", "Kernel", "Memcpy", "Memset", "Enqueue", "Append"]),
            launches_graph: has(&["GraphLaunch"]),
            wait: is_allocation.then_some(WaitKind::Allocation).or(is_blocking.then_some(WaitKind::Blocking)),
        }
    }
}
