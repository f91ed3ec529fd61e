//! The binding: the only place that knows JavaScript. Arguments arrive as JSON text, so that one parser checks them
//! and names the field at fault; results leave as plain objects.

mod calculator;
mod catalogues;
mod comparison;
mod devices;
mod profile;
mod registry;
mod sql;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::Error;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

type Js<T = JsValue> = Result<T, JsValue>;

fn to_js(value: &impl Serialize) -> Js {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let thrown = js_sys::Error::new(&error.message);
        // Setting a property of a fresh Error cannot fail.
        _ = to_js(&error.code).and_then(|code| js_sys::Reflect::set(&thrown, &"code".into(), &code));
        thrown.into()
    }
}
