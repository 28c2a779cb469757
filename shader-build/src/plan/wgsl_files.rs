//! What planning does differently for WGSL, which is an input only where something names it.

use std::sync::Arc;

use shader_worker::wgsl_text::{items, tokens};

use super::entry_points::unasked_warning;
use super::planner::{Candidate, Planner, file_name};
use crate::model::TRANSLATION_MARK;
use crate::source::Content;
use crate::support::files;

impl Planner<'_> {
    /// A file that cannot be read has no text, since it may be none of our business.
    fn text_of(&self, file: &Candidate) -> Option<Arc<Content>> {
        self.plan.loader.text(&files::tidy(&self.package.root.join(&file.name))).ok()?
    }

    pub(super) fn has_entry_points(&self, file: &Candidate) -> bool {
        self.text_of(file)
            .is_some_and(|it| items(&tokens(&it.text)).iter().any(|it| it.stage().is_some()))
    }

    /// Whether `emit` wrote it, beside its source.
    pub(super) fn is_translation(&self, file: &Candidate) -> bool {
        self.text_of(file).is_some_and(|it| it.text.trim_end().ends_with(TRANSLATION_MARK))
    }

    /// All such files need the same line, so the first of each extension stands for the others.
    pub(super) fn warn_of_unasked_wgsl(&mut self, file: &Candidate) {
        let warning = unasked_warning(&file.label, false);
        let is_first = self.plan.stageless.iter().all(|(_, known)| *known != warning);
        if is_first && self.has_entry_points(file) && !self.is_translation(file) {
            self.plan.stageless.push((files::tidy(&self.package.root.join(&file.name)), warning));
        }
    }

    /// The folder that `package::` means: the shader folder, or the file's own if it is outside that.
    pub(super) fn wesl_root(&self, file: &Candidate) -> String {
        let is_inside = self.dir.is_empty() || file.name.starts_with(&format!("{}/", self.dir));
        match is_inside || file.inline.is_some() {
            true => self.dir.clone(),
            false => file.name.rsplit_once('/').map_or("", |(folder, _)| folder).into(),
        }
    }
}

/// The `name` of the module for the constants of a file whose own module holds its shaders.
pub(super) fn constants_module(label: &str, name: Option<&str>) -> String {
    let file = file_name(label);
    format!("{}_constants", name.unwrap_or(file.rsplit_once('.').map_or(file, |(stem, _)| stem)))
}
