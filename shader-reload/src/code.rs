//! The code of one entry point that was compiled after the build.

use shader_runtime::__private::{Emit, Translated};

#[derive(Clone, PartialEq)]
pub(crate) struct Code {
    pub words: Vec<u32>,
    /// Each without its text, which follows.
    pub translations: Vec<(Translated<'static>, String)>,
}

impl Code {
    pub fn translated(&self, language: Emit) -> Option<Translated<'_>> {
        let (rest, source) = self.translations.iter().find(|(it, _)| it.language == language)?;
        Some(Translated { source, ..*rest })
    }
}
