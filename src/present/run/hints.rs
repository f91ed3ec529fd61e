//! How to record what a profile lacks.

use serde::Serialize;

use crate::analysis::IndexedProfile;
use crate::profile::{FrameKind, HostRecorder};

/// Something that a profile may lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Topic {
    /// The launch calls, without which nothing is known of the code or of why the GPU is idle.
    Host,
    /// Steps, or annotations to stand in for them.
    Steps,
    /// Python functions and modules.
    Stacks,
    /// The shapes of operators' inputs.
    Shapes,
    /// Allocations.
    Memory,
}

/// Something that the profile lacks, and how to record it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Hint {
    /// What is missing.
    pub topic: Topic,
    /// What it would tell, and the flag that records it.
    pub text: &'static str,
}

/// It is empty for a profile that never could have them, such as a compiler's log or a run of Nsight Compute.
pub(crate) fn hints(profile: &IndexedProfile) -> Vec<Hint> {
    let (host, ledger) = (&profile.host, profile.ledger());
    let Some(recorder) = profile.provenance.host_recorder.filter(|_| profile.launches.len() > 0) else {
        return Vec::new();
    };
    let has_calls = ledger.has_calls();
    let lacks = [
        (Topic::Host, !has_calls),
        (Topic::Steps, has_calls && ledger.steps.is_empty()),
        (Topic::Stacks, has_calls && host.paths.iter().all(|path| path.kind != FrameKind::Function)),
        (Topic::Shapes, has_calls && ledger.workloads.is_empty()),
        (Topic::Memory, ledger.memory.is_none()),
    ];
    let text = |topic| {
        let to_record = advice(recorder, topic)?;
        Some(if profile.provenance.is_host_unread { unread(topic) } else { to_record })
    };
    lacks
        .into_iter()
        .filter(|it| it.1)
        .filter_map(|(topic, _)| Some(Hint { topic, text: text(topic)? }))
        .collect()
}

#[rustfmt::skip]
fn unread(topic: Topic) -> &'static str {
    match topic {
        Topic::Memory => "To see the peak of memory, if it was recorded, read everything and not only the kernels.",
        _ => "To see why the GPU is idle and which code launches what, read everything and not only the kernels.",
    }
}

#[rustfmt::skip]
fn advice(recorder: HostRecorder, topic: Topic) -> Option<&'static str> {
    use HostRecorder::{NsightSystems, PyTorch, Rocprof};
    Some(match (recorder, topic) {
        (PyTorch, Topic::Host) => "To see why the GPU is idle and which code launches what, record with activities=[ProfilerActivity.CPU, ProfilerActivity.CUDA].",
        (PyTorch, Topic::Steps) => "To see the time of a step, give torch.profiler.profile a schedule and call prof.step() after each step.",
        (PyTorch, Topic::Stacks) => "To see time by module and Python function, record with with_stack=True.",
        (PyTorch, Topic::Shapes) => "To see each operator’s FLOP/s against the GPU’s peak, record with record_shapes=True.",
        (PyTorch, Topic::Memory) => "To see the peak of memory and who holds it, record with profile_memory=True.",
        (NsightSystems, Topic::Host) => "To see why the GPU is idle, record with nsys profile --trace cuda,nvtx and open its SQLite export.",
        (NsightSystems, Topic::Steps) => "To see time by step and by part of your code, wrap them in NVTX ranges and record with --trace cuda,nvtx.",
        (Rocprof, Topic::Host) => "To see why the GPU is idle, record with rocprofv3 --runtime-trace and open its rocpd database.",
        (Rocprof, Topic::Steps) => "To see time by step and by part of your code, wrap them in ROCTx ranges and record with --runtime-trace.",
        (NsightSystems | Rocprof, Topic::Stacks | Topic::Shapes | Topic::Memory) => return None,
    })
}
