//! Calls glslang through its C interface.

use std::ffi::{CStr, CString, c_char, c_void};
use std::sync::Once;

use glslang_sys::{
    self as sys, glslang_messages_t as Messages, glslang_shader_options_t as ShaderOptions,
    glslang_stage_t as Stage, glslang_target_client_version_t as Client,
    glslang_target_language_version_t as Spirv,
};

use crate::protocol::{Header, Input, Reply, Status};
use crate::resources::RESOURCES;
use crate::serve::rejected;

/// The target of GLSL that a driver compiles itself, with no SPIR-V in between.
const PLAIN_OPENGL: &str = "opengl";

pub fn preprocess(input: &Input, include: &mut dyn FnMut(String, u32) -> Header) -> Reply {
    let mut shader = Shader::new(input);
    let mut includer = Includer { include, headers: Vec::new() };
    shader.input.callbacks.include_local = Some(include_header);
    shader.input.callbacks.include_system = Some(include_header);
    shader.input.callbacks_ctx = (&raw mut includer).cast();
    // SAFETY: the shader, the strings in its input and the includer all outlive these calls.
    unsafe {
        if sys::glslang_shader_preprocess(shader.handle, &*shader.input) == 0 {
            return rejected(shader.log());
        }
        let output = text(sys::glslang_shader_get_preprocessed_code(shader.handle)).into_bytes();
        Reply { status: Status::Done, log: shader.log(), output }
    }
}

pub fn compile(input: &Input) -> Reply {
    let shader = Shader::new(input);
    let stage = shader.input.stage;
    if input.full_debug_info {
        shader.keep_scopes();
    }
    // SAFETY: each handle is live until its owner drops, the program before the shader that it
    // borrows, and each string is NUL-terminated and outlives the call that takes it.
    unsafe {
        // The parser has the whole preprocessor but for `#include`. Giving it the source as written
        // keeps columns exact and saves a pass.
        sys::glslang_shader_set_preprocessed_code(shader.handle, shader.input.code);
        if sys::glslang_shader_parse(shader.handle, &*shader.input) == 0 {
            return rejected(shader.log());
        }
        let program = Program(sys::glslang_program_create());
        sys::glslang_program_add_shader(program.0, shader.handle);
        let linked = sys::glslang_program_link(program.0, shader.input.messages.0) != 0;
        let mut log = shader.log() + &text(sys::glslang_program_get_info_log(program.0));
        if !linked {
            return rejected(log);
        }

        // All flags off and all pointers null is a valid value.
        let mut options: sys::glslang_spv_options_t = std::mem::zeroed();
        options.disable_optimizer = true;
        options.generate_debug_info = !input.debug_name.is_empty();
        options.emit_nonsemantic_shader_debug_info = input.full_debug_info;
        if options.generate_debug_info {
            sys::glslang_program_set_source_file(
                program.0,
                stage,
                c_string(&input.debug_name).as_ptr(),
            );
        }
        sys::glslang_program_SPIRV_generate_with_options(program.0, stage, &mut options);
        log += &text(sys::glslang_program_SPIRV_get_messages(program.0));
        let length = sys::glslang_program_SPIRV_get_size(program.0) * size_of::<u32>();
        if length == 0 {
            return rejected(log);
        }
        let bytes = sys::glslang_program_SPIRV_get_ptr(program.0).cast::<u8>();
        Reply {
            status: Status::Done,
            log,
            output: std::slice::from_raw_parts(bytes, length).to_vec(),
        }
    }
}

/// Parses the input as an OpenGL driver is to read it.
pub fn check_for_opengl(input: Input) -> Reply {
    let shader = Shader::new(&Input { target: PLAIN_OPENGL.into(), entry: "main".into(), ..input });
    // SAFETY: the handle is live, and its input outlives the calls.
    let is_parsed = unsafe {
        sys::glslang_shader_set_preprocessed_code(shader.handle, shader.input.code);
        sys::glslang_shader_parse(shader.handle, &*shader.input) != 0
    };
    match is_parsed {
        true => Reply { status: Status::Done, log: String::new(), output: Vec::new() },
        false => rejected(shader.log()),
    }
}

struct Shader {
    handle: *mut sys::glslang_shader_t,
    /// Boxed because glslang keeps the address of its `code` field.
    input: Box<sys::glslang_input_t>,
    _borrowed_by_glslang: [CString; 2],
}

impl Shader {
    fn new(request: &Input) -> Self {
        static INITIALIZE: Once = Once::new();
        // SAFETY: it has no preconditions.
        INITIALIZE.call_once(|| _ = unsafe { sys::glslang_initialize_process() });

        let (code, preamble) = (c_string(&request.text), c_string(&request.preamble));
        let input = Box::new(describe(request, &code));
        let mut options = ShaderOptions::DEFAULT;
        if request.allow_unbound {
            // These only silence the errors: numbers would come from `map_io`, which is not called.
            options |= ShaderOptions::AUTO_MAP_BINDINGS | ShaderOptions::AUTO_MAP_LOCATIONS;
        }
        if request.relaxed {
            options |= ShaderOptions::VULKAN_RULES_RELAXED;
        }
        // SAFETY: glslang copies the entry names, and `Self` keeps the rest alive at one address.
        let handle = unsafe {
            let handle = sys::glslang_shader_create(&*input);
            sys::glslang_shader_set_preamble(handle, preamble.as_ptr());
            sys::glslang_shader_set_options(handle, options.0);
            sys::glslang_shader_set_entry_point(handle, c_string(&request.entry).as_ptr());
            if !request.hlsl {
                sys::glslang_shader_set_source_entry_point(handle, c"main".as_ptr());
            }
            handle
        };
        Self { handle, input, _borrowed_by_glslang: [code, preamble] }
    }

    /// Has the parser keep blocks and the places of declarations, as `glslangValidator -gV` does.
    /// The C interface has no call for that, so this is `TShader::setDebugInfo` by its symbol.
    #[cfg(not(all(windows, target_arch = "x86")))]
    fn keep_scopes(&self) {
        unsafe extern "C" {
            #[cfg_attr(target_env = "msvc", link_name = "?setDebugInfo@TShader@glslang@@QEAAX_N@Z")]
            #[cfg_attr(not(target_env = "msvc"), link_name = "_ZN7glslang7TShader12setDebugInfoEb")]
            fn set_debug_info(this: *mut c_void, on: bool);
        }
        // SAFETY: the handle is live, and in the pinned glslang its first field points to the
        // `TShader`. A method takes `this` as a C function takes its first argument.
        unsafe { set_debug_info(*self.handle.cast::<*mut c_void>(), true) }
    }

    /// Methods are called in another way there, so each variable's scope is its whole function.
    #[cfg(all(windows, target_arch = "x86"))]
    fn keep_scopes(&self) {}

    fn log(&self) -> String {
        // SAFETY: the handle is live, and the log is a C string that it owns.
        unsafe { text(sys::glslang_shader_get_info_log(self.handle)) }
    }
}

impl Drop for Shader {
    fn drop(&mut self) {
        // SAFETY: the handle is live and is not used again.
        unsafe { sys::glslang_shader_delete(self.handle) }
    }
}

struct Program(*mut sys::glslang_program_t);

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: the handle is live and is not used again.
        unsafe { sys::glslang_program_delete(self.0) }
    }
}

fn describe(request: &Input, code: &CStr) -> sys::glslang_input_t {
    let (client_version, spirv) = match request.target.as_str() {
        "vulkan1.0" => (Client::Vulkan1_0, Spirv::SPIRV1_0),
        "vulkan1.1" => (Client::Vulkan1_1, Spirv::SPIRV1_3),
        "vulkan1.2" => (Client::Vulkan1_2, Spirv::SPIRV1_5),
        "vulkan1.3" => (Client::Vulkan1_3, Spirv::SPIRV1_6),
        "vulkan1.4" => (Client::Vulkan1_4, Spirv::SPIRV1_6),
        "opengl4.5" | PLAIN_OPENGL => (Client::OpenGL450, Spirv::SPIRV1_0),
        other => unreachable!("the parent asked for the target {other}"),
    };
    let opengl = client_version == Client::OpenGL450;
    let mut messages = Messages::SPV_RULES | Messages::DISPLAY_ERROR_COLUMN;
    for (wanted, message) in [
        (!opengl, Messages::VULKAN_RULES),
        (request.hlsl, Messages::READ_HLSL),
        (request.hlsl_16bit_types, Messages::HLSL_ENABLE_16BIT_TYPES),
        (!request.hlsl, Messages::CASCADING_ERRORS),
    ] {
        if wanted {
            messages |= message;
        }
    }
    let mut input = sys::glslang_input_t {
        language: if request.hlsl {
            sys::glslang_source_t::HLSL
        } else {
            sys::glslang_source_t::GLSL
        },
        stage: stage(&request.stage),
        client: if opengl { sys::glslang_client_t::OpenGL } else { sys::glslang_client_t::Vulkan },
        client_version,
        target_language: sys::glslang_target_language_t::SPIRV,
        target_language_version: spirv,
        code: code.as_ptr(),
        // This is also the value of the `VULKAN` macro.
        default_version: 100,
        default_profile: sys::glslang_profile_t::None,
        force_default_version_and_profile: 0,
        forward_compatible: 0,
        messages,
        resource: &raw const RESOURCES,
        callbacks: sys::glsl_include_callbacks_t {
            include_system: None,
            include_local: None,
            free_include_result: None,
        },
        callbacks_ctx: std::ptr::null_mut(),
    };
    if request.target == PLAIN_OPENGL {
        input.client = sys::glslang_client_t::None;
        input.target_language = sys::glslang_target_language_t::None;
        input.messages = Messages::DEFAULT;
    }
    input
}

fn stage(extension: &str) -> Stage {
    match extension {
        "vert" => Stage::Vertex,
        "tesc" => Stage::TesselationControl,
        "tese" => Stage::TesselationEvaluation,
        "geom" => Stage::Geometry,
        "task" => Stage::Task,
        "mesh" => Stage::Mesh,
        "frag" => Stage::Fragment,
        "comp" => Stage::Compute,
        "rgen" => Stage::RayGeneration,
        "rint" => Stage::Intersect,
        "rahit" => Stage::AnyHit,
        "rchit" => Stage::ClosestHit,
        "rmiss" => Stage::Miss,
        "rcall" => Stage::Callable,
        other => unreachable!("the parent asked for the stage {other}"),
    }
}

struct Includer<'a> {
    include: &'a mut dyn FnMut(String, u32) -> Header,
    /// Kept until preprocessing ends, so that glslang need free nothing.
    headers: Vec<(Box<sys::glsl_include_result_t>, CString, String)>,
}

unsafe extern "C" fn include_header(
    context: *mut c_void,
    target: *const c_char,
    _includer: *const c_char,
    depth: usize,
) -> *mut sys::glsl_include_result_t {
    // SAFETY: the context is the includer that `preprocess` lent, and the target is a C string.
    let (includer, target) = unsafe { (&mut *context.cast::<Includer>(), text(target)) };
    let header = (includer.include)(target, depth as u32);
    let name = c_string(&header.name);
    let result = Box::new(sys::glsl_include_result_t {
        header_name: name.as_ptr(),
        header_data: header.text.as_ptr().cast(),
        header_length: header.text.len(),
    });
    &raw mut *includer.headers.push_mut((result, name, header.text)).0
}

/// The parent refuses sources with NUL bytes, so none is lost here.
fn c_string(text: &str) -> CString {
    CString::new(text).unwrap_or_default()
}

/// # Safety
/// `pointer` is null or a C string.
unsafe fn text(pointer: *const c_char) -> String {
    if pointer.is_null() {
        return String::new();
    }
    // SAFETY: as the caller promises.
    unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned()
}
