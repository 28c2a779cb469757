//! [`include_shader!`]: GLSL, HLSL and WGSL compiled into SPIR-V and exact Rust types, with no build script.
//!
//! What it generates needs the `shader-runtime` crate. The features are those of
//! [shader-build](https://docs.rs/shader-build).

mod expand;

use proc_macro::TokenStream;

/// Compiles a shader while Rust is compiled.
///
/// The first form is an expression of type `Shader`. The second is a module that also holds the
/// shader's structs, bindings and descriptor sets, as a build script would generate them.
///
/// ```
/// # fn main() {}
/// use shader_macros::include_shader;
///
/// static FILL: shader_runtime::Shader = include_shader!(
///     source = "#version 450\nvoid main() {}",
///     stage = "compute",
/// );
///
/// include_shader!(pub mod tint = source = "
///     #version 450
///     layout(push_constant) uniform Tint { vec4 colours[COUNT]; } tint;
///     layout(location = 0) out vec4 colour;
///     void main() { colour = tint.colours[1]; }
/// ", stage = "fragment", defines = { COUNT = 2 });
///
/// const _: () = assert!(size_of::<tint::Push>() == 32);
/// ```
///
/// A file takes the place of `source = "..."`, as in `include_shader!("shaders/blur.comp")`, and its
/// path starts at the package. The settings of `[package.metadata.shaders]` apply, and any that a rule
/// can hold may follow as arguments. Warnings go to standard error.
///
/// The crate is rebuilt when the file, one of its includes or the manifest changes. Cargo cannot
/// watch for a file that does not exist, so a new header that shadows another is noticed only at the
/// crate's next rebuild, unless a build script watches the folder.
#[proc_macro]
pub fn include_shader(input: TokenStream) -> TokenStream {
    expand::expand(input)
}
