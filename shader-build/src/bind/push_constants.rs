//! Makes glslang honour `[[vk::push_constant]] Push push;`.
//!
//! It ignores the attribute on a plain struct, and silently puts the struct among the loose
//! globals. It honours it on a `ConstantBuffer<Push>`.

use super::tokens::{group, is_identifier, tokens};
use crate::Diagnostic;
use crate::spirv::{self, Module, Producer, StorageClass};

/// What follows each `[[vk::push_constant]]`, without qualifiers.
fn attributed<'t, 's>(tokens: &'t [&'s str]) -> impl Iterator<Item = &'t [&'s str]> {
    (0..tokens.len()).filter_map(|at| match &tokens[at..] {
        ["vk", "::", "push_constant", "]", "]", rest @ ..] => {
            let qualifiers = rest.iter().take_while(|it| matches!(**it, "const" | "uniform"));
            Some(&rest[qualifiers.count()..])
        }
        _ => None,
    })
}

/// HLSL with its push constants in the form that glslang understands. Every line keeps its number.
pub fn spell_push_constants_for_glslang(text: String) -> String {
    if !text.contains("push_constant") {
        return text;
    }
    let start = |token: &str| token.as_ptr().addr() - text.as_ptr().addr();
    let (mut rewritten, mut copied) = (String::new(), 0);
    let mut replace = |token: &str, new: &str| {
        if let Some(before) = text.get(copied..start(token)) {
            rewritten.extend([before, new]);
            copied = start(token) + token.len();
        }
    };
    for declaration in attributed(&tokens(&text)) {
        match declaration {
            ["cbuffer" | "ConstantBuffer", ..] => {}
            ["struct", name, "{", ..] => {
                // The attribute stays behind on the struct, where it means nothing.
                if let [variable, ";", ..] = group(&declaration[2..]).1 {
                    replace(
                        variable,
                        &format!("; [[vk::push_constant]] ConstantBuffer<{name}> {variable}"),
                    );
                }
            }
            _ => {
                let path = declaration.iter().take_while(|it| is_identifier(it) || **it == "::");
                if let [first, .., variable] = &declaration[..path.count()] {
                    replace(first, &format!("ConstantBuffer<{first}"));
                    replace(variable, &format!("> {variable}"));
                }
            }
        }
    }
    rewritten + &text[copied..]
}

/// Gives each push-constant block its struct's name back, and refuses any that glslang missed.
pub fn restore(words: &mut Vec<u32>, source: &[&str]) -> Result<(), Diagnostic> {
    if Producer::of(words) != Producer::Glslang {
        return Ok(());
    }
    for declaration in attributed(source) {
        let (name, after) = match declaration {
            ["cbuffer", ..] => continue,
            ["ConstantBuffer", rest @ ..] => (group(rest).0.last(), group(rest).1),
            ["struct", "{", ..] => (None, group(&declaration[1..]).1),
            ["struct", name, rest @ ..] => (Some(name), group(rest).1),
            _ => {
                let path = declaration.iter().take_while(|it| is_identifier(it) || **it == "::");
                let last = path.count().saturating_sub(1);
                (declaration[..last].last(), &declaration[last..])
            }
        };
        let Some(&variable) = after.first().filter(|token| is_identifier(token)) else { continue };
        let module = Module::parse(words)?;
        let is_it = |id| module.name(id).is_some_and(|it| it.rsplit("::").next() == Some(variable));
        let mut blocks = module.globals.iter().filter(|it| it.class == StorageClass::PushConstant);
        if let (Some(block), Some(name)) = (blocks.find(|global| is_it(global.id)), name) {
            let ty = block.ty;
            spirv::rename(words, ty, name)?;
        } else if declaration[0] != "ConstantBuffer" {
            return Err(Diagnostic::error(format!(
                "glslang does not make `{variable}` a push constant"
            ))
            .about(variable)
            .with_help(format!(
                "declare it as `[[vk::push_constant]] ConstantBuffer<T> {variable};`"
            )));
        }
    }
    Ok(())
}
