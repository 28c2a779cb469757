//! `cargo shader lsp`.

mod diagnostics;
#[cfg(unix)]
mod neovim;
mod protocol;
mod queries;
mod wgsl;

use shader_tests::Project;

const HEADER: &str = "struct Light { vec3 color; float range[2]; };
layout(set = 1, binding = 2) uniform Frame { vec3 sunDirection; Light sun; } frame;
";
const VERTEX: &str = "#version 450
layout(location = 0) out vec2 uv;
void main() { uv = vec2(SCALE); }
";
const FRAGMENT: &str = "#version 450
#include <lights/frame.glsl>
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = vec4(frame.sun.color, uv.x); }
";

/// It builds only with its own settings. Its shader folder needs escaping in a URI.
fn package() -> Project {
    let project = Project::package("edited", &settings("SCALE = 2"));
    project.write("src/lib.rs", "").write("common/lights/frame.glsl", HEADER);
    project.write("my shaders/a.vert", VERTEX).write("my shaders/a.frag", FRAGMENT);
    project
}

fn settings(defines: &str) -> String {
    format!(
        "[package.metadata.shaders]\ndir = 'my shaders'\ninclude = ['common']\ndefines = {{ {defines} }}
        pipelines.a = ['a.vert', 'a.frag']\nrules = [{{ match = 'a.frag', variants.FOG = [false, true] }}]"
    )
}
