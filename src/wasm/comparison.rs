use wasm_bindgen::prelude::*;

use super::profile::Profile;
use super::{Js, to_js};
use crate::analysis::{compare, compare_kernels};
use crate::json;
use crate::report::{comparison_report, kernel_comparison_report};

/// With a `format`, the result is a report; without, plain data.
#[wasm_bindgen]
impl Profile {
    pub fn compare(&self, base: &Profile, options: &str, format: Option<String>) -> Js {
        let comparison = compare(&base.0, &self.0, &json::parse("options", options)?)?;
        let Some(format) = format else { return to_js(&comparison) };
        Ok(comparison_report(&comparison, &json::parse("options", &format)?).into())
    }

    #[wasm_bindgen(js_name = compareKernels)]
    pub fn compare_kernels(&self, base: &Profile, options: &str, format: Option<String>) -> Js {
        let pair = compare_kernels(&base.0, &self.0, &json::parse("options", options)?)?;
        let Some(format) = format else { return to_js(&pair) };
        Ok(kernel_comparison_report(&pair, &json::parse("options", &format)?).into())
    }

    #[wasm_bindgen(js_name = compareWithBaseline)]
    pub fn compare_with_baseline(&self, terminology: Option<String>, format: Option<String>) -> Js {
        match (self.0.compare_with_baseline(terminology)?, format) {
            (Some(comparison), Some(format)) => {
                Ok(comparison_report(&comparison, &json::parse("options", &format)?).into())
            }
            (comparison, _) => to_js(&comparison),
        }
    }

    #[wasm_bindgen(js_name = setBaseline)]
    pub fn set_baseline(&mut self, baseline: Option<Profile>) {
        self.0.set_baseline(baseline.map(|baseline| baseline.0));
    }

    #[wasm_bindgen(js_name = pairWithBaseline)]
    pub fn pair_with_baseline(&mut self, base_kernel: usize, kernel: usize) -> Js<()> {
        Ok(self.0.pair_with_baseline(base_kernel, kernel)?)
    }

    #[wasm_bindgen(js_name = baselineKernels)]
    pub fn baseline_kernels(&self) -> Vec<String> {
        self.0.baseline_kernels()
    }
}
