//! Makes diagnostics of what the worker says of a source.

use shader_worker::Remark;
use shader_worker::wgsl_text::tokens;

use super::flags;
use crate::model::Diagnostic;
use crate::plan::Job;
use crate::source::{Includes, Mention};

/// How naga begins its error for a name that is not declared.
const UNKNOWN_NAME: &str = "no definition in scope for identifier: `";

/// How alike two names must be for one to be offered in place of the other.
const NEAR: f64 = 0.85;

/// Those that are short enough to look like a name.
const KEYWORDS: &str = "as case const else fn for if let loop var";

/// The error for a `#`, as naga_oil has it. A parser's own error for it misleads.
pub(super) fn of_directive(includes: &Includes) -> Option<Diagnostic> {
    let mention = includes.sources.iter().enumerate().find_map(|(source, file)| {
        let offset = tokens(&file.content.text).iter().find(|it| it.text == "#")?.start;
        Some(Mention { source, offset })
    })?;
    let error = Diagnostic::error("WGSL has no `#` directives").with_help(
        "with the `wesl` feature, write `import package::a::b;`, `@if(NAME)` and `constants::NAME`",
    );
    Some(includes.place_at(error, mention))
}

pub(super) fn diagnostic(remark: Remark, job: &Job, includes: &Includes) -> Diagnostic {
    let Remark { is_warning, message, file, offset, notes, help } = remark;
    let unknown = message.strip_prefix(UNKNOWN_NAME).and_then(|rest| rest.strip_suffix('`'));
    let advice = |name| match flags::defines(job).iter().any(|it| it.0 == name) {
        true => Some(format!("the value of a define is `constants::{name}`")),
        false => nearest(name, includes),
    };
    let help = unknown.and_then(advice).or((!help.is_empty()).then_some(help));
    let mut diagnostic = notes.into_iter().fold(Diagnostic::error(message), Diagnostic::with_note);
    diagnostic.0.help = help;
    if let Some(source) = includes.sources.iter().position(|it| it.name == file) {
        let text = &includes.sources[source].content.text;
        // An error at the end of the file belongs to its last line.
        let offset =
            offset.map(|it| text.floor_char_boundary(text.trim_end().len().min(it as usize)));
        diagnostic = match offset {
            Some(offset) => includes.place_at(diagnostic, Mention { source, offset }),
            None => diagnostic.in_file(file),
        };
    }
    if is_warning { diagnostic.into_warning() } else { diagnostic }
}

fn nearest(name: &str, includes: &Includes) -> Option<String> {
    let words = includes.sources.iter().flat_map(|it| tokens(&it.content.text)).map(|it| it.text);
    let others = words.filter(|word| *word != name && !KEYWORDS.split(' ').any(|it| it == *word));
    let scored = others.map(|word| (strsim::jaro_winkler(name, word), word));
    let (_, word) = scored.filter(|it| it.0 > NEAR).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(format!("did you mean `{word}`?"))
}
