//! Compiles WGSL with naga, after the `wesl` crate has resolved any imports and conditions.

mod alignments;
mod constants;
mod fault;
#[cfg(feature = "wesl")]
mod link;
#[cfg(feature = "wesl")]
mod literals;
mod mangling;
mod mend;
mod overrides;
#[cfg(feature = "wesl")]
mod places;
mod resources;
mod shipped;
mod specialize;
mod spliced;
pub mod web;
mod wording;
mod workgroup_types;
mod write;

use crate::naga::catch_panic;
use crate::protocol::{Header, Reply, Status};
use crate::wgsl_task::{Remark, WgslGoal, WgslReport, WgslTask};
use crate::wgsl_text::{items, tokens, uses_wesl};
use fault::{Fault, read};

/// Gives the module that an import names.
type Import<'a> = &'a dyn Fn(&str) -> Header;

/// Gives the name of the source that a byte of the compiled text comes from, and the byte there.
type Place<'a> = &'a dyn Fn(usize) -> (String, usize);

pub fn run(task: &WgslTask, import: Import) -> Reply {
    let report = catch_panic(|| report(task, import)).unwrap_or_else(|cause| {
        let fault = Fault::new("the compiler crashed on this file").noting(cause);
        Err(fault.placed(&|_| Default::default()))
    });
    let report =
        report.unwrap_or_else(|it| WgslReport { remarks: vec![*it], ..Default::default() });
    Reply { status: Status::Done, log: String::new(), output: report.encode() }
}

#[cfg_attr(not(feature = "wesl"), expect(unused_variables))]
fn report(task: &WgslTask, import: Import) -> Result<WgslReport, Box<Remark>> {
    // naga reads plain WGSL itself: it knows newer extensions than the `wesl` crate does.
    if !uses_wesl(&tokens(&task.text)) {
        return compile(task, &task.text, &|offset| (task.name.clone(), offset));
    }
    cfg_select! {
        feature = "wesl" => {
            let linked = link::link(task, import)?;
            compile(task, &linked.restored.text, &|offset| linked.place(offset))
        }
        _ => {
            let fault = Fault::new("imports and `@if` need the `wesl` feature");
            Err(fault.placed(&|_| Default::default()))
        }
    }
}

/// `text` is plain WGSL.
fn compile(task: &WgslTask, text: &str, place: Place) -> Result<WgslReport, Box<Remark>> {
    let aligned = alignments::stated(text).map_err(|fault| fault.placed(place))?;
    let (text, place) = (&*aligned.text, &|offset| place(aligned.offset_in_source(offset)));
    let (mut report, mut warnings) = (WgslReport::default(), Vec::new());
    let tokens = tokens(text);
    let items = items(&tokens);
    let mut make = || {
        match task.goal {
            WgslGoal::Text => report.output = text.into(),
            WgslGoal::Constants => {
                let is_own = |offset| place(offset).0 == task.name;
                report.constants = constants::all(text, &items, &read(text)?.module, &is_own);
            }
            WgslGoal::Module | WgslGoal::Resources => {
                let words = write::module(task, text, &items, &mut warnings)?;
                report.output = words.iter().flat_map(|word| word.to_ne_bytes()).collect();
            }
        }
        Ok(())
    };
    make().map_err(|fault: Fault| fault.placed(place))?;
    let warning = |fault: Fault| Remark { is_warning: true, ..*fault.placed(place) };
    Ok(WgslReport { remarks: warnings.into_iter().map(warning).collect(), ..report })
}
