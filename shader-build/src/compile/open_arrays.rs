//! Finds the arrays of descriptors that have a length only because glslang gave them one.
//!
//! Unless code indexes `textures[]` by a variable, glslang sizes it by its highest constant index.

use super::Compilers;
use crate::model::{Diagnostic, Length, Reflection, Resource, Target};
use crate::plan::Job;
use crate::source::{Includes, lexer};
use crate::spirv::bind::numbers::SPLIT_SAMPLER_OFFSET;

/// The set and binding of each. `preprocessed` is the shader's text, if the compiler has given it.
pub(crate) fn find(
    compilers: &Compilers,
    job: &Job,
    includes: &Includes,
    preprocessed: Option<String>,
    reflection: &Reflection,
) -> Result<Vec<(u32, u32)>, Vec<Diagnostic>> {
    let is_sized = |it: &&Resource| it.is_array && matches!(it.count, Length::Fixed(_));
    let sized = Vec::from_iter(reflection.resources.iter().filter(is_sized));
    let is_glslang = job.stage.is_some() && compilers.backend(&job.options).is_glslang();
    if sized.is_empty() || !is_glslang || job.options.target == Target::OpenGl4_5 {
        return Ok(Vec::new());
    }
    let text = preprocessed.map_or_else(|| compilers.preprocess(job, &mut includes.clone()), Ok)?;
    let tokens = lexer::code(&text);
    let tokens = lexer::texts(&tokens);
    let open = Vec::from_iter(sized.iter().filter(|it| is_left_open(&tokens, &it.name)));
    let mut places = Vec::from_iter(open.iter().map(|it| (it.set, it.binding)));
    if job.options.target == Target::Wgpu {
        let split = |it: &&&Resource| (it.set, it.binding.saturating_add(SPLIT_SAMPLER_OFFSET));
        let is_split_off = |other: &Resource| {
            open.iter().any(|it| {
                split(it) == (other.set, other.binding) && other.name.starts_with(&it.name)
            })
        };
        places.extend(sized.iter().filter(|it| is_split_off(it)).map(|it| (it.set, it.binding)));
    }
    places.dedup();
    Ok(places)
}

/// Whether `name` is declared as `T name[]` or `T[] name`, and GLSL's redeclaration gives it no length.
fn is_left_open(tokens: &[&str], name: &str) -> bool {
    let name = name.rsplit("::").next().unwrap_or(name);
    let (mut depth, mut is_open, mut is_initializer) = (0_usize, false, false);
    for (at, &token) in tokens.iter().enumerate() {
        match token {
            "{" if depth == 0 && tokens[..at].iter().rev().nth(1) == Some(&"namespace") => {}
            "{" | "(" | "[" => depth += 1,
            "}" | ")" | "]" => depth = depth.saturating_sub(1),
            "=" | ";" if depth == 0 => is_initializer = token == "=",
            _ if token == name && depth == 0 && !is_initializer => match tokens[at + 1..] {
                ["[", "]", ..] => is_open = true,
                ["[", ..] => return false,
                _ => is_open |= tokens[..at].ends_with(&["[", "]"]),
            },
            _ => {}
        }
    }
    is_open
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_global_declaration_counts() {
        let is_open = |text| is_left_open(&lexer::texts(&lexer::code(text)), "t");
        assert!(is_open("uniform sampler2D t [ ]; void f() { t[3]; }"));
        assert!(is_open("uniform sampler2D[] t;"));
        assert!(is_open("buffer B { uint t[2]; } t[]; vec4 v = t[1].t[0];"));
        assert!(is_open("namespace n { Texture2D t[] : register(t0); }"));
        assert!(!is_open("buffer B { uint t[]; } t[2];"));
        assert!(!is_open("uniform sampler2D t[]; uniform sampler2D t[4];"));
        assert!(!is_open("void f(int t[]) {} uniform sampler2D[2] t;"));
    }
}
