//! Legalises glslang's HLSL without validating it first.
//!
//! The raw module may be invalid in code that legalising removes, and the `spirv-tools` crate
//! cannot turn the optimiser's own validation off.

use std::ffi::{CStr, c_char, c_void};

use spirv_tools::TargetEnv;
use spirv_tools_sys::diagnostics::{MessageLevel, Position};
use spirv_tools_sys::opt;
use spirv_tools_sys::shared::{self, SpirvResult};

/// The legalised module, which may still be invalid.
pub fn run(words: &[u32], target: TargetEnv, keep_bindings: bool) -> Result<Vec<u32>, String> {
    let mut log = String::new();
    // SAFETY: each object is destroyed once, after its last use. `words` and `log` outlive the run,
    // and the binary is read only after a success, which means that it is set.
    unsafe {
        let (optimizer, options) = (opt::optimizer_create(target), opt::optimizer_options_create());
        opt::optimizer_register_hlsl_legalization_passes(optimizer);
        opt::optimizer_options_run_validator(options, false);
        opt::optimizer_options_preserve_bindings(options, keep_bindings);
        opt::optimizer_options_preserve_spec_constants(options, true);
        let (mut binary, context) = (std::ptr::null_mut(), (&raw mut log).cast());
        let (start, length) = (words.as_ptr(), words.len());
        let result =
            opt::optimizer_run(optimizer, start, length, &mut binary, note, context, options);
        opt::optimizer_options_destroy(options);
        opt::optimizer_destroy(optimizer);
        if result != SpirvResult::Success {
            return Err(if log.is_empty() { result.to_string() } else { log });
        }
        let legal = std::slice::from_raw_parts((*binary).code, (*binary).size).to_vec();
        shared::binary_destroy(binary);
        Ok(legal)
    }
}

/// Keeps the first error.
extern "C" fn note(
    level: MessageLevel,
    _: *const c_char,
    _: *const Position,
    message: *const c_char,
    log: *mut c_void,
) {
    // SAFETY: `run` passes its `log`, and does not touch it meanwhile.
    let log = unsafe { &mut *log.cast::<String>() };
    let is_error =
        matches!(level, MessageLevel::Fatal | MessageLevel::InternalError | MessageLevel::Error);
    if is_error && log.is_empty() && !message.is_null() {
        // SAFETY: SPIRV-Tools passes a C string that lasts for the call.
        *log = unsafe { CStr::from_ptr(message) }.to_string_lossy().into_owned();
    }
}
