//! The shaders that the manual's snippets use. The snippets are this crate's doctests.

shader_runtime::include_generated!();

#[cfg(doctest)]
mod pages {
    include!(concat!(env!("OUT_DIR"), "/pages.rs"));
}
