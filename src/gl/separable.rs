//! Stages that are linked on their own and drawn together, which OpenGL 4.1 has and glow lacks.

use std::ffi::{CStr, c_void};
use std::mem::transmute;

type Address = *const c_void;
type ProgramParameter = unsafe extern "system" fn(program: u32, key: u32, value: i32);
type GenPipelines = unsafe extern "system" fn(count: i32, pipelines: *mut u32);
type BindPipeline = unsafe extern "system" fn(pipeline: u32);
type UseStages = unsafe extern "system" fn(pipeline: u32, stages: u32, program: u32);

/// The context's one pipeline object. It stays bound, and draws while no program is in use.
pub(super) struct Separable {
    pipeline: u32,
    program_parameter: ProgramParameter,
    use_stages: UseStages,
}

impl Separable {
    /// # Safety
    /// `find` must give the functions of the current context, which must have OpenGL 4.1.
    pub unsafe fn load(mut find: impl FnMut(&CStr) -> Address) -> Option<Separable> {
        let mut find = |name| Some(find(name)).filter(|address| !address.is_null());
        // SAFETY: each function has the type that the specification gives it.
        unsafe {
            let generate = transmute::<Address, GenPipelines>(find(c"glGenProgramPipelines")?);
            let bind = transmute::<Address, BindPipeline>(find(c"glBindProgramPipeline")?);
            let mut separable = Separable {
                pipeline: 0,
                program_parameter: transmute::<Address, ProgramParameter>(find(
                    c"glProgramParameteri",
                )?),
                use_stages: transmute::<Address, UseStages>(find(c"glUseProgramStages")?),
            };
            generate(1, &mut separable.pipeline);
            bind(separable.pipeline);
            Some(separable)
        }
    }

    /// # Safety
    /// `program` must be live, and not linked yet.
    pub unsafe fn allow(&self, program: glow::Program) {
        // SAFETY: as the caller says.
        unsafe { (self.program_parameter)(program.0.get(), glow::PROGRAM_SEPARABLE, 1) }
    }

    /// The vertex and the fragment program to draw with.
    ///
    /// # Safety
    /// Each must be live, and linked after [`Separable::allow`].
    pub unsafe fn set(&self, programs: Option<[glow::Program; 2]>) {
        let [vertex, fragment] = programs.map_or([0; 2], |ids| ids.map(|id| id.0.get()));
        // SAFETY: as the caller says.
        unsafe {
            (self.use_stages)(self.pipeline, glow::VERTEX_SHADER_BIT, vertex);
            (self.use_stages)(self.pipeline, glow::FRAGMENT_SHADER_BIT, fragment);
        }
    }
}
