use wasm_bindgen::prelude::*;

use super::registry::Registry;
use super::{Js, to_js};
use crate::analysis::OccupancyView;
use crate::device::{Catalogue, Terminology};
use crate::json;
use crate::occupancy::{Calculator, OccupancyConfig};
use crate::report::{OccupancyReport, occupancy_text};

/// A checked config and the words to answer in.
#[wasm_bindgen]
pub struct Calculation {
    config: OccupancyConfig,
    calculator: Calculator,
    terms: Terminology,
}

#[wasm_bindgen]
impl Calculation {
    #[wasm_bindgen(constructor)]
    pub fn new(config: &str, registry: &Registry, terminology: Option<String>) -> Js<Self> {
        let config = json::parse("config", config)?;
        let calculator = Calculator::new(&Catalogue::builtin(), &config)?;
        let terms = registry.0.terminology(terminology.as_deref(), Some(calculator.vendor()))?.1;
        Ok(Self { terms: calculator.terms(terms).into_owned(), config, calculator })
    }

    pub fn occupancy(&self) -> Js {
        to_js(&self.calculator.occupancy(&self.terms))
    }

    pub fn advice(&self) -> Js {
        to_js(&self.calculator.advice(&self.terms))
    }

    pub fn text(&self) -> String {
        occupancy_text(&self.drawable(), &self.terms)
    }

    pub fn json(&self) -> String {
        json::pretty(&OccupancyReport::from(self.drawable()))
    }

    fn drawable(&self) -> OccupancyView {
        OccupancyView::new(&self.calculator, self.config.clone(), &self.terms)
    }
}

#[wasm_bindgen]
pub fn products() -> Js {
    to_js(&Catalogue::builtin().products())
}

#[wasm_bindgen]
pub fn architectures() -> Js {
    let catalogue = Catalogue::builtin();
    to_js(&catalogue.architectures().map(|known| (&known.name, known.vendor())).collect::<Vec<_>>())
}
