//! `cargo shader reflect`.

use std::path::Path;
use std::sync::Arc;

use shader_build::Severity;

use crate::arguments::Flags;
use crate::console::{Console, print};
use crate::{Failure, report, work, wrong_call};

pub fn run(file: &Path, flags: &Flags, json: bool, console: &Arc<Console>) -> Result<(), Failure> {
    if file.is_dir() {
        return Err(wrong_call(format!(
            "`{}` is a folder, and `reflect` takes one file",
            file.display()
        )));
    }
    let (package, selection) = work::at_path(file, flags)?;
    let session = work::session(flags.jobs, console);
    let (modules, diagnostics) =
        session.reflect(&session.plan(&package, &selection, flags.profile()));
    if diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Error) {
        return Err(diagnostics.into());
    }
    console.report(&diagnostics);
    match &modules[..] {
        [] => return Err(wrong_call(format!("`{}` is not a shader", file.display()))),
        [(_, only)] if json => print(format_args!("{:#}", report::json(only))),
        [(_, only)] => print(report::table(only).trim_end()),
        _ if json => print(format_args!(
            "{:#}",
            combined(modules.iter().map(|(name, module)| (name, report::json(module))))
        )),
        _ => modules.iter().for_each(|(name, module)| {
            print(format_args!("== {name} ==\n{}", report::table(module)))
        }),
    }
    Ok(())
}

/// One object for a file with several entry points or variants: each list holds the items of all
/// modules, and `modules` holds each module on its own.
fn combined<'a>(
    modules: impl Iterator<Item = (&'a String, serde_json::Value)>,
) -> serde_json::Value {
    let mut all = serde_json::Map::new();
    let mut apart = Vec::new();
    for (name, mut module) in modules {
        for (key, value) in module.as_object().into_iter().flatten() {
            let known = all.entry(key).or_insert_with(|| value.clone());
            if let (Some(known), Some(items)) = (known.as_array_mut(), value.as_array()) {
                let new: Vec<_> =
                    items.iter().filter(|item| !known.contains(item)).cloned().collect();
                known.extend(new);
            }
        }
        module["name"] = name.as_str().into();
        apart.push(module);
    }
    all.insert("modules".into(), apart.into());
    all.into()
}
