//! The words for phases, categories, causes and places in the code.

use crate::analysis::IndexedProfile;
use crate::analysis::run::places::{Place, without_installation};
use crate::analysis::run::spread::RankFigure;
use crate::profile::{Category, IdleCause, Phase};

pub(super) const BEFORE_RECORDING: &str = "(launched before recording)";
pub(super) const WITHOUT_CALL: &str = "(launch not recorded)";
pub(super) const FROM_GRAPH: &str = "(launched by a graph)";

pub(super) fn phase_name(phase: Phase) -> &'static str {
    match phase {
        Phase::Forward => "forward",
        Phase::Backward => "backward",
        Phase::Optimizer => "optimizer",
    }
}

pub(super) fn category_name(category: Category) -> &'static str {
    match category {
        Category::Communication => "communication",
        Category::Attention => "attention",
        Category::Layout => "layout",
        Category::Convolution => "convolution",
        Category::Gemm => "gemm",
        Category::Norm => "norm",
        Category::Optimizer => "optimizer",
        Category::Reduction => "reduction",
        Category::Elementwise => "elementwise",
        Category::Other => "other",
    }
}

/// A few words, and what they mean.
#[rustfmt::skip]
pub(super) fn cause_words(cause: IdleCause) -> (&'static str, &'static str) {
    match cause {
        IdleCause::DataLoader => ("Data loader", "The host was waiting for the next batch."),
        IdleCause::Allocation => ("Allocation", "The host was allocating or freeing memory through the driver."),
        IdleCause::Overhead => ("Profiler or first use", "The profiler was doing work of its own, or a kernel was being loaded for its first use."),
        IdleCause::Synchronize => ("Synchronisation", "The host had waited for the GPU to finish, and had to fill its queue again."),
        IdleCause::Host => ("Host code", "The host ran other code for 100 µs or more before its next launch."),
        IdleCause::Launch => ("Launch overhead", "The kernels are shorter than the time that the host needs to launch the next."),
        IdleCause::Queued => ("Start of queued work", "The work had been launched, and the GPU took a moment to start it."),
        IdleCause::Blocked => ("Launched but blocked", "The work had been launched, so the host is not to blame. It waited for another process or GPU, or records are missing."),
        IdleCause::Unknown => ("Unknown", "The profile has no launch call for the work that ended these gaps."),
    }
}

/// Such as `model.py(41): forward, in Attention`. Without Python stacks it is the annotation, if there is one.
pub(in crate::present) fn code_place(profile: &IndexedProfile, place: Place) -> Option<String> {
    let name = |id: Option<_>| Some(without_installation(&profile.host.names[id?]));
    match (name(place.function), name(place.module)) {
        (Some(function), Some(module)) => Some(format!("{function}, in {module}")),
        (function, module) => function.or(module).or(name(place.annotation)).map(str::to_owned),
    }
}

pub(super) fn figure_label(figure: RankFigure) -> &'static str {
    match figure {
        RankFigure::Total => "Whole time",
        RankFigure::Compute => "Compute and copies",
        RankFigure::Communication => "Communication",
        RankFigure::Idle => "Idle",
    }
}
