//! Gives a test the shaders that a program would have, without the cost of compiling a program.

use std::path::Path;

use serde_json::Value;
use shader_build::internal::{
    Cache, Form, Package, Parallelism, Plan, Profile, Selection, Session,
};
use shader_runtime::__private::{Recipe, Words, info, shader};
use shader_runtime::{Shader, Stage};

/// The shaders of the package at `root`, as its build script would embed them, or as the macro
/// would the one `file`. They have their names, stages, code and recipes, but no reflection.
pub fn embed(root: &Path, file: Option<&str>) -> Vec<Shader> {
    let (selection, form) = match file {
        Some(name) => (Selection::File { name: name.into(), linked: true }, Form::Module),
        None => (Selection::All, Form::File),
    };
    let plan = Plan::new(&Package::open(root).unwrap(), &selection, Profile::Debug);
    let session = Session::new("shader-build", Cache::from_env(), Parallelism::threads(None));
    let built = session.build(&plan, form, &|_, _, _| {});
    assert!(!built.failed(), "{:#?}", built.diagnostics);

    let mut shaders = Vec::new();
    let rust = built.rust(&|_| String::new()).unwrap();
    for (at, _) in rust.match_indices(r#""{\"group\""#) {
        // For ASCII, Rust's string literals are JSON's.
        let text: String =
            serde_json::Deserializer::from_str(&rust[at..]).into_iter().next().unwrap().unwrap();
        let group = serde_json::from_str::<Value>(&text).unwrap()["group"].take();
        let recipe =
            &*Box::leak(Box::new(Recipe { root: leak(root.to_str().unwrap()), text: text.leak() }));
        let mut first_job = 0;
        for unit in group["units"].as_array().unwrap() {
            let name = leak(unit["label"].as_str().unwrap());
            let modules =
                built.modules.iter().filter(|it| it.file.starts_with(&format!("{name}.")));
            for (job, module) in (first_job..).zip(modules) {
                let stage = if name.contains(".vert") { Stage::Vertex } else { Stage::Fragment };
                let variant =
                    leak(module.file[name.len()..].trim_end_matches(".spv").trim_matches('.'));
                let info = Box::new(info(name, stage).variant(variant).recipe(Some(recipe), job));
                let words = module.bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word));
                static NO_WORDS: &Words = &Words::from_le(&[]);
                shaders.push(
                    shader(NO_WORDS, Box::leak(info)).__with_spirv(Vec::from_iter(words).leak()),
                );
            }
            first_job += unit["jobs"].as_array().unwrap().len();
        }
    }
    shaders
}

fn leak(text: &str) -> &'static str {
    text.to_owned().leak()
}
