//! The binding for JavaScript: requests come in as JSON text and buffers, and responses leave as plain objects.

use js_sys::Uint8Array;
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

/// The calculator's small module does without the text of a panic.
#[cfg(feature = "profiles")]
#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// See [`crate::engine::Engine`].
#[wasm_bindgen]
#[derive(Default)]
pub struct Engine(crate::engine::Engine);

#[wasm_bindgen]
impl Engine {
    /// Makes an engine that knows the built-in GPUs and holds nothing.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns the response, or throws the failure as a plain object.
    pub fn answer(&mut self, request: &str, buffers: Vec<Uint8Array>) -> Result<JsValue, JsValue> {
        let serializer = Serializer::json_compatible().serialize_bytes_as_arrays(false);
        match self.0.answer(request, buffers.iter().map(Uint8Array::to_vec).collect()) {
            Ok(response) => Ok(response.serialize(&serializer)?),
            Err(failure) => Err(failure.serialize(&serializer)?),
        }
    }
}
