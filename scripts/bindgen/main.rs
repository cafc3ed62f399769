//! `bindgen WASM FOLDER` writes a module and its glue for a classic script.
//!
//! The `wasm-bindgen` command does the same, but it also compiles a web server and a test runner.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [wasm, folder] = &arguments[..] else { return Err("usage: bindgen WASM FOLDER".into()) };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).no_modules(true)?.typescript(true).remove_name_section(true);
    Ok(bindgen.generate(folder)?)
}
