//! Requests about open profiles. Those that need only one profile and nothing else are in `questions.rs`.

use std::sync::Arc;

use serde::Serialize;

use super::questions::{Answer, Question};
use crate::engine::bulk::Bulk;
use crate::engine::objects::Handle;
use crate::engine::open_profile::OpenProfile;
use crate::engine::state::State;
use crate::present::report::{ComparisonFormat, comparison_report, kernel_comparison_report};
use crate::present::{CompareOptions, Comparison, KernelComparison, KernelPairOptions, Summary};
use crate::present::{DeviceEntry, list_devices};
use crate::profile::Attachment;
use crate::section::SectionRegistry;
use crate::{Failure, json};

requests! {
    ProfileRequest -> ProfileResponse;

    Ask { profile: Handle, question: Question } -> Answer;
    Outline { profile: Handle } -> Outline;
    /// Copies the registry of another engine, from the JSON of its `registry.state`, to open profiles with.
    RestoreRegistry { state: String } -> Handle;
    /// Gives the profile's launches the counters of `other`, which is freed.
    Attach { profile: Handle, other: Handle } -> Attachment;
    /// The profile takes `baseline` over, and its handle is freed. Without one, the baseline is removed.
    SetBaseline { profile: Handle, baseline: Option<Handle> } -> ();
    Compare { base: Handle, next: Handle, options: CompareOptions } -> Comparison;
    ComparisonReport { base: Handle, next: Handle, options: CompareOptions, format: ComparisonFormat } -> String;
    CompareKernels { base: Handle, next: Handle, options: KernelPairOptions } -> KernelComparison;
    KernelComparisonReport { base: Handle, next: Handle, options: KernelPairOptions, format: ComparisonFormat } -> String;
    /// Frees the profile, and returns it as bytes that another engine reads as one rank of a run. There are none if
    /// that engine must read the file itself. With `summarise`, the bytes hold only what a saved report does.
    Pack { profile: Handle, summarise: Option<bool> } -> Option<Bulk<u8>>;
}

/// What the views show and offer around an open profile.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Outline {
    summary: Summary,
    /// The id and the name of each terminology.
    terminologies: Vec<(String, String)>,
    /// The GPUs that the user may choose from. `null` if the profile says which GPU ran it.
    gpus: Option<Vec<DeviceEntry>>,
    /// The id and the prompt of each section that has a prompt for an analysis provider.
    prompts: Vec<(String, String)>,
    /// Whether the profile has allocations.
    #[serde(rename = "hasMemory")]
    has_memory: bool,
}

impl ProfileRequest {
    pub(in crate::engine) fn answer(self, state: &mut State) -> Result<ProfileResponse, Failure> {
        use ProfileResponse as Response;
        Ok(match self {
            Self::Ask { profile, question } => Response::Ask(question.answer(state.session(profile)?)?),
            Self::Outline { profile } => Response::Outline(outline(state, profile)?),
            Self::RestoreRegistry { state: text } => {
                let registry: SectionRegistry = json::parse("registry", &text)?;
                Response::RestoreRegistry(state.objects.add(Arc::new(registry)))
            }
            Self::Attach { profile, other } => {
                let other = state.take_session(other)?.into_profile();
                Response::Attach(state.session(profile)?.attach(other)?)
            }
            Self::SetBaseline { profile, baseline } => {
                let baseline = baseline.map(|baseline| state.take_session(baseline)).transpose()?;
                state.session(profile)?.set_baseline(baseline);
                Response::SetBaseline(())
            }
            Self::Compare { base, next, options } => {
                let (base, next) = state.sessions(base, next)?;
                Response::Compare(next.compare(base, &options)?)
            }
            Self::ComparisonReport { base, next, options, format } => {
                let (base, next) = state.sessions(base, next)?;
                Response::ComparisonReport(comparison_report(&next.compare(base, &options)?, &format))
            }
            Self::CompareKernels { base, next, options } => {
                let (base, next) = state.sessions(base, next)?;
                Response::CompareKernels(next.compare_kernels(base, &options)?)
            }
            Self::KernelComparisonReport { base, next, options, format } => {
                let (base, next) = state.sessions(base, next)?;
                let pair = next.compare_kernels(base, &options)?;
                Response::KernelComparisonReport(kernel_comparison_report(&pair, &format))
            }
            Self::Pack { profile, summarise } => {
                Response::Pack(state.take_session(profile)?.pack(summarise == Some(true))?.map(Bulk))
            }
        })
    }
}

fn outline(state: &mut State, profile: Handle) -> Result<Outline, Failure> {
    let summary = state.session(profile)?.summary();
    let has_memory = state.session(profile)?.memory(&Default::default())?.is_some();
    let registry = &state.objects.get::<OpenProfile>(profile)?.sections;
    let gpus = summary.devices.iter().find(|device| device.can_be_chosen).map(|device| {
        let mut gpus = list_devices(&state.catalogue, "");
        gpus.retain(|gpu| device.vendor.is_none_or(|vendor| vendor == gpu.vendor));
        gpus
    });
    let names = registry.terminologies().map(|(id, terms)| (id.to_owned(), terms.provider_name.clone()));
    let sections = registry.sections().into_iter();
    let prompts = sections.filter_map(|section| Some((section.id.clone(), section.analysis_prompt.clone()?)));
    Ok(Outline { summary, terminologies: names.collect(), gpus, prompts: prompts.collect(), has_memory })
}
