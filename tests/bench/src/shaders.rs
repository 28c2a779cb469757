//! The shaders that are measured.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;

/// Each stage's extension, and what vulkano-shaders calls it.
const STAGES: [(&str, &str); 14] = [
    ("vert", "vertex"),
    ("tesc", "tess_ctrl"),
    ("tese", "tess_eval"),
    ("geom", "geometry"),
    ("task", "task"),
    ("mesh", "mesh"),
    ("frag", "fragment"),
    ("comp", "compute"),
    ("rgen", "raygen"),
    ("rint", "intersection"),
    ("rahit", "anyhit"),
    ("rchit", "closesthit"),
    ("rmiss", "miss"),
    ("rcall", "callable"),
];

pub struct Shaders {
    pub folder: PathBuf,
    /// Paths below `folder`, sorted.
    pub names: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Edit {
    /// Leaves the shader's Rust types as they are.
    Code,
    /// Gives it new ones.
    Interface,
}

pub fn vulkano_stage(name: &str) -> Option<&'static str> {
    let extension = name.rsplit_once('.')?.1;
    STAGES.iter().find(|stage| stage.0 == extension).map(|stage| stage.1)
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result {
    fs::create_dir_all(path.parent().ok_or("no folder")?)?;
    Ok(fs::write(path, content)?)
}

impl Shaders {
    pub fn copy(from: &Path, to: &Path) -> Result<Self> {
        let mut names = Vec::new();
        for entry in walkdir::WalkDir::new(from).sort_by_file_name() {
            let entry = entry?;
            let name = entry.path().strip_prefix(from)?.to_string_lossy().replace('\\', "/");
            if entry.file_type().is_file() {
                write(&to.join(&name), fs::read(entry.path())?)?;
                names.extend(vulkano_stage(&name).map(|_| name));
            }
        }
        if names.is_empty() {
            return Err(format!("{} holds no GLSL shader", from.display()).into());
        }
        Ok(Self { folder: to.into(), names })
    }

    /// A renderer's worth: 120 materials of two stages and 60 compute passes, over shared headers.
    pub fn invent(folder: &Path) -> Result<Self> {
        let draft = tempfile::tempdir()?;
        let put = |name: String, text: String| write(&draft.path().join(name), text);
        put("common/scene.glsl".into(), SCENE.into())?;
        let mut random = fastrand::Rng::with_seed(1);
        for number in 0..120 {
            let (members, sum) = parameters(&mut random);
            let block = format!(
                "{HEAD}layout(set = 1, binding = 0) uniform Material{number} {{ {members} }} p;\n"
            );
            put(format!("materials/m{number}.vert"), block.clone() + &VERTEX.replace("SUM", &sum))?;
            put(format!("materials/m{number}.frag"), block + &FRAGMENT.replace("SUM", &sum))?;
        }
        for number in 0..60 {
            let (members, sum) = parameters(&mut random);
            let block = format!(
                "{HEAD}layout(set = 1, binding = 0) buffer Pass{number} {{ {members} }} p;\n"
            );
            put(format!("passes/p{number}.comp"), block + &COMPUTE.replace("SUM", &sum))?;
        }
        Self::copy(draft.path(), folder)
    }

    /// Changes the SPIR-V of one shader, to a text that it has not had before.
    pub fn edit(&self, edit: Edit) -> Result {
        let path = self.folder.join(&self.names[self.names.len() / 2]);
        let text = fs::read(&path)?;
        let number = text.len();
        let line = match edit {
            Edit::Code => format!("\nfloat edit_{number} = {number}.0;\n"),
            Edit::Interface => {
                let id = 1000 + number % 1000;
                format!("\nlayout(constant_id = {id}) const int EDIT_{number} = 0;\n")
            }
        };
        write(&path, [text, line.into()].concat())
    }
}

/// Members of a block, and an expression that reads them all.
fn parameters(random: &mut fastrand::Rng) -> (String, String) {
    let kinds = [
        ("float", ""),
        ("vec2", ".y"),
        ("vec3", ".z"),
        ("vec4", ".w"),
        ("mat4", "[1].x"),
        ("uint", ""),
    ];
    let chosen: Vec<_> =
        (0..random.usize(2..10)).map(|index| (index, kinds[random.usize(..kinds.len())])).collect();
    let members =
        chosen.iter().map(|(index, (kind, _))| format!("{kind} value{index}; ")).collect();
    let terms: Vec<_> =
        chosen.iter().map(|(index, (_, part))| format!("float(p.value{index}{part})")).collect();
    (members, format!("({})", terms.join(" + ")))
}

const HEAD: &str = "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include \"../common/scene.glsl\"\n";

const SCENE: &str = "
struct Light { vec3 place; float reach; vec3 colour; };
layout(set = 0, binding = 0) uniform Scene { mat4 view; mat4 projection; vec3 eye; uint count; Light lights[16]; } scene;
vec3 shade(vec3 place, vec3 normal, float roughness) {
    vec3 sum = vec3(0.02);
    for (uint i = 0; i < scene.count; i++) {
        vec3 to_light = scene.lights[i].place - place;
        vec3 halfway = normalize(normalize(to_light) + normalize(scene.eye - place));
        float shine = pow(max(dot(normal, halfway), 0.0), 2.0 / (roughness * roughness));
        float fade = clamp(1.0 - length(to_light) / scene.lights[i].reach, 0.0, 1.0);
        sum += scene.lights[i].colour * fade * (max(dot(normal, normalize(to_light)), 0.0) + shine);
    }
    return sum;
}
";

const VERTEX: &str = "
layout(push_constant) uniform Object { mat4 model; } object;
layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal; layout(location = 2) in vec2 uv;
layout(location = 0) out vec3 out_place; layout(location = 1) out vec3 out_normal; layout(location = 2) out vec2 out_uv;
void main() {
    out_place = (object.model * vec4(position + normal * SUM, 1.0)).xyz;
    out_normal = mat3(object.model) * normal;
    out_uv = uv;
    gl_Position = scene.projection * scene.view * vec4(out_place, 1.0);
}
";

const FRAGMENT: &str = "
layout(set = 1, binding = 1) uniform sampler2D albedo;
layout(location = 0) in vec3 place; layout(location = 1) in vec3 normal; layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() { colour = texture(albedo, uv) * vec4(shade(place, normalize(normal), SUM), 1.0); }
";

const COMPUTE: &str = "
layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 1, binding = 1, rgba16f) uniform image2D picture;
void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec4 sum = vec4(0.0);
    for (int i = -4; i <= 4; i++) sum += imageLoad(picture, pixel + ivec2(i, 0)) * exp(-float(i * i) / SUM);
    imageStore(picture, pixel, vec4(shade(sum.xyz, vec3(0.0, 1.0, 0.0), sum.w), 1.0));
}
";
