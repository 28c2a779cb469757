//! Legalises, optimises and validates with SPIRV-Tools.

use spirv_tools::TargetEnv;
use spirv_tools::error::{Message, MessageLevel};
use spirv_tools::opt::{self, Optimizer, Passes};
use spirv_tools::val::{self, Validator, ValidatorOptions};

use crate::debug_info;
use crate::protocol::{Reply, Status, Tools};

pub fn run(request: &Tools) -> Reply {
    match transform(request) {
        Ok(output) => Reply { status: Status::Done, log: String::new(), output },
        Err(log) => {
            // Capabilities come first in a module, so any new feature is met there.
            let too_new = log.contains("Invalid capability operand");
            let status = if too_new { Status::TooNew } else { Status::Rejected };
            Reply { status, log, output: Vec::new() }
        }
    }
}

fn transform(request: &Tools) -> Result<Vec<u8>, String> {
    let target = match request.target.as_str() {
        "opengl4.5" => TargetEnv::OpenGL_4_5,
        vulkan => vulkan.parse().map_err(|_| format!("unknown target {vulkan}"))?,
    };
    let mut words: Vec<u32> =
        request.spirv.as_chunks().0.iter().map(|word| u32::from_ne_bytes(*word)).collect();
    if !request.legalize && request.optimize == "none" {
        return validate(&words, target).map(|()| request.spirv.clone());
    }

    if request.legalize {
        words = legalize(&words, target)?;
        if !request.strip && request.optimize == "none" {
            return Ok(words.iter().flat_map(|word| word.to_ne_bytes()).collect());
        }
    }

    let mut optimizer = opt::create(Some(target));
    if request.strip {
        optimizer.register_pass(Passes::StripDebugInfo);
    }
    match request.optimize.as_str() {
        "size" => _ = optimizer.register_size_passes(),
        "performance" => _ = optimizer.register_performance_passes(),
        _ => {}
    }
    let options = opt::Options {
        validator_options: Some(rules()),
        max_id_bound: None,
        // wgpu and vulkano check what a program binds and specializes against the module.
        preserve_bindings: true,
        preserve_spec_constants: true,
    };
    let mut errors = Vec::new();
    let mut collect = |message: Message| {
        if matches!(
            message.level,
            MessageLevel::Fatal | MessageLevel::InternalError | MessageLevel::Error
        ) {
            errors.push(format!("{}\n{}", message.message, message.notes));
        }
    };
    let optimized = optimizer.optimize(&words, &mut collect, Some(options));
    let optimized =
        optimized.map_err(|error| errors.into_iter().next().unwrap_or(error.to_string()))?;
    let optimized = debug_info::mend(optimized.as_words());
    validate(&optimized, target)?;
    Ok(optimized.iter().flat_map(|word| word.to_ne_bytes()).collect())
}

/// Unused resources stay, unless they are what makes the module invalid.
fn legalize(words: &[u32], target: TargetEnv) -> Result<Vec<u32>, String> {
    let attempt = |keep_bindings| {
        let legal = debug_info::mend(&crate::legalize::run(words, target, keep_bindings)?);
        validate(&legal, target).map(|()| legal)
    };
    attempt(true).or_else(|_| attempt(false))
}

fn validate(words: &[u32], target: TargetEnv) -> Result<(), String> {
    val::create(Some(target)).validate(words, Some(rules())).map_err(|error| {
        match error.diagnostic {
            Some(diagnostic) => format!("{}\n{}", diagnostic.message, diagnostic.notes),
            None => error.inner.to_string(),
        }
    })
}

/// Layouts that need a device feature are valid: the shader says which features it needs.
fn rules() -> ValidatorOptions {
    ValidatorOptions {
        scalar_block_layout: true,
        uniform_buffer_standard_layout: true,
        ..Default::default()
    }
}
