//! Writes `core.js`, its types and `core_bg.wasm` from the module in the first argument to the folder in the second.

use anyhow::{Context, Result};

fn main() -> Result<()> {
    let argument = |place| std::env::args_os().nth(place).context("give a module and a folder");
    let mut glue = wasm_bindgen_cli_support::Bindgen::new();
    glue.input_path(argument(1)?).out_name("core").web(true)?.typescript(true);
    // The page compiles the module once, and hands it to each worker.
    glue.omit_default_module_path(true).remove_name_section(true).generate(argument(2)?)
}
