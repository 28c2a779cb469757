//! The settings that tie shaders together: `pipelines`, `sets` and `push-range`.

use std::collections::BTreeMap;

use super::pattern::Glob;
use super::readers::{define, stage};
use super::value::{Checked, Entry, Value};
use crate::model::{Diagnostic, SharedPushRange, Stage};

/// One entry of `pipelines`.
#[derive(Clone, Debug, Default)]
pub(crate) struct ListedPipeline {
    pub stages: Vec<String>,
    /// If there are any, its stages are compiled again for it alone.
    pub defines: BTreeMap<String, String>,
}

/// One entry of `sets`.
#[derive(Clone, Debug)]
pub(crate) struct ListedSet {
    pub header: String,
    pub number: u32,
    /// `None` for all.
    pub stages: Option<Vec<Stage>>,
    /// The shaders that have it although they do not include its header.
    pub patterns: Vec<Glob>,
}

pub fn pipelines(entry: &Entry) -> Checked<BTreeMap<String, ListedPipeline>> {
    entry.table()?.iter().map(|it| Ok((it.key.clone(), pipeline(it)?))).collect()
}

fn pipeline(entry: &Entry) -> Checked<ListedPipeline> {
    let mut pipeline = ListedPipeline::default();
    let Value::Table(settings) = &entry.value else {
        let stages = Entry { key: "stages".into(), ..entry.clone() };
        return self::pipeline(&Entry { value: Value::Table(vec![stages]), ..entry.clone() });
    };
    for setting in settings {
        match setting.key.as_str() {
            "stages" => pipeline.stages = setting.list(Entry::path)?,
            "defines" => pipeline.defines = setting.named(define)?,
            _ => return Err(setting.unknown(&["stages", "defines"])),
        }
    }
    if pipeline.stages.is_empty() {
        let error = Diagnostic::error(format!("the pipeline `{}` has no stages", entry.key));
        return Err(entry.invalid(error));
    }
    Ok(pipeline)
}

pub fn sets(entry: &Entry) -> Checked<BTreeMap<String, ListedSet>> {
    entry.table()?.iter().map(|it| Ok((it.key.clone(), set(it)?))).collect()
}

fn set(entry: &Entry) -> Checked<ListedSet> {
    let (mut header, mut number, mut visible, mut patterns) = (None, None, None, Vec::new());
    for setting in entry.table()? {
        match setting.key.as_str() {
            "header" => header = Some(setting.path()?),
            "set" => number = Some(setting.number(0)?),
            "stages" => visible = Some(stages(setting)?),
            "match" => patterns = setting.list(Glob::read)?,
            _ => return Err(setting.unknown(&["header", "set", "stages", "match"])),
        }
    }
    let (Some(header), Some(number)) = (header, number) else {
        let error =
            Diagnostic::error(format!("the set `{}` needs a `header` and a `set`", entry.key));
        return Err(
            entry.invalid(error.with_help("write `{ header = \"frame.glsl\", set = 0 }`, say"))
        );
    };
    Ok(ListedSet { header, number, stages: visible, patterns })
}

/// A size, or a table with `size` and `stages`. A size of 0 turns it off.
pub fn push_range(entry: &Entry) -> Checked<Option<SharedPushRange>> {
    let size = |entry: &Entry| {
        let size = Some(entry.number(0)?).filter(|size| size.is_multiple_of(4));
        size.ok_or_else(|| entry.must_be("a multiple of 4"))
    };
    let (mut bytes, mut visible) = (None, None);
    match &entry.value {
        Value::Table(settings) => {
            for setting in settings {
                match setting.key.as_str() {
                    "size" => bytes = Some(size(setting)?),
                    "stages" => visible = Some(stages(setting)?),
                    _ => return Err(setting.unknown(&["size", "stages"])),
                }
            }
        }
        _ => bytes = Some(size(entry)?),
    }
    let size =
        bytes.ok_or_else(|| entry.invalid(Diagnostic::error("`push-range` needs a `size`")))?;
    Ok((size > 0).then_some(SharedPushRange { size, stages: visible }))
}

/// Each once, in order.
fn stages(entry: &Entry) -> Checked<Vec<Stage>> {
    let listed = entry.list(stage)?;
    let stages = Vec::from_iter(Stage::all().filter(|stage| listed.contains(stage)));
    if stages.is_empty() {
        Err(entry.invalid(Diagnostic::error("`stages` is empty")))
    } else {
        Ok(stages)
    }
}
