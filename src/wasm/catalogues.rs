use wasm_bindgen::prelude::*;

use super::{Js, to_js};
use crate::device::capabilities::{self, Architecture, Target};
use crate::device::ocloc;
use crate::{Error, Result, json};

#[wasm_bindgen]
pub struct IntelCatalogue(ocloc::Catalogue);

#[wasm_bindgen]
impl IntelCatalogue {
    pub fn builtin() -> Self {
        Self(ocloc::Catalogue::builtin())
    }

    pub fn read(bytes: &[u8]) -> Js<Self> {
        Ok(Self(ocloc::Catalogue::from_yaml(bytes)?))
    }

    #[wasm_bindgen(js_name = fromDevices)]
    pub fn from_devices(library: &str, devices: &str) -> Js<Self> {
        Ok(Self(ocloc::Catalogue::from_devices(library, &json::parse::<Vec<_>>("devices", devices)?)))
    }

    pub fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    pub fn merge(all: Vec<IntelCatalogue>) -> Self {
        Self(ocloc::Catalogue::merge(&all.into_iter().map(|each| each.0).collect::<Vec<_>>()))
    }

    pub fn concat(all: Vec<IntelCatalogue>) -> Self {
        Self(ocloc::Catalogue::concat(&all.into_iter().map(|each| each.0).collect::<Vec<_>>()))
    }

    pub fn yaml(&self) -> String {
        self.0.to_yaml()
    }

    pub fn devices(&self) -> Js {
        to_js(&self.0.devices())
    }

    pub fn lookup(&self, query: &str) -> Js {
        to_js(&self.0.lookup(query))
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct ArchitectureCatalogue(capabilities::Catalogue);

#[wasm_bindgen]
impl ArchitectureCatalogue {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = addBuiltin)]
    pub fn add_builtin(&mut self) {
        capabilities::Catalogue::builtin().architectures().for_each(|each| self.0.insert(each.clone()));
    }

    pub fn load(&mut self, bytes: &[u8]) -> Js<()> {
        Ok(self.0.load(bytes)?)
    }

    pub fn yaml(&self) -> String {
        self.0.to_yaml()
    }

    pub fn msgpack(&self) -> Js<Vec<u8>> {
        Ok(self.0.to_msgpack()?)
    }

    pub fn targets(&self) -> Vec<String> {
        self.0.architectures().map(|each| each.target().to_string()).collect()
    }

    #[wasm_bindgen(js_name = addCapability)]
    pub fn add_capability(&mut self, target: &str, name: &str, value: &str) -> Js<()> {
        let value = json::parse("value", value)?;
        self.change(target, |architecture| {
            architecture.add_capability(name, value);
            Ok(())
        })
    }

    pub fn capability(&self, target: &str, name: &str) -> Js<Option<i32>> {
        Ok(self.find(target)?.capability(name))
    }

    pub fn capabilities(&self, target: &str) -> Js {
        to_js(&self.find(target)?.capabilities().collect::<Vec<_>>())
    }

    #[wasm_bindgen(js_name = addInstruction)]
    pub fn add_instruction(&mut self, target: &str, instruction: &str) -> Js<()> {
        self.change(target, |architecture| {
            architecture.add_instruction(json::parse("instruction", instruction)?)
        })
    }

    pub fn instruction(&self, target: &str, name: &str) -> Js {
        to_js(&self.find(target)?.instruction(name))
    }

    pub fn instructions(&self, target: &str) -> Js {
        to_js(&self.find(target)?.instructions().collect::<Vec<_>>())
    }

    #[wasm_bindgen(js_name = isInlineConstant)]
    pub fn is_inline_constant(&self, target: &str, constant: &str) -> Js {
        to_js(&self.find(target)?.is_inline_constant(json::parse("constant", constant)?))
    }

    #[wasm_bindgen(js_name = scaleBlockSizes)]
    pub fn scale_block_sizes(&self, target: &str) -> Js {
        to_js(&self.find(target)?.scale_block_sizes())
    }

    #[wasm_bindgen(js_name = scaleTypes)]
    pub fn scale_types(&self, target: &str) -> Js {
        to_js(&self.find(target)?.scale_types())
    }

    fn find(&self, target: &str) -> Result<&Architecture> {
        self.0.find(target).ok_or_else(|| {
            Error::invalid("target", format!("{target:?}"), format!("one of [{}]", self.targets().join(", ")))
        })
    }

    /// Adds the target if it is new.
    fn change(&mut self, target: &str, change: impl FnOnce(&mut Architecture) -> Result<()>) -> Js<()> {
        let target: Target = target.parse()?;
        let mut architecture = self.0.get(&target).cloned().unwrap_or_else(|| Architecture::new(target));
        change(&mut architecture)?;
        self.0.insert(architecture);
        Ok(())
    }
}
