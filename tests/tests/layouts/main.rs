//! A property test of layouts, with drivers and other makers' compilers as the judges.
//!
//! Random blocks are filled by name through the generated Rust, and read back by name in a shader.
//! Nothing here works out where a member lies. `SHADER_LAYOUT_BLOCKS` and `SHADER_LAYOUT_SEED` set
//! the number of blocks and the seed.

mod blocks;
#[allow(dead_code, reason = "a module only so that rustfmt and clippy see it")]
mod fill;
mod glsl;
#[allow(dead_code, reason = "a module only so that rustfmt and clippy see it")]
mod harness;
mod judges;
mod package;
mod rust;
mod translated;
mod trial;
mod vulkan;
mod wgsl;

#[test]
fn the_default_blocks_cover_every_kind_of_member() {
    let programs = package::programs(1, blocks::Reach::Vulkan, 300);
    let all: String = programs.iter().map(glsl::source).collect();
    let mut expected: Vec<String> =
        blocks::SCALARS.iter().map(|it| format!(" {} m", it.glsl)).collect();
    for layout in blocks::LAYOUTS {
        expected
            .extend([") uniform", ") buffer", ", push_constant"].map(|it| format!("{layout}{it}")));
    }
    expected.extend((0..9).map(|shape| format!("mat{}x{}", 2 + shape / 3, 2 + shape % 3)));
    expected.extend(
        ["row_major", "offset =", "align =", "[];", "[][", "[2][3];", " S2 m"].map(Into::into),
    );
    expected.retain(|text| !all.contains(text));
    assert_eq!(expected, [""; 0]);
}

#[test]
fn the_default_blocks_cover_wgsl_too() {
    let programs = package::programs(1, blocks::Reach::Vulkan, 300).into_iter().map(wgsl::adapt);
    let programs = Vec::from_iter(programs);
    let all: String = programs.iter().map(wgsl::source).collect();
    let mut expected =
        Vec::from_iter((0..9).map(|shape| format!("mat{}x{}<", 2 + shape / 3, 2 + shape % 3)));
    expected.extend(
        ["f16", "f64", "i16", "u16", "i64", "u64", "i32", "u32"].map(|it| format!(": vec3<{it}>")),
    );
    expected.extend(
        ["@size", "@align(32)", "array<array<", ": array<S", ": S2", "arrayLength"].map(Into::into),
    );
    expected.retain(|text| !all.contains(text));
    assert_eq!(expected, [""; 0]);
    // naga splits these, which reflection must undo.
    let uniforms = programs
        .iter()
        .flat_map(|it| &it.blocks)
        .filter(|it| it.storage == blocks::Storage::Uniform);
    let has_two_rows = |it: &blocks::Type| matches!(&it.base, blocks::Base::Numbers(_, shape) if matches!(shape[..], [_, 2]));
    assert!(
        uniforms
            .flat_map(|it| &it.members)
            .any(|it| has_two_rows(&it.ty) && !it.ty.lengths.is_empty())
    );
}
