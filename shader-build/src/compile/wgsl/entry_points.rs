//! Finds the entry points of a text in WGSL.

use shader_worker::wgsl_text::{WgslItem, items, tokens};

use crate::model::Stage;
use crate::plan::EntryMarks;

/// Each function with the attribute of a stage, whatever conditions it has.
pub(crate) fn as_written(text: &str) -> EntryMarks {
    marks(&items(&tokens(text)))
}

/// The same, unless an `@if` decides whether one of them is there.
pub(crate) fn if_certain(text: &str) -> Option<EntryMarks> {
    let tokens = tokens(text);
    let items = items(&tokens);
    let attributes = items.iter().filter(|it| it.stage().is_some()).flat_map(|it| &it.attributes);
    attributes.copied().all(|it| !matches!(it, "if" | "elif" | "else")).then(|| marks(&items))
}

fn marks(items: &[WgslItem]) -> EntryMarks {
    let mut entry_points = Vec::new();
    for item in items {
        let entry = item.stage().map(|stage| (item.name().to_owned(), Stage::from_name(stage)));
        entry_points.extend(entry.filter(|entry| !entry_points.contains(entry)));
    }
    // A bracket that is left open hides all that follows. The compiler then says where it is.
    let mut pairs = items.iter().flat_map(|it| it.tokens.array_windows());
    let hidden = pairs.find(|[at, name]| {
        at.text == "@" && matches!(name.text, "vertex" | "fragment" | "compute")
    });
    if let Some([_, stage]) = hidden.filter(|_| entry_points.is_empty()) {
        entry_points.push(("main".into(), Stage::from_name(stage.text)));
    }
    let defines_main = items.iter().any(|it| it.keyword == "fn" && it.name() == "main");
    EntryMarks { entry_points, defines_main, ..EntryMarks::default() }
}
