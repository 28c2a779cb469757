//! What the targets in `fuzz/` call. Each takes any bytes and must return.

use std::path::Path;
use std::sync::Arc;

use crate::codegen::{self, Form};
use crate::compiler::{conditions::Macros, expand::Expansion, glslang_log, installed};
use crate::options::{CompileOptions, RustOptions};
use crate::source::{Content, Includes, Loader, Search, SearchPath, Source, decode, scan};
use crate::{Compiler, Diagnostic, bind, cache, compat, pipeline, plan, reflect, report};

/// Decoding, the scanners, and placing a message in the text.
pub fn source(bytes: &[u8]) {
    let Ok(text) = decode(bytes.to_vec()) else { return };
    let content = Arc::new(Content::from_text(text));
    assert_eq!(content.code().len(), content.text.len());
    for include in scan::includes(content.code()) {
        assert!(content.text.get(include.span).is_some());
    }
    _ = (
        plan::identify::pragma_stage(content.code()),
        plan::identify::marked_entry_points(content.code()),
    );
    _ = bind::spell_push_constants_for_glslang(content.text.clone());

    // No include is followed, so no file is read. A preamble is scanned as a header is.
    _ = Macros::after(&content.text);
    let (loader, spec) = (Loader::default(), SearchPath::default());
    let shader = Source { name: "a.comp".into(), path: "a.comp".into(), content };
    let mut includes = Includes::new(&loader, Search::new(Path::new(""), &spec, None), shader);
    let number = u32::from(bytes.last().copied().unwrap_or_default());
    _ = includes
        .locate(Diagnostic::error("").at(number % 4, Some(number / 4)).about("a"))
        .to_string();
    let expansion = Expansion::new(&mut includes);
    _ = (expansion.root_text(), expansion.spliced(false));
}

/// Reflection, and everything that reads its result.
pub fn spirv(bytes: &[u8]) {
    let Ok(reflection) =
        crate::spirv::words_from_bytes(bytes).and_then(|words| reflect::reflect(&words))
    else {
        return;
    };
    _ = (
        report::json(&reflection),
        report::table(&reflection),
        compat::changes(&reflection, &reflection),
    );
    if bind::check(&reflection, &CompileOptions::default()).iter().any(Diagnostic::is_error) {
        return;
    }
    let (variant, module, options) = (Vec::new(), ["a".to_owned()], RustOptions::default());
    let jobs = vec![codegen::Job {
        index: 0,
        entry: None,
        variant: &variant,
        reflection: &reflection,
        spirv: "0",
    }];
    let units = vec![codegen::Unit { file: "a.spv", module: &module, options: &options, jobs }];
    _ = codegen::generate(&codegen::Group {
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
        glslang_log::parse(&log, &[("0".into(), "a.frag"), ("b.glsl".into(), "b.glsl")]);
    for compiler in [Compiler::Glslc, Compiler::Dxc, Compiler::Slangc] {
        messages.extend(installed::messages::parse(
            &CompileOptions { compiler, ..CompileOptions::default() },
            &log,
        ));
    }
    messages.iter().for_each(|message| _ = message.to_string());
}

/// The seal of an entry, and each format behind it.
pub fn cache_entry(bytes: &[u8]) {
    assert!(cache::unseal(&blake3::hash(b""), bytes).is_none());
    pipeline::decode_all(bytes);
}
