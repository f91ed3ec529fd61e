use js_sys::{Float64Array, Uint32Array};
use wasm_bindgen::prelude::*;

use super::devices::catalogue;
use super::registry::Registry;
use super::{Js, to_js};
use crate::analysis::{DeviceInfo, OccupancyView};
use crate::device::Terminology;
use crate::json;
use crate::occupancy::{BatchInput, Calculator, OccupancyBatch, OccupancyConfig};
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

/// The columns of a batch.
#[wasm_bindgen]
#[derive(Default)]
pub struct Batch(Vec<(BatchInput, Vec<f64>)>);

#[wasm_bindgen]
impl Batch {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, input: &str, values: Vec<f64>) -> Js<()> {
        self.0.push((json::parse("columns", input)?, values));
        Ok(())
    }

    /// Blocks, warps, percentages, and whether those are upper bounds.
    pub fn calculate(&self, config: &str) -> Js<Vec<JsValue>> {
        let columns: Vec<_> = self.0.iter().map(|(input, values)| (*input, values.as_slice())).collect();
        let batch = OccupancyBatch::new(&catalogue(), &json::parse("config", config)?, &columns)?;
        Ok(vec![
            Uint32Array::from(&*batch.active_blocks).into(),
            Uint32Array::from(&*batch.active_warps).into(),
            Float64Array::from(&*batch.occupancy_pct).into(),
            batch.is_upper_bound.into(),
        ])
    }
}
