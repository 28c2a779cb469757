//! The WGSL that browsers get for a source in WGSL.

use naga::proc::Layouter;
use naga::{AddressSpace, Module};

use super::spliced::Spliced;
use crate::findings::{Finding, PUSH_GROUP};
use crate::naga::{Checked, Translation, ValidModule, all_clear, directives};
use crate::wgsl_text::{items, tokens};

/// The text itself, with a uniform buffer for its immediates.
pub fn translate(text: &str) -> Checked<Translation> {
    let (tokens, mut edits) = (tokens(text), Vec::new());
    for item in items(&tokens).iter().filter(|it| it.keyword == "var") {
        let head = &item.tokens[..item.name_at.unwrap_or_default()];
        if let Some(space) = head.iter().find(|it| it.text == "immediate") {
            let start = item.span().start;
            edits.push((start..start, format!("@group({PUSH_GROUP}) @binding(0) ")));
            edits.push((space.start..space.end(), "uniform".into()));
        }
    }
    let body = Spliced::new(text, edits).text;
    let refusal = |found: Vec<Finding>| {
        let fix = "they are a uniform buffer there: align their arrays and structs to 16";
        let finding = Finding::lack("these immediates", fix).spelled("immediate");
        vec![Finding { note: found[0].note.clone(), ..finding }]
    };
    let source = ValidModule::from_wgsl(&body).map_err(refusal)?;
    // What the source says of a rule or an extension stands.
    let is_open = |line: &&str| {
        let subject = line.trim_end_matches([')', ';', '\n']).rsplit(' ').next();
        tokens.iter().all(|it| Some(it.text) != subject)
    };
    let added = String::from_iter(directives(&source.module).split_inclusive('\n').filter(is_open));
    Ok(Translation { text: added + &body, shader: source.clone(), source })
}

/// wgpu refuses on WebGL2 a buffer whose type is no multiple of 16 bytes.
pub fn check_sizes(module: &Module) -> Checked {
    let mut sizes = Layouter::default();
    sizes.update(module.to_ctx()).map_err(|error| Finding::untranslatable(&error))?;
    let buffers = module
        .global_variables
        .iter()
        .map(|it| it.1)
        .filter(|it| it.space == AddressSpace::Uniform);
    all_clear(buffers.filter(|it| !sizes[it.ty].size.is_multiple_of(16)).map(|it| {
        let (name, size) =
            (super::mangling::unmangled(it.name.as_deref().unwrap_or_default()), sizes[it.ty].size);
        let fix =
            "make it a struct of a multiple of 16 bytes, as with `@align(16)` on its first member";
        Finding::lack(format!("a buffer of {size} bytes: `{name}`"), fix).about(&name)
    }))
}
