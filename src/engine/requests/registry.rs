//! Requests about registries of sections, well-known metrics and terminologies.

use std::sync::Arc;

use crate::Failure;
use crate::device::Terminology;
use crate::engine::objects::Handle;
use crate::engine::state::State;
use crate::section::{Aggregation, Section, SectionRegistry, Table};

requests! {
    RegistryRequest -> RegistryResponse;

    /// A new registry has our terminologies and nothing else, unless it starts from the built-in sections.
    Create { is_builtin: bool } -> Handle;
    /// All that the registry holds. From its JSON, `profiles.restoreRegistry` makes a copy in another engine.
    State { registry: Handle } -> RegistryState;
    /// Takes the text of a section file. Returns false if there is a section with that id already, which stays.
    RegisterSection { registry: Handle, section: String } -> bool;
    /// Replaces the section with the same id, to give it words in a terminology that came later.
    RewordSection { registry: Handle, section: String } -> ();
    Sections { registry: Handle } -> Vec<Section>;
    LaunchMetrics { registry: Handle } -> Vec<String>;
    CounterMetrics { registry: Handle } -> Vec<String>;
    CounterAggregations { registry: Handle } -> Vec<(String, Aggregation)>;
    SystemPrompt { registry: Handle, title: String } -> Option<String>;
    RegisterWellKnownMetric { registry: Handle, role: String, ids: Vec<String> } -> ();
    WellKnownMetricIds { registry: Handle, role: String } -> Vec<String>;
    WellKnownMetricId { registry: Handle, role: String, available: Vec<String> } -> Option<String>;
    RegisterTerminology { registry: Handle, id: String, terminology: Terminology } -> ();
    Terminologies { registry: Handle } -> Vec<(String, Terminology)>;
    IsTableVisible { table: Table, available: Vec<String> } -> bool;
}

#[derive(serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "object"))]
pub(crate) struct RegistryState(SectionRegistry);

impl RegistryRequest {
    pub(in crate::engine) fn answer(self, state: &mut State) -> Result<RegistryResponse, Failure> {
        use RegistryResponse as Response;
        Ok(match self {
            Self::Create { is_builtin } => {
                let registry = if is_builtin { state.registry(None)?.clone() } else { Arc::default() };
                Response::Create(state.objects.add(registry))
            }
            Self::State { registry } => Response::State(RegistryState(read(state, registry)?.clone())),
            Self::RegisterSection { registry, section } => {
                let section = Section::from_json(&section)?;
                Response::RegisterSection(change(state, registry)?.register_section(section))
            }
            Self::RewordSection { registry, section } => {
                change(state, registry)?.reword_section(Section::from_json(&section)?);
                Response::RewordSection(())
            }
            Self::Sections { registry } => {
                Response::Sections(read(state, registry)?.sections().into_iter().cloned().collect())
            }
            Self::LaunchMetrics { registry } => {
                Response::LaunchMetrics(owned(read(state, registry)?.launch_metrics()))
            }
            Self::CounterMetrics { registry } => {
                Response::CounterMetrics(owned(read(state, registry)?.counter_metrics()))
            }
            Self::CounterAggregations { registry } => {
                let all = read(state, registry)?.counter_aggregations().into_iter();
                Response::CounterAggregations(all.map(|(id, how)| (id.to_owned(), how)).collect())
            }
            Self::SystemPrompt { registry, title } => {
                Response::SystemPrompt(read(state, registry)?.system_prompt(&title).map(str::to_owned))
            }
            Self::RegisterWellKnownMetric { registry, role, ids } => {
                change(state, registry)?.register_well_known_metric(&role, ids);
                Response::RegisterWellKnownMetric(())
            }
            Self::WellKnownMetricIds { registry, role } => {
                Response::WellKnownMetricIds(owned(read(state, registry)?.well_known_metric_ids(&role)))
            }
            Self::WellKnownMetricId { registry, role, available } => {
                let id = read(state, registry)?
                    .well_known_metric_id(&role, |id| available.iter().any(|it| it == id));
                Response::WellKnownMetricId(id.map(str::to_owned))
            }
            Self::RegisterTerminology { registry, id, terminology } => {
                change(state, registry)?.register_terminology(&id, terminology);
                Response::RegisterTerminology(())
            }
            Self::Terminologies { registry } => {
                let all = read(state, registry)?.terminologies();
                Response::Terminologies(all.map(|(id, terms)| (id.to_owned(), terms.clone())).collect())
            }
            Self::IsTableVisible { table, available } => {
                Response::IsTableVisible(table.is_visible(|id| available.iter().any(|it| it == id)))
            }
        })
    }
}

fn read(state: &State, registry: Handle) -> Result<&SectionRegistry, Failure> {
    Ok(state.registry(Some(registry))?)
}

/// Open profiles share the registry as it was, so a change makes a copy. They take that up at their next request.
fn change(state: &mut State, registry: Handle) -> Result<&mut SectionRegistry, Failure> {
    state.objects.get_mut::<Arc<SectionRegistry>>(registry).map(Arc::make_mut)
}

fn owned<'a>(ids: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    ids.into_iter().map(str::to_owned).collect()
}
