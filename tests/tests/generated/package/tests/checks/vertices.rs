//! The generated `Vertex`, and inputs mapped onto other structs.

use generated_cases::shaders::cases::vertex_input_locations::shader_vert;
use generated_cases::shaders::own::mesh_vert;
use shader_runtime::{Format, InputRate, VertexBuffer, VertexError, VertexLayout, vertex_layout};

fn attributes(layout: VertexLayout) -> Vec<(u32, u32, Format, u32)> {
    let mut all: Vec<_> = layout.attributes().to_vec();
    all.sort_by_key(|it| it.location);
    all.iter().map(|it| (it.location, it.buffer, it.format, it.offset)).collect()
}

#[test]
fn vertex_input_locations() {
    use shader_vert::{SHADER, Vertex};
    // The last 4 bytes keep each vertex's doubles at a multiple of 8, as Vulkan demands.
    layout!(Vertex, 120, placement: 0, anchor: 48, uvs: 80, corner: 96, width: 104, tags: 108);
    let (two, three) = (Format::R32G32_SFLOAT, Format::R32G32B32_SFLOAT);
    let expected = [
        (0, 0, three, 0),
        (1, 0, three, 12),
        (2, 0, three, 24),
        (3, 0, three, 36),
        (4, 0, Format::R64G64B64A64_SFLOAT, 48),
        (6, 0, two, 80),
        (7, 0, two, 88),
        (8, 0, three, 96),
        (9, 0, Format::R32G32_UINT, 108),
    ];
    assert_eq!(attributes(Vertex::LAYOUT), expected);
    assert_eq!(Vertex::LAYOUT.buffers(), [VertexBuffer::new(120, InputRate::Vertex)]);
    assert_eq!((Vertex::LAYOUT.check(&SHADER), SHADER.bindings()), (Ok(()), &[][..]));
    let mapped =
        vertex_layout!(SHADER, Vertex(Vertex) { width, tags, placement, anchor, uvs, corner });
    assert_eq!(attributes(mapped), expected);
}

#[repr(C)]
struct Corner {
    position: glam::Vec3,
    uv: nalgebra::Vector2<f32>,
    colour: [u8; 4],
}

#[repr(C)]
struct Placement(u16, [[f32; 4]; 4]);

#[test]
fn inputs_map_onto_several_buffers() {
    const INPUT: VertexLayout = vertex_layout!(
        mesh_vert::SHADER,
        Vertex(Corner) { position, in_uv: uv, colour as R8G8B8A8_UNORM },
        Instance(Placement) { 3: 1, r#type: 0 },
    );
    let buffers =
        [VertexBuffer::new(24, InputRate::Vertex), VertexBuffer::new(68, InputRate::Instance)];
    assert_eq!(INPUT.buffers(), buffers);
    let four = Format::R32G32B32A32_SFLOAT;
    let expected = [
        (0, 0, Format::R32G32B32_SFLOAT, 0),
        (1, 0, Format::R32G32_SFLOAT, 12),
        (2, 0, Format::R8G8B8A8_UNORM, 20),
        (3, 1, four, 4),
        (4, 1, four, 20),
        (5, 1, four, 36),
        (6, 1, four, 52),
        (7, 1, Format::R16_UINT, 0),
    ];
    assert_eq!(attributes(INPUT), expected);
}

#[test]
fn a_layout_from_run_time_is_checked() {
    let (shader, whole) = (mesh_vert::SHADER, mesh_vert::Vertex::LAYOUT);
    let mut attributes = whole.attributes().to_vec();
    attributes[7].format = Format::R32_SFLOAT;
    let check = |attributes| VertexLayout::new(whole.buffers(), attributes).check(&shader);
    let error = check(&attributes[..5]).unwrap_err();
    assert!(
        matches!(error, VertexError::Missing { input: "transform", location: 5, .. }),
        "{error:?}"
    );
    let error = check(&attributes).unwrap_err();
    assert!(
        matches!(error, VertexError::Format { input: "type", format: Format::R32_SFLOAT, .. }),
        "{error:?}"
    );
}
