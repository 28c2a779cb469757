//! Looks up the modules that WESL imports, which are includes to every store.

use super::{IncludeRequest, Includes, Source};
use crate::model::Diagnostic;
use crate::support::text::{find_word, line_at};

/// The files that a module such as `package::post/blur` may be, in the order in which they are tried.
pub(crate) fn module_files(module: &str) -> [String; 2] {
    // A package's top level has no name of its own.
    let file = if module.ends_with("::") { "package" } else { "" };
    ["wesl", "wgsl"].map(|extension| format!("{module}{file}.{extension}"))
}

impl Includes<'_> {
    /// The shader's own path in its package, with `/` and without its extension.
    pub fn module_path(&self) -> String {
        let name = self.search().in_package(&self.sources[0].name);
        name.strip_suffix(".wesl").or(name.strip_suffix(".wgsl")).unwrap_or(name).to_owned()
    }

    /// Every path is absolute, so the shader stands as the importer of all modules.
    pub fn import(&mut self, module: &str) -> Result<Option<&Source>, Diagnostic> {
        let text = &self.sources[0].content.text;
        let last = module.trim_end_matches(':').rsplit([':', '/']).next().unwrap_or(module);
        let line = find_word(text, last).next().map_or(1, |offset| line_at(text, offset));
        for target in module_files(module) {
            if let Some(found) =
                self.resolve(&IncludeRequest { includer: 0, target, angled: true }, line)?
            {
                return Ok(Some(&self.sources[found]));
            }
        }
        Ok(None)
    }

    /// Notes for the error that there is no such module.
    pub fn looked_for(&self, module: &str) -> Vec<String> {
        let requests =
            module_files(module).map(|target| IncludeRequest { includer: 0, target, angled: true });
        let tried = requests.iter().flat_map(|request| self.tried(request));
        let mut notes = Vec::from_iter(tried.map(|path| format!("looked for {}", path.display())));
        if !module.starts_with("package::") {
            notes.push(
                "a path to one of this package's files begins with `package::` or `super::`".into(),
            );
        }
        notes
    }
}
