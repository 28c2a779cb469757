//! Several stages in one file, each after its `#pragma stage`, as libretro's shaders have them.

use super::Content;
use crate::model::{Diagnostic, Stage};

/// Where one stage's text begins.
pub(crate) struct Section {
    pub stage: Stage,
    start: usize,
}

impl Content {
    /// Its sections, in order. The file is cut before it is preprocessed, so none may be in an `#if`.
    pub fn sections(&self) -> Result<Vec<Section>, Diagnostic> {
        let (mut sections, mut depth) = (Vec::new(), 0);
        for directive in if self.may_spell("stage") { self.directives() } else { &[] } {
            depth +=
                i32::from(directive.name.starts_with("if")) - i32::from(directive.name == "endif");
            if directive.name != "pragma" || directive.argument(0) != "stage" {
                continue;
            }
            let (name, line) = (directive.argument(1), directive.line);
            if depth > 0 {
                return Err(Diagnostic::error("`#pragma stage` cannot stand inside an `#if`")
                    .at(line, None));
            }
            let stage = Stage::from_name(name).ok_or_else(|| {
                let error = Diagnostic::error(format!("`{name}` is not a stage")).at(line, None);
                error.suggest(name, &Vec::from_iter(Stage::all().map(Stage::name)))
            })?;
            sections.push(Section { stage, start: directive.start });
        }
        Ok(sections)
    }

    /// What comes before the first section, and each section of `stage`, on the lines that they have.
    pub fn only_stage(&self, stage: Stage) -> Result<Self, Diagnostic> {
        let sections = self.sections()?;
        let ends = sections.iter().skip(1).map(|it| it.start).chain([self.text.len()]);
        let mut text =
            self.text[..sections.first().map_or(self.text.len(), |it| it.start)].to_owned();
        for (section, end) in sections.iter().zip(ends) {
            let part = &self.text[section.start..end];
            match section.stage == stage {
                true => text += part,
                false => text.extend(part.matches('\n')),
            }
        }
        Ok(Self::from_text(text))
    }
}
