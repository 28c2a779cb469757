//! What is handed to Vulkan, and what is refused before it gets there.

use ash::vk::{self, Handle};
use shader_runtime::ash_038::*;
use shader_runtime::{Binding, OwnedLayout};

use crate::shaders::{bindless_frag as bindless, resources_comp as resources, specialized_comp};

fn buffer<T>() -> Buffer<T> {
    Buffer::new(vk::Buffer::from_raw(1))
}

#[test]
fn a_bindless_array_has_its_capacity_and_flags() {
    let flags_of = |options: &LayoutOptions| {
        let described = SetLayoutInfo::new(bindless::SHADER.layout().set(0), options).unwrap();
        // Boxing moves it, which must leave its pointers good.
        let described = Box::new(described);
        assert_eq!(described.bindings()[1].descriptor_count, 64);
        let info = described.info();
        // SAFETY: these are the pointers that a driver would follow.
        let flags = unsafe {
            let next = &*info.p_next.cast::<vk::DescriptorSetLayoutBindingFlagsCreateInfo>();
            std::slice::from_raw_parts(next.p_binding_flags, next.binding_count as usize)
        };
        (info.flags, flags.to_vec())
    };
    use vk::{DescriptorBindingFlags as Flags, DescriptorSetLayoutCreateFlags as SetFlags};
    let partial = vec![Flags::empty(), Flags::PARTIALLY_BOUND];
    assert_eq!(flags_of(&LayoutOptions::new()), (SetFlags::empty(), partial));
    let late =
        LayoutOptions::new().binding_flags(bindless::bindings::TEXTURES, Flags::UPDATE_AFTER_BIND);
    let expected =
        (SetFlags::UPDATE_AFTER_BIND_POOL, vec![Flags::empty(), Flags::UPDATE_AFTER_BIND]);
    assert_eq!(flags_of(&late), expected);
}

#[test]
fn pools_need_every_capacity() {
    let mut layout = OwnedLayout::from(bindless::SHADER.layout());
    let error = pool_sizes(layout.layout().sets(), 2).unwrap_err();
    assert!(matches!(error, Error::NoCapacity { binding: "counters", .. }), "{error:?}");
    layout.change(bindless::bindings::COUNTERS, |binding| binding.with_capacity(5)).unwrap();
    let sizes = pool_sizes(layout.layout().sets(), 2).unwrap();
    let sizes: Vec<_> = sizes.iter().map(|size| (size.ty, size.descriptor_count)).collect();
    let expected = [
        (vk::DescriptorType::ACCELERATION_STRUCTURE_KHR, 2),
        (vk::DescriptorType::COMBINED_IMAGE_SAMPLER, 128),
        (vk::DescriptorType::STORAGE_BUFFER, 10),
    ];
    assert_eq!(sizes, expected);
}

#[test]
fn a_bindless_array_takes_up_to_its_capacity() {
    let world = vk::AccelerationStructureKHR::from_raw(9);
    let textures = [CombinedImageSampler::new(vk::ImageView::null(), vk::Sampler::null()); 65];
    let describe = |count| {
        let set = bindless::Set0 { world, textures: &textures[..count] };
        DescriptorWrites::new(bindless::SHADER.layout().set(0), &set)
    };
    for (count, expected) in [(0, &[1][..]), (3, &[1, 3])] {
        let described = describe(count).unwrap();
        let writes = described.writes(vk::DescriptorSet::null());
        assert_eq!(writes.iter().map(|it| it.descriptor_count).collect::<Vec<_>>(), expected);
        let next = writes[0].p_next.cast::<vk::WriteDescriptorSetAccelerationStructureKHR>();
        // SAFETY: these are the pointers that a driver would follow.
        assert_eq!(unsafe { *(*next).p_acceleration_structures }, world);
    }
    let error = describe(65).unwrap_err();
    assert!(
        matches!(error, Error::Count { binding: "textures", expected: 64, found: 65, .. }),
        "{error:?}"
    );
}

#[test]
fn writes_that_do_not_fit_are_refused() {
    let layout = resources::SHADER.layout();
    let set = |params| resources::Set0 {
        params,
        results: buffer(),
        terms: [buffer(); 2],
        floats: buffer(),
    };
    let refusal = |layout, params| DescriptorWrites::new(layout, &set(params)).unwrap_err();
    let error = refusal(layout.set(2), buffer());
    assert!(matches!(error, Error::NotInLayout { binding: "params", .. }), "{error:?}");
    let error = refusal(layout.set(0), Buffer::range(vk::Buffer::null(), 0, 4));
    assert!(
        matches!(error, Error::BufferTooSmall { binding: "params", needed: 16, found: 4, .. }),
        "{error:?}"
    );
    let mut dynamic = OwnedLayout::from(layout);
    dynamic.change(resources::bindings::RESULTS, Binding::with_dynamic_offset).unwrap();
    let error = refusal(dynamic.layout().set(0), buffer());
    assert!(matches!(error, Error::NoRange { binding: "results", .. }), "{error:?}");

    let set = specialized_comp::Set0 { results: buffer(), terms: &[buffer()] };
    let error = DescriptorWrites::new(specialized_comp::SHADER.layout().set(0), &set).unwrap_err();
    assert_eq!(error.to_string(), "`terms` holds 2 descriptors, but was given 1");
}

#[test]
fn immutable_samplers_must_be_given_where_they_fit() {
    use resources::bindings::{BAKED, LAYERS, NEAREST};
    let refusal =
        |options| SetLayoutInfo::new(resources::SHADER.layout().set(2), &options).unwrap_err();
    let given = |binding, count| {
        LayoutOptions::new().immutable_samplers(binding, &[vk::Sampler::null(); 2][..count])
    };
    let error = refusal(given(BAKED, 1));
    assert!(matches!(error, Error::ImmutableSampler { binding: "nearest", .. }), "{error:?}");
    let error = refusal(given(LAYERS, 1));
    assert!(matches!(error, Error::ImmutableSampler { binding: "layers", .. }), "{error:?}");
    let error = refusal(given(NEAREST, 2));
    assert!(
        matches!(error, Error::Count { binding: "nearest", expected: 1, found: 2, .. }),
        "{error:?}"
    );
}
