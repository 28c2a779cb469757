//! Writes MSL, HLSL and GLSL with SPIRV-Cross.

use spirv_cross2::compile::{CompilableTarget, glsl, hlsl, msl};
use spirv_cross2::handle::{Handle, Id, VariableId};
use spirv_cross2::reflect::ResourceType;
use spirv_cross2::spirv::Decoration;
use spirv_cross2::targets::{Glsl, Hlsl, Msl};
use spirv_cross2::{Compiler, Module, SpirvCrossError};

use crate::cross::{Cross, Crossed};
use crate::protocol::{Reply, Status};
use crate::serve::rejected;

type Result<T> = std::result::Result<T, SpirvCrossError>;

/// Indices into each of [`Cross::numbers`].
const BUFFER: u32 = 0;
const TEXTURE: u32 = 1;
const SAMPLER: u32 = 2;

pub fn run(request: &Cross) -> Reply {
    let crossed = match request.language.as_str() {
        "msl" => to_msl(request),
        "hlsl" => to_hlsl(request),
        _ => to_glsl(request),
    };
    match crossed {
        Ok(crossed) => Reply { status: Status::Done, log: String::new(), output: crossed.encode() },
        // These say that the module is at fault, whatever the cause.
        Err(SpirvCrossError::InvalidSpirv(cause) | SpirvCrossError::UnsupportedSpirv(cause)) => {
            rejected(cause)
        }
        Err(error) => rejected(error.to_string()),
    }
}

/// A compiler that writes only the variables that the entry point uses.
fn open<T: CompilableTarget>(request: &Cross) -> Result<Compiler<T>> {
    let words = request.spirv.as_chunks().0.iter().map(|word| u32::from_ne_bytes(*word));
    let mut compiler = Compiler::new(Module::from_words(&Vec::from_iter(words)))?;
    compiler.set_enabled_interface_variables(compiler.active_interface_variables()?)?;
    Ok(compiler)
}

fn to_msl(request: &Cross) -> Result<Crossed> {
    let mut compiler = open::<Msl>(request)?;
    let stage = compiler.execution_model()?;
    for (index, &[buffer, texture, sampler, _]) in (0..).zip(&request.numbers) {
        let binding = match request.push == Some(index) {
            true => msl::ResourceBinding::PushConstantBuffer,
            false => msl::ResourceBinding::from_qualified(0, index),
        };
        let target = msl::BindTarget { buffer, texture, sampler, count: None };
        compiler.add_resource_binding(stage, binding, &target)?;
    }
    let mut options = Msl::options();
    options.version = msl::MslVersion::new(request.version / 10, request.version % 10, 0);
    options.buffer_size_buffer_index = request.sizes_buffer;
    options.texture_buffer_native = true;
    options.pad_fragment_output_components = true;
    let written = compiler.compile(&options)?;
    let reads_sizes = written.buffer_requirements().needs_buffer_size_buffer;
    Ok(Crossed { source: written.to_string(), reads_sizes, ..Crossed::default() })
}

fn to_hlsl(request: &Cross) -> Result<Crossed> {
    let mut compiler = open::<Hlsl>(request)?;
    let stage = compiler.execution_model()?;
    for (index, numbers) in (0..).zip(&request.numbers) {
        let binding = match request.push == Some(index) {
            true => hlsl::ResourceBinding::PushConstantBuffer,
            false => hlsl::ResourceBinding::from_qualified(0, index),
        };
        let [cbv, srv, sampler, uav] = std::array::from_fn(|kind| {
            Some(hlsl::RegisterBinding { register: numbers[kind], space: request.spaces[kind] })
        });
        compiler.add_resource_binding(
            stage,
            binding,
            &hlsl::BindTarget { cbv, srv, sampler, uav },
        )?;
    }
    let mut options = Hlsl::options();
    options.shader_model = match request.version {
        51 => hlsl::HlslShaderModel::ShaderModel5_1,
        _ => hlsl::HlslShaderModel::ShaderModel6_6,
    };
    options.enable_16bit_types = request.has_16_bit_types;
    options.nonwritable_uav_texture_as_srv = true;
    Ok(Crossed { source: compiler.compile(&options)?.to_string(), ..Crossed::default() })
}

/// Each name that OpenGL finds ends in the stage, so that two stages never have to agree on one.
fn to_glsl(request: &Cross) -> Result<Crossed> {
    let mut compiler = open::<Glsl>(request)?;
    let used =
        compiler.shader_resources_for_active_variables(compiler.active_interface_variables()?)?;
    let of_type = |ty| used.resources_for_type(ty);
    let blocks = of_type(ResourceType::UniformBuffer)?.chain(of_type(ResourceType::PushConstant)?);
    let blocks = Vec::from_iter(blocks);
    let suffixed = |name: &str| format!("{name}_{}", request.stage);
    let block_names = blocks.iter().map(|block| name(&compiler, block.base_type_id));
    for (block, name) in blocks.iter().zip(block_names.collect::<Result<Vec<_>>>()?) {
        compiler.set_name(block.base_type_id, suffixed(&name))?;
    }

    // Each sampler uniform, with the variables that give it its texture and its sampler.
    let mut uniforms = Vec::new();
    uniforms.extend(of_type(ResourceType::SampledImage)?.map(|it| (it.id, it.id, Some(it.id))));
    uniforms.extend(of_type(ResourceType::SubpassInput)?.map(|it| (it.id, it.id, None)));
    let proof = compiler.create_dummy_sampler_for_combined_images()?;
    compiler.build_combined_image_samplers(proof)?;
    uniforms.extend(compiler.combined_image_samplers()?.map(|it| {
        let sampler = Some(it.sampler_id).filter(|id| Some(*id) != proof.sampler_id);
        (it.combined_id, it.image_id, sampler)
    }));
    for texture in of_type(ResourceType::SeparateImage)? {
        // A texel buffer takes no sampler, and so stays as it is.
        if uniforms.iter().all(|it| it.1 != texture.id) {
            uniforms.push((texture.id, texture.id, None));
        }
    }
    let mut enabled = Vec::new();
    for &(uniform, texture, sampler) in &uniforms {
        let mut whole = name(&compiler, texture)?;
        if let Some(sampler) = sampler.filter(|it| *it != texture) {
            whole = format!("{whole}_{}", name(&compiler, sampler)?);
        }
        enabled.push((uniform, suffixed(&whole)));
    }
    for (uniform, name) in enabled {
        compiler.set_name(uniform, name)?;
    }
    compiler.set_enabled_interface_variables(compiler.active_interface_variables()?)?;

    let written = compiler.compile(&glsl_options(request))?;
    let mut names = Vec::new();
    for block in &blocks {
        let binding = binding(&written, block.id)?.or(request.push);
        let name = written.remapped_declared_block_name(block.id)?;
        names.extend(binding.zip(name).map(|(binding, name)| (binding, BUFFER, name.to_string())));
    }
    for (uniform, texture, sampler) in uniforms {
        for (kind, variable) in
            [(TEXTURE, texture)].into_iter().chain(sampler.map(|it| (SAMPLER, it)))
        {
            let name = name(&written, uniform)?;
            names.extend(binding(&written, variable)?.map(|binding| (binding, kind, name)));
        }
    }
    Ok(with_extensions(written.to_string(), names))
}

fn glsl_options(request: &Cross) -> glsl::CompilerOptions {
    let mut options = Glsl::options();
    options.version = match request.version {
        330 => glsl::GlslVersion::Glsl330,
        _ => glsl::GlslVersion::Glsl300Es,
    };
    options.enable_420pack_extension = false;
    // Neither version can draw from a first instance.
    options.support_nonzero_base_instance = false;
    options.es_default_float_precision_highp = true;
    options.emit_push_constant_as_uniform_buffer = true;
    options
}

/// glslang is to read the text without its extensions, and so name what it was that needed them.
fn with_extensions(source: String, names: Vec<(u32, u32, String)>) -> Crossed {
    /// SPIRV-Cross asks for this one only where a driver has it.
    const OPTIONAL: &str = "GL_EXT_control_flow_attributes";
    let (mut extensions, mut core) = (Vec::new(), String::new());
    for line in source.lines() {
        match line.strip_prefix("#extension ").and_then(|rest| rest.split(' ').next()) {
            Some(name) if name != OPTIONAL => extensions.push(name.to_owned()),
            _ => core.extend([line, "\n"]),
        }
    }
    Crossed { source, reads_sizes: false, names, extensions, core_source: core }
}

fn name<T>(compiler: &Compiler<T>, id: Handle<impl Id>) -> Result<String> {
    Ok(compiler.name(id)?.map(|name| name.to_string()).unwrap_or_default())
}

fn binding<T>(compiler: &Compiler<T>, variable: Handle<VariableId>) -> Result<Option<u32>> {
    Ok(compiler.decoration(variable, Decoration::Binding)?.and_then(|it| it.as_literal()))
}
