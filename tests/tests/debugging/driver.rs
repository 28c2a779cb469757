//! A device that is made from a shader's requirements runs it.

use headless::{Gpu, Result};
use shader_macros::include_shader;
use shader_runtime::{Requirement, Shader};
use shader_tests::vulkan::{Resource, dispatch};

use crate::support::*;

static EMPTY: Shader = include_shader!(
    source = "#version 450\nvoid main() {}",
    stage = "compute",
    debug_info = "full"
);

static LINKED: Shader = include_shader!(
    source = "#version 450
        #extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Node;
        layout(buffer_reference) buffer Node { Node next; uint value; };
        layout(push_constant) uniform Push { Node head; };
        void main() { head.next.value = 1; }",
    stage = "compute",
    debug_info = "full",
);

fn needs(shader: &Shader, name: &str) -> bool {
    shader.requirements().iter().any(|it: &Requirement| it.to_string().contains(name))
}

#[test]
fn the_requirements_name_the_extensions() {
    assert!(Described::of(EMPTY.spirv()).functions.contains_key("main"));
    assert!(needs(&EMPTY, "VK_KHR_shader_non_semantic_info"));
    assert!(needs(&LINKED, "shaderRelaxedExtendedInstruction"));
    assert!(!needs(&EMPTY, "shaderRelaxedExtendedInstruction"));
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn the_driver_computes_the_same_values() -> Result {
    let gpu = Gpu::with_validation(&[EMPTY])?;
    for files in [&GLSL, &HLSL] {
        for level in ["none", "performance"] {
            let project = project(&format!("{FULL}\noptimize = '{level}'"), files);
            build(&project).success().never_says(FALLBACK);
            let buffer = gpu.buffer(&[0_u32, 1, 2, 3])?;
            dispatch(&gpu, &module(&project, files[0].0), &[Resource::storage(buffer.handle)], 1)?;
            assert_eq!(buffer.read::<u32>(), [19, 1, 2, 3]);
        }
    }
    gpu.finish()
}
