//! Calls glslang, whose errors are the same whatever the driver.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::null_mut;
use std::sync::LazyLock;

use glslang_sys::*;

use super::Stage;

/// Whose rules a shader is held to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rules {
    OpenGl,

    Vulkan,
}

/// Each function gives glslang's log as its error. `macros` are defined as if they were built in.
pub(super) fn preprocess(
    text: &str,
    macros: &str,
    stage: Stage,
    rules: Rules,
) -> Result<String, String> {
    let macros = CString::new(macros).unwrap_or_default();
    let compiler = Compiler::new(text, stage, rules);
    // SAFETY: the handles are live, and glslang's strings are copied before the next call.
    unsafe {
        glslang_shader_set_preamble(compiler.shader, macros.as_ptr());
        if glslang_shader_preprocess(compiler.shader, &*compiler.input) == 0 {
            return Err(copy(glslang_shader_get_info_log(compiler.shader)));
        }
        Ok(copy(glslang_shader_get_preprocessed_code(compiler.shader)))
    }
}

/// Parses and links text that is already preprocessed.
pub fn validate(text: &str, stage: Stage, rules: Rules) -> Result<(), String> {
    Compiler::new(text, stage, rules).link()
}

/// Under OpenGL's rules glslang is not told of SPIR-V until the shader is checked, so it asks for no
/// locations or bindings, and the module has only those that were written. It has debug information.
pub(super) fn compile(text: &str, stage: Stage, rules: Rules) -> Result<Vec<u32>, String> {
    let compiler = Compiler::new(text, stage, rules);
    // SAFETY: the shader is live, and its first field is the C++ object.
    unsafe { keep_declarations(*compiler.shader.cast(), true) };
    compiler.link()?;
    // SAFETY: the program is linked, and its words are copied while it lives. Zeros are the options' defaults.
    unsafe {
        let mut options = glslang_spv_options_t {
            generate_debug_info: true,
            emit_nonsemantic_shader_debug_info: true,
            disable_optimizer: true,
            ..std::mem::zeroed()
        };
        glslang_program_SPIRV_generate_with_options(
            compiler.program,
            compiler.input.stage,
            &mut options,
        );
        let messages = glslang_program_SPIRV_get_messages(compiler.program);
        if !messages.is_null() && copy(messages).contains("Missing functionality") {
            return Err(copy(messages));
        }
        let mut words = vec![0; glslang_program_SPIRV_get_size(compiler.program)];
        glslang_program_SPIRV_get(compiler.program, words.as_mut_ptr());
        Ok(words)
    }
}

/// glslang's own list of what is built into the dialect that `text` states.
#[cfg(test)]
pub fn builtins(text: &str, stage: Stage) -> String {
    let mut compiler = Compiler::new(text, stage, Rules::OpenGl);
    compiler.input.messages.0 |= glslang_messages_t::BUILTIN_SYMBOL_TABLE.0;
    compiler.link().unwrap();
    // SAFETY: the shader is live.
    unsafe { copy(glslang_shader_get_info_debug_log(compiler.shader)) }
}

/// One shader in a program of its own. glslang keeps pointers into `input` and `code`.
struct Compiler {
    shader: *mut glslang_shader_t,
    program: *mut glslang_program_t,
    input: Box<glslang_input_t>,
    code: CString,
}

impl Compiler {
    fn new(text: &str, stage: Stage, rules: Rules) -> Compiler {
        use glslang_messages_t as Messages;
        use glslang_target_client_version_t as Version;
        let code = CString::new(text.replace('\0', " ")).unwrap_or_default();
        let (client, client_version, dialect) = match rules {
            Rules::OpenGl => (glslang_client_t::None, Version::OpenGL450, 0),

            Rules::Vulkan => {
                let messages = Messages::SPV_RULES.0 | Messages::VULKAN_RULES.0;
                (glslang_client_t::Vulkan, Version::Vulkan1_0, messages)
            }
        };
        let reporting = Messages::CASCADING_ERRORS.0 | Messages::DISPLAY_ERROR_COLUMN.0;
        let input = Box::new(glslang_input_t {
            language: glslang_source_t::GLSL,
            stage: match stage {
                Stage::Vertex => glslang_stage_t::Vertex,
                Stage::Control => glslang_stage_t::TesselationControl,
                Stage::Evaluation => glslang_stage_t::TesselationEvaluation,
                Stage::Geometry => glslang_stage_t::Geometry,
                Stage::Fragment => glslang_stage_t::Fragment,
            },
            client,
            client_version,
            target_language: match rules {
                Rules::OpenGl => glslang_target_language_t::None,
                Rules::Vulkan => glslang_target_language_t::SPIRV,
            },
            target_language_version: glslang_target_language_version_t::SPIRV1_0,
            code: code.as_ptr(),
            // Every text states its version, so this is only the value of the macro `VULKAN`.
            default_version: 100,
            default_profile: glslang_profile_t::Core,
            force_default_version_and_profile: 0,
            forward_compatible: 0,
            messages: Messages(dialect | reporting),
            resource: &*RESOURCES,
            // Without callbacks glslang would read the disk for an `#include`.
            callbacks: glsl_include_callbacks_t {
                include_system: Some(refuse_include),
                include_local: Some(refuse_include),
                free_include_result: Some(free_nothing),
            },
            callbacks_ctx: null_mut(),
        });
        // SAFETY: `RESOURCES` has initialised the process, and `input` outlives both handles.
        let (shader, program) =
            unsafe { (glslang_shader_create(&*input), glslang_program_create()) };

        Compiler {
            shader,
            program,
            input,
            code,
        }
    }

    fn link(&self) -> Result<(), String> {
        // SAFETY: the handles are live, and the shader is added to its program once.
        unsafe {
            glslang_shader_set_preprocessed_code(self.shader, self.code.as_ptr());
            if glslang_shader_parse(self.shader, &*self.input) == 0 {
                return Err(copy(glslang_shader_get_info_log(self.shader)));
            }
            // Mesa refuses what glslang only warns of here, such as `return 1;` for a float.
            let log = copy(glslang_shader_get_info_log(self.shader));
            if let Some(warning) = log.lines().find(|line| line.contains("until version 420")) {
                return Err(warning.replacen("WARNING", "ERROR", 1));
            }
            glslang_program_add_shader(self.program, self.shader);
            if glslang_program_link(self.program, self.input.messages.0 as c_int) == 0 {
                return Err(copy(glslang_program_get_info_log(self.program)));
            }
        }
        Ok(())
    }
}

impl Drop for Compiler {
    fn drop(&mut self) {
        // SAFETY: both are live, and the program goes first because it points into the shader.
        unsafe {
            glslang_program_delete(self.program);
            glslang_shader_delete(self.shader);
        }
    }
}

/// What OpenGL 4.1 drivers have in practice. Limits of stages that no pass can have stay 0.
static RESOURCES: LazyLock<glslang_resource_t> = LazyLock::new(|| {
    // SAFETY: the call has no preconditions, and the struct holds only integers and booleans.
    let zero: glslang_resource_t = unsafe {
        glslang_initialize_process();
        std::mem::zeroed()
    };
    glslang_resource_t {
        max_lights: 8,
        max_clip_planes: 8,
        max_texture_units: 8,
        max_texture_coords: 8,
        max_vertex_attribs: 16,
        max_vertex_uniform_components: 4096,
        max_varying_floats: 124,
        max_vertex_texture_image_units: 16,
        max_combined_texture_image_units: 80,
        max_texture_image_units: 16,
        max_fragment_uniform_components: 4096,
        max_draw_buffers: 8,
        max_vertex_uniform_vectors: 1024,
        max_varying_vectors: 31,
        max_fragment_uniform_vectors: 1024,
        min_program_texel_offset: -8,
        max_program_texel_offset: 7,
        max_clip_distances: 8,
        max_cull_distances: 8,
        max_combined_clip_and_cull_distances: 8,
        max_varying_components: 124,
        max_vertex_output_components: 128,
        max_geometry_input_components: 128,
        max_geometry_output_components: 128,
        max_fragment_input_components: 128,
        max_geometry_texture_image_units: 16,
        max_geometry_output_vertices: 1024,
        max_geometry_total_output_components: 1024,
        max_geometry_uniform_components: 4096,
        max_geometry_varying_components: 64,
        max_atomic_counter_bindings: 1,
        __bindgen_anon_1: glslang_resource_s__bindgen_ty_1 {
            max_dual_source_draw_buffers_ext: 1,
        },
        max_vertex_output_vectors: 31,
        max_fragment_input_vectors: 31,
        max_tess_control_input_components: 128,
        max_tess_control_output_components: 128,
        max_tess_control_texture_image_units: 16,
        max_tess_control_uniform_components: 4096,
        max_tess_control_total_output_components: 4096,
        max_tess_evaluation_input_components: 128,
        max_tess_evaluation_output_components: 128,
        max_tess_evaluation_texture_image_units: 16,
        max_tess_evaluation_uniform_components: 4096,
        max_tess_patch_components: 120,
        max_tess_gen_level: 64,
        max_patch_vertices: 32,
        max_viewports: 16,
        max_samples: 4,
        limits: glslang_limits_t::default(),
        ..zero
    }
});

unsafe extern "C" {
    /// `glslang::TShader::setDebugInfo`. Without it a variable comes to be where it is first used,
    /// and nothing says where it was declared.
    #[cfg_attr(
        target_env = "msvc",
        link_name = "?setDebugInfo@TShader@glslang@@QEAAX_N@Z"
    )]
    #[cfg_attr(
        not(target_env = "msvc"),
        link_name = "_ZN7glslang7TShader12setDebugInfoEb"
    )]
    fn keep_declarations(shader: *mut c_void, keep: bool);
}

extern "C" fn refuse_include(
    _: *mut c_void,
    _: *const c_char,
    _: *const c_char,
    _: usize,
) -> *mut glsl_include_result_t {
    null_mut()
}

extern "C" fn free_nothing(_: *mut c_void, _: *mut glsl_include_result_t) -> c_int {
    0
}

/// # Safety
/// `text` must be a C string.
unsafe fn copy(text: *const c_char) -> String {
    unsafe { CStr::from_ptr(text) }
        .to_string_lossy()
        .into_owned()
}
