//! Names that Rust cannot take as they are.

use generated_cases::shaders::{self, cases, own};

use crate::same;

#[test]
fn names_that_collide() {
    use cases::names_that_collide::shader_frag::*;
    layout!(FogData_, 48, fog_depth_: 0, fog_depth: 4, _pad0: 8, colour: 16, _pad1: 32);
    layout!(FogData, 16, colour: 0);
    assert_eq!((bindings::NEAR_FOG_.name(), bindings::NEAR_FOG.name()), ("nearFog", "near_fog"));
    let (first, second) = (crate::api::buffer::<FogData_>("a"), crate::api::buffer::<FogData>("b"));
    let writes = crate::api::writes(&Set0 { near_fog_: first, near_fog: second });
    assert_eq!(writes, ["0 uniform_buffers a", "1 uniform_buffers b"]);
}

#[test]
fn rust_keyword_names() {
    use cases::rust_keyword_names::shader_frag as shader;
    layout!(shader::Self_, 64, r#type: 0, r#ref: 4, r#move: 8, r#match: 12, self_: 16, crate_: 20);
    layout!(shader::Self_, 64, r#gen: 24, unnamed: 28, r#impl: 32, r#fn: 48);
    layout!(shader::Option, 16, some: 0, none: 4);
    layout!(shader::F32, 16, value: 0);
    assert_eq!(shader::bindings::LOOP.name(), "loop");
    assert!(format!("{:?}", shader::Self_::default()).starts_with("Self_ { type: 0, "));
}

#[test]
fn reserved_names_take_a_suffix() {
    use own::reserved_comp::*;
    assert!(same::<Push, Real>());
    let block = Push_::new(Vertex_::new(1.0), Set0_::new(2.0), R::new(3.0), FIELDS::new(4.0));
    assert_eq!(crate::floats(&block), [1.0, 2.0, 3.0, 4.0]);
    layout!(Specialization_, 4, x: 0);
    assert_eq!(Specialization::DEFAULT.default, f32::INFINITY);
    assert_eq!(shaders::pipelines_::r#mod::_2d_frag::SHADER.name(), "pipelines/mod/2d.frag");
}

#[test]
fn awkward_paths() {
    layout!(cases::awkward_paths::my_shaders::été_2_pass_frag::Tone, 16, tint: 0, level: 12);
}

#[test]
fn hostile_names_stay_text() {
    use shaders::hostile::names;
    let hostile = "\"); compile_error!(\"x\"); //\n*/`\r\\ \u{202e}{}";
    assert_eq!(names::SHADER.entry_point(), hostile);
    assert_eq!(names::SHADER.bindings()[0].name(), hostile);
    layout!(names::CompileErrorX, 8, compile_error_x: 0, compile_error_x_: 4);
}

#[test]
fn each_entry_point_of_a_binary_module_is_a_module() {
    use shaders::two::{First, first, second};
    assert_eq!((first::SHADER.entry_point(), second::SHADER.entry_point()), ("first", "second"));
    assert_eq!(first::SHADER.spirv().as_ptr(), second::SHADER.spirv().as_ptr());
    assert_eq!(
        (first::SHADER.bindings(), second::SHADER.bindings()),
        (&[first::bindings::DATA][..], &[][..])
    );
    assert!(same::<First, first::First>());
}

#[test]
fn the_deepest_type_compiles() {
    assert_eq!(size_of::<shaders::deep_comp::Deep>(), 4);
    fn is_plain<T: Send + Sync + Unpin + Default + PartialEq>() -> bool {
        T::default() == T::default()
    }
    assert!(is_plain::<shaders::deep_comp::Deep>());
}
