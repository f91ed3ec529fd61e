use wasm_bindgen::prelude::*;

use super::devices::catalogue;
use super::registry::Registry;
use super::sql::Columns;
use super::{Js, to_js};
use crate::analysis::Analysis;
use crate::{import, json, report};

#[wasm_bindgen]
pub struct Importer(import::Importer);

#[wasm_bindgen]
impl Importer {
    #[wasm_bindgen(constructor)]
    pub fn new(registry: &Registry) -> Self {
        Self(import::Importer::new(catalogue()).with_counter_rules(import::CounterRules::of(&registry.0)))
    }

    #[wasm_bindgen(js_name = beginFile)]
    pub fn begin_file(&mut self, name: Option<String>) -> Js<()> {
        Ok(self.0.begin_file(name.as_deref())?)
    }

    pub fn feed(&mut self, bytes: &[u8]) -> Js<()> {
        Ok(self.0.feed(bytes)?)
    }

    #[wasm_bindgen(js_name = endFile)]
    pub fn end_file(&mut self) -> Js<Option<Vec<u8>>> {
        Ok(self.0.end_file()?)
    }

    #[wasm_bindgen(js_name = nextQuery)]
    pub fn next_query(&mut self) -> Js {
        to_js(&self.0.next_query()?)
    }

    pub fn answer(&mut self, columns: Columns) {
        self.0.answer(Ok(columns.0));
    }

    #[wasm_bindgen(js_name = isFileRefused)]
    pub fn is_file_refused(&self) -> bool {
        self.0.is_file_refused()
    }

    pub fn refuse(&mut self, cause: String) {
        self.0.answer(Err(cause));
    }

    pub fn finish(self, registry: &Registry) -> Js<Profile> {
        Ok(Profile(Analysis::new(self.0.finish()?, registry.0.clone())))
    }
}

#[wasm_bindgen]
pub struct Profile(pub(super) Analysis);

#[wasm_bindgen(js_name = profileOfRows)]
pub fn profile_of_rows(rows: &str, registry: &Registry) -> Js<Profile> {
    let profile = json::parse::<import::LaunchRows>("rows", rows)?.into_profile(catalogue())?;
    Ok(Profile(Analysis::new(profile, registry.0.clone())))
}

#[wasm_bindgen]
impl Profile {
    pub fn summary(&self) -> Js {
        to_js(&self.0.summary())
    }

    pub fn kernels(&self, query: &str) -> Js {
        to_js(&self.0.kernels(&json::parse("query", query)?))
    }

    pub fn table(&mut self, query: &str) -> Js {
        to_js(&self.0.table(&json::parse("query", query)?)?)
    }

    pub fn launch(&self, index: &str) -> Js {
        to_js(&self.0.launch(json::parse("launch", index)?)?)
    }

    pub fn sections(&self, index: &str, options: &str) -> Js {
        to_js(&self.0.sections(json::parse("launch", index)?, &json::parse("options", options)?)?)
    }

    pub fn details(&self, subject: &str, options: &str) -> Js {
        to_js(&self.0.details(json::parse("subject", subject)?, &json::parse("options", options)?)?)
    }

    pub fn overview(&self, terminology: &str) -> Js {
        to_js(&self.0.overview(json::parse::<Option<String>>("terminology", terminology)?.as_deref())?)
    }

    pub fn findings(&self, options: &str) -> Js {
        to_js(&self.0.findings(&json::parse("options", options)?)?)
    }

    pub fn roofline(&self, index: &str) -> Js {
        to_js(&self.0.roofline(json::parse("launch", index)?)?)
    }

    pub fn report(&mut self, options: &str) -> Js<String> {
        Ok(report::report(&mut self.0, &json::parse("options", options)?)?)
    }

    #[wasm_bindgen(js_name = launchOfSlice)]
    pub fn launch_of_slice(&self, slice_id: u32) -> Option<usize> {
        self.0.launch_of_slice(slice_id)
    }

    #[wasm_bindgen(js_name = relativeNs)]
    pub fn relative_ns(&self, timestamp_ns: i64) -> f64 {
        self.0.relative_ns(timestamp_ns)
    }

    pub fn pack(&self) -> Option<Vec<u8>> {
        import::pack(self.0.profile())
    }

    pub fn attach(&mut self, other: Profile) -> Js {
        to_js(&self.0.attach(other.0.into_profile())?)
    }

    #[wasm_bindgen(js_name = occupancyThreads)]
    pub fn occupancy_threads(&self) -> Js {
        to_js(&self.0.occupancy_threads())
    }

    #[wasm_bindgen(js_name = occupancyRecord)]
    pub fn occupancy_record(&self, thread_id: &str, index: &str) -> Js {
        to_js(self.0.occupancy_record(json::parse("threadId", thread_id)?, json::parse("index", index)?)?)
    }

    #[wasm_bindgen(js_name = setDevice)]
    pub fn set_device(&mut self, name: &str) -> Js<()> {
        Ok(self.0.set_device(&json::parse::<String>("device", name)?)?)
    }

    #[wasm_bindgen(js_name = setRegistry)]
    pub fn set_registry(&mut self, registry: &Registry) {
        self.0.set_registry(registry.0.clone());
    }
}
