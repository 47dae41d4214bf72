//! Makes the site from the compiled module: `assemble MODULE.wasm FOLDER`.

use anyhow::{Context, Result, bail};
use flate2::{Compression, write::GzEncoder};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [module, folder] = &arguments[..] else { bail!("usage: assemble MODULE.wasm FOLDER") };
    assemble(module, folder).with_context(|| format!("cannot write the site in {}", folder.display()))
}

fn assemble(module: &Path, folder: &Path) -> Result<()> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.remove_name_section(true).remove_producers_section(true);
    let mut output = bindgen.generate_output()?;

    fs::create_dir_all(folder)?;
    fs::write(folder.join("torus-life.js"), output.js())?;

    // Many hosts would send it uncompressed. Under a name that ends in .gz, some would have the browser unpack it.
    let mut packed = GzEncoder::new(Vec::new(), Compression::best());
    packed.write_all(&output.wasm_mut().emit_wasm())?;
    let packed = packed.finish()?;
    fs::write(folder.join("torus-life.bin"), &packed)?;

    fs::write(folder.join("version.txt"), concat!(env!("CARGO_PKG_VERSION"), "\n"))?;

    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("site").read_dir()? {
        let entry = entry?;
        fs::copy(entry.path(), folder.join(entry.file_name()))?;
    }
    println!("The site is in {}. Its program takes {:.2} MB.", folder.display(), packed.len() as f64 / 1e6);
    Ok(())
}
