use wasm_bindgen::prelude::*;

use super::devices::catalogue;
use super::registry::Registry;
use super::{Js, to_js};
use crate::analysis::{DeviceInfo, OccupancyView};
use crate::device::Terminology;
use crate::json;
use crate::occupancy::{Calculator, OccupancyConfig};
use crate::report::{OccupancyReport, occupancy_chart, occupancy_text};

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
        let calculator = Calculator::new(&catalogue(), &config)?;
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

    pub fn html(&self, title: &str) -> Js<String> {
        let device = DeviceInfo::of(
            &catalogue(),
            self.config.device.as_ref().or(self.config.arch.as_ref()).map_or("", String::as_str),
        )?;
        Ok(occupancy_chart(title, &self.drawable(), &self.calculator.controls(&self.terms), &device))
    }

    pub fn view(&self) -> Js {
        to_js(&self.drawable())
    }

    pub fn controls(&self) -> Js {
        to_js(&self.calculator.controls(&self.terms))
    }

    #[wasm_bindgen(js_name = configFor)]
    pub fn config_for(&self, device: &str) -> Js {
        to_js(&self.calculator.config_for(&self.config, &catalogue(), device)?)
    }

    #[wasm_bindgen(js_name = onOtherDevices)]
    pub fn on_other_devices(&self) -> Js {
        to_js(&self.calculator.on_other_devices(&self.config, &catalogue()))
    }

    fn drawable(&self) -> OccupancyView {
        OccupancyView::new(&self.calculator, self.config.clone(), &self.terms)
    }
}
