//! Writes the JavaScript glue for a WebAssembly module, so that nobody has to install `wasm-bindgen-cli`.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &args[..] else { bail!("usage: warplens-bindgen MODULE.wasm FOLDER") };
    Bindgen::new()
        .input_path(module)
        .out_name("core")
        .web(true)?
        .typescript(true)
        // A bundler that sees the module's URL in the glue inlines or copies it; our entry points load it.
        .omit_default_module_path(true)
        // After a trap, the package carries on with a new instance.
        .reset_state_function(true)
        .generate(folder)
}
