//! Descriptor sets as structs, for any graphics API.

use bytemuck::{Pod, Zeroable};

use crate::{Binding, SetLayout};

/// A graphics API's type for each kind of descriptor. Generated set structs are generic over it.
///
/// Implement it on a marker type, with a lifetime if the resources are borrowed. For a kind that
/// the API lacks, name a type without values, such as [`core::convert::Infallible`].
pub trait Resources {
    /// A sampler.
    type Sampler;
    /// An image with its sampler.
    type CombinedImageSampler;
    /// An image that is sampled or fetched from. A combined image sampler whose sampler is
    /// immutable takes one of these too.
    type SampledImage;
    /// An image that is loaded from and stored to.
    type StorageImage;
    /// A read-only buffer of texels.
    type UniformTexelBuffer;
    /// A writable buffer of texels.
    type StorageTexelBuffer;
    /// A uniform buffer that holds a `T`.
    type UniformBuffer<T: Pod>;
    /// A storage buffer that holds a `T`, and then any [runtime array](crate::RuntimeArray).
    type StorageBuffer<T: Pod>;
    /// An attachment of the render pass.
    type InputAttachment;
    /// A ray-tracing acceleration structure.
    type AccelerationStructure;
    /// Any other [`DescriptorKind`](crate::DescriptorKind), those of later releases included.
    type Other;
}

/// A generated `Set0`, `Set1` and so on, which has one field for each binding.
///
/// Do not implement it yourself: it may gain required items in any release.
pub trait DescriptorSet<R: Resources> {
    /// The set's number and bindings.
    const LAYOUT: SetLayout<'static>;

    /// Shows `visitor` each field, in the order of the bindings.
    ///
    /// An immutable sampler on a binding of its own has no field.
    fn visit<'s>(&'s self, visitor: &mut impl Visitor<'s, R>);
}

/// Takes the fields of a set that is borrowed for `'s`, to make descriptor writes of them.
///
/// A field that is not an array comes as a slice of one. Where the shader does not fix an array's
/// length, the slice may be of any length, so compare it with the layout in use.
pub trait Visitor<'s, R: Resources> {
    /// A field of [`Resources::Sampler`].
    fn samplers(&mut self, binding: &'static Binding, items: &'s [R::Sampler]);
    /// A field of [`Resources::CombinedImageSampler`].
    fn combined_image_samplers(
        &mut self,
        binding: &'static Binding,
        items: &'s [R::CombinedImageSampler],
    );
    /// A field of [`Resources::SampledImage`].
    fn sampled_images(&mut self, binding: &'static Binding, items: &'s [R::SampledImage]);
    /// A field of [`Resources::StorageImage`].
    fn storage_images(&mut self, binding: &'static Binding, items: &'s [R::StorageImage]);
    /// A field of [`Resources::UniformTexelBuffer`].
    fn uniform_texel_buffers(
        &mut self,
        binding: &'static Binding,
        items: &'s [R::UniformTexelBuffer],
    );
    /// A field of [`Resources::StorageTexelBuffer`].
    fn storage_texel_buffers(
        &mut self,
        binding: &'static Binding,
        items: &'s [R::StorageTexelBuffer],
    );
    /// A field of [`Resources::UniformBuffer`].
    fn uniform_buffers<T: Pod>(
        &mut self,
        binding: &'static Binding,
        items: &'s [R::UniformBuffer<T>],
    );
    /// A field of [`Resources::StorageBuffer`].
    fn storage_buffers<T: Pod>(
        &mut self,
        binding: &'static Binding,
        items: &'s [R::StorageBuffer<T>],
    );
    /// A field of [`Resources::InputAttachment`].
    fn input_attachments(&mut self, binding: &'static Binding, items: &'s [R::InputAttachment]);
    /// A field of [`Resources::AccelerationStructure`].
    fn acceleration_structures(
        &mut self,
        binding: &'static Binding,
        items: &'s [R::AccelerationStructure],
    );
    /// A field of [`Resources::Other`].
    fn others(&mut self, binding: &'static Binding, items: &'s [R::Other]);
}

/// The content of a buffer that its shaders see as several different blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Untyped;

// SAFETY: it has no bytes.
unsafe impl Zeroable for Untyped {}
// SAFETY: it has no bytes.
unsafe impl Pod for Untyped {}
