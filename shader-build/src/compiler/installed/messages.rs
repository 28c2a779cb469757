//! Reads what each compiler prints into diagnostics, which name files as the compiler did.

use crate::compiler::glslang_log::{self, shorten};
use crate::options::CompileOptions;
use crate::{Compiler, Diagnostic, Language, Severity, limits};

/// slangc's warning about a `register` without a `vk::binding`. It takes the number as it is.
const SLANG_REGISTER: &str = "39029";
/// The same, for a type that Direct3D lacks.
const SLANG_VULKAN_REGISTER: &str = "39013";
/// Its warning about resources on one binding. Those of HLSL have yet to be shifted.
const SLANG_OVERLAP: &str = "39001";
/// Its warning about capabilities that the profile does not list.
const SLANG_PROFILE: &str = "41012";
/// Loose globals are ordinary HLSL, and we place counters ourselves.
const SLANG_HLSL_NOISE: &[&str] = &["implicitly a global shader parameter", "vk_counter_binding"];
/// Errors that say only that there were others.
const SUMMARIES: &[&str] =
    &["compilation ceased", "failed because of a compilation error", "too many errors emitted"];

pub(crate) fn parse(options: &CompileOptions, log: &str) -> Vec<Diagnostic> {
    let messages = match options.compiler {
        Compiler::Glslc => glslc(log),
        Compiler::Dxc => dxc(log),
        _ => slangc(log, options),
    };
    let mut kept: Vec<Diagnostic> = Vec::new();
    for message in messages
        .into_iter()
        .filter(|message| !SUMMARIES.iter().any(|summary| message.message().contains(summary)))
    {
        let alike = kept.iter().filter(|earlier| earlier.severity() == message.severity()).count();
        if alike < limits::MESSAGES && !kept.contains(&message) {
            kept.push(message);
        }
    }
    kept
}

/// `None` is a note.
const KINDS: &[(&str, Option<Severity>)] = &[
    ("fatal error", Some(Severity::Error)),
    ("internal error", Some(Severity::Error)),
    ("error", Some(Severity::Error)),
    ("warning", Some(Severity::Warning)),
    ("note", None),
];

/// The first line of a message: `place: kind code: text`, where place and code may be missing.
struct Heading<'a> {
    place: &'a str,
    severity: Option<Severity>,
    code: &'a str,
    text: &'a str,
}

impl<'a> Heading<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let at = |place: &'a str, rest: &'a str| {
            let (severity, rest) = KINDS
                .iter()
                .find_map(|(kind, severity)| Some((*severity, rest.strip_prefix(kind)?)))?;
            let (code, text) = rest.split_once(':')?;
            let code = code.trim_matches([' ', '[', ']', 'E']);
            code.bytes().all(|byte| byte.is_ascii_digit()).then(|| Self {
                place,
                severity,
                code,
                text: text.trim(),
            })
        };
        at("", line).or_else(|| line.split_once(": ").and_then(|(place, rest)| at(place, rest)))
    }

    /// Adds the message, or adds a note to the last one.
    fn add_to(&self, messages: &mut Vec<Diagnostic>) {
        if let Some(severity) = self.severity {
            let mut message = Diagnostic::error(shorten(self.text));
            message.0.severity = severity;
            messages.push(self.locate(message));
        } else if let Some(last) = messages.last_mut()
            && last.0.notes.len() < limits::MESSAGES
        {
            let at = place(self.place).map(|(file, line, _)| format!(" ({file}:{line})"));
            last.0.notes.push(shorten(&format!("{}{}", self.text, at.unwrap_or_default())));
        }
    }

    fn locate(&self, message: Diagnostic) -> Diagnostic {
        match place(self.place) {
            Some((file, line, column)) => message.in_file(file).at(line, column),
            None => message,
        }
    }
}

/// Reads `file:line`, `file:line:column`, `file(line)` and `file(line, column)`.
fn place(text: &str) -> Option<(&str, u32, Option<u32>)> {
    fn split_number(text: &str) -> Option<(&str, u32)> {
        let (rest, number) = text.rsplit_once([':', '(', ','])?;
        Some((rest, number.trim().parse().ok()?))
    }
    let (rest, last) = split_number(text.trim_end_matches(')'))?;
    let (file, line, column) =
        split_number(rest).map_or((rest, last, None), |(file, line)| (file, line, Some(last)));
    (line > 0 && !file.is_empty()).then_some((file, line, column.filter(|column| *column > 0)))
}

/// glslc rewords glslang's log, so this words it back.
fn glslc(log: &str) -> Vec<Diagnostic> {
    let (mut reworded, mut files) = (String::new(), Vec::<(String, &str)>::new());
    for line in log.lines() {
        let Some(Heading { place: at, severity: Some(severity), text, .. }) = Heading::parse(line)
        else {
            reworded += &format!("{line}\n");
            continue;
        };
        reworded += if severity == Severity::Error { "ERROR: " } else { "WARNING: " };
        if let Some((file, line, _)) = place(at) {
            if files.iter().all(|(_, known)| *known != file) {
                files.push((file.into(), file));
            }
            reworded += &format!("{file}:{line}: ");
        }
        reworded += &format!("{text}\n");
    }
    glslang_log::parse(&reworded, &files)
}

/// Clang's format. The line after a message quotes the source, and the next marks a column in it.
fn dxc(log: &str) -> Vec<Diagnostic> {
    let mut messages = Vec::new();
    let mut lines = log.lines().peekable();
    while let Some(line) = lines.next() {
        let is_quoted = lines.peek().is_some_and(|next| {
            next.contains('^') && next.trim_matches([' ', '~', '^', '\r']).is_empty()
        });
        if let Some(failure) = line.strip_prefix("dxc failed : ") {
            messages.push(Diagnostic::error(shorten(&format!("dxc failed: {}", failure.trim()))));
        } else if let Some(heading) = Heading::parse(line).filter(|_| !is_quoted) {
            heading.add_to(&mut messages);
        }
    }
    messages
}

/// Older versions print `file(line): error 1: text`. Newer ones print as rustc does, with the place
/// on the next line and the fuller text beside the carets.
fn slangc(log: &str, options: &CompileOptions) -> Vec<Diagnostic> {
    let mut headings: Vec<Heading> = Vec::new();
    let mut has_label = false;
    for line in log.lines() {
        let gutter = line
            .split_once('|')
            .filter(|(number, _)| number.trim().bytes().all(|byte| byte.is_ascii_digit()));
        if let (Some((number, marks)), Some(last)) = (gutter, headings.last_mut()) {
            let label = marks
                .trim_start()
                .strip_prefix('^')
                .map_or("", |rest| rest.trim_start_matches('^').trim());
            if number.trim().is_empty() && !label.is_empty() && !has_label {
                (last.text, has_label) = (label.trim_end_matches('.'), true);
            }
        } else if let (Some(at), Some(last)) =
            (line.trim_start().strip_prefix("--> "), headings.last_mut())
        {
            last.place = if last.place.is_empty() { at.trim() } else { last.place };
        } else if let Some(heading) = Heading::parse(line) {
            headings.push(heading);
            has_label = false;
        }
    }
    let hlsl = options.language == Language::Hlsl;
    let ignores_shifts = !hlsl && options.register_shifts != Default::default();
    let (mut messages, mut is_noise) = (Vec::new(), false);
    for heading in headings {
        if ignores_shifts && matches!(heading.code, SLANG_REGISTER | SLANG_VULKAN_REGISTER) {
            messages.push(heading.locate(unshifted_register()));
            is_noise = true;
            continue;
        }
        if let Some(severity) = heading.severity {
            let is_listed = match heading.code {
                SLANG_REGISTER | SLANG_PROFILE => true,
                SLANG_OVERLAP => hlsl,
                _ => hlsl && SLANG_HLSL_NOISE.iter().any(|text| heading.text.contains(text)),
            };
            is_noise = severity == Severity::Warning && is_listed;
        }
        if !is_noise {
            heading.add_to(&mut messages);
        }
    }
    messages
}

/// slangc numbers a Slang file's resources around its registers, so they cannot move afterwards.
fn unshifted_register() -> Diagnostic {
    Diagnostic::error("`register-shifts` does not apply to the registers of a Slang file")
        .with_help(
            "add `[[vk::binding(N)]]`, or set `register-shifts = {}` in a rule for this file",
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    const GLSLC: &str = "a.glsl:4: warning: '#extension' : extension not supported: X\n\
        a.glsl:7: error: 'y' : undeclared identifier\n\
        glslc: error: unknown argument: '-z'\n1 warning and 2 errors generated.\n";
    const DXC: &str = "In file included from a.hlsl:1:\r\n\
        C:\\t\\b.hlsl:3:12: error: use of undeclared identifier 'y'\r\n\
        error: return y;\r\n       ~~~~~~ ^\r\n\
        ./c.hlsl:9:1: note: declared here\r\n\
        a.hlsl:2:5: warning: implicit truncation of vector type [-Wconversion]\r\n\
        fatal error: generated SPIR-V is invalid: x\r\ndxc failed : Unknown argument: '-z'\r\n";
    const SLANGC: &str = "warning[E39001]: explicit binding overlap\n --> a.hlsl:1:1\nnote: see declaration\n\
        error[E30015]: undefined identifier\n --> b.slang:2:11\n  |\n2 | ^ error: y;\n  |     ^ undefined identifier 'y'.\n--'\n\
        c.slang(5): warning 30081: implicit conversion\n(0): error 100: failed to load\n\
        fatal error[E40003]: compilation ceased\n";

    fn read(compiler: Compiler, log: &str) -> Vec<String> {
        let summary = |m: Diagnostic| {
            let (line, column) = (m.line().unwrap_or(0), m.column().unwrap_or(0));
            format!(
                "{:?} {}:{line}:{column} {} {:?}",
                m.severity(),
                m.0.file.as_deref().unwrap_or(""),
                m.message(),
                m.0.notes
            )
        };
        parse(&CompileOptions { compiler, language: Language::Hlsl, ..Default::default() }, log)
            .into_iter()
            .map(summary)
            .collect()
    }

    #[test]
    fn glslc_messages_read_as_the_bundled_compilers_do() {
        let expected = [
            "Warning a.glsl:4:0 `#extension`: extension not supported: X []",
            "Error a.glsl:7:0 `y`: undeclared identifier []",
            "Error :0:0 unknown argument: '-z' []",
        ];
        assert_eq!(read(Compiler::Glslc, GLSLC), expected);
    }

    #[test]
    fn dxc_messages_keep_their_place_and_notes() {
        let expected = [
            "Error C:\\t\\b.hlsl:3:12 use of undeclared identifier 'y' [\"declared here (./c.hlsl:9)\"]",
            "Warning a.hlsl:2:5 implicit truncation of vector type [-Wconversion] []",
            "Error :0:0 generated SPIR-V is invalid: x []",
            "Error :0:0 dxc failed: Unknown argument: '-z' []",
        ];
        assert_eq!(read(Compiler::Dxc, DXC), expected);
    }

    #[test]
    fn both_of_slangcs_formats_are_read() {
        let expected = [
            "Error b.slang:2:11 undefined identifier 'y' []",
            "Warning c.slang:5:0 implicit conversion []",
            "Error :0:0 failed to load []",
        ];
        assert_eq!(read(Compiler::Slangc, SLANGC), expected);
    }

    #[test]
    fn slang_hides_neither_an_overlap_nor_a_register_that_is_not_shifted() {
        let log = "warning[E39029]: D3D register without Vulkan binding or shift\n --> a.slang:3:19\n\
            warning[E39001]: explicit binding overlap\n --> a.slang:4:1\n";
        let lines = |language, t| {
            let mut options =
                CompileOptions { compiler: Compiler::Slangc, language, ..Default::default() };
            options.register_shifts.t = t;
            parse(&options, log).iter().map(|it| (it.is_error(), it.line())).collect::<Vec<_>>()
        };
        assert_eq!(lines(Language::Hlsl, 16), []);
        assert_eq!(lines(Language::Slang, 0), [(false, Some(4))]);
        assert_eq!(lines(Language::Slang, 16), [(true, Some(3)), (false, Some(4))]);
    }

    #[test]
    fn any_log_can_be_read() {
        let mut random = fastrand::Rng::with_seed(4);
        let characters: Vec<char> = [GLSLC, DXC, "é", SLANGC].concat().chars().collect();
        for _ in 0..300 {
            let mut log = characters.clone();
            for _ in 0..30 {
                log.swap(random.usize(..characters.len()), random.usize(..characters.len()));
            }
            let log: String = log.into_iter().collect();
            for compiler in [Compiler::Glslc, Compiler::Dxc, Compiler::Slangc] {
                assert!(read(compiler, &log).len() <= 2 * limits::MESSAGES);
            }
        }
    }
}
