//! Builds the shaders that the snippets use, and makes a documented item of each page.

use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    shader_build::build();

    let checkout = Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap()).join("../..");
    let docs = fs::read_dir(checkout.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let item = |page: PathBuf| {
        let name = page.file_stem().unwrap().to_str().unwrap().to_lowercase().replace('-', "_");
        format!("#[doc = include_str!({page:?})]\nmod {name} {{}}\n")
    };
    let items: String = pages.chain([checkout.join("README.md")]).map(item).collect();
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("pages.rs"), items).unwrap();
    println!("cargo::rerun-if-changed=../../docs");
}
