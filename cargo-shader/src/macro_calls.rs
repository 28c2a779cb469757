//! Finds the calls of `include_shader!` in a package's Rust.

use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use shader_build::internal::MacroCall;
use walkdir::{DirEntry, WalkDir};

const MACRO: &str = "include_shader";

/// A call that does not parse is rustc's to report, or has arguments that another macro fills in.
pub fn in_package(root: &Path) -> Vec<MacroCall> {
    let is_ours = |entry: &DirEntry| {
        let is_apart = |mark: &&str| entry.file_type().is_dir() && entry.path().join(mark).exists();
        entry.depth() == 0
            || !(entry.file_name().as_encoded_bytes().starts_with(b".")
                || ["Cargo.toml", "CACHEDIR.TAG"].iter().any(is_apart))
    };
    let mut calls = Vec::new();
    for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_ours).flatten()
    {
        if entry.path().extension().is_some_and(|extension| extension == "rs")
            && let Ok(text) = fs::read_to_string(entry.path())
            && text.contains(MACRO)
            // rustc reads line ends in a string as `\n`.
            && let Ok(tokens) = text.replace("\r\n", "\n").parse()
        {
            collect(tokens, &mut calls);
        }
    }
    calls
}

fn collect(tokens: TokenStream, calls: &mut Vec<MacroCall>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        match &tokens[..at] {
            [.., TokenTree::Ident(name), TokenTree::Punct(bang)]
                if name == MACRO && bang.as_char() == '!' =>
            {
                calls.extend(MacroCall::parse(group.stream()));
            }
            _ => collect(group.stream(), calls),
        }
    }
}
