//! A program as WGSL: its blocks, as far as that language has them, and the code that reads them.

use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::blocks::{
    Base, Block, COPY, Member, PUSH_BYTES, Program, RESULTS, Reach, SCALARS, Storage, Type,
};

const EXTENSIONS: &str = "enable f16;\nenable wgpu_f64;\nenable wgpu_int16;\n";
const IMMEDIATE: &str = "var<immediate>";
const UNIFORM: &str = "@group(0) @binding(0) var<uniform>";

/// Gives each number a type that WGSL has, and leaves out the members that it forbids in their block.
pub fn adapt(mut program: Program) -> Program {
    program.is_wgsl = true;
    program.structs.iter_mut().flatten().for_each(replace_scalars);
    let declarations = structs(&program);
    for block in &mut program.blocks {
        let spaces: &[&str] = match (block.storage, program.reach) {
            (Storage::Push, Reach::Vulkan) => &[IMMEDIATE],
            // In a browser the push constants are a uniform buffer.
            (Storage::Push, _) => &[IMMEDIATE, UNIFORM],
            (Storage::Uniform, _) => &[UNIFORM],
            (Storage::Buffer, _) => &["@group(0) @binding(0) var<storage>"],
        };
        for mut member in std::mem::take(&mut block.members) {
            replace_scalars(&mut member.ty);
            let is_aggregate =
                !member.ty.lengths.is_empty() || matches!(member.ty.base, Base::Struct(..));
            if is_aggregate && spaces.contains(&UNIFORM) {
                member.align = Some(16);
            }
            block.members.push(member);
            let types = format!("{declarations}{}", structure(0, block, program.reach));
            let limit = if block.storage == Storage::Push { PUSH_BYTES } else { u32::MAX };
            if spaces
                .iter()
                .any(|it| size(&format!("{types}{it} b: B0;")).is_none_or(|size| size > limit))
            {
                block.members.pop();
            }
        }
        if block.members.is_empty() {
            let ty = Type { base: Base::Numbers(&SCALARS[0], vec![3, 2]), lengths: Vec::new() };
            block.members.push(Member::plain("m0".into(), ty));
        }
    }
    program
}

fn replace_scalars(ty: &mut Type) {
    match &mut ty.base {
        Base::Struct(_, members) => members.iter_mut().for_each(replace_scalars),
        Base::Numbers(scalar, _) => {
            let rust = match scalar.rust {
                "bool" | "u8" => "u32",
                "i8" => "i32",
                other => other,
            };
            *scalar = SCALARS.iter().find(|it| it.rust == rust).unwrap();
        }
    }
}

/// The size of the one variable in `text`, if naga takes that.
fn size(text: &str) -> Option<u32> {
    let module = naga::front::wgsl::parse_str(text).ok()?;
    Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).ok()?;
    Some(module.types[module.global_variables.iter().next()?.1.ty].inner.size(module.to_ctx()))
}

fn structs(program: &Program) -> String {
    let mut out = String::from(if program.reach == Reach::Vulkan { EXTENSIONS } else { "" });
    for (index, members) in program.structs.iter().enumerate() {
        // An `@align` here also moves the members that hold this struct.
        let member = |(place, ty): (usize, &Type)| {
            let is_scalar = matches!(&ty.base, Base::Numbers(_, shape) if shape.is_empty());
            let align = if is_scalar && (index + place) % 2 == 0 { "@align(16) " } else { "" };
            format!("    {align}m{place}: {},\n", spelled(ty, false))
        };
        out += &format!(
            "struct S{index} {{\n{}}}\n",
            String::from_iter(members.iter().enumerate().map(member))
        );
    }
    out
}

fn structure(index: usize, block: &Block, reach: Reach) -> String {
    let mut out = format!("struct B{index} {{\n");
    for member in &block.members {
        // A trial rounds its buffers up to only 16 bytes.
        let align = member.align.map(|it| if reach == Reach::Vulkan { it.max(16) } else { 16 });
        out.extend(align.map(|align| format!("    @align({align})")));
        // WGSL has no offsets, so a member with one gets room to spare.
        if member.offset.is_some() && !member.runtime_sized {
            out += &format!("    @size({})", 32 * member.ty.slots() + 4);
        }
        out += &format!("    {}: {},\n", member.name, spelled(&member.ty, member.runtime_sized));
    }
    out + "}\n"
}

fn spelled(ty: &Type, runtime_sized: bool) -> String {
    let base = match &ty.base {
        Base::Struct(index, _) => format!("S{index}"),
        Base::Numbers(scalar, shape) => match (&shape[..], scalar.rust.to_lowercase()) {
            ([columns, rows], scalar) => format!("mat{columns}x{rows}<{scalar}>"),
            ([components], scalar) => format!("vec{components}<{scalar}>"),
            (_, scalar) => scalar,
        },
    };
    let array = |inner, (depth, length)| match depth == 0 && runtime_sized {
        true => format!("array<{inner}>"),
        false => format!("array<{inner}, {length}>"),
    };
    ty.lengths.iter().enumerate().rev().fold(base, array)
}

pub fn source(program: &Program) -> String {
    let mut out = structs(program);
    out += &format!(
        "@group(0) @binding({RESULTS}) var<storage, read_write> b{RESULTS}: array<u32>;\n"
    );
    out += &format!(
        "var<private> next = 0;\nfn put(word: u32) {{ b{RESULTS}[next] = word; next++; }}\n"
    );
    let put = |scalar: &str, path: &str| match scalar {
        "f64" | "i64" | "u64" => format!(
            "let bits = bitcast<u64>({path}); put(u32(bits & 0xffffffff)); put(u32(bits >> 32));"
        ),
        "f32" | "F16" => format!("put(bitcast<u32>(f32({path})));"),
        "i16" => format!("put(u32(i32({path})));"),
        _ => format!("put(u32({path}));"),
    };
    let mut body = String::new();
    for (index, block) in program.blocks.iter().enumerate() {
        out += &structure(index, block, program.reach);
        out += &match block.storage {
            Storage::Push => format!("var<immediate> b{index}: B{index};\n"),
            Storage::Uniform => {
                format!("@group(0) @binding({index}) var<uniform> b{index}: B{index};\n")
            }
            Storage::Buffer => {
                format!("@group(0) @binding({index}) var<storage> b{index}: B{index};\n")
            }
        };
        for (place, member) in block.members.iter().enumerate() {
            let path = format!("b{index}.{}", member.name);
            if member.runtime_sized {
                body += &format!("    put(arrayLength(&{path}));\n");
            }
            // Chromium's software renderer misreads a whole array of matrices from storage, in any WGSL.
            let is_misread = program.reach == Reach::Compute
                && block.storage == Storage::Buffer
                && has_array_of_matrices(&member.ty);
            // naga reaches a whole value by other code than one number of it.
            let is_whole = (index + place) % 2 == 1 && !member.runtime_sized && !is_misread;
            let (copy, path) = if is_whole {
                (format!("var whole = {path};"), "whole")
            } else {
                (String::new(), &*path)
            };
            body += &format!("    {{ {copy} {} }}\n", each_number(&member.ty, path, 0, &put));
        }
    }
    if program.reach == Reach::Compute {
        out += &structure(COPY, &program.blocks[COPY - 1], program.reach);
        out += &format!("@group(0) @binding({COPY}) var<storage, read_write> b{COPY}: B{COPY};\n");
        let assign = |_: &str, path: &str| format!("b{COPY}.{path} = b{}.{path};", COPY - 1);
        for member in &program.blocks[COPY - 1].members {
            body += &format!("    {}\n", each_number(&member.ty, &member.name, 0, &assign));
        }
    }
    format!("{out}@compute @workgroup_size(1)\nfn main() {{\n{body}}}\n")
}

fn has_array_of_matrices(ty: &Type) -> bool {
    match &ty.base {
        Base::Numbers(_, shape) => shape.len() == 2 && !ty.lengths.is_empty(),
        Base::Struct(_, members) => members.iter().any(has_array_of_matrices),
    }
}

/// `statement` for each number of the `ty` at `path`, with the last index running fastest.
fn each_number(
    ty: &Type,
    path: &str,
    depth: usize,
    statement: &dyn Fn(&str, &str) -> String,
) -> String {
    let shape = if let Base::Numbers(_, shape) = &ty.base { &shape[..] } else { &[] };
    let loops = Vec::from_iter((depth..).zip(ty.lengths.iter().chain(shape)));
    let path = loops.iter().fold(path.to_owned(), |path, (at, _)| format!("{path}[i{at}]"));
    let inner = match &ty.base {
        Base::Numbers(scalar, _) => statement(scalar.rust, &path),
        Base::Struct(_, members) => {
            let member = |(index, ty)| {
                each_number(ty, &format!("{path}.m{index}"), depth + loops.len(), statement)
            };
            members.iter().enumerate().map(member).collect()
        }
    };
    let wrap = |inner, (at, length): &(usize, &u32)| {
        format!("for (var i{at} = 0; i{at} < {length}; i{at}++) {inner}")
    };
    format!(
        "{{ {} }}",
        loops
            .iter()
            .rev()
            .fold(format!("{{ {inner} }}"), |inner, it| format!("{{ {} }}", wrap(inner, it)))
    )
}
