//! Compares every set, binding, offset and stride with `spirv-cross --reflect`.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use shader_tests::{Project, Run, checkout};

use crate::support::*;

const DESCRIPTOR_LISTS: [&str; 8] = [
    "ubos",
    "ssbos",
    "textures",
    "separate_images",
    "separate_samplers",
    "images",
    "subpass_inputs",
    "acceleration_structures",
];

/// Capabilities whose variables spirv-cross overlooks, or takes for ordinary ones.
const MISREAD: [&str; 2] = ["TileShadingQCOM", "PushConstantBanksNV"];

/// Asserts that the tools agree on `modules`, of which spirv-cross must read four in five.
pub fn compare(modules: &[PathBuf]) {
    let (mut compared, mut differences) = (0, Vec::new());
    for module in modules {
        let run = Run::of(Command::new("spirv-cross").arg(module).arg("--reflect"));
        // It gives up on modules that are newer than itself.
        let Ok(reference) = serde_json::from_str::<Value>(&run.stdout) else { continue };
        let report = reflect_module(module);
        if items(&report["capabilities"]).iter().any(|it| MISREAD.contains(&text(it).as_str())) {
            continue;
        }
        let mut theirs = their_lines(&reference);
        let mut ours = our_lines(&report, &theirs);
        ours.sort();
        theirs.sort();
        if ours != theirs {
            differences
                .push(format!("{}\n  ours   {ours:?}\n  theirs {theirs:?}", module.display()));
        }
        compared += 1;
    }
    println!("compared {compared} of {} modules", modules.len());
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(compared > 0 && compared * 5 >= modules.len() * 4);
}

fn member_line(
    offset: &Value,
    array_stride: &Value,
    matrix_stride: &Value,
    members: &str,
) -> String {
    format!("({offset} {array_stride} {matrix_stride} {members})").replace("null", "-")
}

fn our_lines(report: &Value, theirs: &[String]) -> Vec<String> {
    fn members(owner: &Value) -> String {
        let line = |it: &Value| {
            member_line(&it["offset"], &it["array_stride"], &it["matrix_stride"], &members(it))
        };
        items(&owner["members"]).iter().map(line).collect()
    }
    let variables = items(&report["bindings"])
        .iter()
        .flat_map(|it| it.get("variables").map_or(std::slice::from_ref(it), items))
        // spirv-cross lists none of these.
        .filter(|it| it["kind"] != "tensor")
        // Nor an unused variable that legalising took off the entry point's list.
        .filter(|it| {
            let place = format!("{} {} ", it["set"], it["binding"]);
            it["used"] == true || theirs.iter().any(|line| line.starts_with(&place))
        });
    (variables.chain(items(&report["push_constants"])))
        .map(|it| format!("{} {} {}", it["set"], it["binding"], members(&it["block"])))
        .collect()
}

fn their_lines(report: &Value) -> Vec<String> {
    let variables =
        DESCRIPTOR_LISTS.iter().chain(&["push_constants"]).flat_map(|list| items(&report[list]));
    let line = |it: &Value| {
        format!("{} {} {}", it["set"], it["binding"], their_members(&report["types"], it))
    };
    variables.map(line).collect()
}

fn their_members(types: &Value, owner: &Value) -> String {
    let ty = |of: &Value| &types[text(&of["type"])];
    let line = |member: &Value| {
        let (mut array_stride, mut matrix_stride) =
            (&member["array_stride"], &member["matrix_stride"]);
        if member["physical_pointer"] == true {
            let array_stride =
                if member.get("array").is_some() { array_stride } else { &Value::Null };
            return member_line(&member["offset"], array_stride, matrix_stride, "");
        }
        // We see through the structs that Slang wraps arrays and matrices in.
        let mut inner = member;
        loop {
            let (name, wrapped) = (text(&ty(inner)["name"]), &ty(inner)["members"][0]);
            if name.starts_with("_MatrixStorage_") {
                matrix_stride = &wrapped["array_stride"];
            } else if name.starts_with("_Array_") {
                (array_stride, matrix_stride) =
                    (&wrapped["array_stride"], &wrapped["matrix_stride"]);
            } else {
                break;
            }
            inner = wrapped;
        }
        member_line(&member["offset"], array_stride, matrix_stride, &their_members(types, inner))
    };
    items(&ty(owner)["members"]).iter().map(line).collect()
}

#[test]
#[ignore = "needs spirv-cross"]
fn the_cases_agree_with_spirv_cross() {
    let project = Project::empty();
    project.copy(&checkout().join("tests/cases"), "cases");
    // Some cases are errors, and the others are still written.
    project.shader(&["build", "cases", "--relaxed", "--out", "gen"]).failure();
    let modules = modules_in(&project.path("gen"));
    assert!(modules.len() >= 30, "{modules:?}");
    compare(&modules);
}
