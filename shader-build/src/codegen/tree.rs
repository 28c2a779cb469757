//! Writes the modules of a generated file, nested as their paths say.

use std::collections::BTreeMap;

use super::families::HeaderStructs;
use super::fragment::{Piece, RustModule};
use super::names::{OWN_STAGES, PIPELINES, SETS};
use super::scope::INLINE;
use super::shared::SHARED;

/// A program uses only some of what its shaders declare, under names that it did not choose.
pub(super) const ALLOW: &str = "#[allow(unused, unreachable_pub, private_interfaces, nonstandard_style, \
    missing_debug_implementations, clippy::all, clippy::pedantic, clippy::nursery)]\n";

/// The private tree of the headers' modules. The real tree imports it by globs, which give way to any
/// module or item of the same name, whether that is generated or the user's.
const HEADERS: &str = "__headers";

/// `listed` has the lines of `pipelines::ALL`.
pub(super) fn write(
    out: &mut String,
    pieces: &[&Piece],
    listed: &[&Piece],
    headers: &HeaderStructs,
    crates: &[String],
) {
    let mut modules: Vec<RustModule> = pieces.iter().map(|piece| RustModule::of(piece)).collect();
    modules.sort_by(|a, b| a.path.cmp(&b.path));
    let bodies = modules.iter().map(|module| (&module.path[..], module.body));
    nest(out, 0, bodies, |out, path, body| {
        let indent = "    ".repeat(path.len());
        match (path, body) {
            (_, Some(body)) => out.push_str(body),
            ([PIPELINES], _) => {
                out.extend([
                    "    //! The pipelines that the settings list.\n    use super::",
                    SHARED,
                    ";\n\n",
                ]);
                out.push_str("    /// Every pipeline, in each of its variants.\n");
                out.push_str("    pub const ALL: &[::shader_runtime::Pipeline] = &[\n");
                out.extend(listed.iter().map(|piece| piece.text.as_str()).chain(["    ];\n"]));
            }
            _ => {
                let about = if path == [SETS]
                    && pieces.iter().any(|it| RustModule::of(it).origin.starts_with("sets."))
                {
                    "The shared sets"
                } else if let [PIPELINES, _, OWN_STAGES] = path {
                    "Its stages, as they are compiled with its defines"
                } else {
                    "A folder of shaders"
                };
                out.extend([&indent, "//! ", about, ".\n", &indent, "use super::", SHARED, ";\n"]);
            }
        }
        if headers.keys().any(|home| home.iter().take(path.len()).eq(path)) {
            let (root, path) = ("super::".repeat(path.len()), path.join("::"));
            out.extend([&indent, INLINE, " pub use ", &root, HEADERS, "::", &path, "::*;\n"]);
        }
    });
    if !headers.is_empty() {
        // A program that imports all of the root must still reach its crates.
        let hides_a_crate = |name: &str| {
            (["alloc", "core", "std"].contains(&name) || crates.iter().any(|it| it == name))
                && modules.iter().all(|module| module.path[0] != name)
        };
        write_headers(out, headers, &hides_a_crate);
    }
}

fn write_headers(out: &mut String, headers: &HeaderStructs, hides_a_crate: &dyn Fn(&str) -> bool) {
    let module = |(home, structs): (&&[String], &Vec<String>)| {
        let (indent, root) = ("    ".repeat(home.len() + 1), "super::".repeat(home.len() + 1));
        let line = |path: &String| {
            [&indent, INLINE, " pub use ", &root, SHARED, "::", path, ";\n"].concat()
        };
        let mut path = home.to_vec();
        while hides_a_crate(&path[0]) {
            path[0].push('_');
        }
        (path, String::from_iter(structs.iter().map(line)))
    };
    let modules = BTreeMap::from_iter(headers.iter().map(module));
    let paths =
        Vec::from_iter(modules.iter().map(|it| Vec::from_iter(it.0.iter().map(String::as_str))));
    out.extend(["\n", ALLOW, INLINE, "\npub use ", HEADERS, "::*;\n\n"]);
    out.extend([ALLOW, "mod ", HEADERS, " {"]);
    let bodies = paths.iter().zip(&modules).map(|(path, module)| (&path[..], module.1.as_str()));
    nest(out, 1, bodies, |out, path, body| {
        let about = if body.is_some() {
            "The structs that this header declares"
        } else {
            "A folder of headers"
        };
        out.extend([
            &"    ".repeat(path.len() + 1),
            "//! ",
            about,
            ".\n",
            body.unwrap_or_default(),
        ]);
    });
    out.push_str("}\n");
}

/// Opens and closes the modules for some sorted paths, `depth` below the root. `fill` writes the
/// start of each, and is given no body for one that is only on the way to another.
fn nest<'a>(
    out: &mut String,
    depth: usize,
    modules: impl Iterator<Item = (&'a [&'a str], &'a str)>,
    fill: impl Fn(&mut String, &[&str], Option<&str>),
) {
    let mut open: Vec<&str> = Vec::new();
    let close = |out: &mut String, level: usize| out.extend([&"    ".repeat(depth + level), "}\n"]);
    for (path, body) in modules {
        while !path.starts_with(&open) {
            open.pop();
            close(out, open.len());
        }
        for &name in &path[open.len()..] {
            out.extend(["\n", if depth + open.len() == 0 { ALLOW } else { "" }]);
            out.extend([&"    ".repeat(depth + open.len()), "pub mod ", name, " {\n"]);
            open.push(name);
            fill(out, &open, Some(body).filter(|_| open.len() == path.len()));
        }
    }
    (0..open.len()).rev().for_each(|level| close(out, level));
}
