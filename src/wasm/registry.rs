use std::sync::Arc;

use wasm_bindgen::prelude::*;

use super::{Js, to_js};
use crate::json;
use crate::section::{Section, SectionRegistry, Table};

/// Open profiles share the registry as it was; a change copies it.
#[wasm_bindgen]
#[derive(Default)]
pub struct Registry(pub(super) Arc<SectionRegistry>);

#[wasm_bindgen]
impl Registry {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn builtin() -> Self {
        Self(Arc::new(SectionRegistry::builtin()))
    }

    pub fn restore(state: &str) -> Js<Self> {
        Ok(Self(Arc::new(json::parse("registry", state)?)))
    }

    pub fn state(&self) -> String {
        json::pretty(&*self.0)
    }

    #[wasm_bindgen(js_name = registerSection)]
    pub fn register_section(&mut self, section: &str) -> Js<bool> {
        Ok(Arc::make_mut(&mut self.0).register_section(Section::from_json(section)?))
    }

    #[wasm_bindgen(js_name = rewordSection)]
    pub fn reword_section(&mut self, section: &str) -> Js<()> {
        Arc::make_mut(&mut self.0).reword_section(Section::from_json(section)?);
        Ok(())
    }

    pub fn sections(&self) -> Js {
        to_js(&self.0.sections())
    }

    #[wasm_bindgen(js_name = launchMetrics)]
    pub fn launch_metrics(&self) -> Js {
        to_js(&self.0.launch_metrics())
    }

    #[wasm_bindgen(js_name = counterMetrics)]
    pub fn counter_metrics(&self) -> Js {
        to_js(&self.0.counter_metrics())
    }

    #[wasm_bindgen(js_name = counterAggregations)]
    pub fn counter_aggregations(&self) -> Js {
        to_js(&self.0.counter_aggregations())
    }

    #[wasm_bindgen(js_name = systemPrompt)]
    pub fn system_prompt(&self, title: &str) -> Option<String> {
        self.0.system_prompt(title).map(str::to_owned)
    }

    #[wasm_bindgen(js_name = registerWellKnownMetric)]
    pub fn register_well_known_metric(&mut self, role: &str, ids: &str) -> Js<()> {
        Arc::make_mut(&mut self.0).register_well_known_metric(role, json::parse::<Vec<String>>("ids", ids)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = wellKnownMetricIds)]
    pub fn well_known_metric_ids(&self, role: &str) -> Vec<String> {
        self.0.well_known_metric_ids(role).map(str::to_owned).collect()
    }

    #[wasm_bindgen(js_name = wellKnownMetricId)]
    pub fn well_known_metric_id(&self, role: &str, available: &js_sys::Set) -> Option<String> {
        self.0.well_known_metric_id(role, |id| available.has(&id.into())).map(str::to_owned)
    }

    #[wasm_bindgen(js_name = registerTerminology)]
    pub fn register_terminology(&mut self, id: &str, terminology: &str) -> Js<()> {
        Arc::make_mut(&mut self.0).register_terminology(id, json::parse("terminology", terminology)?);
        Ok(())
    }

    pub fn terminologies(&self) -> Js {
        to_js(&self.0.terminologies().collect::<Vec<_>>())
    }
}

#[wasm_bindgen(js_name = isTableVisible)]
pub fn is_table_visible(table: &str, available: &js_sys::Set) -> Js<bool> {
    Ok(json::parse::<Table>("table", table)?.is_visible(|id| available.has(&id.into())))
}
