//! Words and places the commonest faults that naga's validator describes only in terms of its model.

use naga::valid::{
    Disalignment, EntryPointError, FunctionError, GlobalVariableError, ValidationError,
};
use naga::{Function, Module, ShaderStage, Span, Statement, WithSpan};

use super::fault::{Fault, invalid};
use crate::naga::statements;
use crate::wgsl_text::{WgslItem, items, reached, tokens};

/// `module` is what naga has read from `text`.
pub fn explain(error: &WithSpan<ValidationError>, module: &Module, text: &str) -> Fault {
    let tokens = tokens(text);
    let (fault, items) = (invalid(error), items(&tokens));
    let (fault, name) = match error.as_inner() {
        ValidationError::Function { handle, name, source } => {
            (in_function(fault, source, &module.functions[*handle]), name)
        }
        ValidationError::EntryPoint { stage, name, source } => {
            let entry = module.entry_points.iter().find(|it| it.name == *name);
            let fault = match (source, entry) {
                (EntryPointError::Function(source), Some(entry)) => {
                    in_function(fault, source, &entry.function)
                }
                (EntryPointError::ForbiddenStageOperations, _) => {
                    of_another_stage(&items, name, *stage).unwrap_or(fault)
                }
                (&EntryPointError::BindingCollision(handle), _) => {
                    let binding = module.global_variables[handle].binding;
                    let used = reached(&items, &|it| it.name() == name);
                    let sharers =
                        module.global_variables.iter().filter(|it| it.1.binding == binding);
                    let names = sharers.filter_map(|it| it.1.name.as_deref());
                    let names = names.filter(|own| used.iter().any(|it| items[*it].name() == *own));
                    let names = Vec::from_iter(names).join("` and `");
                    fault
                        .saying(format!("`{name}` uses `{names}`, which share a group and binding"))
                }
                _ => fault,
            };
            (fault, name)
        }
        ValidationError::GlobalVariable {
            source: GlobalVariableError::Alignment(.., Disalignment::NonHostShareable),
            name,
            ..
        } => {
            let message = format!("`{name}` holds a `bool`, or another type that no buffer can");
            (fault.saying(message).helping("use a `u32` for a `bool`"), name)
        }
        _ => return fault,
    };
    let own = items.iter().find(|it| it.name() == name).and_then(|it| Some(it.tokens[it.name_at?]));
    fault.or_at(own.map_or(Span::UNDEFINED, |it| Span::from(it.start..it.end())))
}

fn in_function(fault: Fault, error: &FunctionError, function: &Function) -> Fault {
    let name = function.name.as_deref().unwrap_or_default();
    match *error {
        FunctionError::InvalidReturnType { expression, expected_ty } => {
            let is_it =
                |it: &Statement| matches!(it, Statement::Return { value } if *value == expression);
            let found = statements(&function.body).into_iter().find(|it| is_it(it.0));
            let message = match (expression, expected_ty) {
                (None, _) => format!("`{name}` must return a value, wherever it ends"),
                (_, None) => format!("`{name}` returns a value, and declares no type for it"),
                _ => format!("this is not of the type that `{name}` returns"),
            };
            fault.saying(message).at(found.map_or(Span::UNDEFINED, |it| *it.1))
        }
        FunctionError::InvalidStorePointer(_) => fault
            .saying("this cannot be written to")
            .helping("a buffer that is written must be `var<storage, read_write>`"),
        _ => fault,
    }
}

/// The first thing that `entry` reaches which only another stage may do.
fn of_another_stage(items: &[WgslItem], entry: &str, stage: ShaderStage) -> Option<Fault> {
    let used = reached(items, &|it| it.name() == entry).into_iter();
    used.flat_map(|it| items[it].tokens).find_map(|token| {
        let (owner, help) = match token.text {
            "textureSample" | "textureSampleBias" => {
                (ShaderStage::Fragment, "use `textureSampleLevel`")
            }
            "textureSampleCompare" => (ShaderStage::Fragment, "use `textureSampleCompareLevel`"),
            "discard" | "dpdx" | "dpdxCoarse" | "dpdxFine" | "dpdy" | "dpdyCoarse" | "dpdyFine"
            | "fwidth" | "fwidthCoarse" | "fwidthFine" => (ShaderStage::Fragment, ""),
            "storageBarrier" | "textureBarrier" | "workgroupBarrier" | "workgroupUniformLoad" => {
                (ShaderStage::Compute, "")
            }
            _ => return None,
        };
        let [only, own] = [owner, stage].map(|it| format!("{it:?}").to_lowercase());
        let message =
            format!("`{}` is only for {only} shaders, and `{entry}` is a {own} shader", token.text);
        let fault = Fault::new(message).helping(help).at(Span::from(token.start..token.end()));
        (owner != stage).then_some(fault)
    })
}
