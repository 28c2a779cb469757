//! What `shader-reload` needs to compile a shader again. It is kept only while that crate watches.

#[derive(Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Recipe {
    /// The folder of the package that holds the shader.
    pub root: &'static str,
    /// Its settings and interface, as `shader-build` wrote them.
    pub text: &'static str,
}

#[cfg(feature = "recipe")]
#[doc(hidden)]
#[macro_export]
macro_rules! __recipe {
    ($text:tt) => {
        ::core::option::Option::Some(&$crate::__private::Recipe {
            root: ::core::env!("CARGO_MANIFEST_DIR"),
            text: $text,
        })
    };
}

#[cfg(not(feature = "recipe"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __recipe {
    ($text:tt) => {
        ::core::option::Option::None
    };
}
