//! Sizes, offsets and types of GLSL blocks. Each case's values are in its `expect.md`.

use generated_cases::shaders::{self, cases, own};
use shader_runtime::bytemuck::{bytes_of, bytes_of_mut, cast_slice, cast_slice_mut};
use shader_runtime::{BlockLayout, DeviceAddress, F16, Padded, RuntimeArray, Unaligned, ViewError};

use crate::{floats, same};

#[test]
fn every_shader_has_its_words() {
    assert!(shaders::ALL.len() > 50);
    for shader in shaders::ALL {
        assert_eq!(shader.spirv()[0], 0x0723_0203, "{shader:?}");
        assert_eq!(shader.spirv_version(), (1, 5));
        assert_eq!(shader.entry_point().as_bytes(), shader.entry_point_c_str().to_bytes());
    }
}

#[test]
fn vec3_runs_and_tail_scalar() {
    use cases::vec3_runs_and_tail_scalar::shader_frag::Sky;
    layout!(Sky, 64, zenith: 0, horizon: 16, ground: 32, haze: 44, sun: 48);
    const SKY: Sky = Sky::new([1.0; 3], [2.0; 3], [3.0; 3], 4.0, [5.0; 3]);
    assert_eq!(floats(&SKY), [1., 1., 1., 0., 2., 2., 2., 0., 3., 3., 3., 4., 5., 5., 5., 0.]);
    assert_eq!(floats(&Sky { haze: 4.0, ..Default::default() }).iter().sum::<f32>(), 4.0);
}

#[test]
fn padding_is_neither_compared_nor_shown() {
    use cases::std140_small_element_arrays::shader_frag::Ripple;
    let mut dirty = Ripple::default();
    for gap in [4, 56, 92, 116] {
        bytes_of_mut(&mut dirty)[gap] = 1;
    }
    assert_eq!(dirty, Ripple::default());
    dirty.rings = 2;
    assert_ne!(dirty, Ripple::default());
    let shown = "Ripple { heights: [0.0, 0.0, 0.0], centres: [[0.0, 0.0], [0.0, 0.0]], \
                 tints: [[0.0, 0.0, 0.0], [0.0, 0.0, 0.0]], rings: 2 }";
    assert_eq!(format!("{dirty:?}"), shown);
}

#[test]
fn std140_small_element_arrays() {
    use cases::std140_small_element_arrays::shader_frag::Ripple;
    layout!(Ripple, 128, heights: 0, centres: 48, tints: 80, rings: 112);
    let mut ripple = Ripple { heights: Padded::array([1.0, 2.0, 3.0]), ..Default::default() };
    ripple.centres[1].value[1] = 4.0;
    ripple.tints[1] = [5.0, 6.0, 7.0].into();
    let memory = floats(&ripple);
    assert_eq!([0, 4, 8, 17, 24, 26].map(|index| memory[index]), [1.0, 2.0, 3.0, 4.0, 5.0, 7.0]);
}

#[test]
fn matrix_strides() {
    use cases::matrix_strides::shader_comp::{Tight, Wide};
    layout!(Wide, 208, spin: 0, basis: 32, strip: 80, bone: 144, last: 192);
    layout!(Tight, 148, spin: 0, basis: 16, strip: 64, bone: 96, last: 144);
    let strip = [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0], [7.0, 8.0]];
    let tight = Tight { strip, ..Default::default() };
    let wide = Wide { strip: tight.strip.into(), ..Default::default() };
    assert_eq!(floats(&wide.strip)[4..10], [3.0, 4.0, 0.0, 0.0, 5.0, 6.0]);
    let bone = [[1., 2., 3.], [4., 5., 6.], [7., 8., 9.], [10., 11., 12.]];
    let wide = Wide { bone: bone.into(), ..wide };
    assert_eq!(floats(&wide.bone), [1., 4., 7., 10., 2., 5., 8., 11., 3., 6., 9., 12.]);
    assert_eq!(<[[f32; 3]; 4]>::from(wide.bone), bone);
}

#[test]
fn one_struct_two_layouts() {
    use cases::one_struct_two_layouts::shader_comp::*;
    layout!(CurveInSource, 48, knots: 0, tension: 32);
    layout!(CurveInTarget, 12, knots: 0, tension: 8);
    assert_eq!(bytes_of(&Source::new(CurveInSource::default())).len(), 48);
    assert_eq!(bytes_of(&Target::new(CurveInTarget::new([1.0, 2.0], 3.0))).len(), 12);
}

#[test]
fn bool_members() {
    use cases::bool_members_and_constants::shader_frag::Toggles;
    layout!(Toggles, 32, fog: 0, channels: 16, grid: 28);
    assert_eq!(Toggles::new(1_u32, [0_u32; 3], true.into()).grid, 1);
}

#[test]
fn anonymous_blocks() {
    use cases::anonymous_blocks::shader_frag::*;
    layout!(Clock, 16, seconds: 0);
    layout!(Pick, 4, swatch: 0);
    assert!(same::<Pick, Push>() && same::<<Palette as RuntimeArray>::Element, [f32; 4]>());
    assert_eq!((Palette::OFFSET, Palette::STRIDE), (0, 16));
    assert_eq!((bindings::CLOCK.binding(), bindings::PALETTE.binding()), (0, 1));
    assert!(!bindings::PALETTE.is_writable());
}

#[test]
fn runtime_array_element_stride() {
    use cases::runtime_array_element_stride::shader_comp::*;
    layout!(Spark, 48, place: 0, drift: 16, age: 28, span: 32);
    layout!(Totals, 12, spawned: 0, expired: 4, oldest: 8);
    assert_eq!([Sparks::size_for(0), Sparks::size_for(3), Trail::size_for(3)], [16, 160, 48]);
    let sparks = bindings::SPARKS;
    assert_eq!(
        (sparks.count(), sparks.block_size(), sparks.element_stride()),
        (Some(1), 16, Some(48))
    );

    // Room for two sparks and a half.
    let mut memory = [0_u32; 34];
    let (header, items) = Sparks::split_mut(cast_slice_mut(&mut memory)).unwrap();
    header.alive = items.len() as u32;
    items[1].age = 1.0;
    assert_eq!((memory[0], memory[(16 + 48 + 28) / 4]), (2, 1.0_f32.to_bits()));
    let bytes: &[u8] = cast_slice(&memory);
    let (header, items) = Sparks::split(bytes).unwrap();
    assert_eq!(header.to_bytes(items), bytes[..112]);
    assert_eq!(Sparks::split(&bytes[..16]).unwrap().1, []);
    let error = Sparks::split(&bytes[..15]).unwrap_err();
    assert!(matches!(error, ViewError::TooShort { needed: 16, found: 15, .. }), "{error:?}");
    let error = Sparks::split(&bytes[1..]).unwrap_err();
    assert!(matches!(error, ViewError::Misaligned { alignment: 4, .. }), "{error:?}");
}

#[test]
fn long_array_member() {
    use cases::long_array_member::shader_comp::Census;
    layout!(Census, 4_194_448, total: 0, bins: 4, grid: 144);
    let on_a_small_stack = || {
        let mut census = shader_runtime::boxed::<Census>();
        census.bins[32] = 7;
        census.grid[511][511][3] = 1.0;
        let seen: &Census = shader_runtime::view(bytes_of(&*census)).unwrap();
        assert!(*seen == *census && *seen != *shader_runtime::boxed());
        assert_eq!(bytes_of(seen)[4_194_444..], 1.0_f32.to_ne_bytes());
    };
    let thread = std::thread::Builder::new().stack_size(256 << 10);
    thread.spawn(on_a_small_stack).unwrap().join().unwrap();
}

#[test]
fn bindless_through_address() {
    use cases::bindless_through_address::shader_frag::*;
    layout!(World, 16, roots: 0);
    layout!(Surface, 16, maps: 0);
    assert_eq!(World::default().roots.surfaces, 0_u64);
    assert!(same::<<SurfaceTable as RuntimeArray>::Element, Surface>());
    assert_eq!((bindings::IMAGES.count(), bindings::FILTERS.count()), (None, Some(1)));
    assert_eq!(SHADER.layout().set(0).binding(1).unwrap().block_size(), 16);
    let (int64, runtime_descriptor_array, addresses) = (11, 5302, 5347);
    for capability in [int64, runtime_descriptor_array, addresses] {
        assert!(SHADER.capabilities().contains(&capability));
    }
}

#[test]
fn addresses_may_lead_in_circles() {
    use own::list_comp::{Leaf, Node, Push};
    layout!(Push, 12, head: 0, steps: 8);
    layout!(Node, 20, next: 0, leaf: 8, weight: 16);
    let node = Node::new(DeviceAddress::<Node>::new(1 << 40), DeviceAddress::<Leaf>::NULL, 3);
    assert_eq!(bytes_of(&node)[..8], (1_u64 << 40).to_ne_bytes());
    assert_eq!(Leaf::new(node.next).parent.byte_add(8).get(), (1 << 40) + 8);
    assert_eq!(Leaf::size_for(2), 16);
    assert!(same::<Node, own::head_comp::Node>() && same::<Push, own::head_comp::Push>());
}

#[test]
fn narrow_and_wide_numbers() {
    use own::list_comp::{Sized, Small};
    layout!(Sized, 12, total: 0, count: 8);
    assert_eq!(Sized::new(Unaligned::new(u64::MAX), 1).total.get(), u64::MAX);
    layout!(Small, 8, pair: 0, level: 4, flag: 6);
    let small = Small::new([F16::from_f32(1.0); 2], -1_i16, 2_u8);
    assert_eq!(bytes_of(&small)[..2], 0x3c00_u16.to_ne_bytes());
}

#[test]
fn block_layouts_that_need_a_feature() {
    assert_eq!(cases::matrix_strides::shader_comp::SHADER.block_layout(), BlockLayout::Standard);
    assert_eq!(
        cases::hlsl_loose_globals::shader_frag::SHADER.block_layout(),
        BlockLayout::Standard
    );
    let packed = cases::hlsl_cbuffer_packing::shader_frag::SHADER;
    assert_eq!(packed.block_layout(), BlockLayout::UniformStd430);
    assert_eq!(shaders::math::arrays_comp::SHADER.block_layout(), BlockLayout::Scalar);
}

#[test]
fn optimiser_strips_interface() {
    use cases::optimiser_strips_interface::shader_frag::*;
    layout!(Look, 48, idle: 0, wash: 16, also_idle: 32);
    layout!(Push, 4, flags: 0);
    assert_eq!(SHADER.bindings(), [bindings::LOOK, bindings::NEVER_SAMPLED, bindings::OVERLAY]);
    assert_eq!((Overlay::STRIDE, Specialization::DEFAULT.spare_gain), (16, 2.0));
}
