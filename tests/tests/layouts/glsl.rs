//! The shader that declares a program's blocks and copies out every number in them.

use crate::blocks::{Base, Block, Program, Storage, Type};

const PRELUDE: &str = "#version 460
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 0, std430) writeonly buffer Results { uint words[]; } results;
uint next = 0;
void put(uint word) { results.words[next++] = word; }
void put(uvec2 words) { put(words.x); put(words.y); }
";

pub fn source(program: &Program) -> String {
    let mut out = PRELUDE.to_owned();
    for (index, members) in program.structs.iter().enumerate() {
        out += &format!("struct S{index} {{\n");
        for (index, ty) in members.iter().enumerate() {
            out += &format!("    {};\n", declaration(ty, &format!("m{index}"), false));
        }
        out += "};\n";
    }
    for (index, block) in program.blocks.iter().enumerate() {
        declare(&mut out, index, block);
    }
    out += "void main() {\n";
    for (index, block) in program.blocks.iter().enumerate() {
        for member in &block.members {
            let path = format!("b{index}.{}", member.name);
            if member.runtime_sized {
                out += &format!("    put(uint({path}.length()));\n");
            }
            read(&mut out, &member.ty, &path, 0);
        }
    }
    out + "}\n"
}

fn declare(out: &mut String, index: usize, block: &Block) {
    let (major, layout) = (if block.row_major { "row_major, " } else { "" }, block.layout);
    *out += &match block.storage {
        Storage::Uniform => format!("layout(binding = {index}, {major}{layout}) uniform"),
        Storage::Buffer => format!("readonly layout(binding = {index}, {major}{layout}) buffer"),
        Storage::Push => format!("layout({major}{layout}, push_constant) uniform"),
    };
    *out += &format!(" B{index} {{\n");
    for member in &block.members {
        let qualifiers = [
            member.majorness.map(String::from),
            member.offset.map(|offset| format!("offset = {offset}")),
            member.align.map(|align| format!("align = {align}")),
        ];
        *out += "    ";
        out.extend(qualifiers.iter().flatten().map(|it| format!("layout({it}) ")));
        *out += &format!("{};\n", declaration(&member.ty, &member.name, member.runtime_sized));
    }
    *out += &format!("}} b{index};\n");
}

fn declaration(ty: &Type, name: &str, runtime_sized: bool) -> String {
    let base = match &ty.base {
        Base::Struct(index, _) => format!("S{index}"),
        Base::Numbers(scalar, shape) => match shape[..] {
            [columns, rows] => format!("{}mat{columns}x{rows}", scalar.prefix),
            [components] => format!("{}vec{components}", scalar.prefix),
            _ => scalar.glsl.into(),
        },
    };
    let sized = ty.lengths.iter().skip(runtime_sized.into());
    let sized: String = sized.map(|length| format!("[{length}]")).collect();
    format!("{base} {name}{}{sized}", if runtime_sized { "[]" } else { "" })
}

/// Reads each number of the `ty` at `path`, with the last index running fastest.
fn read(out: &mut String, ty: &Type, path: &str, mut depth: usize) {
    let shape = if let Base::Numbers(_, shape) = &ty.base { &shape[..] } else { &[] };
    let mut path = path.to_owned();
    *out += "    ";
    for length in ty.lengths.iter().chain(shape) {
        *out += &format!("for (int i{depth} = 0; i{depth} < {length}; i{depth}++) ");
        path += &format!("[i{depth}]");
        depth += 1;
    }
    match &ty.base {
        Base::Struct(_, members) => {
            *out += "{\n";
            for (index, member) in members.iter().enumerate() {
                read(out, member, &format!("{path}.m{index}"), depth);
            }
            *out += "    }\n";
        }
        Base::Numbers(scalar, _) => {
            *out += &match scalar.rust {
                "f64" => format!("put(unpackDouble2x32({path}));\n"),
                "i64" | "u64" => format!("put(unpackUint2x32(uint64_t({path})));\n"),
                "f32" | "F16" => format!("put(floatBitsToUint(float({path})));\n"),
                _ => format!("put(uint({path}));\n"),
            }
        }
    }
}
