//! What `shader-reload` needs to compile a shader again. It is kept only while that crate watches.

#[derive(Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Recipe {
    /// The folder of the package that holds the shader.
    pub root: &'static str,
    /// The name of that package, by which a server on another machine knows it.
    pub package: Option<&'static str>,
    /// Its settings and interface, as `shader-build` wrote them.
    pub text: &'static str,
}

/// Declares a recipe as `NAME = "text"`, or gives an `Option` of one from its path or its text.
#[cfg(any(feature = "remote", all(feature = "recipe", not(target_family = "wasm"))))]
#[doc(hidden)]
#[macro_export]
macro_rules! __recipe {
    ($name:ident = $text:tt) => {
        pub const $name: ::core::option::Option<&$crate::__private::Recipe> =
            $crate::__recipe!($text);
    };
    ($module:ident::$name:ident) => {
        $module::$name
    };
    ($text:tt) => {
        ::core::option::Option::Some(&$crate::__private::Recipe {
            root: ::core::env!("CARGO_MANIFEST_DIR"),
            package: ::core::option_env!("CARGO_PKG_NAME"),
            text: $text,
        })
    };
}

#[cfg(not(any(feature = "remote", all(feature = "recipe", not(target_family = "wasm")))))]
#[doc(hidden)]
#[macro_export]
macro_rules! __recipe {
    ($name:ident = $text:tt) => {};
    ($($text_or_path:tt)*) => {
        ::core::option::Option::None
    };
}
