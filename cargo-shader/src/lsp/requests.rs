//! Hover, going to an include, and completing its path.

use lsp_server::ErrorCode;
use serde_json::{Value, json};
use shader_build::internal::editor::Analysis;

use super::positions::{offset_of, path_of, range_of, uri_of};

const FILE: u32 = 17;
const FOLDER: u32 = 19;

pub fn answer(analysis: &Analysis, method: &str, params: &Value) -> Result<Value, ErrorCode> {
    let Some(question @ ("hover" | "definition" | "completion")) =
        method.strip_prefix("textDocument/")
    else {
        return Err(ErrorCode::MethodNotFound);
    };
    let uri = &params["textDocument"]["uri"];
    uri.as_str().ok_or(ErrorCode::InvalidParams)?;
    // A buffer that was never saved is in no package.
    let Some(path) = path_of(uri) else { return Ok(Value::Null) };
    let text = analysis.buffers.text(&path);
    let offset = offset_of(&text, &params["position"]).ok_or(ErrorCode::InvalidParams)?;
    let answer = match question {
        "hover" => analysis.describe(&path, offset).map(|(value, name)| {
            json!({ "contents": { "kind": "markdown", "value": value }, "range": range_of(&text, name) })
        }),
        "definition" => (analysis.included_file(&path, offset))
            .map(|file| json!({ "uri": uri_of(&file), "range": range_of("", 0..0) })),
        _ => analysis.include_names(&path, offset).map(|(names, typed)| {
            let range = range_of(&text, typed);
            let item = |name: String| {
                let kind = if name.ends_with('/') { FOLDER } else { FILE };
                json!({ "label": name, "kind": kind, "textEdit": { "range": range, "newText": name } })
            };
            names.into_iter().map(item).collect()
        }),
    };
    Ok(answer.unwrap_or_default())
}
