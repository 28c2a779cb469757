//! What the targets in `fuzz/` call. Each takes any bytes and must return.

use crate::codegen::{self, Form, GroupView, JobView, UnitView};
use crate::compile::backend::{dxc, glslang, glslc, installed, slangc};
use crate::compile::entry_marks;
use crate::compile::language;
use crate::driver::Generated;
use crate::live::compat;
use crate::model::{Diagnostic, Language, Reflection};
use crate::settings::{CompileOptions, RustOptions};
use crate::source::FileSource;
use crate::source::{Expansion, Includes, Loader, Macros, SearchPath, decode, imports, lexer};
use crate::spirv::bind::{self, BindRules};
use crate::spirv::reflect;
use crate::store::entries::{self, Traces};
use crate::store::unseal;
use crate::support::binary;

/// Decoding, the lexer and its readers, and placing a message in the text.
pub fn source(bytes: &[u8]) {
    let Ok(text) = decode(bytes.to_vec()) else { return };
    let (loader, spec) = (Loader::default(), SearchPath::default());
    let mut includes = Includes::of_text(&loader, &spec, text.clone());
    let content = &includes.sources[0].content;
    assert_eq!(lexer::blank_comments(&text).len(), text.len());
    assert!(content.includes().into_iter().all(|include| text.get(include.span).is_some()));
    _ = (entry_marks::as_written(Language::Hlsl, content), glslang::hlsl::respell(text.clone()));
    _ = (imports::imports(&text), imports::has_includes(content));

    let number = u32::from(bytes.last().copied().unwrap_or_default());
    _ = includes
        .locate(Diagnostic::error("").at(number % 4, Some(number / 4)).about("a"))
        .to_string();
    // No include is followed, so no file is read. A preamble is scanned as a header is.
    let expansion = Expansion::new(&mut includes);
    _ = (expansion.root_text(), expansion.spliced(false), Macros::after(&text));
}

/// The lexer: its tokens cover the text in order, and nothing but blanks lies between them.
pub fn lexer(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (blanked, mut end) = (lexer::blank_comments(&text), 0);
    for token in lexer::tokens(&text) {
        let between = blanked[end..token.span.start].replace("\\\n", "");
        assert!(between.bytes().all(|byte| b" \t\n\r\x0B\x0C".contains(&byte)), "{between:?}");
        assert_eq!(token.text, text[token.span.clone()].replace("\\\n", ""));
        end = token.span.end;
    }
    let edits = lexer::directives(&text).map(|it| (it.span, "pragma".to_owned())).collect();
    assert_eq!(lexer::rewrite(&text, edits).matches('\n').count(), text.matches('\n').count());
}

/// The readers of declarations, attributes and entry points.
pub fn declarations(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes).into_owned();
    let tokens = lexer::code(&text);
    let words = lexer::texts(&tokens);
    let (loader, spec) = (Loader::new(Box::new(NoFiles)), SearchPath::default());
    let mut includes = Includes::of_text(&loader, &spec, text.clone());
    for kind in [Language::Glsl, Language::Hlsl] {
        let found = language::of(kind).expect("both have text").declarations(&words);
        let is_spelled = |name: &str| name.split("::").all(|part| words.contains(&part));
        assert!(found.globals.keys().all(|(_, name)| is_spelled(name)));
        _ = entry_marks::if_certain(kind, &mut includes, &Default::default());
    }
    glslang::hlsl::corrections::Corrections::new(&text, "main", "a.hlsl");
    for mention in includes.declarations_of("a") {
        assert!(text[mention.offset..].starts_with('a'));
    }
    assert_eq!(
        glslang::hlsl::respell(text.clone()).matches('\n').count(),
        text.matches('\n').count()
    );
}

struct NoFiles;

impl FileSource for NoFiles {
    fn read(&self, _: &std::path::Path) -> std::io::Result<Option<Vec<u8>>> {
        Ok(None)
    }
}

/// Reflection, and everything that reads its result.
pub fn spirv(bytes: &[u8], report: fn(&Reflection)) {
    let Ok(reflection) =
        crate::spirv::words_from_bytes(bytes).and_then(|words| reflect::reflect(&words))
    else {
        return;
    };
    report(&reflection);
    _ = compat::changes(&reflection, &reflection);
    if bind::check(&reflection, &BindRules::default()).iter().any(Diagnostic::is_error) {
        return;
    }
    let (variant, module, options) = (Vec::new(), ["a".to_owned()], RustOptions::default());
    let jobs = vec![JobView {
        translations: &[],
        sets: &[],
        homes: Default::default(),
        index: 0,
        entry: None,
        variant: &variant,
        reflection: &reflection,
        spirv: "0",
    }];
    let units =
        vec![UnitView { file: "a.spv", module: &module, pipeline: None, options: &options, jobs }];
    _ = codegen::generate(&GroupView {
        units,
        pipelines: Vec::new(),
        recipe: "",
        form: Form::File,
    });
}

/// The log of each compiler.
pub fn messages(bytes: &[u8]) {
    let log = String::from_utf8_lossy(bytes);
    let mut messages =
        glslang::log::parse(&log, &[("0".into(), "a.frag"), ("b.glsl".into(), "b.glsl")]);
    for program in [&glslc::GLSLC, &dxc::DXC, &slangc::SLANGC] {
        messages.extend(installed::messages::parse(program, &CompileOptions::default(), &log));
    }
    messages.iter().for_each(|message| _ = message.to_string());
}

/// The seal of an entry, and each format behind it.
pub fn cache_entry(bytes: &[u8]) {
    assert!(unseal(&blake3::hash(b""), bytes).is_none());
    _ = (
        binary::from_bytes::<Traces>(bytes),
        entries::decode(bytes),
        binary::from_bytes::<Generated>(bytes),
    );
}

#[cfg(test)]
mod tests {
    const PIECES: &str = "a|b|\n|\n| | |#|#include |#define |#if |#endif|#line |#pragma once|\\\n|\\|\"|/|*|//|/*|*/|<|>|\
        [|]|[[|]]|(|)|{|}|;|,|:|::|=|é|1|.|vk::|push_constant|image_format(|binding(|shader(|numthreads(|\
        struct |cbuffer |namespace |layout(|register(|void |main|__has_include(|import ";

    #[test]
    fn random_sources_pass_every_reader_of_text() {
        let (mut random, pieces) =
            (fastrand::Rng::with_seed(13), Vec::from_iter(PIECES.split('|')));
        for _ in 0..5000 {
            let text: String =
                (0..random.usize(..30)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            for target in [super::lexer, super::declarations, super::source] {
                assert!(std::panic::catch_unwind(|| target(text.as_bytes())).is_ok(), "{text:?}");
            }
        }
    }
}
