//! A graphics API whose resources are labels, and whose descriptor writes are lines of text.

use std::marker::PhantomData;

use shader_runtime::bytemuck::Pod;
use shader_runtime::{Binding, DescriptorSet, Resources, Visitor};

pub struct Api<'a>(PhantomData<&'a str>);

pub struct Buffer<T>(&'static str, PhantomData<T>);

pub fn buffer<T>(label: &'static str) -> Buffer<T> {
    Buffer(label, PhantomData)
}

impl<'a> Resources for Api<'a> {
    type Sampler = &'a str;
    type CombinedImageSampler = (&'a str, &'a str);
    type SampledImage = &'a str;
    type StorageImage = &'a str;
    type UniformTexelBuffer = &'a str;
    type StorageTexelBuffer = &'a str;
    type UniformBuffer<T: Pod> = Buffer<T>;
    type StorageBuffer<T: Pod> = Buffer<T>;
    type InputAttachment = &'a str;
    type AccelerationStructure = &'a str;
    type Other = &'a str;
}

struct Writes(Vec<String>);

macro_rules! record {
    ($($method:ident$(<$block:ident>)?($item:ty) $label:expr;)*) => {
        $(fn $method$(<$block: Pod>)?(&mut self, binding: &'static Binding, items: &'s [$item]) {
            let labels: Vec<String> = items.iter().map($label).collect();
            self.0.push(format!("{} {} {}", binding.binding(), stringify!($method), labels.join(",")));
        })*
    };
}

impl<'s, 'a> Visitor<'s, Api<'a>> for Writes {
    record! {
        samplers(&'a str) ToString::to_string;
        combined_image_samplers((&'a str, &'a str)) |pair| format!("{}+{}", pair.0, pair.1);
        sampled_images(&'a str) ToString::to_string;
        storage_images(&'a str) ToString::to_string;
        uniform_texel_buffers(&'a str) ToString::to_string;
        storage_texel_buffers(&'a str) ToString::to_string;
        uniform_buffers<T>(Buffer<T>) |buffer| buffer.0.into();
        storage_buffers<T>(Buffer<T>) |buffer| buffer.0.into();
        input_attachments(&'a str) ToString::to_string;
        acceleration_structures(&'a str) ToString::to_string;
        others(&'a str) ToString::to_string;
    }
}

pub fn writes<'a>(set: &impl DescriptorSet<Api<'a>>) -> Vec<String> {
    let mut writes = Writes(Vec::new());
    set.visit(&mut writes);
    writes.0
}
