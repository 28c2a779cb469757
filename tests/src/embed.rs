//! Gives a test the shaders that a program would have, without the cost of compiling a program.

use std::path::Path;

use shader_build::internal::{
    Cache, Form, OutputTranslation, Package, Parallelism, Profile, Selection, Session,
};
use shader_runtime::__private::{Emit, Recipe, Translated, Words, info, shader};
use shader_runtime::{Shader, Stage};

/// The shaders of the package at `root`, as its build script would embed them, or as the macro
/// would the one `file`. They have their names, stages, code, translations and recipes, but no
/// reflection or slots.
pub fn embed(root: &Path, file: Option<&str>) -> Vec<Shader> {
    let (selection, form) = match file {
        Some(name) => (Selection::File { name: name.into(), linked: true }, Form::Module),
        None => (Selection::All, Form::File),
    };

    let session = Session::new("shader-build", Cache::from_env(), Parallelism::threads(None));
    let plan = session.plan(&Package::open(root).unwrap(), &selection, Profile::Debug);
    let built = session.build(&plan, form, &|_, _, _| {});
    assert!(!built.failed(), "{:#?}", built.diagnostics);

    let rust = built.rust(&|_| String::new()).unwrap();
    // Each shader's file, its number in its group, and the name of the group's recipe.
    let mut infos: Vec<(&str, usize, &str)> = (rust.split("&rt::info(").skip(1))
        .map(|info| {
            let (recipe, job) =
                between(info, "rt::recipe!(__shared::", "),\n").split_once("), ").unwrap();
            (between(info, "\"", "\""), job.parse().unwrap(), recipe)
        })
        .collect();
    infos.sort();

    let manifest = std::fs::read_to_string(root.join("Cargo.toml")).unwrap();
    let package =
        manifest.split_once("name = ").map(|it| leak(it.1.split(['"', '\'']).nth(1).unwrap()));
    let mut shaders = Vec::new();
    for of_file in infos.chunk_by(|a, b| a.0 == b.0) {
        let name = leak(of_file[0].0);
        let text = leak(between(&rust, &format!("{} = \"", of_file[0].2), "\""));
        let recipe =
            &*Box::leak(Box::new(Recipe { root: leak(root.to_str().unwrap()), package, text }));
        let modules = built.modules.iter().filter(|it| it.file.starts_with(&format!("{name}.")));
        for (&(_, job, _), module) in of_file.iter().zip(modules) {
            let stage = if name.contains(".vert") { Stage::Vertex } else { Stage::Fragment };
            let variant =
                leak(module.file[name.len()..].trim_end_matches(".spv").trim_matches('.'));
            let translations = Vec::from_iter(module.translations.iter().map(translated)).leak();
            let info = info(name, stage).variant(variant).translations(translations);
            let info = Box::new(info.recipe(Some(recipe), job));
            let words = module.bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word));
            static NO_WORDS: &Words = &Words::from_le(&[]);
            shaders
                .push(shader(NO_WORDS, Box::leak(info)).__with_spirv(Vec::from_iter(words).leak()));
        }
    }
    shaders
}

fn translated(OutputTranslation { file, source }: &OutputTranslation) -> Translated<'static> {
    let endings = [
        (".wgsl", Emit::Wgsl),
        (".metal", Emit::Msl),
        (".hlsl", Emit::Hlsl),
        (".330.glsl", Emit::Glsl330),
        (".300es.glsl", Emit::Glsl300Es),
    ];
    let (_, language) = endings.into_iter().find(|(ending, _)| file.ends_with(ending)).unwrap();
    Translated { language, entry_point: "main", slots: &[], source: leak(source) }
}

fn between<'a>(text: &'a str, before: &str, after: &str) -> &'a str {
    text.split_once(before).unwrap().1.split_once(after).unwrap().0
}

fn leak(text: &str) -> &'static str {
    text.to_owned().leak()
}
