use std::cell::RefCell;
use std::sync::Arc;

use wasm_bindgen::prelude::*;

use super::{Js, to_js};
use crate::analysis::{DeviceInfo, DeviceTable, find_instructions};
use crate::device::Catalogue;
use crate::{Result, json, report};

thread_local! {
    /// The built-in catalogue, and the files that were loaded into it.
    static CATALOGUE: RefCell<Arc<Catalogue>> = RefCell::new(Catalogue::builtin());
}

pub(super) fn catalogue() -> Arc<Catalogue> {
    CATALOGUE.with_borrow(Arc::clone)
}

#[wasm_bindgen(js_name = loadCatalogue)]
pub fn load_catalogue(bytes: &[u8]) -> Js<String> {
    Ok(CATALOGUE.with_borrow_mut(|catalogue| Arc::make_mut(catalogue).load(bytes))?)
}

#[wasm_bindgen(js_name = describeDevice)]
pub fn describe_device(name: &str) -> Js {
    to_js(&DeviceInfo::of(&catalogue(), &json::parse::<String>("device", name)?)?)
}

#[wasm_bindgen(js_name = searchDevices)]
pub fn search_devices(query: &str) -> Js {
    to_js(&crate::analysis::list_devices(&catalogue(), query))
}

#[wasm_bindgen(js_name = deviceListText)]
pub fn device_list_text(query: &str) -> String {
    report::device_list_text(&crate::analysis::list_devices(&catalogue(), query))
}

fn table(names: &[String]) -> Result<DeviceTable> {
    Ok(DeviceTable::of(
        &names.iter().map(|name| DeviceInfo::of(&catalogue(), name)).collect::<Result<Vec<_>>>()?,
    ))
}

#[wasm_bindgen(js_name = deviceTable)]
pub fn device_table(names: Vec<String>) -> Js {
    to_js(&table(&names)?)
}

#[wasm_bindgen(js_name = deviceText)]
pub fn device_text(names: Vec<String>) -> Js<String> {
    Ok(report::device_text(&table(&names)?))
}

#[wasm_bindgen(js_name = findInstructions)]
pub fn instructions(device: &str, query: &str) -> Js {
    to_js(&find_instructions(&catalogue(), device, query)?)
}
