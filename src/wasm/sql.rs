use wasm_bindgen::prelude::*;

use super::devices::catalogue;
use super::profile::Profile;
use super::registry::Registry;
use super::{Js, to_js};
use crate::analysis::Analysis;
use crate::import::sql::{Column, Conversation, Step};
use crate::import::{CounterRules, perfetto};

/// The result of one query.
#[wasm_bindgen]
#[derive(Default)]
pub struct Columns(pub(super) Vec<Column>);

#[wasm_bindgen]
impl Columns {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = addIntegers)]
    pub fn add_integers(&mut self, values: Vec<i64>) {
        self.0.push(Column::Integers(values));
    }

    #[wasm_bindgen(js_name = addReals)]
    pub fn add_reals(&mut self, values: Vec<f64>) {
        self.0.push(Column::Reals(values));
    }

    #[wasm_bindgen(js_name = addTexts)]
    pub fn add_texts(&mut self, texts: Vec<String>, indexes: Vec<u32>) {
        self.0.push(Column::Texts { texts, indexes });
    }
}

#[wasm_bindgen]
pub struct PerfettoConversation {
    conversation: Conversation,
    registry: Registry,
}

#[wasm_bindgen]
impl PerfettoConversation {
    #[wasm_bindgen(constructor)]
    pub fn new(from_file: Option<Profile>, registry: &Registry) -> Self {
        let from_file = from_file.map(|profile| profile.0.into_profile());
        let conversation = perfetto::converse(from_file, catalogue(), CounterRules::of(&registry.0));
        Self { conversation, registry: Registry(registry.0.clone()) }
    }

    /// The next query, or at last the profile.
    pub fn step(&mut self) -> Js {
        match self.conversation.step()? {
            Step::Run(query) => to_js(&query),
            Step::Done(profile) => Ok(Profile(Analysis::new(*profile, self.registry.0.clone())).into()),
        }
    }

    pub fn answer(&mut self, columns: Columns) {
        self.conversation.answer(Ok(columns.0));
    }

    pub fn refuse(&mut self, cause: String) {
        self.conversation.answer(Err(cause));
    }
}

#[wasm_bindgen(js_name = perfettoProbes)]
pub fn perfetto_probes() -> Vec<String> {
    perfetto::PROBES.map(str::to_owned).into()
}
