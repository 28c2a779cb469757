//! Sends each file's diagnostics when they have changed.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use lsp_server::Notification;
use serde_json::{Value, json};
use shader_build::internal::editor::Analysis;
use shader_build::{Diagnostic, Severity};

use super::positions::{range_in_line, uri_of};
use super::send;

const ERROR: u32 = 1;
const WARNING: u32 = 2;
const INFORMATION: u32 = 3;

#[derive(Default)]
pub struct Publisher {
    /// The URI, as the editor spells it, and the version of each open file.
    open: HashMap<PathBuf, (Value, Value)>,
    /// Open files of whose latest version the editor has not heard.
    unanswered: BTreeSet<PathBuf>,
    /// What was last sent for each file that has anything.
    sent: BTreeMap<PathBuf, Vec<Shown>>,
}

/// How one diagnostic shows in one file.
#[derive(Clone, PartialEq)]
enum Shown {
    InPlace(Diagnostic),
    /// On the line that includes the header which it is in.
    AtInclude(Diagnostic, u64),
    /// On a header of the shader that it is in.
    OfIncluder(Diagnostic),
}

impl Publisher {
    /// `document` is `None` for a file that was closed.
    pub fn note(&mut self, path: &Path, document: Option<&Value>) {
        match document {
            Some(it) => self.open.insert(path.into(), (it["uri"].clone(), it["version"].clone())),
            None => self.open.remove(path),
        };
        self.unanswered.insert(path.into());
    }

    /// `others` are those of finding the packages.
    pub fn publish(&mut self, analysis: &Analysis, others: &BTreeMap<PathBuf, Vec<Diagnostic>>) {
        let mut now = BTreeMap::<PathBuf, Vec<Shown>>::new();
        let of_manifests = others
            .iter()
            .flat_map(|(path, all)| all.iter().map(move |it| (it.file().unwrap_or(path), it)));
        for (path, diagnostic) in analysis
            .diagnostics()
            .map(|it| (it.file().unwrap_or(Path::new("")), it))
            .chain(of_manifests)
        {
            // What has no file, such as a fault of a pipeline, must show somewhere.
            let places = if path.is_absolute() {
                vec![path]
            } else {
                self.open.keys().map(PathBuf::as_path).collect()
            };
            for place in places {
                let shown = now.entry(place.into()).or_default();
                if !shown
                    .iter()
                    .any(|it| matches!(it, Shown::InPlace(it) if fault(it) == fault(diagnostic)))
                {
                    shown.push(Shown::InPlace(diagnostic.clone()));
                }
            }
            for (includer, line) in
                diagnostic.include_sites().filter(|it| self.open.contains_key(it.0))
            {
                now.entry(includer.into())
                    .or_default()
                    .push(Shown::AtInclude(diagnostic.clone(), line.into()));
            }
        }
        for header in self.open.keys() {
            let elsewhere = analysis
                .errors_of_includers(header)
                .filter(|it| it.include_sites().all(|site| site.0 != header));
            for diagnostic in elsewhere {
                now.entry(header.clone()).or_default().push(Shown::OfIncluder(diagnostic.clone()));
            }
        }

        let differs = |path: &&PathBuf| now.get(*path) != self.sent.get(*path);
        let mut paths =
            BTreeSet::from_iter(now.keys().chain(self.sent.keys()).filter(differs).cloned());
        paths.append(&mut self.unanswered);
        for path in paths {
            // Until its shader is compiled again, what is known is of an earlier text.
            if analysis.is_behind_on(&path) {
                self.unanswered.insert(path);
                continue;
            }
            let (uri, version) =
                self.open.get(&path).cloned().unwrap_or((uri_of(&path).into(), Value::Null));
            let all = now.remove(&path).unwrap_or_default();
            let text = if all.is_empty() { String::new() } else { analysis.buffers.text(&path) };
            let diagnostics = Vec::from_iter(all.iter().map(|it| it.to_json(analysis, &text)));
            let mut params = json!({ "uri": uri, "diagnostics": diagnostics });
            if version.is_i64() {
                params["version"] = version;
            }
            send(Notification::new("textDocument/publishDiagnostics".into(), params));
            if all.is_empty() {
                self.sent.remove(&path)
            } else {
                self.sent.insert(path, all)
            };
        }
    }
}

/// Shaders that include one header say the same of it.
fn fault(diagnostic: &Diagnostic) -> (Option<u32>, Option<u32>, &str) {
    (diagnostic.line(), diagnostic.column(), diagnostic.message())
}

impl Shown {
    /// `text` is that of the file which it shows in.
    fn to_json(&self, analysis: &Analysis, text: &str) -> Value {
        let (Self::InPlace(diagnostic)
        | Self::AtInclude(diagnostic, _)
        | Self::OfIncluder(diagnostic)) = self;
        let parts = diagnostic.to_json();
        let line = parts["line"].as_u64().unwrap_or(1);
        let columns =
            parts["column"].as_u64().map(|it| (it, parts["end_column"].as_u64().unwrap_or(it + 1)));
        let severity = if diagnostic.severity() == Severity::Error { ERROR } else { WARNING };
        let (range, severity) = match self {
            Self::InPlace(_) => {
                let notes =
                    parts["notes"].as_array().into_iter().flatten().filter_map(Value::as_str);
                let mut message = diagnostic.message().to_owned();
                message.extend(notes.map(|note| format!("\nnote: {note}")));
                message.extend(diagnostic.help().map(|help| format!("\nhelp: {help}")));
                let range = range_in_line(text, line, columns);
                return json!({ "range": range, "severity": severity, "source": "shader", "message": message });
            }
            Self::AtInclude(_, line) => (range_in_line(text, *line, None), severity),
            Self::OfIncluder(_) => (range_in_line(text, 1, None), INFORMATION),
        };
        let file = diagnostic.file().unwrap_or(Path::new(""));
        let (name, cause) = (file.file_name().unwrap_or_default().display(), diagnostic.message());
        let location = uri_of(file).map(|uri| {
            let range = range_in_line(&analysis.buffers.text(file), line, columns);
            json!({ "location": { "uri": uri, "range": range }, "message": cause })
        });
        json!({
            "range": range, "severity": severity, "source": "shader",
            "message": format!("in {name}:{line}: {cause}"), "relatedInformation": Vec::from_iter(location),
        })
    }
}
