//! Shaders as people have them, and the words for their slips.

mod files;
mod typos;

/// The code block number `index` in `language` on a page of the manual.
fn snippet(page: &str, language: &str, index: usize) -> String {
    let text = std::fs::read_to_string(shader_tests::checkout().join("docs").join(page)).unwrap();
    let block = text.split(&format!("```{language}\n")).nth(index + 1).unwrap();
    block.split_once("```").unwrap().0.into()
}
