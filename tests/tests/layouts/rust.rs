//! The Rust that fills each block by its members' names, in the order that the shader reads them.

use crate::blocks::{Base, Program, Storage, Type};

const PRELUDE: &str = r#"#![allow(unused)]
mod harness;
mod shaders { include!("../shaders-out/shaders.rs"); }
use harness::*;
use shader_runtime::{F16, RuntimeArray, bytemuck::bytes_of};
"#;

pub fn source(programs: &[Program]) -> String {
    let mut out = PRELUDE.to_owned();
    let mut calls = String::new();
    for program @ Program { name, .. } in programs {
        calls += &format!("{name}();\n");
        out += &format!("fn {name}() {{\nuse shaders::{name}_comp as shader;\n");
        out += &format!("let mut run = Run::new({name:?}, shader::SHADER);\n");
        let mut set = String::new();
        for (index, block) in program.blocks.iter().enumerate() {
            out += &format!("let mut b{index} = shader::B{index}::default();\n");
            let mut bytes = format!("bytes_of(&b{index})");
            for member in &block.members {
                let mut place = format!("b{index}.{}", member.name);
                out += &format!("run.begin({place:?});\n");
                if member.runtime_sized {
                    let (element, length) = (
                        format!("<shader::B{index} as RuntimeArray>::Element"),
                        member.ty.lengths[0],
                    );
                    out += &format!("let mut tail: [{element}; {length}] = zeroed();\n");
                    out += &format!("run.expect({length});\n");
                    (place, bytes) = ("tail".into(), format!("&b{index}.to_bytes(&tail)"));
                }
                fill(&mut out, &member.ty.base, &member.ty.lengths, &place, 0);
            }
            if block.storage != Storage::Push {
                out += &format!("let b{index} = run.upload({bytes});\n");
                set += &format!("b{index}, ");
            }
        }
        out += &format!("run.check(&b0, |results| shader::Set0 {{ results, {set}}});\n}}\n");
    }
    out + &format!("fn main() {{\n{calls}}}\n")
}

fn fill(out: &mut String, base: &Base, lengths: &[u32], place: &str, depth: usize) {
    let members = match base {
        Base::Struct(_, members) => members,
        Base::Numbers(scalar, shape) => {
            let (scalar, shape) = (scalar.rust, [lengths, shape].concat());
            return *out +=
                &format!("Fill::<{scalar}>::fill(&mut {place}, &{shape:?}, &mut run);\n");
        }
    };
    // What is packed cannot be borrowed, so each level is copied out and back.
    let (value, index, element) = (format!("v{depth}"), format!("i{depth}"), format!("e{depth}"));
    *out += &format!("let mut {value} = Place(&mut {place}).load();\n");
    if let [length, inner @ ..] = lengths {
        *out += &format!("for {index} in {value}.indices({length}) {{\n");
        *out += &format!("let mut {element} = {value}.element({index});\n");
        fill(out, base, inner, &element, depth + 1);
        *out += &format!("{value}.set_element({index}, {element});\n}}\n");
    } else {
        for (index, Type { base, lengths }) in members.iter().enumerate() {
            fill(out, base, lengths, &format!("{value}.m{index}"), depth + 1);
        }
    }
    *out += &format!("Place(&mut {place}).store({value});\n");
}
