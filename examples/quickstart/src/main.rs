//! Prints what was reflected from the shaders in `shaders/`. It needs no GPU.

use std::mem::offset_of;

// Everything under `shaders/`, from the build script.
mod shaders {
    shader_runtime::include_generated!();
}

// One of them again, from the macro and with a define of its own.
shader_macros::include_shader!(mod wide_blur = "shaders/blur.comp", defines = { TILE = 16 });

use shaders::{blur_comp, mesh_vert, pipelines};

fn main() {
    for shader in shaders::ALL {
        println!(
            "{}: {:?}, {} words of SPIR-V",
            shader.name(),
            shader.stage(),
            shader.spirv().len()
        );
        for binding in shader.bindings() {
            let (set, number) = (binding.set(), binding.binding());
            println!("  set {set}, binding {number}: {} ({:?})", binding.name(), binding.kind());
        }
    }

    println!(
        "\nthe mesh pipeline's camera is used by {:?}",
        pipelines::mesh::bindings::CAMERA.stages()
    );
    println!(
        "Camera takes {} bytes, with exposure at {}",
        size_of::<mesh_vert::Camera>(),
        offset_of!(mesh_vert::Camera, exposure)
    );

    let push = blur_comp::Push { radius: 4, ..Default::default() };
    println!("{push:?} takes {} bytes", size_of_val(&push));
    println!(
        "workgroups: {:?} from build.rs, {:?} from the macro",
        blur_comp::WORKGROUP_SIZE,
        wide_blur::WORKGROUP_SIZE
    );
}
