//! Usage: cropmark-bindgen WASM FOLDER NAME

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [wasm, folder, name] = &arguments[..] else {
        return Err("give a module, a folder and a name".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).out_name(name).web(true)?.typescript(false);
    bindgen.demangle(false).remove_name_section(true).remove_producers_section(true);
    let mut output = bindgen.generate_output()?;

    // printpdf exports functions of its own, which hold on to much code.
    let module = output.wasm_mut();
    let unwanted = module.exports.iter().filter(|export| export.name.starts_with("Pdf_"));
    for id in Vec::from_iter(unwanted.map(|export| export.id())) {
        module.exports.delete(id);
    }
    walrus::passes::gc::run(module);
    Ok(output.emit(folder)?)
}
